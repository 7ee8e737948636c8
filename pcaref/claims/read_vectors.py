"""The readings of one component, loading or column of scores: its sign, length and direction."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from pcaref.claims import methods
from pcaref.claims.arithmetic import (
    ONE,
    Grid,
    Row,
    aligned,
    combination,
    dot,
    length,
    normalised,
    scaled,
)
from pcaref.claims.figures import Figure, exact_figure
from pcaref.claims.fitting import Demand, best_length, best_weights, demands
from pcaref.claims.judge import Reading, Verdict
from pcaref.claims.marked import ABOUT_UNIT, Marked
from pcaref.claims.sheet import Figures
from pcaref.claims.working import Working


def image_of(name: str, w: Working, j: int, vector: Row) -> Row:
    """Return the line that a vector gives as component j."""
    if name == "scores":
        return tuple(dot(row, vector) for row in w.projected)
    return scaled(vector, w.component_std[j]) if name == "loadings" else vector


class Pin(NamedTuple):
    """The unit vector that the source chose for a component, and how well each entry is known."""

    direction: Row
    margins: dict[int, Decimal]


def pins_in(earlier: Sequence[Marked]) -> dict[int, list[Pin]]:
    """Return the signs, and the bases of ties, to which earlier claims commit the source."""
    pins: dict[int, list[Pin]] = {}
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
                if line.reading.fitted and len(marks) < len(line.true):
                    margins = {}  # With entries skipped, the fit is only one of many.
                elif line.reading.strain:  # An exact 1 is no longer exact once it is normalised.
                    margins = {i: margin + max(margins.values()) for i, margin in margins.items()}
                pins.setdefault(j, []).append(Pin(line.reading.direction, margins))
    return pins


def readings(
    name: str,
    scalings: Sequence[tuple[str, Figures]],
    i: int,
    twins: Sequence[int],
    truth: Working,
    pins: Mapping[int, Sequence[Pin]],
) -> Iterator[Reading]:
    """Yield the readings of printed line i as any of some components that share an eigenvalue."""
    choices: list[tuple[int, Pin | None]] = [(k, pin) for k in twins for pin in pins.get(k, [])]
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


def scalings_of(name: str, printed: Sequence[Figures]) -> list[list[tuple[str, Figures]]]:
    """Return, for each line, the lengths that it may be meant to have and its figures so read."""
    if name != "components":
        return [[("unit", figures)] for figures in printed]
    rescaled = any(map(_is_rescaled, printed))
    return [list(_scalings(figures, rescaled=rescaled)) for figures in printed]


def _is_rescaled(figures: Figures) -> bool:
    """Is this vector plainly not of unit length?"""
    excess = length([figure.value for figure in figures if figure]) - 1
    return excess > ABOUT_UNIT or (excess < -ABOUT_UNIT and bool(figures) and all(figures))


def _scalings(figures: Figures, *, rescaled: bool) -> Iterator[tuple[str, Figures]]:
    known = [figure for figure in figures if figure]
    size = length([figure.value for figure in known])
    ones = sorted((f for f in known if abs(f.value) == 1), key=lambda figure: figure.slack)
    sharp = _sharpened(figures)
    if size <= 1 + ABOUT_UNIT or not ones or ones[0].slack:
        yield "unit", figures if any(figure.slack for figure in known) else sharp
    if ones:
        read = list(sharp)
        read[figures.index(ones[0])] = exact_figure(ones[0].text, ones[0].value)
        yield "an entry of 1", tuple(read)
        if not ones[0].slack or any(0 < f.slack < ones[0].slack for f in known):
            return  # Printed more briefly than the rest, so that 1 is no coincidence.
    # With entries skipped, the length is not known; a lone entry would then pass for anything.
    if _is_rescaled(figures) or (None in figures and (len(known) > 1 or rescaled)):
        yield "any length", sharp


def _sharpened(figures: Figures) -> Figures:
    """Read a vector's whole numbers to as many digits as its decimals have, and to two at least.

    With the length free, (2, 3) would otherwise pass for (1, 2), as a rounding of (1.6, 3.2).
    """
    decimals = [f for f in figures if f and f.slack and f.places is not None]
    digits = max([2, *(len(f.value.as_tuple().digits) for f in decimals)])
    most = max([1, *(f.places or 0 for f in decimals)])

    def sharp(figure: Figure) -> Figure:
        places = min(digits - 1 - figure.value.adjusted(), most if figure.value else 1)
        if figure.places != 0 or places <= 0:
            return figure
        unit = ONE.scaleb(-places)
        return replace(figure, low=figure.value - unit, high=figure.value + unit)

    return tuple(figure and sharp(figure) for figure in figures)


class _Fit(NamedTuple):
    """Fits component j of any working to a line of figures."""

    name: str
    figures: Figures
    j: int
    unit: bool
    pin: Pin | None

    def is_open(self, w: Working) -> bool:
        """Is there an eigenspace to choose from, and does the choice show in this line?"""
        shows = self.name == "components" or w.spectrum.values[self.j] > 0
        return len(w.tie(self.j)) > 1 and shows and any(self.figures)

    def directions(self, w: Working) -> Iterator[Row]:
        if not self.is_open(w):
            yield from methods.vectors(w, self.j)
            return
        basis = tuple(w.spectrum.vectors[j] for j in w.tie(self.j))
        wishes = demands(self.figures, [image_of(self.name, w, self.j, vector) for vector in basis])
        if self.pin:
            rows, target = list(zip(*basis)), self.pin.direction
            wishes += [Demand(rows[i], target[i], margin) for i, margin in self.pin.margins.items()]
        yield w.calculator.by_value(_best_direction, tuple(wishes), basis, self.unit)

    def reading(self, i: int, direction: Row, scale: str, fitted: bool) -> Reading:
        def values(w: Working) -> Iterator[Row]:
            for found in self.directions(w):
                vector = aligned(found, direction)
                image = image_of(self.name, w, self.j, vector)
                size = ONE if self.unit else best_length(self.figures, image)
                if scale == "any length" and None in self.figures and abs(size - 1) <= ABOUT_UNIT:
                    size = ONE
                yield scaled(image[: len(self.figures)], size)
                if self.name == "scores" and w.route.places is not None:
                    yield tuple(methods.hand_dot(w, row, vector) for row in w.projected)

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
