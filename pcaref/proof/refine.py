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

    N: Sequence[Row]
    size: int  # ‖N‖_F, rounded up
    values: Sequence[int]
    vectors: Sequence[Row]
    residuals: Sequence[Row]  # N·v - θ·v exactly, so over 2^(2·scale)
    scale: int
    noise: int  # The longest residual, or else the rounding of the vectors

    @property
    def accuracy(self) -> int:
        """How many bits the residuals are below the size of N."""
        return self.scale + self.size.bit_length() - self.noise.bit_length()

    def clusters(self) -> list[range]:
        """Return the runs of eigenvalues that cannot yet be told apart."""
        gaps = enumerate((a - b for a, b in pairwise(self.values)), start=1)
        cuts = [0, *(i for i, gap in gaps if gap > self.noise << CLUSTER_BITS), len(self.values)]
        return [range(start, stop) for start, stop in pairwise(cuts)]

    def difficulty(self) -> int:
        """Guess how many bits the proof will lose, to small gaps and to large clusters."""
        clusters = self.clusters()
        gaps = [self.values[c.start - 1] - self.values[c.start] for c in clusters[1:]]
        closeness = max(((self.size << self.scale) // gap for gap in gaps), default=0)
        return 16 + 3 * (closeness.bit_length() + max(map(len, clusters))) // 2


def refined(N: Sequence[Row], bits: int, estimate: Estimate | None = None) -> Estimate:
    """Return eigenpairs with this many bits of accuracy, starting from an estimate if given."""
    if not estimate:
        estimate = measured(N, _float_vectors(N), FLOAT_SCALE)
    elif estimate.N != N:
        estimate = measured(N, estimate.vectors, estimate.scale)
    while estimate.accuracy < bits:
        # Aim at bits, bits/2, bits/4, …, so that no step but the last is at full length.
        aim = bits
        while aim > max(2 * estimate.accuracy - SPARE_BITS, FLOAT_SCALE):
            aim = (aim + SPARE_BITS) // 2
        scale = max(estimate.scale + SPARE_BITS, aim + SPARE_BITS)
        estimate = measured(N, _newton_step(estimate, scale), scale)
    return estimate


def _float_vectors(N: Sequence[Row]) -> Sequence[Row]:
    largest = 1 << longest(N)
    _, vectors = qr_eigen(Matrix([entry / largest for entry in row] for row in N))
    return [[round(entry * 2.0**FLOAT_SCALE) for entry in v] for v in vectors]


def measured(N: Sequence[Row], vectors: Sequence[Row], scale: int) -> Estimate:
    """Return the vectors with their Rayleigh quotients and residuals."""
    pairs, size = [], length([*chain.from_iterable(N)])
    for v, image in zip(vectors, dots(vectors, N)):
        value = (dot(v, image) << scale) // dot(v, v)
        pairs.append((value, v, [(a << scale) - value * b for a, b in zip(image, v)]))
    values, vectors, residuals = zip(*sorted(pairs, key=lambda pair: -pair[0]))
    noise = max(size, *map(length, shifted(residuals, -scale)))
    return Estimate(N, size, values, vectors, residuals, scale, noise)


def _newton_step(estimate: Estimate, scale: int) -> list[Row]:
    """Return better vectors, at a finer scale.

    Within a cluster there is no gap to divide by. Its vectors are only kept orthonormal, by
    taking half of each overlap u·v out of each of the two, and then untangled.
    """
    _, size, values, vectors, residuals, old, _ = estimate
    dropped = max(0, size.bit_length() + 2 * old - scale - SPARE_BITS)  # Too small to matter.
    couplings = shifted(rounded_dots(residuals, vectors, dropped + old), dropped)
    clusters, shares = estimate.clusters(), []
    for cluster in clusters:
        members = [vectors[j] for j in cluster]
        for j, overlaps in zip(cluster, dots(members, members)):
            shares.append(
                [
                    ((i == j) << 2 * old) - overlaps[i - cluster.start] << scale >> 2 * old + 1
                    if i in cluster
                    else _quotient(coupling << scale - old, values[j] - values[i])
                    for i, coupling in enumerate(couplings[j])
                ]
            )
    changes = rounded_dots(shares, transposed(vectors), old)
    better: list[Row] = [[*map(add, *pair)] for pair in zip(shifted(vectors, scale - old), changes)]
    for cluster in clusters:
        if block := _block(estimate, cluster, couplings, floor=1 << dropped + SPARE_BITS):
            members = better[cluster.start : cluster.stop]
            turned = rounded_dots(_float_vectors(block), transposed(members), FLOAT_SCALE)
            better[cluster.start : cluster.stop] = _orthonormalized(turned, scale)
    return better


def _quotient(a: int, b: int) -> int:
    """Return a/b to within two units, from only as many bits of b as the quotient has."""
    spare = min(max(0, 2 * b.bit_length() - a.bit_length() - 4), max(0, b.bit_length() - 4))
    return (a >> spare) // (b >> spare)


def _block(
    estimate: Estimate, cluster: range, couplings: Sequence[Row], floor: int
) -> list[Row] | None:
    """Return N as a cluster's vectors see it, minus their common eigenvalue; or None if that is 0.

    The differences between the eigenvalues are all that is left in this block, so a float solve
    of it resolves another 50 bits of them. Below the second-order error, it is only noise.
    """
    values, first, last = estimate.values, cluster[0], cluster[-1]
    if first == last:
        return None
    block: list[Row] = [
        [
            couplings[j][i]
            + couplings[i][j]
            + (i == j) * (values[j] - values[last] << estimate.scale + 1)
            for i in cluster
        ]
        for j in cluster
    ]
    gaps = [values[i] - values[i + 1] for i in (first - 1, last) if 0 <= i < len(values) - 1]
    second_order = max(
        ((estimate.noise**2 << estimate.scale + 2) // gap for gap in gaps), default=0
    )
    return block if longest(block) > max(floor, second_order).bit_length() else None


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
