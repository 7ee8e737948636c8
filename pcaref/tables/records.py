"""Split text into records: the cells of one row, with the number of its line."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import IO

from pcaref import limits
from pcaref.errors import InputError, LimitError
from pcaref.tables.cells import is_number, is_numeric, quote

Record = tuple[int, list[str]]

SEPARATORS = {"tab": "\t", "\\t": "\t", "semicolon": ";", "comma": ",", "pipe": "|", "space": " "}
QUOTED_NAME = re.compile(r'"[^"]*"(?:\W"[^"]*")*\W[^"]')  # As R writes: numbers have no quotes.
QUOTED_NUMBERS = re.compile(r'(?:"[^"]*"\W)+"-?[\d.]+"\s*')
BARE_NUMBER = re.compile(r"(?:^|[,;\s])-?\d[\d.]*(?:[,;\s]|$)")


class Records:
    """The records of a text, from the top each time that they are iterated. None is blank."""

    def __init__(self, text: IO[str], separator: str | None, skip: int, width: int = 0) -> None:
        self.text, self.skip = text, skip
        self.width = width  # A sheet leaves out the empty cells that end a row.
        sample = [line[:2000] for line in islice(filter(str.strip, self._lines()), 200)]
        self.separator = SEPARATORS.get(separator or "", separator) or find_separator(sample)
        if len(self.separator) != 1 or self.separator in '"\r\n':
            raise InputError(f"the separator {quote(self.separator)} is not one, such as ; or tab")
        self.quotes_first_cell = bool(sample) and bool(QUOTED_NAME.match(sample[-1]))
        # Numbers in quotes, above numbers with none, are names.
        self.quotes_header = bool(
            sample
            and QUOTED_NUMBERS.fullmatch(sample[0])
            and BARE_NUMBER.search(re.sub(r'"[^"]*"?', "", sample[-1]))
        )
        self.aligned_width = usual_width(map(_words, sample)) if self.separator == " " else 0
        self.first_column_end = len(re.split(r"(?<=\S)\s", sample[-1])[0]) if sample else 0

    def _lines(self) -> Iterator[str]:
        self.text.seek(0)
        first = self.text.readline().removeprefix("\ufeff")
        return islice(chain([first], iter(self.text.readline, "")), self.skip, None)

    def __iter__(self) -> Iterator[Record]:
        lines = self._lines()
        if self.separator == " ":
            lines = (
                single_spaced(line, self.aligned_width, self.first_column_end) for line in lines
            )
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)
        line = self.skip + 1
        try:
            for cells in reader:
                if cells and (cells[0].strip() or "".join(cells).strip()):
                    yield line, cells + [""] * (self.width - len(cells)) if self.width else cells
                line = self.skip + reader.line_num + 1
        except csv.Error as error:
            if "field limit" in str(error):
                raise LimitError(
                    f"line {line} has a cell past the limit of {limits.CELL_LENGTH:,} characters, "
                    "or a quote that is never closed"
                ) from None
            raise InputError(f'line {line} has a stray or unclosed quote ("); remove it') from None


def usual_width(rows: Iterable[list[str]]) -> int:
    """Return how many cells most rows of numbers have, or 0 if there is no number."""
    rows = list(rows)
    numeric = Counter(len(cells) for cells in rows if any(map(is_numeric, cells)))
    every = Counter(map(len, rows))
    return max(numeric, key=lambda width: (numeric[width], every[width]), default=0)


def _words(line: str) -> list[str]:
    return _split(single_spaced(line, 0), " ")


def _split(line: str, separator: str) -> list[str]:
    with suppress(csv.Error):
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return []


def single_spaced(line: str, width: int, first_column_end: int = 0) -> str:
    """Prepare a line of aligned columns for splitting at spaces.

    Where a line has too many words, some are the parts of a name. Wider gaps show which.

    >>> single_spaced("New York   11.1 254", 3)
    '"New York" "11.1" "254"'
    """
    starts_blank = line[:first_column_end].isspace()  # As a header does, above row names.
    line = line.strip()
    words = line.split()
    if 1 < width < len(words) + starts_blank and '"' not in line:
        cells = re.split(r"\s\s+|\t", line)
        fits = len(cells) == width and not any(map(_is_run_of_numbers, cells))
        if not any(map(is_numeric, words)):  # A header, which may have no name for the row names.
            fits |= len(cells) == width - 1 > 1
        elif not fits and not is_numeric(words[0]):  # A row that starts with its name.
            name, rest = words[: 1 - width], words[1 - width :]
            fits = cells[0].split() == name or not any(map(is_numeric, name))
            cells = [" ".join(name), *rest]
        if fits:
            return " ".join(f'"{cell}"' for cell in cells)
    return line.replace("\t", " ")


def _is_run_of_numbers(cell: str) -> bool:
    words = cell.split()
    return len(words) > 1 and all(map(is_number, words[-2:]))


def find_separator(lines: list[str]) -> str:
    """Return the separator that leaves the most digits inside numbers.

    Spaces come last, because labels have them too.

    >>> [find_separator([line]) for line in ("1,5;2,5", "Plot 1,5,2", "1,5  2,5", "1,5")]
    [';', ',', ' ', ',']
    """
    if lines and (hint := re.fullmatch(r"sep=(.)\n", lines[0])):  # Excel's own convention.
        return hint[1]
    lines = lines[-20:]  # Titles are at the top.

    def cells(separator: str) -> list[str]:
        return [cell for line in lines for cell in _split(line, separator)]

    def digits_read(separator: str) -> int:
        return sum(map(str.isdigit, "".join(filter(is_number, cells(separator)))))

    def splits(separator: str) -> bool:
        return 2 * sum(separator in line.strip() for line in lines) >= len(lines)

    best = max(filter(splits, "\t;,|"), key=digits_read, default=",")
    words = [word for line in lines for word in _words(line)]
    if not (splits(best) and any(map(is_numeric, cells(best)))):
        widths = [len(row) for row in map(_words, lines) if any(map(is_numeric, row))]
        return " " if widths and 2 * widths.count(1) <= len(widths) else best
    torn = any(_is_run_of_numbers(cell) and not is_number(cell) for cell in cells(best))
    return " " if torn and all(is_number(word) for word in words if best in word) else best
