"""What the user declares about an implementation: the choices that are not faults."""

from array import array
from dataclasses import dataclass, fields
from typing import Any, get_args

from pcaref.errors import InputError
from pcaref.moments import Divisor, divisor_for

Rows = list[list[float]]

DIVISORS: tuple[Divisor, ...] = get_args(Divisor)
EPSILON = {"float64": 2.0**-52, "float32": 2.0**-23}


@dataclass(frozen=True)
class Conventions:
    """The keywords that every way into the kit takes.

    Attributes:
        divisor: What sums of squares are divided by: "n-1", "n" or "none".
        standardize: Columns are scaled to unit variance, with the same divisor.
        dtype: The arithmetic that is used, "float64" or "float32".
        accuracy: The error of an approximate method, relative to the largest eigenvalue.
        truncated: The method finds fewer than min(rows, columns) components, as ARPACK does.
    """

    divisor: Divisor = "n-1"
    standardize: bool = False
    dtype: str = "float64"
    accuracy: float = 0.0
    truncated: bool = False

    def __post_init__(self) -> None:
        divisor_for(self.divisor, 2)
        if self.dtype not in tuple(EPSILON):
            raise InputError(f"the dtype is {self.dtype!r}; use 'float64' or 'float32'")
        if not 0 <= self.accuracy < 1:
            raise InputError(f"the accuracy is {self.accuracy}; give a relative error such as 1e-6")

    def most_components(self, rows: Rows) -> int:
        """Return the largest `n_components` that may be asked for."""
        return min(len(rows), len(rows[0])) - self.truncated

    def representable(self, rows: Rows) -> Rows:
        """Round a table to the declared type, so that the implementation receives it exactly."""
        return [array("f" if self.dtype == "float32" else "d", row).tolist() for row in rows]

    def keywords(self) -> dict[str, Any]:
        """Return the declarations that differ from the defaults."""
        return {
            field.name: getattr(self, field.name)
            for field in fields(self)
            if getattr(self, field.name) != field.default
        }

    def options(self) -> str:
        """Return the same declarations as command-line options.

        >>> Conventions(divisor="n", standardize=True).options()
        '--divisor n --standardize'
        """
        return " ".join(
            f"--{name}" if value is True else f"--{name} {value}"
            for name, value in self.keywords().items()
        )
