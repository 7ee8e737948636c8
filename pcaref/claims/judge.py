"""Give each figure of a line its verdict.

A line is a list of figures that were worked out together: a whole matrix, or one component, or one
column of scores. A `Reading` is one way to understand it, with its order, sign and scale chosen.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import IntEnum
from typing import Any, NamedTuple

from pcaref.claims.arithmetic import ONE, ZERO, Row, largest
from pcaref.claims.figures import Figure
from pcaref.claims.noise import float_noise
from pcaref.claims.sheet import Figures
from pcaref.claims.working import Route, Working

Cell = tuple[int, int]

_FARTHER = (
    5  # How many times farther than the nearest a reading can be, and still be the one meant.
)
_MOST_LEEWAY = Decimal("0.1")  # Of a line's size: a wider allowance would check nothing.


class Verdict(IntEnum):
    """From best to worst."""

    RIGHT = 0
    DRIFT = 1
    INHERITED = 2
    WRONG = 3


@dataclass(frozen=True)
class Reading:
    """A line of figures, and what any working says that they should be."""

    figures: Figures
    values: Callable[[Working], Iterable[Row]]  # By each method, the usual one first.
    cells: Sequence[Cell]  # Where each figure is in the claim,
    slots: Sequence[Cell]  # and where it belongs in the step's result.
    factor: Decimal = ONE  # How many times larger it is printed, as a percentage is.
    component: int | None = None
    direction: Row = ()
    choices: Mapping[str, Any] = field(default_factory=dict)
    strain: int = 0  # Of two readings that are equally good, the less strained is taken.


class Account(NamedTuple):
    """What one route gives for a line."""

    route: Route
    values: Row


class Mark(NamedTuple):
    """The verdict on a figure, with the route that explains it if the truth does not."""

    figure: Figure
    verdict: Verdict
    true: Decimal
    route: Route | None = None


@dataclass(frozen=True)
class Line:
    """A marked line. `marks` are by position, and leave out figures that were skipped."""

    reading: Reading
    true: Row
    marks: Mapping[int, Mark]
    accounts: Sequence[Account] = ()

    @property
    def verdict(self) -> Verdict:
        return max((mark.verdict for mark in self.marks.values()), default=Verdict.RIGHT)

    @property
    def distance(self) -> Decimal:
        return sum(((mark.figure.value - mark.true) ** 2 for mark in self.marks.values()), ZERO)

    @property
    def miss(self) -> Decimal:
        """The squared distance to the truth or the nearest account, less one possible slip."""
        misses = []
        for values in self.true, *(account.values for account in self.accounts):
            errors = sorted((mark.figure.value - values[i]) ** 2 for i, mark in self.marks.items())
            misses.append(sum(errors[:-1] if len(errors) > 2 else errors, ZERO))
        return min(misses)


def badness(*lines: Line) -> tuple[int, int, int, int, int, Decimal]:
    """Return a key by which the kindest reading comes first."""
    counts = Counter(mark.verdict for line in lines for mark in line.marks.values())
    strain = sum(line.reading.strain for line in lines)
    wrong, distance = counts[Verdict.WRONG], sum((line.distance for line in lines), ZERO)
    others = counts[Verdict.INHERITED], counts[Verdict.DRIFT]
    return wrong, strain if wrong else 0, *others, strain, distance


def contenders(rivals: Sequence[Sequence[Line]]) -> list[int]:
    """Return which rival markings of the same figures come near enough to deserve every route."""
    misses = [sum((line.miss for line in lines), ZERO) for lines in rivals]
    leeway = sum((m.figure.high - m.figure.low) ** 2 for x in rivals[0] for m in x.marks.values())
    return [i for i, miss in enumerate(misses) if miss <= _FARTHER**2 * (min(misses) + leeway)]


@dataclass(frozen=True)
class Judge:
    """Marks the lines of one claim against the truth, and against the source's own figures.

    A route excuses a figure only if it fits the whole line better than the truth does. Otherwise,
    with enough routes, one would pass by any slip.
    """

    name: str
    truth: Working
    usual: Route | None = None  # Carries every earlier figure; always an excuse.
    routes: Sequence[Route] = ()
    guesses: Sequence[Route] = ()  # Assume rounding that the file does not show.
    jitters: Sequence[Route] = ()
    proven: frozenset[int | None] = frozenset()  # The `places` of guesses that were borne out.

    def plain(self, truth: Route | None = None) -> "Judge":
        """Return a judge who knows of nothing but the truth, or of another route in its place."""
        return Judge(self.name, self.truth.calculator.along(truth) if truth else self.truth)

    def best(self, readings: Iterable[Reading]) -> Line:
        """Mark a line under the reading that is kindest to it."""
        lines = []
        for reading in readings:
            line = self._mark(reading, next(iter(reading.values(self.truth))), [])
            if line.verdict == Verdict.RIGHT:
                return line
            lines.append(line)
        if len(lines) > 1 and self != self.plain():
            lines = [lines[i] for i in contenders([[self._at_a_glance(line)] for line in lines])]
        return min(map(self._excuse, lines), key=badness)

    def brief(self) -> "Judge":
        """Return a judge who tries only the usual route, and mistakes that were made before."""
        mistakes = [route for route in self.routes if route.mistaken]
        return Judge(self.name, self.truth, self.usual, mistakes)

    def _at_a_glance(self, line: Line) -> Line:
        """Return a line with the accounts of the likeliest routes."""
        routes = [*filter(None, [self.usual]), *self.brief().routes]
        return replace(line, accounts=list(self._accounts(line.reading, routes)))

    def _accounts(self, reading: Reading, routes: Iterable[Route]) -> Iterator[Account]:
        for route in routes:
            working = self.truth.calculator.along(route)
            yield from (Account(route, values) for values in reading.values(working))

    def _mark(self, reading: Reading, true: Row, accounts: Sequence[Account]) -> Line:
        noise = float_noise(self.name, self.truth, true, reading.component)
        marks = {}
        for i, figure in enumerate(reading.figures):
            if figure is None:
                continue
            if figure.is_near(true[i], noise[i]):
                right = figure.is_right(true[i], noise[i])
                marks[i] = Mark(figure, Verdict.RIGHT if right else Verdict.DRIFT, true[i])
                continue
            routes = [route for route, values in accounts if figure.is_near(values[i], noise[i])]
            if route := min(routes, key=lambda route: route.tainted, default=None):
                verdict = Verdict.INHERITED if route.tainted else Verdict.DRIFT
                marks[i] = Mark(figure, verdict, true[i], route)
            else:
                marks[i] = Mark(figure, Verdict.WRONG, true[i])
        return Line(reading, true, marks, accounts)

    def _excuse(self, line: Line) -> Line:
        """Mark a line again, with the routes that account for it."""
        reading, true = line.reading, line.true
        if line.verdict < Verdict.WRONG or self == self.plain():
            return line
        noise = float_noise(self.name, self.truth, true, reading.component)

        def missed(values: Row, meets: Callable[[Figure, Decimal, Decimal], bool]) -> int:
            return sum(not meets(m.figure, values[i], noise[i]) for i, m in line.marks.items())

        accounts = [next(self._accounts(reading, [self.usual]))] if self.usual else []
        closest, fewest = [], missed(true, Figure.is_near)
        for account in self._accounts(reading, self.routes):
            if (misses := missed(account.values, Figure.is_near)) < fewest:
                closest, fewest = [account], misses
            if not fewest:
                break
        line = self._mark(reading, true, accounts + closest)
        if line.verdict < Verdict.WRONG:
            return line

        # A guess has to earn its place: it must give the very digits of the line, and a lone figure
        # that is off is more likely a slip, unless the guess rounds as that figure does.
        off = missed(true, Figure.is_right)
        places = {mark.figure.places for mark in line.marks.values() if mark.figure.slack}
        guesses = [g for g in self.guesses if off > 1 or g.places in places | self.proven]
        for account in self._accounts(reading, guesses):
            if missed(account.values, Figure.is_right) <= (off - 1) // 3:
                return self._mark(reading, true, [*line.accounts, account])
        if self.jitters and (off > 1 or None in self.proven):
            account = self._within_jitter(line)
            if not missed(account.values, Figure.is_right):
                return self._mark(reading, true, [*line.accounts, account])
        return line

    def _within_jitter(self, line: Line) -> Account:
        """Return the values nearest to the figures that unrounding the given matrix can reach."""
        samples = [next(self._accounts(line.reading, [route])).values for route in self.jitters]
        values = list(line.true)
        for i, (figure, _, true, _) in line.marks.items():
            reach = largest(sample[i] - true for sample in samples) * 3 / 2
            if reach <= _MOST_LEEWAY * largest(line.true):
                values[i] = min(max(figure.value, true - reach), true + reach)
        return Account(self.jitters[0], tuple(values))
