"""The one description of a solution, which each format then renders.

Maths is written as it is read, with λ₁, σ² and ·, plus three marks:

    \\frac{a}{b}   a fraction        \\sqrt{a}   a root        ~0.707   a number that is rounded

In a sentence or a cell, maths stands between dollar signs. Text that came from the user is a
`Verbatim`, and is never searched for any of these.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

ROUNDED = "~"


class Verbatim(str):
    """The user's own text, on one line and without control characters."""

    def __new__(cls, text: object, longest: int = 32) -> "Verbatim":
        line = "".join(c if c.isprintable() else "?" for c in " ".join(str(text).split()))
        if len(line) > longest:
            line = f"{line[: longest // 2]}…{line[1 - longest // 2 :]}"
        return super().__new__(cls, line)


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    text: str


class Item(NamedTuple):
    """One line of a list."""

    text: str


class Array(NamedTuple):
    """A matrix of maths, or its determinant."""

    rows: Sequence[Sequence[str]]
    is_determinant: bool = False


class Formula(NamedTuple):
    """Maths on a line of its own. If it is long, it breaks between its pieces."""

    pieces: Sequence[Sequence[str | Array]]


class Table(NamedTuple):
    """Rows of cells. The first row holds the headings, and the first column names the rows."""

    rows: Sequence[Sequence[str]]


Block: TypeAlias = Heading | Paragraph | Item | Formula | Table
Blocks: TypeAlias = Iterator[Block]


def rendered(text: str, words: Callable[[str], str], maths: Callable[[str], str]) -> str:
    """Return a sentence or a cell, with `words` and `maths` applied to what is theirs.

    >>> rendered("so $x$ is", str.upper, "<{}>".format), rendered(Verbatim("$x$"), str.upper, str)
    ('SO <x> IS', '$X$')
    """
    parts = [text] if isinstance(text, Verbatim) else re.split(r"\$", text)
    return "".join((maths if i % 2 else words)(part) for i, part in enumerate(parts))
