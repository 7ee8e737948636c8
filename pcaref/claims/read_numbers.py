"""The readings of claims that are one line: lists, matrices and polynomials."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import accumulate

from pcaref.claims import methods
from pcaref.claims.arithmetic import ONE, ZERO, Row, scaled
from pcaref.claims.judge import Cell, Reading
from pcaref.claims.marked import Marked
from pcaref.claims.orders import Order, closest_order, sorted_orders
from pcaref.claims.quantities import QUANTITIES
from pcaref.claims.read_reconstruction import reconstructions
from pcaref.claims.read_vectors import pins_in
from pcaref.claims.sheet import Claim, Figures
from pcaref.claims.working import Working


def readings(claim: Claim, truth: Working, earlier: Sequence[Marked]) -> Iterator[Reading]:
    """Yield the legitimate ways to read a claim, the most usual first."""
    cells = [(i, j) for i, row in enumerate(claim.rows) for j in range(len(row))]
    figures = tuple(claim.rows[i][j] for i, j in cells)
    if claim.name == "characteristic_polynomial":
        yield from _polynomials(figures, cells)
    elif claim.name == "reconstruction":
        yield from reconstructions(claim, figures, cells, truth, pins_in(earlier))
    elif QUANTITIES[claim.name].entries == "component":
        yield from _lists(claim.name, figures, cells, truth, earlier)
    else:

        def values(w: Working) -> Iterator[Row]:
            return (tuple(grid[i][j] for i, j in cells) for grid in methods.results(w, claim.name))

        yield Reading(figures, values, cells, cells)


def _polynomials(figures: Figures, cells: Sequence[Cell]) -> Iterator[Reading]:
    """det(λI − A), det(A − λI), or a multiple that clears the fractions."""

    def values(factor: Decimal, w: Working) -> Iterator[Row]:
        yield scaled(w.characteristic_polynomial[: len(figures)], factor)

    leading = figures[0].value if figures[0] and figures[0].value else ONE
    for factor in dict.fromkeys([ONE, -ONE, leading]):
        choices = {} if factor == 1 else {"multiplied_by": float(factor)}
        yield Reading(figures, partial(values, factor), cells, cells, factor, choices=choices)


def _lists(
    name: str, figures: Figures, cells: Sequence[Cell], truth: Working, earlier: Sequence[Marked]
) -> Iterator[Reading]:
    """One number for each leading component, in any order; shares may be bare percentages."""
    cumulative = name == "cumulative_variance_ratio"

    def values(order: Order, factor: Decimal, w: Working) -> Iterator[Row]:
        for row in methods.spreads(w, name):
            listed = [row[j] * factor for j in order]
            yield tuple(accumulate(listed) if cumulative else listed)

    bare = name.endswith("ratio") and not any(f and f.text.endswith("%") for f in figures)
    for factor in [ONE, Decimal(100)] if bare else [ONE]:
        true = scaled(next(methods.spreads(truth, name)), factor)
        orders = sorted_orders(len(figures))
        if cumulative:
            used = (m.lines[0].reading.choices.get("order", ()) for m in earlier)
            orders += [order for order in used if len(order) == len(figures)]
            orders.append(_order_of_sums(figures, true))
        else:
            orders += _orders_of_values(figures, true)
        for order in dict.fromkeys(orders):
            choices = {"order": order} | ({} if factor == 1 else {"percentages": True})
            slots = [(0, j) for j in order]
            reading = Reading(figures, partial(values, order, factor), cells, slots, factor)
            # Running totals that fit no order were most likely taken in the usual one.
            yield replace(reading, choices=choices, strain=cumulative and order != orders[0])


def _orders_of_values(figures: Figures, true: Row) -> Iterator[Order]:
    """Yield the order in which each figure is nearest the truth, then that of their own sizes."""

    def cost(i: int, j: int) -> tuple[int, Decimal]:
        figure = figures[i]
        if figure is None:
            return 2, ZERO
        return not figure.is_right(true[j]), abs(figure.value - true[j])

    nearest = closest_order(len(figures), cost)
    yield nearest
    sizes = [figure.value if figure else true[j] for figure, j in zip(figures, nearest)]
    ranking = sorted(range(len(sizes)), key=lambda i: -sizes[i])
    yield tuple(map(ranking.index, range(len(sizes))))


def _order_of_sums(figures: Figures, shares: Row) -> Order:
    """Return the order in which each running total comes nearest to its figure."""
    order, left, total = [], list(range(len(figures))), ZERO
    for figure in figures:
        wanted = figure.value - total if figure else shares[left[0]]
        order.append(min((abs(shares[j] - wanted), j) for j in left)[1])
        left.remove(order[-1])
        total += shares[order[-1]]
    return tuple(order)
