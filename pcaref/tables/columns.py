"""Decide which columns are variables and which are labels."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from pcaref.errors import InputError
from pcaref.tables.cells import YEAR, Kind, are_months, counts_up, kind, quote
from pcaref.tables.header import Header
from pcaref.tables.options import Options, Selection

IDENTIFIER = re.compile(
    r"(?:.*[ _.])?id|(?-i:.*[a-z]I[Dd])|#|rownames|unnamed: \d+|index|idx|level_\d"
    r"|subject|patient|participant|respondent",
    re.I,
)
"""The name of a column that tells the rows apart, whichever whole numbers it holds."""

COUNTER = re.compile(
    r"(?:.*[ _.])?(?:no|nr|number)\.?|sno|serial|obs\.?|observation|row|record|sample|case|item"
    r"|student|person|individual|point|example|feature|variable|i",
    re.I,
)
"""The name of a column that tells the rows apart if it counts up, and otherwise measures."""

DATE_NAME = re.compile(r"(?:.*[ _.])?(?:date|datetime|timestamp)", re.I)


class Columns(NamedTuple):
    """The part that each column plays, by its position in the file, counted from 0."""

    names: list[str]
    variables: list[int]
    labels: list[int]
    row_names: int | None
    empty: list[int]  # Named, but with nothing in them.
    needed: int  # Cells that a row must have: the columns after these are blank.


def choose_columns(
    header: Header, sample: list[list[str]], options: Options, quoted: bool
) -> Columns:
    """Give each column its part, from a `sample` of rows and what the user chose.

    `quoted` says that the first cell of a row has quotes and its numbers have none, as R writes.
    """
    given = [tidy(name) for name in header.names]
    cells = [[row[j] for row in sample if j < len(row) and row[j]] for j in range(len(given))]
    filled = [j for j, column in enumerate(cells) if column]
    names = _distinct([name or f"x{j + 1}" for j, name in enumerate(given)])
    chosen, excluded, labelled = (
        select(selection, names) for selection in (options.columns, options.exclude, options.label)
    )
    if both := set(chosen) & set(labelled):
        raise InputError(f"column {quote(names[min(both)])} is in both --columns and --label")
    first = min(filled, default=0)
    if header.line is None:
        index = [first] if quoted and all(map(str.isdecimal, cells[first])) else []
    else:  # pandas leaves a heading blank for each level of its index.
        index = list(takewhile(lambda j: not given[j], filled)) if any(given) else [first]
    row_names = first if index and first not in chosen + labelled else None
    skipped = {*excluded, *labelled, row_names}
    free = [j for j in filled if j not in skipped]
    numeric: list[int] = []
    for j in free:
        names_rows = j in index or _names_rows(given[j], cells[j], is_leading=not numeric)
        if not names_rows and _holds_numbers(given[j], cells[j]):
            numeric.append(j)
    variables = [j for j in chosen if j not in skipped] if chosen else numeric
    if not variables:
        raise InputError(f"no column of numbers is left among {listing(names)}")
    taken = {*variables, *numeric}
    labels = labelled + [j for j in free if j not in taken]
    empty = [j for j, name in enumerate(given) if name and not cells[j] and j not in skipped]
    needed = 1 + max(filled + variables + labels)
    return Columns(names, variables, labels, row_names, empty, needed)


def _names_rows(name: str, cells: list[str], is_leading: bool) -> bool:
    """Say whether a column of whole numbers names the rows. A leading one precedes any variable."""
    cells = [cell.removesuffix(".0") for cell in cells]  # pandas may have made them floats.
    if not all(map(str.isdecimal, cells)):
        return False
    if IDENTIFIER.fullmatch(name):
        return is_leading or len(set(cells)) == len(cells)
    if name.lower() == "year":
        return is_leading and all(map(YEAR.fullmatch, cells))
    return (
        is_leading and bool(COUNTER.fullmatch(name)) and cells[0] in ("0", "1") and counts_up(cells)
    )


def _holds_numbers(name: str, cells: list[str]) -> bool:
    """Say whether a column is meant to hold numbers. If so, any other cell in it is an error."""
    if DATE_NAME.fullmatch(name) and all(re.match(r"\d{5}|\d+/", cell) for cell in cells):
        return False  # 20240131, 31/1, or a count of days or seconds.
    if are_months(cells):
        return False
    kinds = Counter(map(kind, cells))
    if kinds[Kind.MISSING] == len(cells):
        return cells[0].lower() in ("na", "nan")
    return 3 * (kinds[Kind.NUMBER] + kinds[Kind.QUANTITY]) >= kinds[Kind.TEXT]


def tidy(text: str) -> str:
    """Return a name or a label with no space around it, and its accents in one form."""
    return unicodedata.normalize("NFC", text.strip().replace("\0", ""))


def _distinct(names: list[str]) -> list[str]:
    """Number the repeats of a name: x, x (2), x (3)."""
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        unique = name
        while seen[unique]:
            seen[name] += 1
            unique = f"{name} ({seen[name]})"
        seen[unique] += 1
        distinct.append(unique)
    return distinct


def select(selection: Selection, names: list[str]) -> list[int]:
    """Return the positions of the columns in `selection`. A name wins over a position.

    >>> select("c,1-2", ["a", "b", "c"])
    [2, 0, 1]
    """
    positions = {name.casefold(): j for j, name in enumerate(names)}
    positions |= {name: j for j, name in enumerate(names)}
    found: list[int] = []
    for item in [selection] if isinstance(selection, str | int) else selection:
        whole = tidy(str(item))
        for word in [whole] if whole in positions else map(str.strip, whole.split(",")):
            span = re.fullmatch(r"(\d{1,9})(?:[-:](\d{1,9}))?", word)
            if not isinstance(item, int) and (word in positions or word.casefold() in positions):
                found.append(positions.get(word, positions.get(word.casefold(), 0)))
            elif span and 1 <= int(span[1]) <= int(span[2] or span[1]) <= len(names):
                found.extend(range(int(span[1]) - 1, int(span[2] or span[1])))
            else:
                raise InputError(f"there is no column {quote(word)} among {listing(names)}")
    return list(dict.fromkeys(found))


def listing(names: Sequence[str], most: int = 12) -> str:
    """Return `names` on one line, with the middle of a long list left out.

    >>> listing("abcdefg", most=4)
    'a, b, c, ..., g'
    """
    shown = names if len(names) <= most else [*names[: most - 1], "...", names[-1]]
    return ", ".join(name if name.isprintable() else quote(name) for name in shown)
