"""Every number that a solution quotes. The results are those of `PCA`; nothing is solved here.

i  a row        j, a, b  columns        m  a component
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from pcaref import limits
from pcaref.inputs import Cells, read_cells
from pcaref.integers import exact_root
from pcaref.lessons.document import ROUNDED, Verbatim
from pcaref.lessons.notation import some
from pcaref.lessons.values import SPARE_DIGITS, Value, decades
from pcaref.matrix import Number, Rows
from pcaref.methods.pca import PCA
from pcaref.moments import Moments, divisor_for
from pcaref.precision import Floats, Precision, as_fraction
from pcaref.proof.routes import require_solvable
from pcaref.scaled import ScaledTable
from pcaref.symmetric import read_symmetric

SHOWN_DIGITS, GUARD_DIGITS, TYPED_DIGITS = 5, 15, 15
MOST_ROWS, MOST_COLUMNS, BY_HAND = 12, 6, 3
LONGEST_EXACT = 10**40
"""If a squared entry of the matrix needs a longer integer, closed forms are too long to read."""


class Problem:
    """A table or a given matrix, the options of `model`, and the fit with all its components."""

    def __init__(
        self,
        cells: Cells,
        is_matrix: bool,
        model: PCA,
        names: Sequence[str] | None,
        row_names: Sequence[str] | None,
        notes: Sequence[str],
    ) -> None:
        self.cells, self.is_matrix, self.model = cells, is_matrix, model
        self.n, self.p = cells.shape
        self.names = cells.names if names is None else tuple(names)
        self._row_names, self.notes = row_names, [Verbatim(note, 1000) for note in notes]
        self.digits = getattr(Precision.named(model.precision), "digits", SHOWN_DIGITS)
        limits.require(self.digits, limits.LESSON_DIGITS, "digits to show", "pcaref fit has more")
        require_solvable(self.n, self.p, Floats())
        self.is_small = self.p <= BY_HAND and self.n <= MOST_ROWS
        self.rows = some(self.n, MOST_ROWS if self.p <= MOST_COLUMNS else 4, head=2)
        self.columns = some(self.p, MOST_COLUMNS, head=4)
        self._source: Cells | Moments = self.cells
        if is_matrix:
            self._sums, self._places, self.by = read_symmetric(self.cells), range(self.p), 1
        else:
            self._read_rows()
        self.is_exact = model.precision == "exact" and self._has_short_numbers()
        sizes = [decades(s) for s in self._sums.diagonal() if s] or [0]
        self.proven_digits = self.digits + GUARD_DIGITS + min(max(sizes) - min(sizes), 100)
        self._ulp = Fraction(1, 10 ** (self.proven_digits - 1))
        self.fit = self._fitted(self.proven_digits)
        self.most, self.rank = self.fit.n_components_, self.fit.rank_
        self.exact_fit = self._fitted("exact") if self.is_exact else None
        self.k: int = self.most if (k := model.n_components) is None else k  # type: ignore[assignment]
        if not (type(self.k) is int and 0 < self.k <= self.most):
            self.k = self._fitted(SHOWN_DIGITS, k).n_components_

    def _read_rows(self) -> None:
        """Sum the table once. Only the columns that are shown need their sums of products."""
        self.table = self.cells.require_scaled()
        self._places = self.columns
        if self.n > self.p:
            self._source = moments = Moments.of_table(self.table)
            self._places = range(self.p)
        else:
            shown = ([part[j] for j in self.columns] for part in self.table)
            moments = Moments.of_table(ScaledTable(*shown))
        self._sums, self.by = moments.scaled_covariance("none"), 1
        if self.n > 1:  # The fit has the better words for a single row.
            self.by = divisor_for(self.model.divisor, self.n)

    def _has_short_numbers(self) -> bool:
        if self.p > MOST_COLUMNS or (self.p > BY_HAND and self.n > MOST_ROWS):
            return False
        A, B = self._sums
        squares = (Fraction(A[a][b] ** 2, B[a] * B[b]) for a in self.columns for b in self.columns)
        return all(max(square.as_integer_ratio()) < LONGEST_EXACT for square in squares)

    def _fitted(self, precision: Any, count: Any = None) -> PCA:
        options = {"standardize": self.model.standardize, "divisor": self.model.divisor}
        pca = PCA(count, precision=precision, **options)  # type: ignore[arg-type]
        fit: Any = pca.fit_covariance if self.is_matrix else pca.fit
        fit(self._source, feature_names=self.names)
        return pca

    # Names

    def row_names(self) -> dict[int, str]:
        names = self._row_names
        return {i: Verbatim(names[i]) if names else f"row {i + 1}" for i in self.rows}

    def column_names(self, columns: Sequence[int] | None = None) -> dict[int, str]:
        names = self.names
        return {j: Verbatim(names[j] if names else f"x{j + 1}") for j in columns or self.columns}

    @property
    def spread(self) -> str:
        """What an eigenvalue measures."""
        is_scatter = self.model.divisor == "none" and not self.model.standardize
        return "scatter" if is_scatter else "variance"

    # Making values

    def rational(self, x: Fraction | int) -> Value:
        exact = Precision.named("exact").round(x) if self.is_exact else None
        return Value(Fraction(x), exact=exact, digits=self.digits)

    def _over_root(self, top: int, square: int) -> Value:
        size = self.rational(Fraction(top * top, square)).root()
        return -size if top < 0 else size

    def _proven(self, x: Number, scale: Number) -> Value:
        """Return a result of the fit, whose error is an ulp of `scale`."""
        return Value(as_fraction(x), abs(as_fraction(scale)) * self._ulp, None, self.digits)

    def has_closed_form(self, m: int) -> bool:
        """Whether eigenvalue m is known, and made of fractions and square roots alone."""
        return bool(self.exact_fit) and not hasattr(self.exact_fit.explained_variance_[m], "poly")  # type: ignore[union-attr]

    # Steps 1 to 4

    def x(self, i: int, j: int) -> Value:
        """An entry of the table: in full, if it was typed."""
        x = self._over_root(self.table.columns[j][i], self.table.squares[j])
        typed = replace(x, digits=max(self.digits, TYPED_DIGITS - SPARE_DIGITS))
        return replace(x, digits=self.mean[j].digits) if ROUNDED in typed.decimal else typed

    @cached_property
    def mean(self) -> dict[int, Value]:
        """The means. One that is far from 0 has more digits, so that subtracting it makes sense."""
        means = {}
        for j in self.columns:
            mean = self._over_root(sum(self.table.columns[j]), self.n**2 * self.table.squares[j])
            spread = self.products(j, j).near / self.n
            extra = decades(mean.near**2 / spread) // 2 if mean and spread else 0
            means[j] = replace(mean, digits=self.digits + min(max(extra, 0), 30))
        return means

    def centred(self, i: int, j: int) -> Value:
        return replace(self.x(i, j) - self.mean[j], digits=self.digits)

    def products(self, a: int, b: int) -> Value:
        """The sum of the products of two centred columns, or an entry of the given matrix."""
        (A, B), a, b = self._sums, self._places.index(a), self._places.index(b)
        return self._over_root(A[a][b], B[a] * B[b])

    @cached_property
    def scale(self) -> dict[int, Value]:
        """What each column is divided by: its standard deviation, or 1."""
        if not self.model.standardize:
            return dict.fromkeys(self.columns, self.rational(1))
        return {j: (self.products(j, j) / self.by).root() for j in self.columns}

    def z(self, i: int, j: int) -> Value:
        """An entry of the table that PCA works on: centred, and standardised if that was asked."""
        return self.centred(i, j) / self.scale[j]

    @cached_property
    def C(self) -> dict[tuple[int, int], Value]:
        """The entries of the matrix that are shown."""
        A, B = (
            self._sums.correlation()
            if self.model.standardize
            else self._sums.over(Fraction(self.by))
        )
        at = {j: self._places.index(j) for j in self.columns}
        return {
            (a, b): self._over_root(A[at[a]][at[b]], B[at[a]] * B[at[b]]) for a in at for b in at
        }

    # Steps 5 to 7

    @cached_property
    def values(self) -> list[Value]:
        """The eigenvalues, as `PCA` reports them."""
        values = [self._proven(x, x) for x in self.fit.explained_variance_]
        for m, exact in enumerate(self.exact_fit.explained_variance_ if self.exact_fit else ()):
            values[m] = values[m].with_exact(exact if self.has_closed_form(m) else None)
        return values

    def v(self, m: int, j: int) -> Value:
        """An entry of a component."""
        entry = self._proven(self.fit.components_[m][j], 1)
        if self.exact_fit:
            exact = self.exact_fit.components_[m][j]
            if exact == 0 or (self.has_closed_form(m) and not self.negative(m)):
                return entry.with_exact(exact)
        return entry

    def negative(self, m: int) -> Value | None:
        """The true eigenvalue vᵀCv, if the rounding of a given matrix has pushed it below 0."""
        if not self.is_matrix or m < self.rank:
            return None
        v, C = self.fit.components_[m], self.fit.covariance_
        value = self._proven(v @ C @ v, self.p**2 * self.fit.explained_variance_[0])
        return value if value else None

    @cached_property
    def total(self) -> Value:
        """The sum of the eigenvalues, which is the trace unless one was raised to 0."""
        if self.negative(self.most - 1):
            return self.sum_of_values(range(self.most))
        if self.model.standardize:
            return self.rational(self.p)
        if len(self._places) == self.p:
            return self.rational(sum(self._sums.diagonal()) / Fraction(self.by))
        return self.sum_of_values(range(self.most))

    def sum_of_values(self, indices: range) -> Value:
        return sum((self.values[m] for m in indices), self.rational(0))

    def share(self, indices: range) -> Value:
        """The share of the total that some eigenvalues have, in percent."""
        if not self.rank or (indices.start == 0 and indices.stop >= self.rank):
            return self.rational(100 * bool(self.rank))
        return self.sum_of_values(indices) * 100 / self.total

    @cached_property
    def scores(self) -> dict[int, list[Value]]:
        """The scores of the rows that are shown, on every component."""
        span, zero = range(self.rank), [self.rational(0)] * (self.most - self.rank)
        if self.is_exact:
            rows = {i: [self.z(i, j) for j in self.columns] for i in self.rows}
            vectors = [[self.v(m, j) for j in self.columns] for m in span]
            return {i: [dot(z, v) for v in vectors] + zero for i, z in rows.items()}
        shown = Cells([[self._exact_cell(i, j) for i in self.rows] for j in range(self.p)])
        sizes = self.fit.singular_values_
        found = zip(self.rows, self.fit.transform(shown))
        return {i: [self._proven(row[m], sizes[m]) for m in span] + zero for i, row in found}

    def _exact_cell(self, i: int, j: int) -> Number:
        """A few floats on their own could be read as typed, where their whole column was not."""
        cell = self.cells.columns[j][i]
        if type(cell) is not float:
            return cell
        return Fraction(self.table.columns[j][i], exact_root(self.table.squares[j]))

    def rebuilt(self, i: int, j: int) -> Value:
        """An entry of the table, from the scores that are kept."""
        if self.k >= self.rank:
            return self.x(i, j)
        z = dot(self.scores[i][: self.k], [self.v(m, j) for m in range(self.k)])
        return self.mean[j] + z * self.scale[j]


def dot(u: Sequence[Value], v: Sequence[Value]) -> Value:
    """Return u·v."""
    return sum((a * b for a, b in zip(u, v)), Value.of(0))
