"""The door for a table of distances."""

from itertools import combinations

from pcaref.errors import InputError
from pcaref.inputs import Cells
from pcaref.scaled import Pencil
from pcaref.symmetric import read_symmetric


def require_metric(metric: str) -> None:
    """Check the `metric` option."""
    if metric not in ("euclidean", "precomputed"):
        raise InputError(
            f'metric must be "euclidean" or "precomputed", not {metric!r}; '
            "compute any other distances yourself, and pass them as precomputed"
        )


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
