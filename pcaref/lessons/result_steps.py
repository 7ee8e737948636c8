"""Steps 6 and 7, and then the way back, what was lost, and the proof."""

from fractions import Fraction

from pcaref import limits
from pcaref.lessons.data_steps import data_table, vector_of
from pcaref.lessons.document import ROUNDED, Array, Blocks, Heading, Paragraph, Table
from pcaref.lessons.notation import (
    alike,
    both,
    components,
    equation,
    factor,
    frac,
    grid,
    inline,
    plus,
    some,
    sub,
    table,
    times,
    with_gaps,
)
from pcaref.lessons.problem import BY_HAND, MOST_COLUMNS, Problem, dot
from pcaref.lessons.values import Value

STATEMENTS = {
    "eigen-equation": "$Cv = λv$",
    "unit length": "$v·v = 1$",
    "orthogonality": "$v·w = 0$ for different components",
    "ordering": "the $λ$ descend",
    "largest eigenvalues": "they are the roots of $det(C − λI)$",
    "score variance": "$vᵀCv = λ$",
    "negative eigenvalues": "a negative $λ$ is reported as 0, unchecked",
}


def choice(problem: Problem) -> Blocks:
    k, most, spread = problem.k, problem.most, problem.spread
    yield Heading("Step 6. Choose the components")
    terms = with_gaps(shown := some(most, MOST_COLUMNS, head=3), (sub("λ", m) for m in shown))
    trace = "" if problem.negative(most - 1) else ", the sum of the diagonal of $C$"
    yield Paragraph(
        f"The eigenvectors are the principal components. Each carries its own $λ$ out of the total "
        f"{spread}, {inline(plus(terms), problem.total)}{trace}."
    )
    shown = sorted({*some(most, 8, head=4), max(k - 2, 0), k - 1})
    cells = [
        cell
        for m in shown
        for cell in (
            inline(problem.values[m]).strip("$"),
            _percent(problem.share(range(m, m + 1))),
            _percent(problem.share(range(m + 1))),
        )
    ]
    yield table(
        {m: f"PC{m + 1}" for m in shown}, dict(enumerate(["$λ$", "share", "cumulative"])), cells
    )
    yield Paragraph(
        f"{_reason(problem)} The weight matrix $W$ has {'them as its rows' if k > 1 else 'it as its row'}"
        + (":" if problem.p <= BY_HAND else ".")
    )
    if problem.p <= BY_HAND:
        entries = [problem.v(m, j) for m in range(k) for j in problem.columns]
        yield equation("W", *both(entries, lambda row: Array(grid(range(k), problem.columns, row))))
    for tie in problem.fit.ties_:
        if tie[0] < k <= tie[-1] < problem.rank:
            yield Paragraph(
                f"This cuts through the tie of {components(tie)}: another choice among them would "
                f"keep just as much {spread}, and give different scores."
            )


def _reason(problem: Problem) -> str:
    k, asked = problem.k, problem.model.n_components
    kept, share = components(range(k)), _percent(problem.share(range(k)))
    if asked is None:
        enough = next((m for m in range(1, k) if problem.share(range(m)).near > 95), None)
        hint = (
            f", though {components(range(enough))} alone would keep more than 95%" if enough else ""
        )
        return f"No number of components was asked for, so keep {'all' if k > 1 else 'the only one'}, $k = {k}${hint}."
    if asked >= 1 or not problem.rank:
        return f"Keep $k = {k}$: {kept}, with ${share}$ of the {problem.spread}."
    wanted = Value(Fraction(str(asked)) * 100, digits=15).decimal
    return f"The fewest components that keep more than ${wanted}%$ are $k = {k}$: {kept}, with ${share}$."


def projection(problem: Problem) -> Blocks:
    k, columns = problem.k, problem.columns
    shown = some(k, MOST_COLUMNS, head=4)
    yield Heading("Step 7. Project")
    if problem.is_matrix:
        yield from _score_formulas(problem, shown[:BY_HAND])
        return
    yield Paragraph(
        "A point's score on a component is how far it lies along it: $tᵢₘ = zᵢ·vₘ$, or $T = ZWᵀ$ for "
        "the whole table. It is the centred rows that are projected, never the raw ones."
    )
    worked = [(0, m) for m in range(k if problem.p <= BY_HAND else 1)]
    if k == 1 and problem.is_small and problem.n <= 5:
        worked = [(i, 0) for i in problem.rows]
    for i, m in worked:
        cells = iter(alike(x for j in columns for x in (problem.z(i, j), problem.v(m, j))))
        terms = with_gaps(columns, map(times, cells, cells))
        yield equation(sub("t", i, m), plus(terms), problem.scores[i][m])
    scores = [problem.scores[i][m] for i in problem.rows for m in shown]
    if all(score.closed for score in scores) and k <= BY_HAND:
        cells = (inline(score).strip("$") for score in scores)
    else:
        cells = iter(alike(scores))
    yield table(problem.row_names(), {m: f"PC{m + 1}" for m in shown}, cells)


