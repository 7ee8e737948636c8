"""The book's theorems, on general symbols, through the package's own formulas."""

import pytest
import sympy
from sympy import Rational, sqrt, symbols

import pcaref
from pcaref import Matrix, Vector, formulas
from pcaref.solvers.geometry import rotated
from pcaref.solvers.jacobi import diagonalizing_rotation

a, d = symbols("a d", real=True)
b = symbols("b", real=True, nonzero=True)


def vanishes(*expressions):
    """Return whether each is identically zero: over one denominator, the top expands to 0."""
    return all(sympy.together(e).as_numer_denom()[0].expand() == 0 for e in expressions)


def any_table(rows, columns):
    return Matrix(symbols(f"x{i}_:{columns}", real=True) for i in range(rows))


def any_unit_vector(size):
    w = Vector(symbols(f"w:{size}", real=True))
    return w / sqrt(w @ w)


def any_turn(name):
    """Return a rotation of the plane, by the tangent of half its angle."""
    t = symbols(name, real=True)
    return sympy.Matrix([[1 - t**2, -2 * t], [2 * t, 1 - t**2]]) / (1 + t**2)


def test_a_false_identity_does_not_vanish():
    assert vanishes((a + b) ** 2 / d - (a**2 + 2 * a * b + b**2) / d)
    assert not vanishes(0, sqrt(a**2 + b**2) - a - b)


@pytest.mark.parametrize(("n", "p"), [(4, 2), (2, 3)])
def test_variance_kept_plus_squared_distance_is_the_total_variance(n, p):
    X, v = any_table(n, p), any_unit_vector(p)
    scores = formulas.project(formulas.center(X), [v])
    misses = X - formulas.reconstruct(scores, [v], formulas.mean(X))
    kept = (scores[:, 0] ** 2).sum() / (n - 1)
    lost = sum(miss @ miss for miss in misses) / (n - 1)
    assert vanishes(kept + lost - sympy.Matrix(pcaref.covariance(X, precision="exact")).trace())


def test_the_variance_along_a_direction_comes_from_the_covariance_matrix():
    X, v = any_table(3, 2), any_unit_vector(2)
    t = X @ v
    variance = sum((s - u) ** 2 for s in t for u in t) / (2 * 3 * 2)  # This form needs no mean.
    assert vanishes(variance - v @ (pcaref.covariance(X, precision="exact") @ v))


def test_projecting_without_centring_moves_every_score_by_the_mean_along_the_component():
    X, v = any_table(3, 2), any_unit_vector(2)
    error = formulas.project(X, [v]) - formulas.project(formulas.center(X), [v])
    assert vanishes(*(error[:, 0] - formulas.mean(X) @ v))


RADIUS = sqrt(((a - d) / 2) ** 2 + b**2)
EIGENVALUES = [(a + d) / 2 + RADIUS, (a + d) / 2 - RADIUS]


def test_the_two_by_two_formula_gives_both_eigenvalues_and_perpendicular_eigenvectors():
    C, x = sympy.Matrix([[a, b], [b, d]]), symbols("x")
    assert vanishes((C - x * sympy.eye(2)).det() - (x - EIGENVALUES[0]) * (x - EIGENVALUES[1]))
    first, second = vectors = [sympy.Matrix([b, value - a]) for value in EIGENVALUES]
    for value, v in zip(EIGENVALUES, vectors):
        assert vanishes(*(C * v - value * v))
    assert vanishes(first.dot(second))


@pytest.mark.parametrize("entries", [(10, 4, 4), (1, -3, 2), (Rational(1, 3), 7, -5)])
def test_exact_eigenvalues_follow_the_two_by_two_formula(entries):
    numbers = dict(zip((a, b, d), entries))
    values, _ = pcaref.eigen(sympy.Matrix([[a, b], [b, d]]).subs(numbers), precision="exact")
    assert vanishes(*(values - [value.subs(numbers) for value in EIGENVALUES]))


@pytest.mark.parametrize("sign", [1, 0, -1])
def test_the_solvers_rotation_zeroes_its_entry(sign, monkeypatch):
    # The solvers' own norm is for floats and mpmath numbers, so give them one for symbols.
    monkeypatch.setattr("pcaref.solvers.jacobi.norm", lambda v: sympy.Matrix(v).norm())
    other = a + sign * symbols("gap", positive=True)
    cos, sin = diagonalizing_rotation(a, b, other)
    turn = sympy.Matrix(rotated([1, 0], [0, 1], cos, sin))
    after = turn * sympy.Matrix([[a, b], [b, other]]) * turn.T
    assert vanishes(cos**2 + sin**2 - 1, after[0, 1])
    assert vanishes(after[0, 0] - (a - b * sin / cos), after[1, 1] - (other + b * sin / cos))


def test_a_rotation_that_zeroes_an_entry_lowers_the_off_diagonal_sum_by_twice_its_square():
    before = sympy.Matrix(4, 4, lambda i, j: symbols(f"a{min(i, j)}{max(i, j)}"))
    turn = sympy.diag(1, any_turn("t"), 1)
    after = turn * before * turn.T

    def off(A):
        return sum(A[i, j] ** 2 for i in range(4) for j in range(4) if i != j)

    # This holds for every angle. At the one that makes after[1, 2] zero, it is the theorem.
    assert vanishes(off(before) - off(after) - 2 * (before[1, 2] ** 2 - after[1, 2] ** 2))


def test_a_squared_singular_value_is_n_minus_one_times_the_eigenvalue():
    S, V = symbols("sigma:2", real=True), any_turn("t")
    U = sympy.Matrix([[1, 1], [-1, 1], [0, -2]]) * sympy.diag(1 / sqrt(2), 1 / sqrt(6))
    Z = U * any_turn("s") * sympy.diag(*S) * V.T
    X = Matrix(Z.applyfunc(sympy.factor).tolist()) + symbols("mu:2")
    C = sympy.Matrix(formulas.covariance(formulas.center(X), divisor=3 - 1))
    for i, sigma in enumerate(S):
        assert vanishes(*(C * V[:, i] - sigma**2 / (3 - 1) * V[:, i]))


def test_the_squared_residual_is_a_weighted_average_of_squared_distances_to_the_eigenvalues():
    values, V, theta = symbols("lambda:2", real=True), any_turn("t"), symbols("theta")
    c = any_unit_vector(2)
    A, v = V * sympy.diag(*values) * V.T, V * sympy.Matrix(c)
    r = A * v - theta * v
    assert vanishes(r.dot(r) - c**2 @ (Vector(values) - theta) ** 2)
