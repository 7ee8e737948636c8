"""Lanczos's method: the few largest eigenvalues of a large symmetric matrix.

Power iteration keeps only the latest of v, A·v, A²·v, … Lanczos keeps their whole span, and asks
for the best eigenvectors within it. Those find both ends of the spectrum quickly, so the largest
eigenvalues come out even when a negative one is larger in magnitude.
"""

from pcaref.matrix import Matrix, Number, Vector, dot
from pcaref.solvers.geometry import Eigen, in_order, normalized, without
from pcaref.solvers.numbers import epsilon, norm
from pcaref.solvers.power import start_vector
from pcaref.solvers.qr import tridiagonal_eigen


def top_eigen(A: Matrix, k: int) -> Eigen:
    """Return the k largest eigenvalues of the symmetric matrix A, and their eigenvectors.

    One start sees only one eigenvector of a repeated eigenvalue. So each pair gets a start of
    its own, at right angles to the pairs already found.

    >>> values, _ = top_eigen(Matrix([[1.0, 0.0, 0.0], [0.0, -9.0, 0.0], [0.0, 0.0, 2.0]]), 2)
    >>> [round(value, 9) for value in values]
    [2.0, 1.0]
    """
    tolerance = 4 * epsilon(A[0, 0]) * norm([norm(row) for row in A])
    values: list[Number] = []
    found: list[Vector] = []
    for _ in range(k):
        value, vector = _top_pair(A, found, tolerance)
        values.append(value)
        found.append(vector)
    return in_order(zip(values, found))


def _top_pair(A: Matrix, found: list[Vector], tolerance: Number) -> tuple[Number, Vector]:
    """In the orthonormal basis of the span, A is tridiagonal: d on the diagonal, e beside it."""
    basis, d, e = [start_vector(A, found)], [], list[Number]()
    next_look = 6
    while True:
        image = A @ basis[-1]
        d.append(dot(basis[-1], image))
        rest = without(image, found + basis)
        is_whole = norm(rest) <= tolerance or len(found + basis) == len(A)
        if is_whole or len(basis) >= next_look:
            next_look = 3 * len(basis) // 2  # A look costs more than a step.
            values, weights = tridiagonal_eigen([*d], [*e], Matrix.identity(len(d)).tolist())
            # The best vector's residual is ‖rest‖ times its weight on the newest of the basis.
            if is_whole or abs(weights[0][-1]) * norm(rest) <= tolerance:
                return values[0], weights[0] @ basis
        e.append(norm(rest))
        basis.append(normalized(rest))
