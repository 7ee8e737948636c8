"""The likely cause of a failure.

Most causes are found by experiment: change one thing, in the input or in the answer, and see
whether the failure goes away.
"""

import math
from collections.abc import Iterator
from itertools import pairwise

from pcaref.testing.answers import Answer, read_answer
from pcaref.testing.conventions import Rows
from pcaref.testing.kinds import varies
from pcaref.testing.plan import Case
from pcaref.testing.properties import Trial, judge
from pcaref.testing.subject import Subject
from pcaref.testing.truth import Truth

USUAL_CAUSES = {
    "runs": "this shape or component count is not handled, or an iteration does not converge",
    "shapes": "a field is missing, n_components is not honoured, a dimension of length 1 is "
    "dropped, a complex solver is used, or components are columns rather than rows",
    "finite": "a division by a zero variance, or the square root of one that rounded below zero",
    "mean": "some rows are left out of the mean or weighted wrongly, or digits are lost",
    "eigenvalues": "the covariance is wrong, an iteration stops early, or digits are lost",
    "order": "the eigenvalues are not sorted, largest first",
    "orthonormality": "components are not normalised, or lose orthogonality where eigenvalues are "
    "close or near zero (deflation, the Gram matrix and non-symmetric solvers all do this)",
    "eigen_equation": "components are paired with the wrong variances, or an iteration stops early",
    "ratios": "the total is not the sum of all the variances",
    "singular_values": "they are not √(variance × divisor)",
    "scores": "the rows are not centred, or not projected on the components that are returned",
    "new_rows": "transform does not use the mean and scale found by fit",
    "fit_transform": "fit_transform takes a short cut whose signs or scale differ from transform's",
    "reconstruction": "inverse_transform does not undo the centring or scaling",
    "zero_variance": "a division by the total variance, which is zero",
    "tiny_eigenvalues": "errors are relative to the largest eigenvalue, as in most of LAPACK; "
    "Jacobi's methods keep the small ones",
    "large_flat_spectrum": "an approximate solver takes over on large tables",
    "extreme_magnitudes": "squares overflow or underflow; scale the table before squaring",
}


def likely_cause(subject: Subject, case: Case, typical: Case, name: str, strict: str | None) -> str:
    """Say why the property `name` fails on a shrunk case, and on a `typical` failing one."""
    if strict or subject.hangs:
        return USUAL_CAUSES[name]
    if name == "runs" and "'list'" in str(subject.attempt(case.rows, case.n_components)):
        return "it expects an array, but the rows are lists of floats; convert them first"
    # On a tiny table many slips give the same numbers, so one must explain both cases.
    confirmed = _slips(subject, typical, name)
    for cause in _slips(subject, case, name):
        if cause in confirmed:
            return cause
    truth = subject.truth(case.rows)
    for cause, changed in _easier_tables(truth):
        changed = subject.conventions.representable(changed)
        if not any(subject.attempt(changed, case.n_components).values()):
            return cause
    return "; or ".join([*_peculiarities(truth, case), USUAL_CAUSES[name]])


def _slips(subject: Subject, case: Case, name: str) -> list[str]:
    """Return the slips whose repair makes the property hold on this case."""
    rows, count = case.rows, case.n_components
    if not subject.attempt(rows, count).get(name) or name in ("runs", "shapes"):
        return []
    truth = subject.truth(rows)
    answer = read_answer(subject.last_reply, truth, count)
    return [
        cause
        for cause, repaired in _repairs(answer, truth)
        if not judge(answer | repaired, truth, count)[name]
    ]


def _repairs(answer: Answer, truth: Truth) -> Iterator[tuple[str, Answer]]:
    """Yield common slips, each with the fields as they would be without it."""
    n, variances = len(truth.rows), answer["explained_variance"]
    for factor, cause in [
        ((n - 1) / n, "the variances are n/(n − 1) times too large: a mix of divisors"),
        (n / (n - 1), "the variances are (n − 1)/n of the truth: a mix of divisors"),
        (1 / truth.divisor, "the sums of squares are not divided by the divisor"),
    ]:
        yield cause, {"explained_variance": [x * factor for x in variances]}
    squares = [x * x for x in variances]
    yield "these are standard deviations, not variances", {"explained_variance": squares}
    if len(answer["components"]) == len(answer["components"][0]):
        transposed = [list(column) for column in zip(*answer["components"])]
        yield "the components are columns, not rows", {"components": transposed}
    if ratios := answer.get("explained_variance_ratio"):
        kept = sum(truth.eigenvalues[: len(ratios)]) / truth.trace
        for factor, cause in [
            (kept, "the ratios are shares of the kept variance, not of the total"),
            (0.01, "the ratios are percentages"),
        ]:
            yield cause, {"explained_variance_ratio": [x * factor for x in ratios]}
    if scores := answer.get("scores"):
        pairs = zip(zip(*scores), Trial(answer, truth).projections)
        signs = [math.copysign(1, sum(x * y for x, y in zip(*pair))) for pair in pairs]
        for factors, cause in [
            (signs, "a component's sign was flipped, but not that of its scores"),
            ([math.sqrt(abs(x)) for x in variances], "the scores are whitened; turn that off"),
        ]:
            yield cause, {"scores": [[x * y for x, y in zip(row, factors)] for row in scores]}


def _easier_tables(truth: Truth) -> Iterator[tuple[str, Rows]]:
    """Yield the same problem without one of its difficulties, and what it means if that passes."""
    centered = [[x - mean for x, mean in zip(row, truth.mean)] for row in truth.rows]
    spread = max(abs(x) for row in centered for x in row)
    if any(abs(column[0]) > 100 * (max(column) - min(column)) > 0 for column in zip(*truth.rows)):
        cause = (
            "cancellation, as when the mean is removed after squaring (E[x²] − E[x]²) or the "
            "data is held in a shorter type: the same rows pass once they are centred"
        )
    else:
        cause = (
            "the mean is not removed, or not correctly: the same rows pass once they are centred"
        )
    if not 1e-2 < spread < 1e3:
        yield (
            "an absolute threshold, added constant or rounding, or else overflow or underflow: "
            "the same rows pass once they are scaled to about 1",
            [[math.ldexp(x, -math.frexp(spread)[1]) for x in row] for row in truth.rows],
        )
    if any(truth.mean):
        yield cause, centered


def _peculiarities(truth: Truth, case: Case) -> Iterator[str]:
    """Yield what survived shrinking, and so probably matters."""
    rows = truth.rows
    values = [value / truth.eigenvalues[0] for value in truth.eigenvalues]
    if len(rows[0]) > 8:
        yield f"it takes {len(rows[0])} columns, which suggests an approximate method"
    elif len(rows) > 12:
        yield f"it takes {len(rows)} rows, which suggests batches or a change of algorithm"
    elif not all(map(varies, zip(*rows))):
        yield "a constant column is mishandled"
    elif values[case.n_components - 1] < 1e-9:
        yield "a variance that is zero or tiny is mishandled"
    elif any(b > 0.99 * a > 1e-9 for a, b in pairwise(values)):
        yield "equal or close eigenvalues are mishandled"
    elif case.origin[0].startswith(("blind", "widest", "longest")):
        yield "an iteration starts from a vector that is orthogonal to the top component"
