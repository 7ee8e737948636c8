"""Mark components, loadings and scores: a line for each component, with a sign and an order."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache
from heapq import nsmallest
from itertools import chain, product, zip_longest
from typing import NamedTuple

from pcaref.claims import methods
from pcaref.claims.arithmetic import (
    ONE,
    ZERO,
    Grid,
    Row,
    aligned,
    combination,
    dot,
    length,
    normalised,
    scaled,
)
from pcaref.claims.figures import exact_figure, parse_figure
from pcaref.claims.fitting import Demand, best_length, best_weights, demands
from pcaref.claims.judge import Judge, Line, Reading, Verdict, badness, contenders
from pcaref.claims.marked import ABOUT_UNIT, Marked
from pcaref.claims.orders import Order, closest_order, sorted_orders
from pcaref.claims.sheet import Claim, Figures
from pcaref.claims.working import Working

NAMES = ("components", "loadings", "scores")
_LIKELY = 2  # Components that a line is marked against, when its place in the order is sought.
_INDEPENDENT = Decimal("0.03")  # The sine of the least angle between two different vectors.


def mark_vectors(claim: Claim, judge: Judge, earlier: Sequence[Marked]) -> list[Line]:
    """Mark each component's line, in the order that is kindest to the claim."""
    printed = list(zip_longest(*claim.rows)) if claim.name == "scores" else list(claim.rows)
    count, plain = len(printed), judge.plain()
    brief = judge.brief()
    pins = {} if claim.name == "components" else _pins(earlier)

    scalings = [[("unit", figures)] for figures in printed]
    if claim.name == "components":
        rescaled = any(map(_is_rescaled, printed))
        scalings = [list(_scalings(figures, rescaled=rescaled)) for figures in printed]

    @cache
    def line(by: Judge, i: int, j: int) -> Line:
        truth = by.truth
        # Where a short list cuts through a tie, any of the tied components is a leading one.
        twins = [j, *(k for k in truth.spectrum.ties[j] if k >= count and pins)]
        return by.best(_readings(claim.name, scalings[i], i, twins, truth, pins))

    def nearest(by: Judge) -> Order:
        w = by.truth
        images = [_image(claim.name, w, j, w.components[j]) for j in range(count)]
        likely = [
            nsmallest(_LIKELY, range(count), key=lambda j: _misfit(claim.name, figures, images[j]))
            for figures in printed
        ]

        def cost(i: int, j: int) -> tuple[int, Decimal]:
            tie = w.spectrum.ties[j]
            if not any(printed[i]) or (j not in likely[i] and len(tie) == 1):
                return len(Verdict), ZERO
            marked = line(by, i, j if pins else tie[0])
            return marked.verdict, marked.distance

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


def _image(name: str, w: Working, j: int, vector: Row) -> Row:
    """Return the line that a vector gives as component j."""
    if name == "scores":
        return tuple(dot(row, vector) for row in w.projected)
    return scaled(vector, w.component_std[j]) if name == "loadings" else vector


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


class _Pin(NamedTuple):
    """The unit vector that the source chose for a component, and how well each entry is known."""

    direction: Row
    margins: dict[int, Decimal]


def _pins(earlier: Sequence[Marked]) -> dict[int, list[_Pin]]:
    """Return the signs, and the bases of ties, to which earlier claims commit the source."""
    pins: dict[int, list[_Pin]] = {}
    for marked in earlier:
        name = marked.claim.name
        for line in marked.lines:
            j, marks = line.reading.component, line.marks
            if j is None or line.verdict > Verdict.DRIFT or (j in pins and name != "components"):
                continue
            if any(m.true and abs(m.figure.value) > 3 * m.figure.slack for m in marks.values()):
                margins = {
                    i: (figure.high - figure.low + abs(figure.value - true)) / length(line.true)
                    for i, (figure, _, true, _) in marks.items()
                    if name != "scores"
                }
                if line.reading.strain and len(marks) < len(line.true):
                    margins = {}  # Without its length, an entry says nothing of the unit vector.
                elif line.reading.strain:  # An exact 1 is no longer exact once it is normalised.
                    margins = {i: margin + max(margins.values()) for i, margin in margins.items()}
                pins.setdefault(j, []).append(_Pin(line.reading.direction, margins))
    return pins


def _readings(
    name: str,
    scalings: Sequence[tuple[str, Figures]],
    i: int,
    twins: Sequence[int],
    truth: Working,
    pins: Mapping[int, Sequence[_Pin]],
) -> Iterator[Reading]:
    """Yield the readings of printed line i as any of some components that share an eigenvalue."""
    choices: list[tuple[int, _Pin | None]] = [(k, pin) for k in twins for pin in pins.get(k, [])]
    choices += [(k, None) for k in twins if k not in pins][:1]
    for (scale, figures), (k, pin) in product(scalings, choices):
        fit = _Fit(name, figures, k, scale == "unit", pin)
        found = next(fit.directions(truth))
        if fit.is_open(truth):
            signs = [found]
        else:
            signs = [aligned(found, pin.direction)] if pin else [found, scaled(found, -1)]
        fitted = fit.is_open(truth) or not fit.unit
        yield from (fit.reading(i, direction, scale, fitted) for direction in signs)


