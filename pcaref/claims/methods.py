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
    length,
    normalised,
    quotient,
    root,
    rounded,
    scaled,
)
from pcaref.claims.spectrum import Spectrum
from pcaref.claims.working import BY_HAND, Working, diagonal, rescaled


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
        yield tuple(root(rounded(x, w.route.places)) for x in w.variances)


def _covariances(w: Working) -> Iterator[Grid]:
    yield w.covariance
    if w.alters("mean") and w.conventions.center and w.conventions.matrix != "standardized":
        # The shortcut Σxy − n·x̄·ȳ magnifies the rounding of the means.
        yield tuple(
            tuple((total - w.observations * a * b) / w.divisor for total, b in zip(row, w.mean))
            for row, a in zip(w.scatter(w.sheet.data), w.mean)
        )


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
        case "singular_values":
            yield w.singular_values
        case "component_std":
            yield w.component_std
        case _:
            yield w.shares_of(sum(w.eigenvalues, ZERO))
            yield w.shares_of(sum(diagonal(w.matrix), ZERO))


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
    values, basis = spectrum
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
            yield scaled(vector, quotient(ONE, rounded(length(vector), w.route.places)))
