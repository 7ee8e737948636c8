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
from pcaref.claims.route import Route
from pcaref.claims.sheet import Figures
from pcaref.claims.working import Working

Cell = tuple[int, int]
Test = Callable[[Figure, Decimal, Decimal], bool]  # Figure.is_right or Figure.is_near

_FARTHER = 5  # A reading this many times farther off than another is not the one meant.
_COARSEST = Decimal("0.1")  # About the most that rounding to two decimals does to a small figure.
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
    fitted: bool = False  # Is a length or a direction chosen anew for each route?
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
    noise: Row
    marks: Mapping[int, Mark]
    accounts: Sequence[Account] = ()

    @property
    def verdict(self) -> Verdict:
        return max((mark.verdict for mark in self.marks.values()), default=Verdict.RIGHT)

    @property
    def has_one_slip(self) -> bool:
        """Is one figure wrong, however far, beside others that are not?"""
        wrong = sum(mark.verdict == Verdict.WRONG for mark in self.marks.values())
        return wrong == 1 and len(self.marks) > 1

    @property
    def printed(self) -> Row:
        """The figures, with true values for those that were skipped."""
        return tuple(f.value if f else x for f, x in zip(self.reading.figures, self.true))

    @property
    def distance(self) -> Decimal:
        return sum(((mark.figure.value - mark.true) ** 2 for mark in self.marks.values()), ZERO)

    def unmet(self, values: Row, meets: Test) -> int:
        """Count the figures that do not stand for these values."""
        return sum(not meets(m.figure, values[i], self.noise[i]) for i, m in self.marks.items())

    @property
    def miss(self) -> Decimal:
        """The squared distance to the truth or the nearest account, less one possible slip."""
        misses = []
        for values in self.true, *(account.values for account in self.accounts):
            errors = sorted((mark.figure.value - values[i]) ** 2 for i, mark in self.marks.items())
            misses.append(sum(errors[:-1] if len(errors) > 2 else errors, ZERO))
        return min(misses)


def _beyond_rounding(line: Line) -> Decimal:
    """Return a squared distance that no rounding to two decimals or more accounts for."""
    return sum(((abs(mark.true) / 4 + _COARSEST) ** 2 for mark in line.marks.values()), ZERO)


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


@dataclass(frozen=True, eq=False)
class Judge:
    """Marks the lines of one claim against the truth, and against the source's own figures.

    A route excuses a figure only if it fits the whole line better than the truth does. Otherwise,
    with enough routes, one would pass by any slip.
    """

    name: str
    truth: Working
    usual: Route | None = None  # Carries every earlier figure; it need fit only half of a line.
    routes: Sequence[Route] = ()
    guesses: Sequence[Route] = ()  # Assume rounding that the file does not show.
    jitters: Sequence[Route] = ()
    # The `places` of guesses that were borne out, and None if the jitters are to be believed.
    proven: frozenset[int | None] = frozenset()

    @property
    def is_plain(self) -> bool:
        return not (self.usual or self.routes or self.guesses or self.jitters)

    def plain(self, truth: Route | None = None) -> "Judge":
        """Return a judge who knows of nothing but the truth, or of another route in its place."""
        if truth:
            return Judge(self.name, self.truth.calculator.along(truth))
        return self if self.is_plain else Judge(self.name, self.truth)

    def best(self, readings: Iterable[Reading]) -> Line:
        """Mark a line under the reading that is kindest to it."""
        lines = []
        for reading in readings:
            line = self._mark(reading, next(iter(reading.values(self.truth))), [])
            if line.verdict == Verdict.RIGHT:
                return line
            lines.append(line)
        if len(lines) > 1 and not self.is_plain:
            likely = contenders([[self._at_a_glance(line)] for line in lines])
            lines = [line for i, line in enumerate(lines) if i in likely or line.has_one_slip]
        return min(map(self._excuse, lines), key=badness)

    def brief(self) -> "Judge":
        """Return a judge who tries only the usual route, and mistakes that were made before."""
        mistakes = [route for route in self.routes if route.mistaken]
        if len(mistakes) == len(self.routes) and not (self.guesses or self.jitters):
            return self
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
        return Line(reading, true, noise, marks, accounts)

    def _excuse(self, line: Line) -> Line:
        """Mark a line again, with the routes that account for it."""
        if line.verdict < Verdict.WRONG or self.is_plain:
            return line
        accounts = []
        # Two routes that are each fitted to the line could meet all its figures between them.
        if self.usual and not line.reading.fitted:
            usual = next(self._accounts(line.reading, [self.usual]))
            if 2 * line.unmet(usual.values, Figure.is_near) <= len(line.marks):
                accounts.append(usual)
        limit = 1 if line.reading.fitted else line.unmet(line.true, Figure.is_near)
        accounts += self._closest(line, self.routes, Figure.is_near, limit)
        line = self._mark(line.reading, line.true, accounts)
        if line.verdict < Verdict.WRONG:
            return line
        return self._mark(line.reading, line.true, accounts + self._guess(line))

    def _closest(
        self, line: Line, routes: Sequence[Route], meets: Test, limit: int
    ) -> list[Account]:
        """Return the account that leaves the fewest figures unmet, if that is below `limit`."""
        closest = []
        for account in self._accounts(line.reading, routes):
            if (unmet := line.unmet(account.values, meets)) < limit:
                closest, limit = [account], unmet
            if not limit:
                break
        return closest

    def _guess(self, line: Line) -> list[Account]:
        """Return an account that assumes unseen rounding, if one earns its place.

        It must give the very digits of the line, bar one slip in a long line. A lone figure that is
        off is more likely a slip than a sign of coarser rounding, unless that was seen before.
        """
        off = line.unmet(line.true, Figure.is_right)
        if (line.miss if off > 3 or line.accounts else line.distance) > _beyond_rounding(line):
            return []
        if line.reading.fitted and len(line.marks) < 3:
            return []  # The fit uses up one figure, and some guess would meet the other by chance.
        places = {mark.figure.places for mark in line.marks.values() if mark.figure.slack}
        guesses = [g for g in self.guesses if off > 1 or g.places in places | self.proven]
        if self.jitters and (off > 1 or None in self.proven):
            account = self._within_jitter(line)
            if not line.unmet(account.values, Figure.is_right):
                return self._closest(line, guesses, Figure.is_right, 1) or [account]
        return self._closest(
            line, guesses, Figure.is_right, 2 if off > 3 and not line.reading.fitted else 1
        )

    def _within_jitter(self, line: Line) -> Account:
        """Return the values nearest to the figures that unrounding the given matrix can reach."""
        size = self.truth.component_std[0] if self.name == "loadings" else largest(line.true)
        values = list(line.true)
        for i, reach in self.reaches(line).items():
            figure, _, true, _ = line.marks[i]
            leeway = min(reach, _MOST_LEEWAY * size)
            values[i] = min(max(figure.value, true - leeway), true + leeway)
        return Account(self.jitters[0], tuple(values))

    def reaches(self, line: Line) -> dict[int, Decimal]:
        """Return how far the rounding of the given matrix can move each figure of a line."""
        samples = [next(self._accounts(line.reading, [route])).values for route in self.jitters]
        return {i: 2 * largest(row[i] - line.true[i] for row in samples) for i in line.marks}
