"""Step 5: the eigenvalues and eigenvectors, by whichever route was asked for."""

from itertools import pairwise

from pcaref.lessons.by_hand import by_hand
from pcaref.lessons.document import Blocks, Heading, Paragraph, Table
from pcaref.lessons.notation import (
    alike,
    components,
    equation,
    inline,
    listed,
    products,
    some,
    sub,
    table,
    times,
)
from pcaref.lessons.problem import BY_HAND, MOST_COLUMNS, SHOWN_DIGITS, Problem

MOST_VARIABLES, MOST_REMARKS = 15, 3


def eigen(problem: Problem) -> Blocks:
    yield Heading("Step 5. Eigenvalues and eigenvectors")
    yield Paragraph(
        f"The {problem.spread} along a unit vector $v$ is $vᵀCv$. It is greatest along an "
        "eigenvector, a direction that $C$ only stretches, and there it is the eigenvalue $λ$ in "
        "$Cv = λv$."
    )
    if problem.model.svd_solver != "auto":
        from pcaref.lessons.iterations import follow

        yield from follow(problem)
        yield Paragraph("The steps that follow use the proven values:")
        yield _eigenpairs(problem)
    elif problem.p == 1:
        value = inline("λ₁", "c₁₁", problem.values[0])
        yield Paragraph(f"One column has only one direction, $v₁ = (1)$, so {value}.")
    elif problem.p <= BY_HAND:
        yield from by_hand(problem)
    else:
        yield from _by_machine(problem)
    yield from _remarks(problem)


def _by_machine(problem: Problem) -> Blocks:
    yield Paragraph(
        f"The eigenvalues are the roots of $det(C − λI)$, which has degree {problem.p}, so they "
        "are found by machine and then proven. Under each one is its eigenvector."
    )
    yield _eigenpairs(problem)
    shown, value, entry = problem.columns, problem.values[0], problem.v(0, 0)
    left = products(((problem.C[0, j], problem.v(0, j)) for j in shown), shown)
    yield Paragraph("To see that $Cv₁ = λ₁v₁$, compare their first entries:")
    yield equation(left, str(value * entry), times(*alike([value, entry])))


def _eigenpairs(problem: Problem) -> Table:
    count = problem.most if problem.most <= MOST_COLUMNS else max(problem.rank, 1)
    shown, variables = some(count, MOST_COLUMNS, head=4), some(problem.p, MOST_VARIABLES, head=6)
    columns = [[str(problem.values[m]), *alike(problem.v(m, j) for j in variables)] for m in shown]
    return table(
        {-1: "$λ$"} | problem.column_names(variables),
        {m: f"${sub('v', m)}$" for m in shown},
        (cell for row in zip(*columns) for cell in row),
    )


def _remarks(problem: Problem) -> Blocks:
    """Explain ties, near ties and zeros."""
    spread, rank, values = problem.spread, problem.rank, problem.values
    ties = [tie for tie in problem.fit.ties_ if tie[0] < rank]
    for tie in ties[:MOST_REMARKS]:
        yield Paragraph(
            f"A tie: {_lambdas(tie)} are exactly equal. Every direction that their eigenvectors "
            f"span has the same {spread}, so the data do not determine {components(tie)}: any "
            "rotation of them is just as right. The ones shown come from Gram–Schmidt on the "
            "original axes, projected into that span."
        )
    close = [
        (a, b)
        for a, b in pairwise(range(rank))
        if (values[a].near - values[b].near) * 10 ** (SHOWN_DIGITS - 1) < values[a].near
        and not any(a in tie and b in tie for tie in ties)
    ]
    for pair in close[:MOST_REMARKS]:
        yield Paragraph(
            f"{_lambdas(pair)} are very close, but are not equal. Their eigenvectors "
            "are determined, though a tiny change in the data could turn them a long way."
        )
    if negative := problem.negative(problem.most - 1):
        yield Paragraph(
            f"The last eigenvalue, about ${negative}$, is negative, which no {spread} can be. The "
            "rounding of the given entries explains that, so anything below 0 counts as 0."
        )
    elif not rank:
        yield Paragraph(
            "Every eigenvalue is 0: the points all coincide, and no direction is special."
        )
    elif rank < problem.p:
        yield _zeros(problem)


def _zeros(problem: Problem) -> Paragraph:
    rank, zeros = problem.rank, range(problem.rank, problem.p)
    flat = {1: "on a line", 2: "in a plane"}.get(rank, f"in a flat space of {rank} dimensions")
    if not problem.is_matrix and rank == problem.n - 1:
        flat += f", as {problem.n} points always do"
    words = f"exactly 0: the points lie {flat}, with no {problem.spread} at all across it."
    if len(zeros) == 1:
        return Paragraph(f"{_lambdas(zeros)} is {words}")
    return Paragraph(
        f"{_lambdas(zeros)} are {words} Any directions at right angles to it, and to each other, "
        "serve as their eigenvectors."
    )


def _lambdas(indices: tuple[int, ...] | range) -> str:
    return listed([f"${sub('λ', m)}$" for m in indices])
