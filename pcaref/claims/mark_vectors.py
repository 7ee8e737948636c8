"""Mark components, loadings and scores: a line for each component, in the best order."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache
from heapq import nsmallest
from itertools import chain, zip_longest

from pcaref.claims.arithmetic import (
    ONE,
    ZERO,
    Row,
    combination,
    dot,
    length,
    normalised,
)
from pcaref.claims.judge import Judge, Line, Reading, Verdict, badness, contenders
from pcaref.claims.marked import Marked
from pcaref.claims.orders import Order, closest_order, sorted_orders
from pcaref.claims.read_vectors import image_of, pins_in, readings, scalings_of
from pcaref.claims.sheet import Claim, Figures

NAMES = ("components", "loadings", "scores")
_LIKELY = 2  # Components that a line is marked against, when its place in the order is sought.
_INDEPENDENT = Decimal("0.03")  # The sine of the least angle between two different vectors.


def mark_vectors(claim: Claim, judge: Judge, earlier: Sequence[Marked]) -> list[Line]:
    """Mark each component's line, in the order that is kindest to the claim."""
    printed = list(zip_longest(*claim.rows)) if claim.name == "scores" else list(claim.rows)
    count, plain = len(printed), judge.plain()
    brief = judge.brief()
    pins = {} if claim.name == "components" else pins_in(earlier)
    scalings = scalings_of(claim.name, printed)

    @cache
    def line(by: Judge, i: int, j: int) -> Line:
        truth = by.truth
        # Where a short list cuts through a tie, any of the tied components is a leading one.
        twins = [j, *(k for k in truth.spectrum.ties[j] if k >= count and pins)]
        return by.best(readings(claim.name, scalings[i], i, twins, truth, pins))

    def nearest(by: Judge) -> Order:
        w = by.truth
        images = [image_of(claim.name, w, j, w.components[j]) for j in range(count)]
        likely = [
            nsmallest(_LIKELY, range(count), key=lambda j: _misfit(claim.name, figures, images[j]))
            for figures in printed
        ]

        def cost(i: int, j: int) -> tuple[int, bool, Decimal]:
            tie = w.spectrum.ties[j]
            if not any(printed[i]) or (j not in likely[i] and len(tie) == 1):
                return len(Verdict), True, ZERO
            marked = line(by, i, j if pins else tie[0])
            # In a tie, a component that is still open suits any line, so it is given out last.
            is_open = len(tie) > 1 and not any(pin.margins for pin in pins.get(j, []))
            return marked.verdict, is_open, marked.distance

        return closest_order(count, cost)

    def lines(by: Judge, order: Order) -> list[Line]:
        return [line(by, i, j) for i, j in enumerate(order)]

    partner = _partner(claim, earlier)
    orders = []
    for order in chain(
        [partner.reading.choices["order"]] if partner else [],
        sorted_orders(count),
        map(nearest, [plain, judge.plain(judge.usual)] if judge.usual else [plain]),
    ):
        if order in orders or (partner and not _pairs(order, partner)):
            continue
        orders.append(order)
        if all(line(plain, i, j).verdict == Verdict.RIGHT for i, j in enumerate(order)):
            return _distinct(claim.name, lines(plain, order), plain)
    orders = [orders[i] for i in contenders([lines(brief, order) for order in orders])]
    kindest = min((lines(judge, order) for order in orders), key=lambda marked: badness(*marked))
    return _distinct(claim.name, kindest, plain)


def _misfit(name: str, figures: Figures, image: Row) -> Decimal:
    """Return a quick measure of how unlike a line is to ± an image."""
    values = [figure.value if figure else ZERO for figure in figures]
    known = [x if figure else ZERO for figure, x in zip(figures, image)]
    if name == "components" and len(list(filter(None, figures))) > 1:
        return -abs(dot(values, normalised(known)))
    return dot(known, known) - 2 * abs(dot(values, known))


def _partner(claim: Claim, earlier: Sequence[Marked]) -> Line | None:
    """Return the eigenvalues that these components stand beside, one to one."""
    if claim.name != "components":
        return None
    printings = [marked for marked in earlier if marked.claim.name == "eigenvalues"]
    beside = [marked for marked in printings if marked.claim.table == claim.table]
    if not beside and len(printings) == 1 and all(m.claim.name != claim.name for m in earlier):
        beside = printings
    return next((m.lines[0] for m in beside if len(m.claim.rows[0]) == len(claim.rows)), None)


def _pairs(order: Order, eigenvalues: Line) -> bool:
    """Can the eigenvalues be read in this order too? Equal figures and wrong ones bind nothing."""
    own = eigenvalues.reading.choices["order"]
    true = dict(zip(own, eigenvalues.true))
    return all(
        order[i] == own[i]
        or mark.verdict >= Verdict.INHERITED
        or mark.figure.is_near(true[order[i]])
        or true[order[i]] == mark.true
        for i, mark in eigenvalues.marks.items()
    )


def _distinct(name: str, lines: list[Line], plain: Judge) -> list[Line]:
    """Mark as wrong a vector that adds nothing to those already printed for its eigenspace."""
    spectrum = plain.truth.spectrum
    taken: dict[int, list[Row]] = {}
    for i, line in enumerate(lines):
        j = line.reading.component or 0
        tie = spectrum.ties[j]
        whole = len(line.marks) == (
            plain.truth.observations if name == "scores" else len(spectrum.values)
        )
        if len(tie) == 1 or not whole or not any(line.true) or line.verdict > Verdict.DRIFT:
            continue
        span = taken.setdefault(tie[0], [])
        new = _beyond(line.reading.direction, span)
        if length(new) < _INDEPENDENT and (name == "components" or spectrum.values[j] > 0):
            new = max((_beyond(spectrum.vectors[k], span) for k in tie), key=length)
            true = image_of(name, plain.truth, j, normalised(new))
            lines[i] = plain.best([_fixed(line.reading, true)])
        span.append(normalised(new))
    return lines


def _beyond(vector: Row, span: Sequence[Row]) -> Row:
    """Return what is left of a vector after its projections on orthonormal vectors."""
    return combination([ONE, *(-dot(vector, unit) for unit in span)], [vector, *span])


def _fixed(reading: Reading, true: Row) -> Reading:
    return replace(reading, values=lambda _: [true], choices={**reading.choices, "repeats": True})
