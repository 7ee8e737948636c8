"""The formulas of the steps, on rows and grids of decimals."""

from operator import add

from pcaref.claims.arithmetic import ZERO, Grid, Row, dot, quotient, root, rounded, transposed


def diagonal(matrix: Grid) -> Row:
    return tuple(row[i] for i, row in enumerate(matrix))


def rescaled(matrix: Grid, scales: Row) -> Grid:
    """Return the matrix of aᵢⱼ / (sᵢsⱼ)."""
    return tuple(
        tuple(quotient(x, s * t) for x, t in zip(row, scales)) for row, s in zip(matrix, scales)
    )


def as_grid(row: Row) -> Grid:
    return (row,)


def column_means(rows: Grid) -> Row:
    return tuple(sum(column, ZERO) / len(rows) for column in zip(*rows))


def minus(rows: Grid, mean: Row) -> Grid:
    return tuple(tuple(x - m for x, m in zip(row, mean)) for row in rows)


def over(rows: Grid, scales: Row) -> Grid:
    return tuple(tuple(map(quotient, row, scales)) for row in rows)


def mean_squares(scatter: Grid, divisor: int) -> Row:
    return tuple(total / divisor for total in diagonal(scatter))


def plus(first: Grid, second: Grid) -> Grid:
    return tuple(tuple(map(add, a, b)) for a, b in zip(first, second))


def scatter_about(scatter: Grid, mean: Row, count: int, centre: Row) -> Grid:
    """Return Σ(x − c)(x − c)ᵀ from Σxxᵀ: it is Σxxᵀ − n·m·mᵀ + n(m − c)(m − c)ᵀ, for the mean m."""
    pairs = list(zip(mean, centre))
    return tuple(
        tuple(x + count * ((a - c) * (b - d) - a * b) for x, (b, d) in zip(row, pairs))
        for row, (a, c) in zip(scatter, pairs)
    )


def roots(values: Row, factor: int = 1) -> Row:
    return tuple(root(value * factor) for value in values)


def scatter_of(rows: Grid) -> Grid:
    columns = transposed(rows)
    lower = [[dot(a, b) for b in columns[: i + 1]] for i, a in enumerate(columns)]
    return tuple((*row, *(below[i] for below in lower[i + 1 :])) for i, row in enumerate(lower))


def divided(matrix: Grid, divisor: int) -> Grid:
    return tuple(tuple(x / divisor for x in row) for row in matrix)


def correlation_of(covariance: Grid) -> Grid:
    return rescaled(covariance, roots(diagonal(covariance)))


def all_rounded(grid: Grid, places: int, rounding: str) -> Grid:
    return tuple(tuple(rounded(x, places, rounding) for x in row) for row in grid)
