"""Steps 1 to 4: from the data to the matrix C."""

from collections.abc import Callable, Iterable
from itertools import combinations, combinations_with_replacement, product

from pcaref.lessons.document import Array, Blocks, Formula, Heading, Paragraph, Table
from pcaref.lessons.notation import (
    alike,
    both,
    counted,
    equation,
    factor,
    frac,
    grid,
    over,
    plus,
    sqrt,
    sub,
    table,
    times,
    with_gaps,
)
from pcaref.lessons.problem import BY_HAND, Problem
from pcaref.lessons.values import Value

DIVISORS = {
    "n-1": "sums of squares are divided by $n − 1$, as for a sample",
    "n": "sums of squares are divided by $n$, as for a whole population",
    "none": "sums of squares are not divided by anything",
}


def conventions(problem: Problem) -> Blocks:
    """Say what was chosen, where another book might choose otherwise."""
    model, choices = problem.model, []
    if not problem.is_matrix:
        scaled = " and standardised" if model.standardize else " but not rescaled"
        choices += ["each row is an observation", f"columns are centred{scaled}"]
        choices.append(DIVISORS[model.divisor])
    choices.append("each component has length 1, and its (first) largest entry is positive")
    yield Paragraph(
        f"Conventions: {'; '.join(choices)}. Decimals are rounded to {problem.digits} "
        "significant digits, but are computed from unrounded values."
    )


def data(problem: Problem) -> Blocks:
    n, p, columns = problem.n, problem.p, problem.cells.columns
    yield Heading("Step 1. The data")
    yield Paragraph(f"The table $X$ holds $n = {n}$ points $xᵢ$, in {counted(p, 'dimension')}.")
    yield data_table(problem, problem.x, str)
    if n == p and all(columns[a][b] == columns[b][a] for a in range(p) for b in range(a)):
        yield Paragraph(
            "This table is symmetric. It is read as data; if it is a covariance or correlation "
            "matrix, say so with --covariance, or with covariance= in Python."
        )


def mean(problem: Problem) -> Blocks:
    n, means = problem.n, problem.mean
    yield Heading("Step 2. The mean")
    yield Paragraph(
        "The mean $μ$ is the centre of the cloud: add up each column and divide by $n$."
    )
    for j in _worked_columns(problem):
        terms = with_gaps(problem.rows, (str(problem.x(i, j)) for i in problem.rows))
        yield equation(sub("μ", j), f"({plus(terms)})/{n}", frac(means[j] * n, n), means[j])
    if problem.p > 1:
        yield vector_equation(problem, "μ", list(means.values()))


def centring(problem: Problem) -> Blocks:
    standardize = problem.model.standardize
    letter = "d" if standardize else "z"
    why = (
        f"PCA measures spread about the mean, so subtract $μ$ from every row: ${letter}ᵢ = xᵢ − μ$."
    )
    yield Heading("Step 3. Centre" + " and standardise" * standardize + " the data")
    if not any(problem.mean.values()) and len(problem.columns) == problem.p and not standardize:
        yield Paragraph(f"{why} Here $μ$ is 0 already, so the centred table $Z$ is $X$ itself.")
        return
    yield Paragraph(why if standardize else f"{why} This gives $Z$.")
    x, mu = problem.x(0, 0), problem.mean[0]
    difference = f"{x} − {factor(mu) if mu.near < 0 else mu}"
    yield equation(sub(letter, 0, 0), difference, problem.centred(0, 0))
    if not standardize or problem.is_small:
        yield data_table(problem, problem.centred)
    if standardize:
        yield from _standardising(problem)


def _standardising(problem: Problem) -> Blocks:
    size = "length" if problem.model.divisor == "none" else "standard deviation"
    z, s = frac("dᵢⱼ", "sⱼ"), sqrt(divided("Σᵢ dᵢⱼ²", problem))
    yield Paragraph(
        f"So that no column counts for more because of its unit, divide each by its {size}: "
        f"$zᵢⱼ = {z}$, where $sⱼ = {s}$. This gives $Z$."
    )
    for j in _worked_columns(problem):
        yield equation(
            sub("s", j), sqrt(over(problem.products[j, j], problem.by)), problem.scale[j]
        )
    if problem.p > BY_HAND:
        yield vector_equation(problem, "s", list(problem.scale.values()))
    yield data_table(problem, problem.z)


