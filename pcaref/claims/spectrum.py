"""Eigenvalues and eigenvectors in the checker's numbers, from pcaref's proven route."""

from collections.abc import Sequence
from decimal import Context, Decimal
from math import prod
from operator import sub
from typing import NamedTuple

import pcaref
from pcaref.claims.arithmetic import (
    NEGLIGIBLE,
    ONE,
    PROVEN_DIGITS,
    ZERO,
    Grid,
    Row,
    largest,
    quotient,
    scaled,
)

_ENTRIES = Context(
    prec=56
)  # Further digits are slow to prove things about, and no figure has them.
_VANISHING = Decimal("1e-52")  # Of the largest eigenvalue: the rounding of the matrix itself.
_CLOSE = Decimal("1e-11")  # No program that works in floats can tell such eigenvectors apart.


class Spectrum(NamedTuple):
    """Eigenvalues, largest first, and their unit eigenvectors."""

    values: Row
    vectors: Grid
    ties: Sequence[list[int]]  # For each index, those that share its eigenvalue, itself included.


class Spectra:
    """Solves each matrix once, whatever it is divided by: most conventions differ only in that."""

    def __init__(self) -> None:
        self.solved: dict[Grid, tuple[Decimal, Spectrum]] = {}

    def of(self, matrix: Grid) -> Spectrum:
        """Return the spectrum of the symmetric part of `matrix`."""
        size = largest(map(largest, matrix))
        shape = tuple(tuple(_ENTRIES.plus(quotient(x, size)) for x in row) for row in matrix)
        if shape not in self.solved:
            self.solved[shape] = size, _solve(matrix)
        first_size, spectrum = self.solved[shape]
        return spectrum._replace(values=scaled(spectrum.values, quotient(size, first_size)))


def _solve(matrix: Grid) -> Spectrum:
    mirrored = zip(matrix, zip(*matrix))
    symmetric = [[_ENTRIES.divide(a + b, 2) for a, b in zip(*pair)] for pair in mirrored]
    proven_values, proven_vectors = pcaref.eigen(symmetric, precision=PROVEN_DIGITS)
    dusty = [Decimal(str(value)) for value in proven_values]
    values = _without_dust(dusty, _VANISHING * largest(dusty))
    return Spectrum(
        values,
        tuple(_without_dust([Decimal(str(x)) for x in v], NEGLIGIBLE) for v in proven_vectors),
        [[i for i, x in enumerate(values) if abs(x - own) <= _CLOSE * abs(own)] for own in values],
    )


def _without_dust(values: Sequence[Decimal], size: Decimal) -> Row:
    return tuple(ZERO if abs(value) <= size else value for value in values)


def polynomial_with(roots: Row) -> Row:
    """Return the coefficients of ∏(λ − root), highest power first.

    >>> [int(c) for c in polynomial_with((Decimal(2), Decimal(3)))]
    [1, -5, 6]
    """
    coefficients: Row = (ONE,)
    for root in roots:
        pairs = zip((*coefficients, ZERO), (ZERO, *coefficients))
        coefficients = tuple(a - root * b for a, b in pairs)
    return coefficients


def roots_of(coefficients: Row, near: Row) -> Row:
    """Return the roots of a polynomial, largest first; or `near` them, if they are not all real.

    Each guess x moves by p(x) / ∏(x − the other guesses), which is Weierstrass's method.

    >>> [round(x, 9) for x in roots_of(polynomial_with((ONE, -ONE)), (ONE, ONE))]
    [Decimal('1.000000000'), Decimal('-1.000000000')]
    """
    size = largest(near) or ONE
    guesses = [x - size * i / 997 for i, x in enumerate(near, 1)]  # No two may be equal.
    for _ in range(200):
        before = guesses.copy()
        for i, x in enumerate(guesses):
            height = ZERO
            for coefficient in coefficients:
                height = height * x + coefficient
            others = prod((x - y for y in guesses[:i] + guesses[i + 1 :]), start=coefficients[0])
            guesses[i] = x - quotient(height, others)
        if coefficients[0] and largest(map(sub, guesses, before)) <= size * NEGLIGIBLE:
            return tuple(sorted(guesses, reverse=True))
    return near
