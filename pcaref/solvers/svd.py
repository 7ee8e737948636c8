"""The singular value decomposition by one-sided Jacobi: rotate columns until they are orthogonal.

Jacobi's method on XᵀX needs only the dot products of X's columns, and each of its rotations can
be applied to those columns themselves. So XᵀX is never formed, which matters: squaring costs
the small singular values half their digits. At the end X·V has orthogonal columns. Their
lengths are the singular values S, and their directions are the columns of U.

    W  the columns of X·V, one a row        V  the rotated axes, one a row
"""

from collections.abc import Iterator
from itertools import combinations

from pcaref.errors import ConvergenceError
from pcaref.matrix import Matrix, Number, Vector, dot
from pcaref.solvers.geometry import SVD, leading_index, new_direction, rotated
from pcaref.solvers.jacobi import MAX_SWEEPS, Rotation, diagonalizing_rotation
from pcaref.solvers.numbers import epsilon, norm, one, sqrt


def svd_steps(X: Matrix) -> Iterator[Rotation]:
    """Yield the rotations that make the columns of X orthogonal. Each step's `matrix` is W."""
    eps = 2 * sqrt(one(X[0, 0]) * len(X)) * epsilon(X[0, 0])  # The rounding of a dot product.
    W, V = X.T.tolist(), Matrix.identity(X.shape[1], one(eps)).tolist()
    lengths = [norm(w) for w in W]
    original = Vector(lengths)
    for sweep in range(MAX_SWEEPS):
        settled = True
        for p, q in combinations(range(len(W)), 2):
            s, t = lengths[p], lengths[q]
            overlap = dot(W[p], W[q]) / s / t if s and t else 0  # The cosine between the two.
            if abs(overlap) <= eps:
                continue
            settled = False
            cos, sin = diagonalizing_rotation(s / t, overlap, t / s)  # Their dot products / s·t.
            V[p], V[q] = rotated(V[p], V[q], cos, sin)
            W[p], W[q] = rotated(W[p], W[q], cos, sin)
            for j in (p, q):
                if norm(W[j]) <= epsilon(eps) * dot(original, map(abs, V[j])):
                    W[j] = [0 * eps] * len(X)  # Nothing but rounding is left of this column.
                lengths[j] = norm(W[j])
            yield Rotation(sweep, p, q, cos, sin, W, V)
        if settled:
            return
    raise ConvergenceError(f'the Jacobi SVD did not converge in {MAX_SWEEPS} sweeps; use "auto"')


def jacobi_svd(X: Matrix) -> SVD:
    """Return the thin SVD of any matrix.

    >>> U, S, Vt = jacobi_svd(Matrix([[3.0, 0.0], [0.0, -4.0], [0.0, 0.0]]))
    >>> S
    Vector([4.0, 3.0])
    """
    rows, columns = X.shape
    if rows >= columns:
        left, S, right = _tall_svd(X)
    else:
        right, S, left = _tall_svd(X.T)
    signs = [1 if v[leading_index(v)] > 0 else -1 for v in right]
    return SVD(Matrix(left).T * signs, S, Matrix(v * sign for v, sign in zip(right, signs)))


def _tall_svd(X: Matrix) -> tuple[list[Vector], Vector, list[Vector]]:
    """Return the left vectors, the singular values and the right vectors."""
    W: list[list[Number]] = X.T.tolist()
    V = Matrix.identity(len(W), one(X[0, 0])).tolist()
    for step in svd_steps(X):
        W, V = step.matrix, step.axes
    order = sorted(range(len(W)), key=lambda j: norm(W[j]), reverse=True)
    S = Vector(norm(W[j]) for j in order)
    left: list[Vector] = []
    for j, length in zip(order, S):  # A zero column has no direction: any new one will do.
        left.append(Vector(W[j]) / length if length else new_direction(left, len(X), length))
    return left, S, [Vector(V[j]) for j in order]
