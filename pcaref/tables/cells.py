"""What one cell holds: a number, nothing, a number with something attached, or text."""

import re
from collections.abc import Sequence
from enum import Enum
from itertools import pairwise


class Kind(Enum):
    NUMBER = "number"
    QUANTITY = "quantity"  # $5, 12%, 3 kg, <0.1: meant as a number, so never taken for a label.
    MISSING = "missing"
    TEXT = "text"


# Typeset minus signs, spaces, apostrophes and slashes, and full-width forms, as plain ASCII.
ASCII_FORMS = {
    **str.maketrans("−–‐‑\u00a0\u2009\u202f’⁄", "----   '/"),
    **{code + 0xFEE0: code for code in range(0x21, 0x7F)},
}


def _decimal_pattern(fraction: str, grouping: str) -> re.Pattern[str]:
    whole = rf"\d++|[1-9]\d{{0,2}}(?P<group>[{grouping} '])\d{{3}}(?:(?P=group)\d{{3}})*"
    return re.compile(rf"[+-]?(?=[.,]?\d)(?:{whole})?(?:{fraction})?(?:[eE][+-]?\d++)?")


DECIMALS = {".": _decimal_pattern(r"\.\d*+", ","), ",": _decimal_pattern(r",\d++", ".")}
"""A decimal number, by its decimal mark. The other mark may separate thousands."""

FRACTION = re.compile(r"([+-]?\d++) ?/ ?(\d++)")
MONTH = re.compile(r"(?:0?[1-9]|1[0-2])/(?:19|20)\d\d|(?:19|20)\d\d/\d\d?|\d\d/\d\d")
YEAR = re.compile(r"1[89]\d\d|20\d\d|2100")
INFINITY = re.compile(r"[+-]?(?:inf|infinity|∞)", re.IGNORECASE)
MISSING = {
    *("", "na", "n/a", "#n/a", "<na>", "n.a.", "n.d.", "nan", "-nan", "null", "none", "missing"),
    *("?", ".", "..", "-", "--", "—"),
}
UNITS = "%|‰|[$€£¥]|°[CF]?|[kmµ]?g|[kcmµn]?m|m?[slL]|h|min|lbs?|ft|in|k?Hz|k?Wh?|[kKMG]B|USD|EUR"
QUANTITY = re.compile(
    rf"""[-+]?[$€£¥₹<>≤≥~≈]=?\ ?[-+]?[\d.,' ]++   # $5, <0.1
    | [-+]?\d[\d.,' ]*+(?:{UNITS}|-|\*+)          # 12%, 3 kg, 5-, 0.3*
    | [-+]?\d++[.,]\d++\ ?[^\d.,]++               # 1.5 furlongs
    | [-+]?\d[\d.,]*+\ ?(?:±|[x×]\ ?10).+         # 3 ± 1, 2 × 10^3
    | [-+]?\d++\ \d++/\d++ | [-+]?\d*+\ ?[¼½¾⅓⅔]  # 1 1/2, 1½
    | \d\d?(?:,\d\d)+,\d{{3}}(?:\.\d++)?          # 1,23,456
    | [-+]?\d*+√.+ | [-+]?\d\.\d++D[-+]\d++      # 2√3, 1.5D+02
    | '[-+]?\d[\d.,]*+                            # '5, a number stored as text
    | -\ [\d.,]++ | \([$€£¥]?[\d.,]++\)           # - 5, (5)
    """,
    re.VERBOSE,
)


def plain(cell: str) -> str:
    """Return `cell` without typesetting or the space around it."""
    return (cell if cell.isascii() else cell.translate(ASCII_FORMS)).strip()


def kind(cell: str) -> Kind:
    """Say what `cell` holds.

    >>> [kind(cell).value for cell in ("−1,5", "3/4", "12%", "NA", "2024-01-31")]
    ['number', 'number', 'quantity', 'missing', 'text']
    """
    cell = plain(cell)
    if DECIMALS["."].fullmatch(cell) or DECIMALS[","].fullmatch(cell):
        return Kind.NUMBER
    if cell.lower() in MISSING:
        return Kind.MISSING
    if FRACTION.fullmatch(cell) or INFINITY.fullmatch(cell):
        return Kind.NUMBER
    return Kind.QUANTITY if QUANTITY.fullmatch(cell) else Kind.TEXT


def is_number(cell: str) -> bool:
    """Say whether `cell` is a number, with either decimal mark."""
    return kind(cell) is Kind.NUMBER


def is_numeric(cell: str) -> bool:
    """Say whether `cell` is meant as a number, though it may carry a unit."""
    return kind(cell) in (Kind.NUMBER, Kind.QUANTITY)


def are_months(cells: Sequence[str]) -> bool:
    """Say whether `cells` are periods such as 01/2024 or 2019/20, and not fractions."""
    return all(map(MONTH.fullmatch, cells)) and any(re.search(r"\d{4}|\b0", c) for c in cells)


def counts_up(cells: Sequence[str]) -> bool:
    """Say whether `cells` are whole numbers that rise by one, as row numbers do."""
    whole = all(cell.isdecimal() and len(cell) < 20 for cell in cells)
    return whole and all(int(b) == int(a) + 1 for a, b in pairwise(cells))


def quote(cell: str) -> str:
    """Return `cell` for a message: short, quoted, and with control characters escaped."""
    return repr(cell if len(cell) <= 40 else cell[:37] + "...")
