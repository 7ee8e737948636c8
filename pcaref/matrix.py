"""`Vector` and `Matrix`: the two small immutable types that results come in.

Both are sequences, so numpy, pandas and sympy take them as they are. Their entries may be any
kind of number: floats, fractions, mpmath numbers or sympy expressions.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, repeat
from operator import add, mul, neg, sub, truediv
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from pcaref.errors import InputError

Number: TypeAlias = Any
"""A float, a `Fraction`, an mpmath number or a sympy expression."""

Rows: TypeAlias = Iterable[Iterable[Number]]
"""Any table, one observation a row."""

_SHOWN = 30  # A longer vector or matrix is displayed with its middle left out.
_TOO_LONG = "<long exact number>"


def dot(u: Iterable[Number], v: Iterable[Number]) -> Number:
    """Return u·v = Σ uᵢvᵢ.

    >>> dot([1, 2], [3, 4])
    11
    """
    return sum(map(mul, u, v))


dot = getattr(math, "sumprod", dot)  # The same, several times faster, from Python 3.12 on.


class _Array:
    """What the two types share: arithmetic entry by entry, and equality with plain lists."""

    __slots__ = ()

    if TYPE_CHECKING:

        def __init__(self, entries: Iterable[Any] = ()) -> None: ...
        def __iter__(self) -> Iterator[Any]: ...
        def __len__(self) -> int: ...

    def _each(self, operation: Callable[[Any, Any], Any], other: Any) -> Self:
        if not hasattr(other, "__len__"):
            return type(self)(map(operation, self, repeat(other)))
        if len(other) != len(self):
            raise InputError(f"the lengths differ: {len(self)} and {len(other)}")
        return type(self)(map(operation, self, other))

    def __add__(self, other: Any) -> Self:
        return self._each(add, other)

    def __sub__(self, other: Any) -> Self:
        return self._each(sub, other)

    def __mul__(self, other: Any) -> Self:
        return self._each(mul, other)

    def __truediv__(self, other: Any) -> Self:
        return self._each(truediv, other)

    def __pow__(self, other: Any) -> Self:
        return self._each(pow, other)

    def __neg__(self) -> Self:
        return type(self)(map(neg, self))

    def __abs__(self) -> Self:
        return type(self)(map(abs, self))

    def __rsub__(self, other: Any) -> Self:
        return (-self).__add__(other)

    def __rtruediv__(self, other: Any) -> Self:
        return self._each(lambda mine, theirs: theirs / mine, other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, list | tuple | _Array):
            return NotImplemented
        return tuple(self) == tuple(other)

    def __ne__(self, other: object) -> bool:
        equal = self.__eq__(other)
        return equal if equal is NotImplemented else not equal

    def __lt__(self, other: object) -> Any:
        return NotImplemented  # A tuple's order, by its first entry, would only mislead.

    __le__ = __gt__ = __ge__ = __lt__

    def __hash__(self) -> int:
        return hash(tuple(self))


class Vector(_Array, tuple[Any, ...]):
    """A sequence of numbers, with arithmetic entry by entry.

    >>> shares = Vector([0.5, 0.25, 0.25])
    >>> 100 * shares.cumsum()
    Vector([50.0, 75.0, 100.0])
    """

    __slots__ = ()

    @property
    def shape(self) -> tuple[int]:
        """The length, as a tuple of one."""
        return (len(self),)

    def tolist(self) -> list[Number]:
        """Return the entries as a list."""
        return list(self)

    def _each(self, operation: Callable[[Any, Any], Any], other: Any) -> Any:
        if _is_table(other := _plain(other)):
            return Matrix([self] * len(other))._each(operation, other)
        return super()._each(operation, other)

    def sum(self, **ignored: Any) -> Number:
        """Return the sum, rounded once if the entries are floats. `numpy.sum` calls this."""
        return math.fsum(self) if self and isinstance(self[0], float) else sum(self)

    def cumsum(self) -> "Vector":
        """Return the running totals."""
        return Vector(accumulate(self))

    def __getitem__(self, index: Any) -> Any:
        return _picked(self, index, Vector)

    def __matmul__(self, other: Sequence[Any]) -> Any:
        if _is_table(other := _plain(other)):
            return Matrix(other).T @ self
        return sum(self * other)

    def __repr__(self) -> str:
        return f"Vector({self})"

    def __str__(self) -> str:
        return f"[{', '.join(_abridged(self, _text, '...'))}]"

    def _repr_latex_(self) -> str:
        return Matrix([self])._repr_latex_()


class Matrix(_Array, Sequence[Any]):
    """A table of numbers that iterates by rows.

    >>> m = Matrix([[1, 2], [3, 4]])
    >>> m[0], m[0, 1], m[:, 1]
    (Vector([1, 2]), 2, Vector([2, 4]))
    >>> m.T @ m
    Matrix([[10, 14],
            [14, 20]])
    """

    __slots__ = ("_rows",)
    ndim = 2  # scikit-learn asks for this. On a Vector, matplotlib would take it for an array.

    def __init__(self, rows: Rows = ()) -> None:
        self._rows = tuple(map(Vector, rows))
        if len(set(map(len, self._rows))) > 1:
            raise InputError("the rows of a matrix must all have the same length")

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._rows)

    def __reduce__(self) -> tuple[Any, ...]:
        return Matrix, (self._rows,)

    @classmethod
    def identity(cls, size: int, one: Number = 1) -> Self:
        """Return the identity matrix, in the number type of `one`."""
        return cls([one * int(i == j) for j in range(size)] for i in range(size))

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return len(self), len(self[0]) if self else 0

    @property
    def T(self) -> "Matrix":
        """The transpose."""
        return Matrix(zip(*self))

    def tolist(self) -> list[list[Number]]:
        """Return the rows as a list of lists."""
        return [list(row) for row in self]

    def _each(self, operation: Callable[[Any, Any], Any], other: Any) -> Self:
        if hasattr(other := _plain(other), "__len__") and not _is_table(other):
            other = [other] * len(self)  # A vector applies to every row, as in numpy.
        return super()._each(operation, other)

    def __getitem__(self, index: Any) -> Any:
        if type(index) is not tuple:
            return _picked(self._rows, index, Matrix)
        i, j = (slice(None) if part is ... else part for part in index)
        rows = self[i]
        if isinstance(rows, Vector):
            return rows[j]
        return (Vector if _is_position(j) else Matrix)(row[j] for row in rows)

    def __matmul__(self, other: Sequence[Any]) -> Any:
        if len(other := _plain(other)) != self.shape[1]:
            raise InputError(f"cannot multiply {self.shape[1]} columns by {len(other)} rows")
        if not _is_table(other):
            return Vector([dot(row, other) for row in self])
        columns = list(zip(*other))
        return Matrix([dot(row, column) for column in columns] for row in self)

    def __repr__(self) -> str:
        return "Matrix(" + str(self).replace("\n", "\n       ") + ")"

    def __str__(self) -> str:
        return "[" + ",\n ".join(_abridged(self, str, "...")) + "]"

    def _repr_latex_(self) -> str:
        rows = _abridged(self, lambda row: " & ".join(_abridged(row, _latex, r"\cdots")), r"\vdots")
        return r"$\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}$"


def _plain(other: Any) -> Any:
    """Return another library's array, frame or matrix as lists."""
    if isinstance(other, (_Array, float, list)):
        return other
    other = other.to_numpy() if hasattr(other, "to_numpy") else other
    return other.tolist() if hasattr(other, "tolist") else other


