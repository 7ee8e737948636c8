"""A certificate: named checks on the eigenvalues and components that a user was given.

The checks are in `check_exact.py` and `check_rounded.py`. They share no solving code with the
solvers: their characteristic polynomial is sympy's, and all else is multiplying and comparing.
"""

from collections.abc import Iterator
from math import lcm
from typing import NamedTuple

from sympy import QQ, ZZ, Poly, Symbol
from sympy.polys.matrices import DomainMatrix

from pcaref.scaled import Pencil


class Check(NamedTuple):
    """One statement about the results, and the components (from 0) for which it is not proven."""

    name: str
    statement: str
    failures: tuple[int, ...] = ()

    @property
    def holds(self) -> bool:
        """Whether the statement is proven for every component."""
        return not self.failures

    def __bool__(self) -> bool:
        return self.holds


class Certificate:
    """The checks on one fit. Iterate over them, or look one up by name."""

    def __init__(self, method: str, checks: list[Check]) -> None:
        self.method, self.checks = method, tuple(checks)

    @property
    def holds(self) -> bool:
        """Whether every check holds."""
        return all(self.checks)

    def __bool__(self) -> bool:
        return self.holds

    def __iter__(self) -> Iterator[Check]:
        return iter(self.checks)

    def __getitem__(self, name: str) -> Check:
        return {check.name: check for check in self}[name]

    def __repr__(self) -> str:
        verdict = "every check holds" if self.holds else "DOES NOT HOLD"
        lines = [f"Certificate: {verdict} ({self.method})"]
        width = max(len(check.name) for check in self)
        for name, statement, failures in self:
            where = f" (not proven for PC{', PC'.join(str(i + 1) for i in failures)})"
            mark, where = ("FAILS", where) if failures else ("holds", "")
            lines.append(f"  {mark}  {name:{width}}  {statement}{where}")
        return "\n".join(lines)


def failing(verdicts: Iterator[bool] | list[bool]) -> tuple[int, ...]:
    """Return the positions of the false verdicts."""
    return tuple(i for i, holds in enumerate(verdicts) if not holds)


def characteristic_polynomial(pencil: Pencil) -> Poly:
    """Return det(x·I - B⁻¹A), by Berkowitz's algorithm on a whole multiple of the matrix."""
    common = lcm(*pencil.squares)
    rows = [[ZZ(entry * (common // b)) for entry in row] for row, b in zip(*pencil)]
    coefficients = DomainMatrix(rows, (pencil.size,) * 2, ZZ).charpoly()
    return Poly([QQ(c, common**k) for k, c in enumerate(coefficients)], Symbol("x"), domain=QQ)
