"""Tell a first line of years, wavelengths or pandas' 0, 1, 2 from a first row of data.

Taking either for the other would change the answer silently, so a line in doubt is refused.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from pcaref.errors import InputError
from pcaref.tables.cells import YEAR, are_months, counts_up, is_number, is_numeric

HEADING = re.compile(
    r"(?:.*[ _.])?(?:name|id|code)|sample|subject|student|variable|feature|label|item|gene|species"
    r"|country|region|state|city|site|station|year|date|wavelength",
    re.IGNORECASE,
)
"""A word that heads a column of labels, and is not one of them."""

SIMPLE_NUMBER = re.compile(r"-?\d{1,15}(?:[.,]\d{1,20})?(?:[eE][-+]?\d\d?)?")


def numbers_are_names(line: int, cells: list[str], rows: list[list[str]]) -> bool:
    """Say whether `cells`, which are mostly numbers, name the columns of the `rows` below."""
    rows = [row for row in rows if len(row) == len(cells)]
    if not rows:
        return False
    firsts = [row[0] for row in rows]
    if _has_blank_corner(cells, firsts) or _has_named_corner(cells[0], firsts):
        return True
    places = [j for j, cell in enumerate(cells) if is_number(cell)]
    tops, columns = [cells[j] for j in places], [[row[j] for row in rows] for j in places]
    under = [cell for column in columns for cell in column]
    if are_months(tops) and "/" not in "".join(under):
        return True
    if not tops or not all(map(SIMPLE_NUMBER.fullmatch, tops)):
        return False
    steps = {round(b - a, 9) for a, b in pairwise(map(_value, tops))}
    if steps and min(steps) <= 0 <= max(steps):  # Names are in order, one way or the other.
        return False
    only_whole_row = all(map(str.isdecimal, tops)) and not any(
        cell.lstrip("-").isdecimal() for cell in under
    )
    if all(map(YEAR.fullmatch, tops)):
        only_years = not any(map(YEAR.fullmatch, under))
        regular = len(steps) == 1 and abs(min(steps)) in (1, 5, 10)
        if only_years and regular:
            return True
        stands_out = len(tops) > 1 or _is_far_from(tops[0], columns[0])
        in_doubt = regular or len(tops) > 2 or (only_years and stands_out and tops != cells)
    elif len(cells) > 1 and cells[0] == "0" and counts_up(cells):
        if only_whole_row and len(rows) > 1:
            return True
        in_doubt = len(cells) > 2
    else:
        numbered = len(tops) > 3 and tops != cells and tops[0] in ("0", "1") and steps == {1}
        in_doubt = numbered or (len(tops) > 5 and len(steps) == 1)
    if len(tops) > 2 and len(rows) > 2:
        in_doubt |= only_whole_row or 2 * sum(map(_is_far_from, tops, columns)) > len(tops)
    if in_doubt:
        raise InputError(
            f"line {line} ({', '.join(cells[:4])}{', ...' * (len(cells) > 4)}) may be the names of "
            "the columns or a row of data; say which with --header or --no-header"
        )
    return False


def _has_blank_corner(cells: list[str], firsts: list[str]) -> bool:
    """Say whether the first cell is blank because it stands above row names."""
    if cells[0] or not all(cells[1:]) or not all(firsts):
        return False
    numbered = firsts[0] in ("0", "1") and counts_up(firsts)
    if numbered or not any(map(is_numeric, firsts)):
        return True
    return cells[1] == "0" and counts_up(cells[1:])


def _has_named_corner(corner: str, firsts: list[str]) -> bool:
    """Say whether the first cell is a heading such as "country", unlike the cells below it."""
    return bool(HEADING.fullmatch(corner)) and not any(map(HEADING.fullmatch, firsts))


def _is_far_from(cell: str, column: Sequence[str]) -> bool:
    """Say whether a number lies outside a column by more than ten times the column's range."""
    values = list(map(_value, filter(SIMPLE_NUMBER.fullmatch, column)))
    low, high = min(values, default=0), max(values, default=0)
    return max(low - _value(cell), _value(cell) - high) > 10 * (high - low) > 0


def _value(cell: str) -> float:
    return float(cell.replace(",", "."))
