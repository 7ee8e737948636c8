"""All of PCA on one page. Read this first.

A table is a cloud of points, one a row. PCA turns the axes so that the first runs along the
direction in which the cloud is widest, the second along the widest direction at right angles to
that, and so on. Keeping the first few axes keeps as much of the spread as any few axes can.

This page computes in plain floating point, as a textbook would. `pcaref.PCA` gives the same
answer with every digit proven.
"""

from typing import NamedTuple

from pcaref.formulas import covariance, mean, project
from pcaref.matrix import Matrix, Rows, Vector
from pcaref.solvers.jacobi import jacobi_eigen


class Result(NamedTuple):
    """What PCA finds."""

    mean: Vector  # The centre of the cloud.
    variances: Vector  # Its spread along each new axis, largest first.
    components: Matrix  # The new axes, one unit vector a row.
    scores: Matrix  # The points, measured along the new axes.


def pca(rows: Rows, k: int) -> Result:
    """Return the first `k` principal components of the rows.

    These four points lie on the line y = x, so one number each is enough to place them:

    >>> result = pca([[-3, -3], [-1, -1], [1, 1], [3, 3]], k=1)
    >>> [round(entry, 3) for entry in result.components[0]]
    [0.707, 0.707]
    >>> [round(score, 3) for score in result.scores[:, 0]]
    [-4.243, -1.414, 1.414, 4.243]
    """
    X = Matrix(rows)  # 1. Get the data.
    mu = mean(X)  # 2. Find its mean.
    centered = X - mu  # 3. Subtract the mean from every row.
    C = covariance(centered, divisor=len(X) - 1)  # 4. Measure how the columns vary together.
    variances, directions = jacobi_eigen(C)  # 5. Solve C·v = λ·v: the variance along v is λ.
    components = Matrix(directions[:k])  # 6. Keep the k directions of most variance.
    scores = project(centered, components)  # 7. Measure every point along them.
    return Result(mu, variances[:k], components, scores)
