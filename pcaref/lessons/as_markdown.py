"""Render a solution as Markdown, with its maths between dollar signs."""

import re
from collections.abc import Iterable, Sequence

from pcaref.lessons.as_latex import array, maths
from pcaref.lessons.as_text import in_lines
from pcaref.lessons.document import (
    Array,
    Block,
    Formula,
    Heading,
    Item,
    Paragraph,
    Table,
    Verbatim,
    rendered,
)

ROOM = 90
"""A formula that would be wider than this on a terminal is broken into lines."""


def as_markdown(title: str, blocks: Sequence[Block]) -> str:
    text = "\n\n".join([f"# {title}", *map(_block, blocks)])
    return re.sub(r"^(- .*\n)\n(?=- )", r"\1", text, flags=re.MULTILINE)  # A list has no gaps.


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f"## {block.text}"
    if isinstance(block, Paragraph):
        return _sentence(block.text)
    if isinstance(block, Item):
        return f"- {_sentence(block.text)}"
    return _formula(block) if isinstance(block, Formula) else _table(block)


def _formula(formula: Formula) -> str:
    lines = (
        " ".join(array(x) if isinstance(x, Array) else maths(x) for piece in line for x in piece)
        for line in in_lines(formula, ROOM)
    )
    return "\n\n".join(f"$$\n{line}\n$$" for line in lines)


def _table(table: Table) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |"

    headings, *rows = (line(map(_sentence, row)) for row in table.rows)
    return "\n".join([headings, line([":--", *["--:"] * (len(table.rows[0]) - 1)]), *rows])


def _sentence(text: str) -> str:
    if isinstance(text, Verbatim):
        return " ".join(map(_literal, text.split()))
    return rendered(text, str, lambda inner: f"${maths(inner)}$")


def _literal(word: str) -> str:
    """Return a word that no dialect takes for markup. They differ on escapes, but not on code.

    >>> print(*map(_literal, ["height", "cost_$", "a|b"]))
    height `cost_$` <code>a&#124;b</code>
    """
    if re.fullmatch(r"(?!www\.)(?:[^\W_]|[-.,;'\"()%/?…])*:?", word):
        return word
    if re.search(r"[`|\\]", word):
        return f"<code>{''.join(c if c.isalnum() else f'&#{ord(c)};' for c in word)}</code>"
    return f"`{word}`"
