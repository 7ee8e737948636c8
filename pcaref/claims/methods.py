"""The ways in which each step is done by hand.

They agree in exact arithmetic, and differ once a rounded figure is carried in. Each function yields
the usual way first.
"""

from collections.abc import Iterator
from decimal import Decimal

from pcaref.claims.arithmetic import (
    ONE,
    ZERO,
    Grid,
    Row,
    combination,
    dot,
    normalised,
    quotient,
    root,
    rounded,
    scaled,
    transposed,
)
from pcaref.claims.grids import diagonal, rescaled
from pcaref.claims.spectrum import Spectrum
from pcaref.claims.working import BY_HAND, Working


def _jotted(w: Working, x: Decimal) -> Decimal:
    """Return a number as it is written down in the middle of a step."""
    places, rounding = w.route.places, w.route.rounding
    return x if places is None or rounding is None else rounded(x, places, rounding)


def hand_dot(w: Working, a: Row, b: Row) -> Decimal:
    """Return Σ aᵢbᵢ, with each product rounded before it is added."""
    return sum((_jotted(w, x * y) for x, y in zip(a, b)), ZERO)


def results(w: Working, name: str) -> Iterator[Grid]:
    """Yield the results of a step that has no order, sign or length to choose."""
    match name:
        case "mean":
            yield (w.mean,)
        case "centered":
            yield w.centered
        case "standardized":
            yield w.standardized
        case "std":
            yield from zip(_stds(w))
        case "covariance":
            yield from _covariances(w)
        case "correlation":
            yield from _correlations(w)


def _stds(w: Working) -> Iterator[Row]:
    yield w.std
    if w.alters("covariance") and w.conventions.matrix != "standardized":
        yield tuple(root(x * w.divisor / w.std_divisor) for x in diagonal(w.covariance))
    if w.route.places is not None:
        yield tuple(root(_jotted(w, x)) for x in w.variances)


def _covariances(w: Working) -> Iterator[Grid]:
    yield w.covariance
    if w.alters("mean") and w.conventions.center and w.conventions.matrix != "standardized":
        # The shortcut Σxy − n·x̄·ȳ magnifies the rounding of the means.
        yield tuple(
            tuple((total - w.observations * a * b) / w.divisor for total, b in zip(row, w.mean))
            for row, a in zip(w.scatter(centered=False), w.mean)
        )
    if w.route.places is not None and w.sheet.data:
        columns = transposed(
            w.standardized if w.conventions.matrix == "standardized" else w.deviations
        )
        yield tuple(tuple(hand_dot(w, a, b) / w.divisor for b in columns) for a in columns)


def _correlations(w: Working) -> Iterator[Grid]:
    yield w.correlation
    if w.alters("std") and w.conventions.matrix != "standardized":
        yield rescaled(w.covariance, scaled(w.std, root(ONE * w.std_divisor / w.divisor)))
    if w.sheet.data and (w.alters("std") or w.alters("standardized")):
        yield tuple(scaled(row, ONE / w.std_divisor) for row in w.standardized_scatter)


def spreads(w: Working, name: str) -> Iterator[Row]:
    """Yield a list that has one number for each component, largest first."""
    match name:
        case "eigenvalues":
            yield w.eigenvalues
            if len(w.matrix) == 2 and w.route.places is not None:
                yield from _by_quadratic_formula(w)
        case "singular_values":
            yield w.singular_values
        case "component_std":
            yield w.component_std
        case _:
            yield w.shares_of(sum(w.eigenvalues, ZERO))
            yield w.shares_of(sum(diagonal(w.matrix), ZERO))


def _by_quadratic_formula(w: Working) -> Iterator[Row]:
    """λ = (t ± √(t² − 4d)) / 2, where t is the trace and d the determinant, rounding on the way."""
    (a, b), (_, c) = w.matrix
    _, minus_trace, determinant = w.characteristic_polynomial
    for d in determinant, _jotted(w, determinant), hand_dot(w, (a, -b), (c, b)):
        for square in minus_trace**2, _jotted(w, minus_trace**2):
            gap = _jotted(w, root(square - 4 * d))
            yield (gap - minus_trace) / 2, (-gap - minus_trace) / 2


def vectors(w: Working, j: int) -> Iterator[Row]:
    """Yield component j, with either sign."""
    yield w.components[j]
    if w.alters("components"):
        yield normalised(w.components[j])
    elif w.alters("eigenvalues") and len(w.matrix) <= BY_HAND:
        yield from w.once(_eliminated, w.spectrum, j, w.eigenvalues[j], w.route.tainted)
    yield from _by_rounded_length(w, j)


def _eliminated(spectrum: Spectrum, j: int, eigenvalue: Decimal, tainted: bool) -> list[Row]:
    """Solve (A − λI)v = 0 for a λ that is not quite an eigenvalue, leaving out one equation.

    Without equation i, v is (A − λI)⁻¹eᵢ = Σₘ vₘ vₘᵢ / (λₘ − λ).
    """
    values, basis, _ = spectrum
    solutions = []
    for column in zip(*basis) if eigenvalue not in values else ():
        weights = [x / (value - eigenvalue) for x, value in zip(column, values)]
        own = abs(weights[j])
        # Leaving out an equation that matters gives another eigenvector, which rounding does not.
        if tainted or all(abs(weight) <= own for weight in weights):
            solutions.append(normalised(combination(weights, basis)))
    return solutions


def _by_rounded_length(w: Working, j: int) -> Iterator[Row]:
    """Divide (b, λ − a) or (λ − d, b) by a length that was itself rounded."""
    if len(w.matrix) == 2 and w.route.places is not None:
        (a, b), (_, d) = w.matrix
        for vector in (b, w.eigenvalues[j] - a), (w.eigenvalues[j] - d, b):
            for square in dot(vector, vector), hand_dot(w, vector, vector):
                yield tuple(_jotted(w, quotient(x, _jotted(w, root(square)))) for x in vector)
