"""Rotations, right angles and signs: the moves that the solvers are made of."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pcaref.matrix import Matrix, Number, Vector, dot
from pcaref.solvers.numbers import norm, one

SIGN_BITS = 40


class Eigen(NamedTuple):
    """Eigenvalues in descending order, and a unit eigenvector for each."""

    values: Vector
    vectors: tuple[Vector, ...]


class SVD(NamedTuple):
    """A = U·diag(S)·Vt, with S descending and orthonormal columns in U and rows in Vt."""

    U: Matrix
    S: Vector
    Vt: Matrix


def leading_index(v: Sequence[Number], unit: Number = 1) -> int:
    """Return where the first entry within 2⁻⁴⁰ of the largest magnitude is, for ‖v‖ = unit.

    The margin stops rounding from choosing between entries that are truly equal.
    """
    sizes = [abs(x) * 2**SIGN_BITS for x in v]
    least = max(sizes) - unit
    return next(i for i, size in enumerate(sizes) if size >= least)


def oriented(v: Sequence[Number], unit: Number = 1) -> Vector:
    """Return v or -v, whichever has a positive leading entry. Both are the same axis.

    >>> oriented([0.6, -0.8])
    Vector([-0.6, 0.8])
    """
    return Vector(v) if v[leading_index(v, unit)] > 0 else 0 - Vector(v)


def in_order(pairs: Iterable[tuple[Number, Sequence[Number]]]) -> Eigen:
    """Return (eigenvalue, eigenvector) pairs in the usual order and with the usual signs."""
    values, vectors = zip(*sorted(pairs, key=lambda pair: pair[0], reverse=True))
    return Eigen(Vector(values), tuple(map(oriented, vectors)))


def rotated(
    u: Sequence[Number], v: Sequence[Number], cos: Number, sin: Number
) -> tuple[list[Number], list[Number]]:
    """Return the pair of vectors turned in their own plane: (cos·u - sin·v, sin·u + cos·v)."""
    first, second = [], []
    for a, b in zip(u, v):  # The innermost loop of every solver. Two comprehensions are slower.
        first.append(cos * a - sin * b)
        second.append(sin * a + cos * b)
    return first, second


def normalized(v: Sequence[Number]) -> Vector:
    """Return the unit vector v/‖v‖."""
    length = norm(v)
    return Vector([entry / length for entry in v])


def without(v: Sequence[Number], basis: Sequence[Sequence[Number]]) -> Vector:
    """Return the part of v at right angles to some orthonormal vectors (Gram–Schmidt).

    One pass leaves rounding errors along the basis, which matter when little of v remains.
    A second pass removes them.
    """
    for u in [*basis, *basis]:
        share = dot(u, v)
        v = [a - share * b for a, b in zip(v, u)]
    return Vector(v)


def new_direction(basis: Sequence[Sequence[Number]], size: int, like: Number) -> Vector:
    """Return a unit vector at right angles to the basis, from the axis that it misses most."""
    axis = min(range(size), key=lambda i: sum(u[i] ** 2 for u in basis))
    return normalized(without([one(like) * int(i == axis) for i in range(size)], basis))
