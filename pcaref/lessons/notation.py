"""Write sums, vectors, equations and tables of values, leaving out the middle of long ones."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from pcaref.lessons.document import ROUNDED, Array, Formula, Table
from pcaref.lessons.values import Value

Side = str | Array | Value | Sequence[str | Array]

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def sub(letter: str, *indices: int) -> str:
    """Return a symbol with its indices, which are shown counting from 1.

    >>> sub("λ", 0), sub("c", 0, 1), sub("c", 0, 11)
    ('λ₁', 'c₁₂', 'c₁,₁₂')
    """
    comma = "," * (max(indices) >= 9)
    return letter + comma.join(str(i + 1) for i in indices).translate(_SUBSCRIPTS)


def frac(top: object, bottom: object) -> str:
    return rf"\frac{{{top}}}{{{bottom}}}"


def over(top: object, bottom: object) -> str:
    """Return a fraction, unless it is over 1."""
    return str(top) if str(bottom) == "1" else frac(top, bottom)


def sqrt(inside: object) -> str:
    return rf"\sqrt{{{inside}}}"


def alike(values: Iterable[Value]) -> list[str]:
    """Return all the values in closed form or, if any has none, all in decimals."""
    values = list(values)
    is_closed = all(value.closed for value in values)
    return [str(value) if is_closed else value.decimal for value in values]


def factor(x: object) -> str:
    """Return a number, in brackets unless it is a plain positive one."""
    return str(x) if re.fullmatch(rf"{ROUNDED}?[\d.]+", str(x)) else f"({x})"


def times(*factors: object) -> str:
    """Return a product.

    >>> times(-3, -3), times(2, 5), times(2, -5)
    ('(-3)(-3)', '2·5', '2·(-5)')
    """
    return "·".join(map(factor, factors)).replace(")·(", ")(")


def plus(terms: Iterable[object]) -> str:
    """Return a sum.

    >>> plus(["−3", "−1", "2"])
    '−3 − 1 + 2'
    """
    return re.sub(rf"\+ ({ROUNDED}?)−", r"− \1", " + ".join(map(str, terms)))


def combination(
    coefficients: Sequence[Value], symbols: Sequence[str], in_decimals: bool = False
) -> str:
    """Return a sum of multiples of symbols, without its zeros and ones. A symbol may be empty."""
    sizes, terms = [c * _sign(c) for c in coefficients], []
    texts = [size.decimal for size in sizes] if in_decimals else alike(sizes)
    for c, text, symbol in zip(coefficients, texts, symbols):
        if symbol or " " in text:
            text = "" if text == "1" else factor(text)
        if c:
            terms.append("−" * (c.near < 0) + text + symbol)
    return plus(terms) or "0"


def _sign(value: Value) -> int:
    return -1 if value.near < 0 else 1


def vector(entries: Iterable[object]) -> str:
    return f"({', '.join(map(str, entries))})"


def both(values: Sequence[Value], write: Callable[[list[str]], Side] = vector) -> list[Side]:
    """Return the last sides of an equation: some values in closed form, and then in decimals."""
    return [write(alike(values)), write([value.decimal for value in values])]


def equation(*sides: Side) -> Formula:
    """Return a chain of equal sides. It has ≈ beside anything rounded, and says nothing twice."""
    chain: list[Sequence[str | Array]] = []
    for side in sides:
        for form in (str(side), side.decimal) if isinstance(side, Value) else (side,):
            parts = [form] if isinstance(form, str | Array) else form
            if parts not in chain:
                chain.append(parts)
    signs = ("≈ " if ROUNDED in f"{a}{b}" else "= " for a, b in pairwise(chain))
    return Formula([chain[0], *([sign, *side] for sign, side in zip(signs, chain[1:]))])


def one_line(*sides: str | Value) -> str:
    """Return an equation as maths for a cell."""
    return " ".join("".join(map(str, piece)) for piece in equation(*sides).pieces)


def inline(*sides: str | Value) -> str:
    """Return an equation for use in a sentence."""
    return f"${one_line(*sides)}$"


def products(pairs: Iterable[tuple[Value, Value]], indices: Sequence[int]) -> str:
    """Return a dot product written out, from the pairs of factors at some indices."""
    cells = iter(alike(value for pair in pairs for value in pair))
    return plus(with_gaps(indices, map(times, cells, cells)))


def some(count: int, most: int, head: int) -> list[int]:
    """Return the indices to show: all if there are at most `most`, or the `head` and the last.

    >>> some(3, most=5, head=2), some(150, most=5, head=2)
    ([0, 1, 2], [0, 1, 149])
    """
    return list(range(count)) if count <= most else [*range(head), count - 1]


def with_gaps(indices: Sequence[int], items: Iterable[str], gap: str = "⋯") -> list[str]:
    """Return one item for each index, and a `gap` wherever indices are left out."""
    found: list[str] = []
    for before, index, item in zip([indices[0], *indices], indices, items):
        found += [gap, item] if index > before + 1 else [item]
    return found


def grid(
    rows: Sequence[int], columns: Sequence[int], cells: Iterable[str], maths: str = "{}"
) -> list[list[str]]:
    """Return the cells, given row by row, as rows with their gaps."""
    remaining = (maths.format(cell) for cell in cells)
    lines = [
        with_gaps(columns, [next(remaining) for _ in columns], maths.format("⋯")) for _ in rows
    ]
    kept, gap = iter(lines), [maths.format("⋮")] * len(lines[0])
    return [next(kept) if there else gap for there in with_gaps(rows, ["row"] * len(rows), "")]


def table(rows: dict[int, str], columns: dict[int, str], cells: Iterable[str]) -> Table:
    """Return a table of maths under the names of its rows and columns, by their indices."""
    stubs, headings = (with_gaps(list(names), names.values(), "") for names in (rows, columns))
    body = grid(list(rows), list(columns), cells, "${}$")
    return Table([["", *headings], *([stub, *line] for stub, line in zip(stubs, body))])


def counted(count: int, thing: str) -> str:
    """Return "1 row" or "2 rows"."""
    return f"{count:,} {thing}{'s' * (count != 1)}"


def listed(items: Sequence[str]) -> str:
    """Return a list of consecutive things in words.

    >>> listed(["PC1"]), listed(["PC1", "PC2"]), listed(["PC1", "PC2", "PC3"])
    ('PC1', 'PC1 and PC2', 'PC1 to PC3')
    """
    return items[0] if len(items) == 1 else f"{items[0]} {'to' if items[2:] else 'and'} {items[-1]}"


def components(indices: Iterable[int]) -> str:
    """Return the names of some consecutive components."""
    return listed([f"PC{m + 1}" for m in indices])
