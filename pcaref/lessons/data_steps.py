"""Steps 1 to 4: from the data to the matrix C."""

from collections.abc import Callable
from itertools import combinations_with_replacement, product

from pcaref.lessons.document import Array, Blocks, Formula, Heading, Paragraph, Table
from pcaref.lessons.notation import (
    alike,
    both,
    equation,
    factor,
    frac,
    grid,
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
    choices.append("each component has length 1, and its largest entry is positive")
    yield Paragraph(
        f"Conventions: {'; '.join(choices)}. Decimals are rounded to {problem.digits} "
        "significant digits, but are computed from unrounded values."
    )
    yield from map(Paragraph, problem.notes)


def data(problem: Problem) -> Blocks:
    n, p, columns = problem.n, problem.p, problem.cells.columns
    yield Heading("Step 1. The data")
    yield Paragraph(
        f"The table $X$ holds $n = {n}$ points $xᵢ$, in $p = {p}$ dimension{'s' * (p > 1)}."
    )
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
    yield equation("μ", *both(list(means.values()), lambda row: vector_of(problem, row)))


def centring(problem: Problem) -> Blocks:
    standardize, first = problem.model.standardize, problem.rows[0]
    yield Heading("Step 3. Centre" + " and standardise" * standardize + " the data")
    if not any(problem.mean.values()) and len(problem.columns) == problem.p and not standardize:
        yield Paragraph(
            "PCA measures spread about the mean, so subtract $μ$ from every row: $zᵢ = xᵢ − μ$. "
            "Here $μ$ is 0 already, so the centred table $Z$ is $X$ itself."
        )
        return
    letter = "d" if standardize else "z"
    yield Paragraph(
        f"PCA measures spread about the mean, so subtract $μ$ from every row: ${letter}ᵢ = xᵢ − μ$."
        + ("" if standardize else " This gives $Z$.")
    )
    difference = f"{problem.x(first, 0)} − {factor(problem.mean[0])}"
    yield equation(sub(letter, first, 0), difference, problem.centred(first, 0))
    if not standardize or problem.is_small:
        yield data_table(problem, problem.centred)
    if standardize:
        yield from _standardising(problem)


def _standardising(problem: Problem) -> Blocks:
    size = "length" if problem.model.divisor == "none" else "standard deviation"
    yield Paragraph(
        f"So that no column counts for more because of its unit, divide each by its {size}: "
        f"$zᵢⱼ = {frac('dᵢⱼ', 'sⱼ')}$, where $sⱼ = {sqrt(_divided('Σᵢ dᵢⱼ²', problem))}$. This gives $Z$."
    )
    for j in _worked_columns(problem):
        yield equation(
            sub("s", j), sqrt(_over(problem.products(j, j), problem.by)), problem.scale[j]
        )
    if problem.p > BY_HAND:
        yield equation(
            "s", *both(list(problem.scale.values()), lambda row: vector_of(problem, row))
        )
    yield data_table(problem, problem.z)


def covariance(problem: Problem) -> Blocks:
    standardize, by = problem.model.standardize, problem.by
    kind = "scatter" if problem.spread == "scatter" else "covariance"
    yield Heading(f"Step 4. The {'correlation' if standardize else kind} matrix")
    diagonal = "is all ones" if standardize else f"holds the {problem.spread} of each column"
    yield Paragraph(
        f"In $C = {_divided('ZᵀZ', problem)}$, the entry $cⱼₖ = {_divided('Σᵢ zᵢⱼzᵢₖ', problem)}$ "
        f"says how columns $j$ and $k$ vary together. It is symmetric, and its diagonal {diagonal}."
    )
    pairs = list(combinations_with_replacement(range(min(problem.p, BY_HAND)), 2))
    pairs = [(a, b) for a, b in pairs if a != b or not standardize]
    for a, b in pairs if problem.p <= BY_HAND else [(0, 1)]:
        cells = iter(alike(problem.centred(i, j) for i in problem.rows for j in (a, b)))
        terms = [f"{factor(x)}²" if a == b else times(x, y) for x, y in zip(cells, cells)]
        total, bottom = plus(with_gaps(problem.rows, terms)), str(by)
        if standardize:
            bottom = times(*[by] * (by != 1), *alike([problem.scale[a], problem.scale[b]]))
        if bottom != "1":
            total = f"[{total}]/" + (
                f"({'·'.join([str(by)] * (by != 1) + [sub('s', a) + sub('s', b)])})"
                if standardize
                else bottom
            )
        yield equation(
            sub("c", a, b), total, _over(problem.products(a, b), bottom), problem.C[a, b]
        )
    yield matrix_equation(problem, "C", problem.C)


def given_matrix(problem: Problem) -> Blocks:
    """Stand in for the first four steps, which someone else has done."""
    given = {(a, b): problem.products(a, b) for a, b in problem.C}
    is_correlation = all(given[j, j].near == 1 for j in problem.columns)
    kind = (
        "correlation"
        if is_correlation
        else "scatter"
        if problem.spread == "scatter"
        else "covariance"
    )
    yield Heading("Steps 1 to 4. The matrix is given")
    yield Paragraph(
        f"The data, their mean and their centring are already summed up in this {kind} matrix of "
        f"$p = {problem.p}$ variable{'s' * (problem.p > 1)}. It is all that the components depend on."
    )
    if not problem.model.standardize or is_correlation:
        yield matrix_equation(problem, "C", given)
        return
    yield matrix_equation(problem, "S", given)
    yield Paragraph(
        "So that no variable counts for more because of its unit, turn it into the correlation "
        f"matrix: $cⱼₖ = {frac('sⱼₖ', sqrt('sⱼⱼsₖₖ'))}$."
    )
    for a, b in [(0, 1), (0, 2), (1, 2)][: {1: 0, BY_HAND: 3}.get(problem.p, 1)]:
        quotient = frac(given[a, b], sqrt(times(given[a, a], given[b, b])))
        yield equation(sub("c", a, b), quotient, problem.C[a, b])
    yield matrix_equation(problem, "C", problem.C)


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


def _divided(top: str, problem: Problem) -> str:
    return _over(top, {"n-1": "n − 1", "n": "n", "none": 1}[problem.model.divisor])


def _over(top: object, bottom: object) -> str:
    return str(top) if str(bottom) == "1" else frac(top, bottom)
