"""Improve eigenvectors from a float solve to any accuracy, by Newton's method on integers.

Nothing here has to be right, only good: `enclose.py` proves what the result is worth.

If v is nearly an eigenvector, its residual r = N·v - θ·v shows what else is in it: a part ε of
another eigenvector u puts ε·(θᵤ - θ)·u into r. So adding u·(u·r)/(θ - θᵤ) takes that part out,
and doing so for every u doubles the correct digits (the method of Ogita and Aishima).

    N  a symmetric matrix of integers        θ  the Rayleigh quotient vᵀNv / vᵀv
    Vectors and eigenvalues are fixed-point: integers that stand over 2^scale.
"""

from collections.abc import Sequence
from itertools import chain, pairwise
from math import isqrt
from operator import add
from typing import NamedTuple

from pcaref.integers import Row, dots, length, longest, rounded_dots, shifted, transposed
from pcaref.matrix import Matrix, dot
from pcaref.solvers.qr import qr_eigen

FLOAT_SCALE = 58
SPARE_BITS = 10  # Carried beyond the accuracy that a step aims for, to absorb its rounding.
CLUSTER_BITS = 20  # Newton's step is trusted across a gap of 2^20 residuals.


class Estimate(NamedTuple):
    """Approximate eigenpairs of N, in descending order."""

    values: Sequence[int]
    vectors: Sequence[Row]
    residuals: Sequence[Row]  # N·v - θ·v, each entry within one unit
    scale: int
    noise: int  # About the longest residual

    def clusters(self) -> list[range]:
        """Return the runs of eigenvalues that cannot yet be told apart."""
        gaps = enumerate((a - b for a, b in pairwise(self.values)), start=1)
        cuts = [0, *(i for i, gap in gaps if gap > self.noise << CLUSTER_BITS), len(self.values)]
        return [range(start, stop) for start, stop in pairwise(cuts)]


def refined(N: Sequence[Row], bits: int, start: Estimate | None = None) -> Estimate:
    """Return eigenpairs whose residuals are below 2^-bits of the size of N."""
    size = length([*chain.from_iterable(N)])
    vectors, scale = (start.vectors, start.scale) if start else (_float_vectors(N), FLOAT_SCALE)
    while True:
        estimate = _measured(N, size, vectors, scale)
        accuracy = scale + size.bit_length() - estimate.noise.bit_length()
        if accuracy >= bits:
            return estimate
        scale = max(scale + 1, min(2 * accuracy, bits) + SPARE_BITS)
        vectors = _newton_step(estimate, scale)
        for cluster in estimate.clusters():
            span = slice(cluster.start, cluster.stop)
            if len(cluster) > 1:
                vectors[span] = _untangled(N, size, vectors[span], scale)
            vectors[span] = _orthonormalized(vectors[span], scale)


def _float_vectors(N: Sequence[Row]) -> Sequence[Row]:
    largest = 1 << longest(N)
    _, vectors = qr_eigen(Matrix([entry / largest for entry in row] for row in N))
    return [[round(entry * 2.0**FLOAT_SCALE) for entry in v] for v in vectors]


def _measured(N: Sequence[Row], size: int, vectors: Sequence[Row], scale: int) -> Estimate:
    pairs = []
    for v, image in zip(vectors, dots(vectors, N)):
        value = _rayleigh_quotient(v, image, scale)
        pairs.append((value, v, _residual(v, image, value, scale)))
    values, vectors, residuals = zip(*sorted(pairs, key=lambda pair: -pair[0]))
    return Estimate(values, vectors, residuals, scale, noise=max(size, *map(length, residuals)))


def _rayleigh_quotient(v: Row, image: Row, scale: int) -> int:
    return int(dot(v, image) << scale) // int(dot(v, v))


def _residual(v: Row, image: Row, value: int, scale: int) -> Row:
    return [a - (value * b >> scale) for a, b in zip(image, v)]


def _newton_step(estimate: Estimate, scale: int) -> list[Row]:
    """Return the vectors at a finer scale, each cleared of the eigenvectors outside its cluster."""
    values, vectors, residuals, old, noise = estimate
    dropped = max(0, noise.bit_length() + old - (scale - old) - 2 * SPARE_BITS)
    overlaps = rounded_dots(residuals, vectors, dropped)
    shares = [
        [
            0 if i in cluster else (overlap << dropped + scale - old) // (values[j] - values[i])
            for i, overlap in enumerate(overlaps[j])
        ]
        for cluster in estimate.clusters()
        for j in cluster
    ]
    changes = rounded_dots(shares, transposed(vectors), old)
    return [[*map(add, v, change)] for v, change in zip(shifted(vectors, scale - old), changes)]


def _untangled(N: Sequence[Row], size: int, vectors: Sequence[Row], scale: int) -> Sequence[Row]:
    """Return a cluster's vectors, turned within their own span to be better eigenvectors.

    Seen from those vectors, and with their common eigenvalue subtracted, N is a small block in
    which the differences are all that is left. So floats can resolve another 50 bits of them.
    """
    images = dots(vectors, N)
    centre = _rayleigh_quotient(vectors[0], images[0], scale)
    residuals = [_residual(v, image, centre, scale) for v, image in zip(vectors, images)]
    block = rounded_dots(residuals, vectors, scale + max(0, size.bit_length() - 2 * SPARE_BITS))
    if longest(block) <= min(size.bit_length(), 2 * SPARE_BITS):
        return vectors  # As far as this scale can show, they are tied.
    block = [[*map(add, row, column)] for row, column in zip(block, zip(*block))]
    return rounded_dots(_float_vectors(block), transposed(vectors), FLOAT_SCALE)


def _orthonormalized(vectors: Sequence[Row], scale: int) -> list[Row]:
    basis: list[Row] = []
    for v in vectors:
        if basis:
            shares = [dot(u, v) >> scale for u in basis]
            v = [a - (dot(shares, column) >> scale) for a, column in zip(v, zip(*basis))]
        basis.append(unit_vector(v, scale))
    return basis


def unit_vector(v: Row, scale: int) -> Row:
    """Return v/‖v‖ over 2^scale, each entry within two units."""
    shift = longest([v]) + len(v).bit_length() + 1
    reciprocal = isqrt((1 << 2 * (scale + shift)) // dot(v, v))
    return [entry * reciprocal >> shift for entry in v]