def covariance(problem: Problem) -> Blocks:
    standardize = problem.model.standardize
    diagonal = "is all ones" if standardize else f"holds the {problem.spread} of each column"
    if problem.spread == "scatter":
        diagonal += (
            ", which is its sum of squares. Dividing by $n − 1$ would give the covariance matrix, "
            "with the same components"
        )
    yield Heading(f"Step 4. The {_kind(problem, standardize)} matrix")
    yield Paragraph(
        f"In $C = {divided('ZᵀZ', problem)}$, the entry $cⱼₖ = {divided('Σᵢ zᵢⱼzᵢₖ', problem)}$ "
        f"says how columns $j$ and $k$ vary together. $C$ is symmetric, and its diagonal "
        f"{diagonal}."
    )
    for a, b in _worked_entries(problem):
        yield _entry(problem, a, b)
    yield matrix_equation(problem, "C", problem.C)


def _entry(problem: Problem, a: int, b: int) -> Formula:
    """Work out one entry of C from the centred columns, which are simpler than Z's."""
    cells = iter(alike(problem.centred(i, j) for i in problem.rows for j in (a, b)))
    terms = [f"{factor(x)}²" if a == b else times(x, y) for x, y in zip(cells, cells)]
    total, by = plus(with_gaps(problem.rows, terms)), [str(problem.by)] * (problem.by != 1)
    if problem.model.standardize:
        total = f"[{total}]/({'·'.join([*by, sub('s', a), sub('s', b)])})"
        by += alike([problem.scale[a], problem.scale[b]])
    elif by:
        total = f"[{total}]/{problem.by}"
    quotient = over(problem.products[a, b], times(*by) or 1)
    return equation(sub("c", a, b), total, quotient, problem.C[a, b])


def given_matrix(problem: Problem) -> Blocks:
    """Stand in for the first four steps, which someone else has done."""
    given = problem.products
    is_correlation = all(given[j, j].near == 1 for j in problem.columns)
    yield Heading("Steps 1 to 4. The matrix is given")
    yield Paragraph(
        "The data, their mean and their centring are already summed up in this "
        f"{_kind(problem, is_correlation)} matrix, of {counted(problem.p, 'variable')}. It is all "
        "that the components depend on."
    )
    if problem.model.standardize and given != problem.C:
        yield matrix_equation(problem, "S", given)
        yield Paragraph(
            "So that no variable counts for more because of its unit, turn it into the correlation "
            f"matrix: $cⱼₖ = {frac('sⱼₖ', sqrt('sⱼⱼsₖₖ'))}$."
        )
        for a, b in _worked_entries(problem):
            quotient = frac(given[a, b], sqrt(times(given[a, a], given[b, b])))
            yield equation(sub("c", a, b), quotient, problem.C[a, b])
    yield matrix_equation(problem, "C", problem.C)


def _kind(problem: Problem, is_correlation: bool) -> str:
    if is_correlation:
        return "correlation"
    return "scatter" if problem.spread == "scatter" else "covariance"


def _worked_entries(problem: Problem) -> Iterable[tuple[int, ...]]:
    if problem.p > BY_HAND:
        return [(0, 1)]
    pairs = combinations if problem.model.standardize else combinations_with_replacement
    return pairs(range(problem.p), 2)


def vector_equation(problem: Problem, name: str, entries: list[Value]) -> Formula:
    """Return "name = vector", in closed form if there is one, and in decimals."""
    return equation(name, *both(entries, lambda row: vector_of(problem, row)))


def matrix_equation(problem: Problem, name: str, entries: dict[tuple[int, int], Value]) -> Formula:
    """Return "name = matrix", in closed form if there is one, and in decimals."""
    shown = problem.columns
    return equation(
        name, *both(list(entries.values()), lambda cells: Array(grid(shown, shown, cells)))
    )


def data_table(
    problem: Problem,
    entry: Callable[[int, int], Value],
    write: Callable[[Value], str] | None = None,
) -> Table:
    """Return a table with the rows and columns of the data."""
    values = [entry(i, j) for i, j in product(problem.rows, problem.columns)]
    cells = map(write, values) if write else alike(values)
    return table(problem.row_names(), problem.column_names(), cells)


def vector_of(problem: Problem, entries: list[str]) -> str:
    """Return a vector with one entry for each column."""
    return f"({', '.join(with_gaps(problem.columns, entries))})"


def _worked_columns(problem: Problem) -> range:
    return range(problem.p if problem.p <= BY_HAND else 1)


def divided(top: str, problem: Problem) -> str:
    """Return `top` over the divisor, in symbols."""
    return over(top, {"n-1": "n − 1", "n": "n", "none": 1}[problem.model.divisor])
