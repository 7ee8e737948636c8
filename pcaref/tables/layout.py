"""Where the table lies in its file: the header, the rows of data, and the part of each column."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import dropwhile, islice

from pcaref import limits
from pcaref.errors import InputError
from pcaref.tables.cells import counts_up, is_numeric, quote
from pcaref.tables.columns import choose_columns, listing
from pcaref.tables.header import RULE, find_header, is_comment
from pcaref.tables.options import Options
from pcaref.tables.records import Record, Records, usual_width

SAMPLE_ROWS = 200
SAMPLE_CELLS = 100_000
SUMMARY_ROWS = 4  # A row of means may have others below it, such as deviations.
LONG_COUNT = 8  # In fewer rows, x = 1, 2, 3, ... is an ordinary exercise.
SUMMARY = re.compile(r"(?:grand )?totals?:?|sum(?:me)?:?|gesamt|mean:?|average:?", re.IGNORECASE)


class Layout:
    """The shape of a table, decided from its first rows and then held to on every row."""

    def __init__(self, records: Records, options: Options) -> None:
        self.notes: list[str] = []
        self._options = options
        self._records: Iterable[Record] = records
        if options.footer:
            self._records = _WithoutFooter(records, options.footer)
        self._lines: list[int] = []  # Of a transposed table: the line that each column came from.
        header, quoted = options.header, records.quotes_first_cell
        if options.transpose:
            self._lines, self._records = _transposed(self._records, records.quotes_header)
        elif header is None and records.quotes_header:
            header = True
        head = _sample(self._records)
        self.header = find_header(head, header, records.separator == " ", quoted)
        sample = [cells for line, cells in head if line >= self.header.start]
        if not sample:
            raise InputError("the table has a header, but no rows of numbers")
        self.columns = choose_columns(
            self.header, sample + self._late_starters(sample), options, quoted
        )
        self._seen = {
            cell for cells in sample[: max(1, len(sample) - SUMMARY_ROWS)] for cell in cells[:3]
        }
        skipped = [str(n) for n, _ in head if n < self.header.start and n != self.header.line]
        if skipped:
            self.notes.append(
                f"Skipped line{'s' * (len(skipped) > 1)} {listing(skipped)}: no data."
            )
        if empty := [self.columns.names[j] for j in self.columns.empty]:
            self.notes.append(f"Left out as empty: {listing(empty)}.")
        first = self.columns.variables[0]
        numbers = [cells[first] for cells in sample if first < len(cells)]
        if len(numbers) >= LONG_COUNT and counts_up(numbers) and not options.columns:
            self.notes.append(
                f"Used {quote(self.columns.names[first])} as a variable, though it counts up by "
                f"one; if it only numbers the rows, give --label {first + 1}."
            )

    def place(self, line: int, column: int) -> str:
        """Return where a cell is, as the file's author sees it."""
        name = quote(self.columns.names[column])
        if self._lines:
            return f"line {self._lines[column]} ({name}), column {line}"
        return f"line {line}, column {name if self.header.names[column] else column + 1}"

    def rows(self) -> Iterator[Record]:
        """Yield the rows of data, each with the cells that the columns need."""
        needed, width = self.columns.needed, len(self.header.names)
        last: deque[Record] = deque(maxlen=SUMMARY_ROWS)
        for record in self._data():
            line, cells = record
            if len(cells) != width and (len(cells) < needed or "".join(cells[width:]).strip()):
                if RULE.fullmatch("".join(cells)) or is_comment(cells):
                    continue
                raise self._ragged(line, cells)
            last.append(record)
            yield record
        if self._options.footer is None:
            for i, (line, cells) in enumerate(last):
                self._refuse_summary(line, cells, footer=len(last) - i)

    def _data(self) -> Iterator[Record]:
        return dropwhile(lambda record: record[0] < self.header.start, self._records)

    def _ragged(self, line: int, cells: list[str]) -> InputError:
        cure = "give every row the same number"
        if not any(map(is_numeric, cells)) or line == self.header.start:
            cure += ", or leave out notes with --skip or --footer"
        return InputError(
            f"line {line} has {len(cells)} cell{'s' * (len(cells) != 1)} where the table has "
            f"{len(self.header.names)} (it starts {quote(cells[0])}); {cure}"
        )

    def _refuse_summary(self, line: int, cells: list[str], footer: int) -> None:
        label = next(filter(None, map(str.strip, cells)))
        if SUMMARY.fullmatch(label) and label not in self._seen:
            where, cure = f"line {line}", f"with --footer {footer}"
            if self._lines:
                where, cure = f"column {line}", "of the file"
            raise InputError(
                f"{where} ({quote(label)}) looks like a summary of the data; leave it out {cure}, "
                "or keep it with --footer 0"
            )

    def _late_starters(self, sample: list[list[str]]) -> list[list[str]]:
        """Return, for each column that is blank in `sample`, the first later row that fills it."""
        width = len(self.header.names)
        blank = [j for j in range(width) if not any(j < len(row) and row[j] for row in sample)]
        found = []
        for _, cells in self._data():
            if not blank:
                break
            still = [j for j in blank if j >= len(cells) or not cells[j].strip()]
            if still != blank:
                found.append([cell.strip() for cell in cells])
                blank = still
        return found


class _WithoutFooter:
    def __init__(self, records: Iterable[Record], count: int) -> None:
        self.records, self.count = records, count

    def __iter__(self) -> Iterator[Record]:
        records = iter(self.records)
        held = deque(islice(records, self.count))
        for record in records:
            held.append(record)
            yield held.popleft()


def _sample(records: Iterable[Record]) -> list[Record]:
    """Return the first records, with no space around their cells."""
    head: list[Record] = []
    size = 0
    for line, cells in islice(records, SAMPLE_ROWS):
        limits.require(len(cells), limits.COLUMNS, f"columns (line {line})", "keep fewer")
        head.append((line, [cell.strip() for cell in cells]))
        size += len(cells)
        if size > SAMPLE_CELLS and len(head) >= 10:
            break
    return head


def _transposed(records: Iterable[Record], has_header: bool) -> tuple[list[int], list[Record]]:
    """Return the lines that hold the table, and its columns as records."""
    rows = [row for row in records if not (is_comment(row[1]) or RULE.fullmatch("".join(row[1])))]
    width = usual_width(cells for _, cells in rows[:SAMPLE_ROWS])
    while width > 2 and not any(rows[0][1][1:]) and not is_numeric(rows[0][1][0]):
        del rows[0]  # A title.
    top = rows[0][1] if rows else []
    if top and len(top) == width - 1 and (has_header or not any(map(is_numeric, top))):
        top.insert(0, "")  # The corner that R leaves out.
    for line, cells in rows:
        if width and (len(cells) < width or "".join(cells[width:]).strip()):
            raise InputError(
                f"line {line} has {len(cells)} cells where the table has {width}; "
                "give every row the same number, or leave out notes with --skip or --footer"
            )
    columns = enumerate(zip(*(cells for _, cells in rows)), 1)
    return [line for line, _ in rows], [(j, list(c)) for j, c in columns if "".join(c).strip()]