def _score_formulas(problem: Problem, shown: list[int]) -> Blocks:
    is_scaled = problem.model.standardize or all(problem.C[j, j].near == 1 for j in problem.columns)
    yield Paragraph(
        "There are no rows to project, but here is how it is done. Subtract the mean from an "
        f"observation{', and divide by the standard deviations' * is_scaled}, to get $z$. Its "
        "score on a component is $z·v$:"
    )
    for m in shown:

        def formula(entries: list[str]) -> str:
            terms = (factor(x) + sub("z", j) for x, j in zip(entries, problem.columns))
            return plus(with_gaps(problem.columns, terms))

        yield equation(sub("t", m), *both([problem.v(m, j) for j in problem.columns], formula))


def reconstruction(problem: Problem) -> Blocks:
    if problem.is_matrix:
        return
    k, standardize, columns = problem.k, problem.model.standardize, problem.columns
    yield Heading("Reconstruction")
    rule = "multiply column $j$ of $TW$ by $sⱼ$, and add $μ$" if standardize else "$X̂ = TW + μ$"
    outcome = (
        "Every row comes back exactly"
        if k >= problem.rank
        else "This gives the nearest points that the kept components can reach"
    )
    yield Paragraph(
        f"To go back, walk from the mean along each component by its score: {rule}. {outcome}."
    )
    shown, scores = some(k, BY_HAND, head=1), problem.scores[0]
    if problem.p <= BY_HAND and not standardize:
        moves = [
            f"{factor(scores[m])}{vector_of(problem, alike(problem.v(m, j) for j in columns))}"
            for m in shown
        ]
        start = vector_of(problem, alike(problem.mean.values()))
        ends = both([problem.rebuilt(0, j) for j in columns], lambda row: vector_of(problem, row))
        yield equation("x̂₁", plus([start, *moves]), *ends)
    else:
        total = plus(with_gaps(shown, (times(*alike([scores[m], problem.v(m, 0)])) for m in shown)))
        move = f"{factor(problem.scale[0])}·[{total}]" if standardize else total
        yield equation("x̂₁₁", plus([problem.mean[0], move]), problem.rebuilt(0, 0))
    if k < problem.rank:
        yield data_table(problem, problem.rebuilt)


def loss(problem: Problem) -> Blocks:
    k, most, spread = problem.k, problem.most, problem.spread
    yield Heading("What was lost")
    if k >= problem.rank:
        if k == problem.p:
            yield Paragraph("Nothing. With every component kept, PCA only turns the axes.")
        else:
            yield Paragraph(
                f"Nothing. The {spread} in every direction left out is 0, so {k} "
                f"number{'s' * (k > 1)} for each point say{'s' * (k == 1)} as much as {problem.p} did."
            )
        return
    left_out, lost = range(k, most), problem.sum_of_values(range(k, most))
    shown = [k + m for m in some(most - k, BY_HAND, head=1)]
    yield Paragraph(
        f"The {spread} along {components(left_out)}, which is ${_percent(problem.share(left_out))}$ "
        f"of the total. No other choice of {k} direction{'s' * (k > 1)} loses less."
    )
    names = plus(with_gaps(shown, (sub("λ", m) for m in shown)))
    yield equation(names, plus(with_gaps(shown, alike(problem.values[m] for m in shown))), lost)
    if problem.is_matrix:
        return
    by = {"n-1": "$n − 1$ times that", "n": "$n$ times that", "none": "the same"}[
        problem.model.divisor
    ]
    units = ", in standardised units," * problem.model.standardize
    yield Paragraph(
        f"The squared distances from the points to their reconstructions{units} add up to {by}:"
    )
    distances = alike(dot(problem.scores[i][k:], problem.scores[i][k:]) for i in problem.rows)
    product = [times(problem.by, lost)] * (problem.by != 1)
    yield equation(plus(with_gaps(problem.rows, distances)), lost * problem.by, *product)


def certificate(problem: Problem) -> Blocks:
    yield Heading("Certificate")
    if problem.p > limits.CERTIFICATE_COLUMNS:
        yield Paragraph(
            "The digits above were proven as they were computed. The separate check is made for "
            f"up to {limits.CERTIFICATE_COLUMNS} columns."
        )
        return
    proof = (problem.exact_fit or problem.fit).certificate()
    how = "exactly" if problem.exact_fit else f"to {problem.proven_digits} digits"
    verdict = f"Every check holds, {how}" if proof.holds else "A CHECK FAILS"
    checks = [STATEMENTS.get(c.name, c.name) + " (FAILS)" * (not c.holds) for c in proof]
    yield Paragraph(
        f"Each eigenvalue and component was checked against $C$ in exact arithmetic, by code that "
        f"did not find them. {verdict}: {'; '.join(checks)}."
    )


def _percent(share: Value) -> str:
    """Return a percentage that reads 100% only if it is."""
    return (
        f"> {ROUNDED}99.99%"
        if not share.is_rational and share.decimal.startswith(f"{ROUNDED}100")
        else f"{share.decimal}%"
    )