def _is_table(other: Any) -> bool:
    return hasattr(other, "__len__") and hasattr(next(iter(other), None), "__len__")


def _is_position(index: Any) -> bool:
    return not isinstance(index, slice) and not hasattr(index, "__len__")


def _picked(items: tuple[Any, ...], index: Any, kind: Callable[[Iterable[Any]], Any]) -> Any:
    """Return one item; or a `kind` of several, for a slice, a list of positions or a mask."""
    if type(index) is int or _is_position(index):
        return tuple.__getitem__(items, index)
    if isinstance(index, slice):
        return kind(tuple.__getitem__(items, index))
    chosen = index.tolist() if hasattr(index, "tolist") else index
    if not any(isinstance(entry, bool) for entry in chosen):
        return kind(items[i] for i in chosen)
    return kind(item for item, wanted in zip(items, chosen, strict=True) if wanted)


def _abridged(items: Sequence[Any], show: Callable[[Any], str], gap: str) -> list[str]:
    if len(items) <= _SHOWN:
        return [*map(show, items)]
    return [*map(show, items[:5]), gap, *map(show, items[-5:])]


def _text(number: Number) -> str:
    """Return a number as text, unless it is pages of algebra. Then say so."""
    if hasattr(number, "free_symbols") and not number.free_symbols:
        from sympy import Pow

        if len(number.atoms(Pow)) > _SHOWN // 2:
            return _TOO_LONG
    return str(number)


def _latex(number: Number) -> str:
    if _text(number) == _TOO_LONG:
        return r"\text{long exact number}"
    if hasattr(number, "free_symbols"):
        import sympy

        return str(sympy.latex(number))
    mantissa, _, exponent = str(number).partition("e")
    return rf"{mantissa} \cdot 10^{{{int(exponent)}}}" if exponent else mantissa
