"""Distances between rows, computed from points or checked as given."""

import math
from itertools import combinations

from pcaref.errors import FloatOverflowError, InputError
from pcaref.inputs import Cells
from pcaref.matrix import Matrix
from pcaref.precision import Floats
from pcaref.scaled import Pencil
from pcaref.symmetric import read_symmetric


def require_metric(metric: str) -> None:
    """Check the `metric` option."""
    if metric not in ("euclidean", "precomputed"):
        raise InputError(
            f'metric must be "euclidean" or "precomputed", not {metric!r}; '
            "compute any other distances yourself, and pass them as precomputed"
        )


def pairwise_distances(cells: Cells) -> Matrix:
    """Return ‖xᵢ - xⱼ‖ for every pair of rows, as floats.

    The rows are centred exactly first, so a large offset costs no digits.
    """
    table = cells.require_scaled()
    points = table.minus(table.mean()).rounded(Floats())
    distances = Matrix([math.dist(a, b) for b in points] for a in points)
    if math.isinf(max(map(max, distances))):
        raise FloatOverflowError("a distance would overflow a float; rescale the data")
    return distances


def exact_distances(cells: Cells) -> Pencil:
    """Check a given matrix of distances: square, symmetric, not negative, with a zero diagonal."""
    D = read_symmetric(cells)
    for i, row in enumerate(D.integers):
        if row[i]:
            raise InputError(
                f"row {i + 1}, column {i + 1} is {cells.columns[i][i]}, but the distance from a "
                "point to itself is 0; is this a matrix of similarities?"
            )
    for i, j in combinations(range(D.size), 2):
        if D.integers[i][j] < 0:
            raise InputError(
                f"row {i + 1}, column {j + 1} is {cells.columns[j][i]}, but a distance cannot be "
                "negative"
            )
    return D


def read_distances(cells: Cells) -> Matrix:
    """Check a given matrix of distances, and return it as floats."""
    return exact_distances(cells).rounded(Floats())
