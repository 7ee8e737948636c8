"""The mistakes of method that people make, each as a route that makes it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import product
from typing import Any

from pcaref.claims.arithmetic import (
    ONE,
    ZERO,
    Grid,
    Row,
    length,
    quotient,
    root,
    scaled,
    transposed,
)
from pcaref.claims.conventions import Conventions
from pcaref.claims.grids import diagonal
from pcaref.claims.marked import ABOUT_UNIT, Marked
from pcaref.claims.orders import sorted_orders
from pcaref.claims.quantities import QUANTITIES, sources
from pcaref.claims.route import Route, Slip
from pcaref.claims.sheet import DIVISORS
from pcaref.claims.working import Working

TRANSPOSED = "rows of the eigenvector matrix taken for its columns"
NOT_NORMALISED = "a vector not normalised"

_FEW = 4  # Variables up to which every way of making a mistake is tried.


def mistakes(
    marked: Marked, truth: Working, earlier: Sequence[Marked], starts: Sequence[Route]
) -> Iterator[tuple[str, list[Route]]]:
    """Yield each mistake that could lie behind a claim, made on each of the routes in `starts`."""
    name = marked.claim.name
    starts = [replace(start, mistaken=True) for start in starts]
    for cause, slips in _slips(marked, truth, earlier):
        yield cause, [replace(start, slips=slips) for start in starts]
    for cause, conventions in _other_conventions(name, truth):
        yield cause, [replace(start, conventions=conventions) for start in starts]


def _other_conventions(name: str, truth: Working) -> Iterator[tuple[str, Conventions]]:
    """What would be right, had the source not committed itself to something else."""
    own, has_data = truth.conventions, bool(truth.sheet.data)
    if name in ("mean", "centered"):
        return
    if has_data:
        words = {divisor: divisor.replace("-", "−") for divisor in DIVISORS}
        for divisor in DIVISORS:
            if name not in ("std", "standardized") and divisor != own.divisor:
                where = "as stated" if truth.sheet.stated.divisor else "before"
                cause = f"a wrong divisor, {words[divisor]} here but {words[own.divisor]} {where}"
                yield cause, replace(own, divisor=divisor)
            if (name == "std" or truth.standardizes) and divisor != own.std_divisor:
                cause = f"a wrong divisor, {words[divisor]}, in the standard deviation"
                yield cause, replace(own, std_divisor=divisor)
        if own.center:
            for center_std in True, False:
                yield "mean not subtracted", replace(own, center=False, center_std=center_std)
    if "covariance" not in sources(name) or name in ("std", "standardized", "correlation"):
        return
    if truth.standardizes:
        yield "the data not standardised at this step", replace(own, matrix="covariance")
    else:
        cause = "the correlation matrix used here, the covariance before"
        of_data = name == "covariance" and has_data
        yield cause, replace(own, matrix="standardized" if of_data else "correlation")


def _slips(
    marked: Marked, truth: Working, earlier: Sequence[Marked]
) -> Iterator[tuple[str, tuple[Slip, ...]]]:
    name = marked.claim.name
    if name in ("mean", "covariance") and truth.sheet.data:
        yield from _odd_divisor(marked, truth)
    if name in ("covariance", "correlation") and truth.sheet.data:
        yield from _two_divisors(name, truth)
    if name == "centered":
        yield "mean not subtracted", (Slip(name, lambda w, _: w.calculator.head),)
        yield "the data subtracted from the mean", (_times(name, -ONE),)
    if name == "std":
        yield "the variance, without its square root", (_squared("std"),)
    if name == "standardized":
        yield "divided by the variance, not by its square root", (_squared("std"),)
    if name == "characteristic_polynomial":
        yield "a determinant taken as ad + bc", (Slip(name, _plus_determinant),)
    if name == "eigenvalues":
        yield "square roots of the eigenvalues", (Slip(name, lambda w, _: _sds(w)),)
    if name == "singular_values":
        cause = "the eigenvalues' square roots, which this file format calls component_std"
        yield cause, (_times("eigenvalues", ONE / truth.spread_divisor),)
        slips = _squared("eigenvalues"), _times("eigenvalues", ONE / truth.spread_divisor)
        yield "singular values of the covariance, which this file format calls eigenvalues", slips
    if name == "components":
        lengths = {line.reading.component: length(line.printed) for line in marked.lines}
        if all(abs(size - 1) <= ABOUT_UNIT for size in lengths.values()):
            vectors = enumerate(truth.components)
            stretched = {j: scaled(v, lengths.get(j, ONE)) for j, v in vectors}
            yield NOT_NORMALISED, (_replacing(stretched),)
    if name in ("component_std", "loadings"):
        yield "the eigenvalue, without its square root", (_squared("component_std"),)
    if name.endswith("ratio"):
        cause = "shares of the standard deviations, not of the variances"
        yield cause, (Slip("eigenvalues", lambda w, _: _sds(w)),)
        kept = len(marked.claim.rows[0])
        slip = Slip("eigenvalues", lambda _, rows: (rows[0][:kept] + scaled(rows[0][kept:], 0),))
        yield "shares of the components kept, not of the total variance", (slip,)
    if name == "loadings":
        slip = Slip("component_std", lambda _, rows: ((ONE,) * len(rows[0]),))
        yield "unit vectors, which this file format calls components", (slip,)
        if not truth.standardizes:
            cause = "correlations with the variables: each loading over its variable's spread"
            yield cause, (Slip("components", _over_spreads),)
    if name == "reconstruction":
        yield "the mean not added back", (_times("offset", ZERO),)
        if truth.standardizes:
            slip = Slip("scale", lambda _, rows: ((ONE,) * len(rows[0]),))
            yield "not multiplied back by the standard deviations", (slip,)
    if name in ("loadings", "scores", "reconstruction"):
        on_rows = list(_slips_in_rows(truth)) if name != "loadings" else []
        on_vectors = list(_slips_in_vectors(name, truth, earlier))
        yield from ((cause, (slip,)) for cause, slip in on_rows + on_vectors)
        for (first, a), (second, b) in product(on_rows, on_vectors[:1]):
            yield f"{first}, and {second}", (a, b)
    if name in ("components", "loadings", "scores", "reconstruction"):
        slip = Slip("components", lambda _, rows: rows[::-1])
        yield "the smallest eigenvalue's component taken for the largest's", (slip,)
        slip = Slip("components", lambda _, rows: tuple(row[::-1] for row in rows))
        yield "the entries of a component in reverse order", (slip,)
    elif QUANTITIES[name].entries == "component":
        slip = Slip("eigenvalues", lambda _, rows: (rows[0][::-1],))
        yield "the smallest eigenvalue taken for the largest", (slip,)


def _times(step: str, factor: Decimal) -> Slip:
    return Slip(step, lambda _, rows: tuple(scaled(row, factor) for row in rows))


def _squared(step: str) -> Slip:
    return Slip(step, lambda _, rows: (tuple(x * x for x in rows[0]),))


def _sds(w: Working) -> Grid:
    return (tuple(abs(x).sqrt() for x in w.spectrum.values),)


def _plus_determinant(w: Working, rows: Grid) -> Grid:
    if len(w.matrix) != 2:
        return rows
    (a, b), (c, d) = w.matrix
    return ((*rows[0][:2], a * d + b * c),)


def _odd_divisor(marked: Marked, truth: Working) -> Iterator[tuple[str, tuple[Slip, ...]]]:
    """A sum divided by some other count that is at hand."""
    name, n, p = marked.claim.name, truth.observations, truth.sheet.variables
    counts = {n + 1: "n+1", p: "the number of variables", p - 1: "one less than the variables"}
    if name == "mean":
        counts |= {n - 1: "n−1", 1: "no division"}
    usual = [n] if name == "mean" else [n - 1, n, 1]
    for count, words in counts.items():
        if count and count not in usual:
            factor = Decimal(n if name == "mean" else truth.divisor) / count
            yield f"a wrong divisor, {count} ({words})", (_times(name, factor),)


def _two_divisors(name: str, truth: Working) -> Iterator[tuple[str, tuple[Slip, ...]]]:
    """The covariances over n and the variances over n − 1, or the other way round."""
    n = Decimal(truth.observations)

    def off_diagonal(factor: Decimal, _: Working, rows: Grid) -> Grid:
        return tuple(
            tuple(x if i == j else x * factor for j, x in enumerate(row))
            for i, row in enumerate(rows)
        )

    for factor, own, other in ((n - 1) / n, "n-1", "n"), (n / (n - 1), "n", "n-1"):
        cause = f"a wrong divisor, {other} in the covariances but {own} in the variances"
        if name == "correlation" or truth.conventions.divisor == own:
            yield cause.replace("-", "−"), (Slip(name, partial(off_diagonal, factor)),)
        if name == "correlation":
            yield cause.replace("-", "−"), (_times(name, factor),)


def _over_spreads(w: Working, vectors: Grid) -> Grid:
    spreads = [root(variance) for variance in diagonal(w.covariance)]
    return tuple(tuple(map(quotient, vector, spreads)) for vector in vectors)


def _slips_in_rows(truth: Working) -> Iterator[tuple[str, Slip]]:
    def uncentred(w: Working, rows: Grid) -> Grid:
        return tuple(tuple(map(quotient, row, w.units[0])) for row in w.sheet.data[: len(rows)])

    yield "uncentred data projected", Slip("projected", uncentred)
    if truth.standardizes:
        cause = "unstandardised data projected"
        yield cause, Slip("projected", lambda w, rows: w.centered[: len(rows)])
        cause = "uncentred, unstandardised data projected"
        yield cause, Slip("projected", lambda w, rows: w.sheet.data[: len(rows)])


def _slips_in_vectors(
    name: str, truth: Working, earlier: Sequence[Marked]
) -> Iterator[tuple[str, Slip]]:
    size = truth.sheet.variables
    printings = [marked.lines for marked in earlier if marked.claim.name == "components"]
    for lines, as_printed in product(printings, (True, False)):
        printed = {
            line.reading.component: line.printed if as_printed else line.true
            for line in lines
            if line.marks
        }
        if any(line.reading.strain for line in lines):
            yield NOT_NORMALISED, _replacing(printed)
        if len(printed) == size:
            yield TRANSPOSED, _replacing(dict(zip(printed, transposed(printed.values()))))
    if size <= _FEW and all(len(lines) < size for lines in printings):
        # Which rows come out depends on the signs and the order of the columns.
        for order, signs in product(sorted_orders(size), product((1, -1), repeat=size - 1)):
            yield TRANSPOSED, _transposing(order, (1, *signs))
    for k in range(size) if size <= _FEW else ():
        yield f"{NOT_NORMALISED}, but scaled to an entry of 1", _scaling_to_one(k)
    if name == "scores":
        cause = "each score divided by its component's standard deviation (whitened)"
        yield cause, Slip("components", _whitening)


def _replacing(vectors: Mapping[Any, Row]) -> Slip:
    return Slip("components", lambda _, rows: tuple(vectors.get(j, v) for j, v in enumerate(rows)))


def _scaling_to_one(k: int) -> Slip:
    return Slip(
        "components",
        lambda _, rows: tuple(scaled(v, 1 / abs(v[k])) if v[k] else v for v in rows),
    )


def _transposing(order: Sequence[int], signs: Sequence[int]) -> Slip:
    def change(_: Working, vectors: Grid) -> Grid:
        rows = transposed(scaled(vectors[j], sign) for j, sign in zip(order, signs))
        return tuple(rows[j] for j in order)

    return Slip("components", change)


def _whitening(w: Working, vectors: Grid) -> Grid:
    return tuple(scaled(v, quotient(ONE, s)) for v, s in zip(vectors, w.component_std))
