"""Turn a sheet of an .xlsx workbook into CSV, so that one reader serves both."""

import csv
import datetime
import io
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import islice
from typing import IO, Any

from pcaref import limits
from pcaref.errors import InputError, PcarefError
from pcaref.progress import progress
from pcaref.tables.cells import is_numeric
from pcaref.tables.columns import listing
from pcaref.tables.numbers import AMBIGUOUS
from pcaref.tables.sources import scratch_file


def sheet_as_csv(
    file: IO[bytes], wanted: str | int | None, stack: ExitStack
) -> tuple[IO[str], int, list[str]]:
    """Return a sheet as CSV with a line for each row, its width, and a note on which it is."""
    try:
        from openpyxl import load_workbook
    except ImportError:
        raise InputError(
            'reading .xlsx needs openpyxl: run pip install ".[xlsx]" in a clone of pcaref, '
            "or save the sheet as CSV"
        ) from None
    text = io.TextIOWrapper(scratch_file(stack), "utf_8", errors="replace")
    writer, width = csv.writer(text, lineterminator="\n"), 0
    try:
        # openpyxl warns of styles and extensions that it drops. Only the values matter here.
        with (
            warnings.catch_warnings(action="ignore"),
            closing(load_workbook(file, read_only=True, data_only=True)) as book,
        ):
            sheet = _choose(book.worksheets, wanted)
            for count, row in enumerate(progress(_rows(sheet), "Opening"), 1):
                limits.require(count, limits.SHEET_ROWS, "rows in a sheet", "save it as CSV")
                writer.writerow(row)
                width = max(width, len(row))
            several = len(book.worksheets) > 1
    except PcarefError:
        raise
    except Exception as error:  # A damaged workbook fails in the zip, the XML or openpyxl itself.
        raise InputError(f"this is not a readable .xlsx workbook ({error}); save as CSV") from None
    return text, width, [f"Read the sheet {sheet.title!r}; --sheet chooses another."] * several


def _choose(sheets: list[Any], wanted: str | int | None) -> Any:
    """Return the sheet that is asked for, or else the first visible one with rows of numbers."""
    if wanted is None:
        for sheet in sheets:
            numeric = sum(any(map(is_numeric, row)) for row in islice(_rows(sheet), 200))
            if sheet.sheet_state == "visible" and numeric > 1:
                return sheet
        return sheets[0]
    titles = [sheet.title for sheet in sheets]
    if wanted in titles:
        return sheets[titles.index(wanted)]
    if str(wanted) in map(str, range(1, len(sheets) + 1)):
        return sheets[int(wanted) - 1]
    raise InputError(f"there is no sheet {wanted!r} among {listing(titles)}")


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Some programs record the wrong size, which cuts the table short.
    for row in sheet.iter_rows(values_only=True):
        cells = list(map(_text, row))
        while cells and not cells[-1]:
            cells.pop()
        yield cells


def _text(value: object) -> str:
    if isinstance(value, float) and AMBIGUOUS.fullmatch(repr(value)):
        return f"{value}0"  # A stored 1.234 is never a thousand.
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else " ".join(str(value).splitlines())
