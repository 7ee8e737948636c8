"""The readings of a reconstruction: how many components it keeps, and which part of a tie."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from functools import partial
from itertools import product

from pcaref.claims.arithmetic import (
    ONE,
    ZERO,
    Grid,
    Row,
    combination,
    dot,
    largest,
    length,
    normalised,
    quotient,
    scaled,
)
from pcaref.claims.fitting import best_weights, demands
from pcaref.claims.judge import Cell, Reading
from pcaref.claims.read_vectors import Pin
from pcaref.claims.sheet import Claim, Figures
from pcaref.claims.working import Working

_GENEROUS = 2  # Times a rough bound on what rounding can do.


def reconstructions(
    claim: Claim,
    figures: Figures,
    cells: Sequence[Cell],
    truth: Working,
    pins: Mapping[int, Sequence[Pin]],
) -> Iterator[Reading]:
    """From any number of leading components, in the data's units or still standardized."""
    size, stated = truth.sheet.variables, truth.sheet.stated.components_kept

    def values(kept: int, in_data_units: bool, w: Working) -> Iterator[Row]:
        scale, offset = w.units if in_data_units else ((ONE,) * size, (ZERO,) * size)
        tie = w.tie(kept - 1)
        is_open = tie[-1] >= kept and w.spectrum.values[kept] and not w.alters("scores")
        rows = tuple(
            tuple(x * s + m for x, s, m in zip(row, scale, offset))
            for row in w.approximations[tie[0] if is_open else kept][: len(claim.rows)]
        )
        if is_open:
            basis = tuple(w.spectrum.vectors[j] for j in tie)
            images = tuple(tuple(x * s for x, s in zip(vector, scale)) for vector in basis)
            points = [tuple(dot(row, vector) for vector in basis) for row in w.projected]
            parts = list(map(partial(_part_of_tie, images), claim.rows, points, rows))
            if kept == tie[0] + 1:
                widths = [_width(printed, scale) for printed in claim.rows]
                guide = _guide(basis, [pins.get(j, []) for j in tie], parts, widths)
                parts = list(map(partial(_held_to, *guide), points, parts, widths))
            rows = tuple(combination([ONE, *p], [row, *images]) for p, row in zip(parts, rows))
        yield tuple(rows[i][j] for i, j in cells)

    for in_data_units, kept in product(
        [True, False] if truth.standardizes else [True], [stated] if stated else range(1, size + 1)
    ):
        choices = {"components_kept": kept} | ({} if in_data_units else {"standardized": True})
        yield Reading(figures, partial(values, kept, in_data_units), cells, cells, choices=choices)


def _part_of_tie(images: Grid, figures: Figures, point: Row, so_far: Row) -> Row:
    """Return the projection of a point, within a tied eigenspace, that suits its figures best.

    Whichever subspace is kept, the projection of a point x on it lies on the sphere whose diameter
    runs from 0 to x (Thales' theorem).
    """
    half = scaled(point, ONE / 2)
    centre = combination([ONE, *half], [so_far, *images])
    radii = [scaled(image, length(half)) for image in images]
    weights = best_weights(demands(figures, radii, centre), len(images), unit=True)
    return combination([ONE, length(half)], [half, weights])


def _width(figures: Figures, scale: Row) -> Decimal | None:
    """Return how loosely its figures fix a row, or None if some are skipped."""
    widths = [quotient(f.high - f.low, s) for f, s in zip(figures, scale) if f]
    return length(widths) if len(widths) == len(scale) else None


def _guide(
    basis: Grid,
    pins: Sequence[Sequence[Pin]],
    parts: Sequence[Row],
    widths: Sequence[Decimal | None],
) -> tuple[Row, Decimal]:
    """Return the one direction kept from a tie, and how loosely it is known.

    It is the component that was printed, if that leaves no choice, or else the sharpest row's.
    """
    printed = [pin for each in pins for pin in each]
    if len(printed) == 1 and len(printed[0].margins) == len(basis[0]):
        direction, margins = printed[0]
        return tuple(dot(direction, vector) for vector in basis), largest(margins.values())
    known = [(w / length(p), p) for p, w in zip(parts, widths) if w is not None and any(p)]
    looseness, part = min(known, default=(ONE, parts[0]))
    return normalised(part), looseness


def _held_to(
    direction: Row, looseness: Decimal, point: Row, part: Row, width: Decimal | None
) -> Row:
    """Keep a row's own best projection only if it lies along `direction`, but for rounding."""
    along = scaled(direction, dot(point, direction))
    miss = length(combination([ONE, -ONE], [part, along]))
    is_astray = width is not None and miss > _GENEROUS * (width + looseness * length(point))
    return along if is_astray else part
