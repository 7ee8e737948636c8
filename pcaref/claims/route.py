"""One account of how a source got its figures.

A `Route` says which printed figures were carried forward, which unprinted steps were rounded and
which slips were made. The route with none of these gives the truth.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from typing import TYPE_CHECKING, NamedTuple

from pcaref.claims.arithmetic import Grid, Row
from pcaref.claims.conventions import Conventions

if TYPE_CHECKING:
    from pcaref.claims.working import Working


@dataclass(frozen=True, eq=False)
class Carried:
    """Printed figures, put back in the usual order so that later steps can use them.

    Vectors and score columns are rows of `entries`, numbered by their eigenvalue. `directions`
    holds the unit vector, with the source's sign, that each of those was read against.
    """

    name: str
    entries: Mapping[tuple[int, int], Decimal]
    places: int | None  # The decimals of entries that were left out; None if none were.
    tainted: bool  # Is a wrong figure among them?
    directions: Mapping[int, Row] = field(default_factory=dict)


class Slip(NamedTuple):
    """A mistake: what a source did with the result of one step."""

    step: str
    change: Callable[["Working", Grid], Grid]


@dataclass(frozen=True)
class Route:
    """How a source departs from the exact calculation under its conventions."""

    conventions: Conventions
    carried: frozenset[Carried] = frozenset()
    rounded: frozenset[str] = frozenset()  # Steps rounded to `places` without being printed.
    places: int | None = None
    rounding: str | None = ROUND_HALF_UP  # Of those steps, and of entries that were left out.
    slips: tuple[Slip, ...] = ()
    jitter: int = 0  # If not 0, picks a matrix that the given one could have been rounded from.
    mistaken: bool = False

    @property
    def tainted(self) -> bool:
        """Does this route pass through a wrong figure or a mistake?"""
        return self.mistaken or any(carried.tainted for carried in self.carried)
