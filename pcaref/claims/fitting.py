"""Use up the freedom that a right answer has: a vector's length, or its place in an eigenspace."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from pcaref.claims.arithmetic import (
    NEGLIGIBLE,
    ONE,
    ZERO,
    Row,
    dot,
    largest,
    normalised,
    scaled,
)
from pcaref.claims.sheet import Figures

_TRIALS = 4


def best_length(figures: Figures, direction: Row) -> Decimal:
    """Return the t > 0 for which most figures print t · direction.

    Each figure allows an interval of t. The best t lies where most intervals overlap, so it is
    enough to try what the sharpest figures say, and the middle of what they all allow.
    """
    pairs = [(f, x) for f, x in zip(figures, direction) if f and abs(x) > NEGLIGIBLE]
    for f, x in pairs:
        if f.low == f.high and abs(f.value) == 1:  # A scaling entry settles it.
            return 1 / abs(x)
    pairs.sort(key=lambda pair: (pair[0].high - pair[0].low) / abs(pair[1]))  # The sharpest first,
    pairs.sort(key=lambda pair: bool(pair[0].slack) or not pair[0].value)  # after whole numbers.
    trials = [abs(f.value / x) for f, x in pairs[:_TRIALS]]  # Its sign may have been lost.
    for ends in (
        [(f.low / x, f.high / x) for f, x in pairs],
        [(min(f.low, f.value - f.slack) / x, max(f.high, f.value + f.slack) / x) for f, x in pairs],
    ):
        if ends:
            trials.append((max(map(min, ends)) + min(map(max, ends))) / 2)

    def merit(t: Decimal) -> tuple[int, int]:
        near = sum(f.is_near(t * x) for f, x in pairs)
        return near, sum(f.is_right(t * x) for f, x in pairs)

    # Some figure that is not 0 must be met, or a short enough vector would round to anything.
    useful = [t for t in trials if t > 0 and any(f.value and f.is_near(t * x) for f, x in pairs)]
    return max(useful, key=merit, default=ONE)


class Demand(NamedTuple):
    """The wish that row · c lie within `margin` of `target`."""

    row: Row
    target: Decimal
    margin: Decimal


def demands(figures: Figures, images: Sequence[Row], offsets: Row = ()) -> list[Demand]:
    """Ask that offsets + Σ cᵢ · imagesᵢ print as `figures`."""
    return [
        Demand(row, (f.low + f.high) / 2 - offset, (f.high - f.low) / 2)
        for f, row, offset in zip(figures, zip(*images), offsets or (ZERO,) * len(figures))
        if f
    ]


_ROUNDS = 30
_ODD = Decimal("2.718281828459045")
_SETTLED, _HOPELESS = Decimal("0.9"), 9
_LEAST_GAIN, _MOST_GAIN = Decimal("0.5"), Decimal(8)
_SHARPEST = Decimal("1e-24")  # Weights must stay within the precision of the normal equations.
_DAMPING = Decimal("1e-12")


def best_weights(wishes: Sequence[Demand], size: int, *, unit: bool) -> Row:
    """Return the c that comes closest to meeting every demand; with `unit`, ‖c‖ = 1.

    This is least squares, in which the demands that are missed most gain weight each round, so that
    the worst miss shrinks (Lawson's method). On the unit sphere a round is a Gauss–Newton step.
    """
    # The start settles what the demands leave open. It is unlike any vector of an exercise.
    start = normalised([_ODD / (i + _ODD) for i in range(size)])
    wishes = [wish for wish in wishes if any(wish.row)]
    floor = _SHARPEST * largest(largest(wish.row) for wish in wishes)
    weights = [1 / max(wish.margin, floor) ** 2 for wish in wishes]

    def misses(c: Row) -> list[Decimal]:
        return [dot(wish.row, c) - wish.target for wish in wishes]

    def excesses(c: Row) -> list[Decimal]:
        margins = (max(wish.margin, floor * _SHARPEST * 1000) for wish in wishes)
        return [abs(miss) / margin for miss, margin in zip(misses(c), margins)]

    def cost(c: Row) -> Decimal:
        return dot(weights, (miss * miss for miss in misses(c)))

    best = c = _least_squares(wishes, weights, start, tangent=False)
    if unit:
        best = c = normalised(c) if any(c) else start
    for _ in range(_ROUNDS):
        if largest(excesses(best)) <= 1:
            break
        goal, before = _least_squares(wishes, weights, c, tangent=unit), cost(c)
        if unit:  # A step along the tangent can overshoot: shorten it until it helps.
            steps = (tuple(x + (y - x) / 4**k for x, y in zip(c, goal)) for k in range(5))
            goal = next((step for step in map(normalised, steps) if cost(step) < before), c)
        c = goal
        allowed = dot(weights, (wish.margin**2 for wish in wishes))
        if cost(c) >= max(before * _SETTLED, allowed * _HOPELESS):
            return c  # Even the least weighted sum is too large, so no c meets every demand.
        best = min(best, c, key=lambda c: largest(excesses(c)))
        weights = [w * min(max(e, _LEAST_GAIN), _MOST_GAIN) for w, e in zip(weights, excesses(c))]
    return best


def _least_squares(
    wishes: Sequence[Demand], weights: Row | list[Decimal], c: Row, *, tangent: bool
) -> Row:
    """Solve the normal equations near `c`; with `tangent`, move only at right angles to it."""
    columns = [[wish.row[i] for wish in wishes] for i in range(len(c))]
    targets = [wish.target for wish in wishes]
    system = []
    for column in columns:
        weighted = [w * x for w, x in zip(weights, column)]
        system.append([dot(weighted, other) for other in (*columns, targets)])
    stiffness = largest(row[i] for i, row in enumerate(system)) or ONE
    damping = max(_DAMPING, stiffness * Decimal("1e-70"))
    for i, row in enumerate(system):
        row[i] += damping
        row[-1] += damping * c[i]
    if tangent:  # Lagrange's multiplier, for the constraint c · x = 1.
        system = [[*row[:-1], x, row[-1]] for row, x in zip(system, c)] + [[*c, ZERO, ONE]]
    return _solution(system)[: len(c)]


def _solution(system: list[list[Decimal]]) -> Row:
    """Gauss–Jordan elimination, on a system whose pivots come in order."""
    for i in range(len(system)):
        pivot = system[i] = list(scaled(system[i], 1 / system[i][i]))
        for j, row in enumerate(system):
            if j != i:
                system[j] = [x - row[i] * y for x, y in zip(row, pivot)]
    return tuple(row[-1] for row in system)
