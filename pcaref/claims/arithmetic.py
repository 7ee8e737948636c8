"""The checker's numbers: decimals, as in print, with digits to spare.

Rows and grids are plain tuples. Everything in this package runs under `CONTEXT`.
"""

from collections.abc import Iterable, Sequence
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_EVEN, ROUND_HALF_UP, Context, Decimal
from decimal import DivisionByZero as _DivisionByZero
from decimal import InvalidOperation as _InvalidOperation
from operator import mul

Row = tuple[Decimal, ...]
Grid = tuple[Row, ...]

CONTEXT = Context(
    prec=90,
    rounding=ROUND_HALF_EVEN,
    Emin=MIN_EMIN,
    Emax=MAX_EMAX,
    traps=[_InvalidOperation, _DivisionByZero],
)
PROVEN_DIGITS = 50
NEGLIGIBLE = Decimal("1e-42")
"""Relative differences below this are the checker's own rounding, and count as none."""

ZERO, ONE = Decimal(0), Decimal(1)


def dot(a: Iterable[Decimal], b: Iterable[Decimal]) -> Decimal:
    """Return Σ aᵢbᵢ."""
    return sum(map(mul, a, b), ZERO)


def root(x: Decimal) -> Decimal:
    """Return √x, or 0 for a negative x, which a wrong or rounded figure can bring about."""
    return max(x, ZERO).sqrt()


def quotient(a: Decimal, b: Decimal) -> Decimal:
    """Return a / b, or 0 for b = 0: a share of no variance is 0, as everywhere in pcaref."""
    return a / b if b else ZERO


def length(vector: Sequence[Decimal]) -> Decimal:
    """Return ‖v‖."""
    return dot(vector, vector).sqrt()


def scaled(vector: Iterable[Decimal], factor: Decimal | int) -> Row:
    """Return factor · v."""
    return tuple(x * factor for x in vector)


def normalised(vector: Sequence[Decimal]) -> Row:
    """Return v / ‖v‖."""
    return scaled(vector, quotient(ONE, length(vector)))


def aligned(vector: Row, guide: Row) -> Row:
    """Return whichever of v and −v points along `guide`."""
    return scaled(vector, -1) if dot(vector, guide) < 0 else vector


def transposed(rows: Iterable[Iterable[Decimal]]) -> Grid:
    """Return the columns."""
    return tuple(zip(*rows))


def combination(weights: Sequence[Decimal], vectors: Sequence[Row]) -> Row:
    """Return Σ wᵢvᵢ."""
    return tuple(dot(weights, column) for column in zip(*vectors))


def largest(values: Iterable[Decimal]) -> Decimal:
    """Return the greatest magnitude."""
    return max(map(abs, values), default=ZERO)


def rounded(x: Decimal, places: int, rounding: str = ROUND_HALF_UP) -> Decimal:
    """Round to decimal `places` as people do, with halves away from zero.

    >>> rounded(Decimal("-0.125"), 2)
    Decimal('-0.13')
    """
    x += x * NEGLIGIBLE  # Or a true 0.5 that we hold as 0.4999… would be cut to 0.49.
    return x.scaleb(places).to_integral_value(rounding).scaleb(-places)
