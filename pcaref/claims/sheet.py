"""A calculation to be marked, as it stands once it has been read and checked."""

from collections.abc import Sequence
from dataclasses import dataclass

from pcaref.claims.arithmetic import Grid
from pcaref.claims.figures import Figure
from pcaref.claims.quantities import QUANTITIES

Figures = tuple[Figure | None, ...]  # None is a figure that was skipped.

DIVISORS = ("n-1", "n", "none")


@dataclass(frozen=True, eq=False)
class Claim:
    """One printing of one quantity. A flat list is one row."""

    name: str
    rows: tuple[Figures, ...]
    table: int = 1  # Which `[[claims]]` table holds it; 0 for the given matrix itself.
    turned: bool = False  # Does the file have these rows as its columns?


@dataclass(frozen=True)
class Stated:
    """What the source says that it does. None leaves a convention to be inferred."""

    divisor: str | None = None
    standardize: bool | None = None
    std_divisor: str | None = None
    center: bool = True
    components_kept: int | None = None
    observations_in_columns: bool = False
    components_in_columns: bool = False


@dataclass(frozen=True)
class Sheet:
    """A calculation to mark: `data` or a `given` matrix, and its claims in order."""

    title: str
    data: Grid
    given: Claim | None
    stated: Stated
    notes: Sequence[str]  # What was decided in reading a data file.
    claims: tuple[Claim, ...] = ()

    @property
    def variables(self) -> int:
        return len(self.given.rows if self.given else self.data[0])

    def shape(self, name: str) -> tuple[int, int]:
        """Return the rows and the entries in each that a quantity has in full."""
        sizes = {"observation": len(self.data), "coefficient": self.variables + 1, None: 1}
        quantity = QUANTITIES[name]
        return sizes.get(quantity.rows, self.variables), sizes.get(quantity.entries, self.variables)

    def has(self, name: str) -> bool:
        return any(claim.name == name for claim in self.claims)