def _is_rescaled(figures: Figures) -> bool:
    """Is this vector plainly not of unit length?"""
    excess = length([figure.value for figure in figures if figure]) - 1
    return excess > ABOUT_UNIT or (excess < -ABOUT_UNIT and bool(figures) and all(figures))


def _scalings(figures: Figures, *, rescaled: bool) -> Iterator[tuple[str, Figures]]:
    """Yield the lengths that a printed component may be meant to have, with its figures so read."""
    known = [figure for figure in figures if figure]
    size = length([figure.value for figure in known])
    ones = sorted((f for f in known if abs(f.value) == 1), key=lambda figure: figure.slack)
    if size <= 1 + ABOUT_UNIT or not ones or ones[0].slack:
        yield "unit", figures
    if ones:
        # Any other bare 1 is read as 1.0, or (1, 1) would pass for anything from (0.5, 1) up.
        bare = [f for f in ones if f.places == 0]
        read = [parse_figure(f"{f.value:.1f}") if f in bare else f for f in figures]
        read = [replace(r, text=f.text) if r and f else None for r, f in zip(read, figures)]
        read[figures.index(ones[0])] = exact_figure(ones[0].text, ones[0].value)
        yield "an entry of 1", tuple(read)
        if not ones[0].slack or any(0 < f.slack < ones[0].slack for f in known):
            return  # Printed more briefly than the rest, so that 1 is no coincidence.
    # With entries skipped, the length is not known; a lone entry would then pass for anything.
    if _is_rescaled(figures) or (None in figures and (len(known) > 1 or rescaled)):
        yield "any length", figures


class _Fit(NamedTuple):
    """Fits component j of any working to a line of figures."""

    name: str
    figures: Figures
    j: int
    unit: bool
    pin: _Pin | None

    def is_open(self, w: Working) -> bool:
        """Is there an eigenspace to choose from, and does the choice show in this line?"""
        shows = self.name == "components" or w.spectrum.values[self.j] > 0
        return len(w.tie(self.j)) > 1 and shows and any(self.figures)

    def directions(self, w: Working) -> Iterator[Row]:
        if not self.is_open(w):
            yield from methods.vectors(w, self.j)
            return
        basis = tuple(w.spectrum.vectors[j] for j in w.tie(self.j))
        wishes = demands(self.figures, [_image(self.name, w, self.j, vector) for vector in basis])
        if self.pin:
            rows, target = list(zip(*basis)), self.pin.direction
            wishes += [Demand(rows[i], target[i], margin) for i, margin in self.pin.margins.items()]
        yield w.calculator.by_value(_best_direction, tuple(wishes), basis, self.unit)

    def reading(self, i: int, direction: Row, scale: str, fitted: bool) -> Reading:
        def values(w: Working) -> Iterator[Row]:
            for vector in self.directions(w):
                image = _image(self.name, w, self.j, aligned(vector, direction))[
                    : len(self.figures)
                ]
                size = ONE if self.unit else best_length(self.figures, image)
                if scale == "any length" and None in self.figures and abs(size - 1) <= ABOUT_UNIT:
                    size = ONE
                yield scaled(image, size)
                if self.name == "scores" and w.route.places is not None:
                    rows = w.projected[: len(self.figures)]
                    yield tuple(
                        methods.hand_dot(w, row, aligned(vector, direction)) for row in rows
                    )

        entries = range(len(self.figures))
        return Reading(
            self.figures,
            values,
            cells=[(k, i) if self.name == "scores" else (i, k) for k in entries],
            slots=[(self.j, k) for k in entries],
            component=self.j,
            direction=direction,
            choices={"scale": scale},
            fitted=fitted,
            strain=not self.unit,
        )


def _best_direction(wishes: tuple[Demand, ...], basis: Grid, unit: bool) -> Row:
    return normalised(combination(best_weights(wishes, len(basis), unit=unit), basis))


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
            true = _image(name, plain.truth, j, normalised(new))
            lines[i] = plain.best([_fixed(line.reading, true)])
        span.append(normalised(new))
    return lines


def _beyond(vector: Row, span: Sequence[Row]) -> Row:
    """Return what is left of a vector after its projections on orthonormal vectors."""
    return combination([ONE, *(-dot(vector, unit) for unit in span)], [vector, *span])


def _fixed(reading: Reading, true: Row) -> Reading:
    return replace(reading, values=lambda _: [true], choices={**reading.choices, "repeats": True})
