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
    while True:
        image = A @ basis[-1]
        d.append(dot(basis[-1], image))
        rest = without(image, found + basis)
        # The residual of the best vector so far is ‖rest‖ times its weight on the newest basis
        # vector. Only that weight is needed, so only that column of the axes is carried.
        newest = [[int(v is basis[-1])] for v in basis]
        (weight,) = tridiagonal_eigen([*d], [*e], newest).vectors[0]
        if abs(weight) * norm(rest) <= tolerance or len(found + basis) == len(A):
            values, vectors = tridiagonal_eigen(d, e, Matrix(basis).tolist())
            return values[0], vectors[0]
        e.append(norm(rest))
        basis.append(normalized(rest))
