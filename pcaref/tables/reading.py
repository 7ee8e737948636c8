"""Read a table: whole, or a chunk of rows at a time so that memory stays flat."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from typing import IO

from pcaref.errors import InputError
from pcaref.progress import progress
from pcaref.tables import sources
from pcaref.tables.cells import quote
from pcaref.tables.columns import tidy
from pcaref.tables.layout import Layout
from pcaref.tables.numbers import (
    OTHER_MARK,
    Number,
    find_mark,
    read_number,
    read_plain,
    shows_thousands,
)
from pcaref.tables.options import Options, Selection
from pcaref.tables.records import Record, Records
from pcaref.tables.sources import Source
from pcaref.tables.table import Chunk, Table

CHUNK_CELLS = 30_000
MARKS = {".": ".", "point": ".", ",": ",", "comma": ","}


def read_table(
    source: Source,
    *,
    columns: Selection = (),
    exclude: Selection = (),
    label: Selection = (),
    header: bool | None = None,
    transpose: bool = False,
    drop_missing: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    skip: int = 0,
    footer: int | None = None,
) -> Table:
    """Read a table of numbers, exactly as they are written.

    Args:
        source: A CSV, text or .xlsx file, by path or open; `"-"` for standard input;
            `"example:iris"`; or the data itself, as in `"1,2; 3,4"` and `"[[1, 2], [3, 4]]"`.
        columns: The variables, by name or by position from 1. By default, every column of numbers.
        exclude: Columns to leave out.
        label: Columns to keep as labels, even if they hold numbers.
        header: Whether the first row names the columns. By default it is worked out.
        transpose: Whether each column of the file is an observation.
        drop_missing: Whether to leave out the rows that miss a value, and not refuse them.
        separator: The character between cells, or `"tab"` or `"space"`.
        decimal: The decimal mark, `"."` or `","`.
        encoding: The encoding of a text file, such as `"cp1252"`.
        sheet: The sheet of a workbook, by name or by position from 1.
        skip: Lines to pass over at the top.
        footer: Rows to leave out at the bottom. 0 keeps a last row that is named "Total".

    Raises:
        InputError: The table cannot be read with certainty. The message says where and why.

    Examples:
        >>> iris = read_table("example:iris")
        >>> iris.columns[0], iris.rows[0][0], iris.labels["Species"][0]
        ('Sepal.Length', Decimal('5.1'), 'setosa')
        >>> read_table("1, 3/4; 2, -5").rows
        [(1, Fraction(3, 4)), (2, -5)]
    """
    options = Options(
        *(columns, exclude, label, header, transpose, drop_missing),
        *(separator, decimal, encoding, sheet, skip, footer),
    )
    with open_table(source, options) as file:
        return file.read()


@contextmanager
def open_table(source: Source, options: Options) -> Iterator["TableFile"]:
    """Open a table, to be read as often as needed. Standard input is first copied to disk."""
    name = sources.name_of(source)
    with ExitStack() as stack:
        with _errors_in(name):
            file = TableFile(source, name, options, stack)
        yield file


@contextmanager
def _errors_in(name: str) -> Iterator[None]:
    """Start each message with the name of the file."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{name}: {error}") from None
    except UnicodeError as error:
        cause = f"is not all in one encoding ({getattr(error, 'encoding', error)})"
        raise InputError(
            f"{name}: the text {cause}; save it as UTF-8, or give --encoding"
        ) from None


class TableFile:
    """An open table. Its `notes` are complete once it has been read through."""

    def __init__(self, source: Source, name: str, options: Options, stack: ExitStack) -> None:
        if options.decimal not in (None, *MARKS):
            raise InputError(f"the decimal mark is 'point' or 'comma', not {options.decimal!r}")
        if not all(
            isinstance(n, int) and 0 <= n < 2**31 for n in (options.skip, options.footer or 0)
        ):
            raise InputError("--skip and --footer take a count of lines")
        if options.header is None and sources.is_bare_matrix(source):
            options = options._replace(header=False)
        self.name, self._options = name, options
        file, encoding = sources.open_source(source, stack)
        if file.read(4) == b"PK\3\4":
            from pcaref.tables.workbooks import sheet_as_csv

            text, width, self._notes = sheet_as_csv(file, options.sheet, stack)
            records = Records(text, ",", options.skip, width)
        else:
            file.seek(0)
            text, self._notes = sources.decode(file, encoding or options.encoding)
            records = Records(text, options.separator, options.skip)
        self._text: IO[str] = stack.enter_context(text)
        self._layout = layout = Layout(records, options)
        self._semicolons = records.separator == ";"
        self._mark = MARKS.get(options.decimal or "")
        self._grouped = False
        self.dropped = 0
        self.columns = [layout.columns.names[j] for j in layout.columns.variables]
        self.label_names = [layout.columns.names[j] for j in layout.columns.labels]
        self.has_row_names = layout.columns.row_names is not None

    @property
    def notes(self) -> list[str]:
        """What the reader skipped or decided, a sentence each."""
        notes = self._notes + self._layout.notes
        if self._mark and self._grouped:
            notes.append(f"Read {OTHER_MARK[self._mark]!r} as a separator of thousands.")
        if self.dropped:
            notes.append(
                f"Dropped {self.dropped:,} row{'s' * (self.dropped > 1)} with a missing value."
            )
        return notes

    def read(self, keep: Callable[[], bool] | None = None) -> Table:
        """Return the whole table, or only the rows for which a call of `keep` is true."""
        chunks = [
            chunk.select([i for i in range(len(chunk.positions)) if keep()]) if keep else chunk
            for chunk in self.chunks()
        ]
        rows = [row for chunk in chunks for row in chunk.rows()]
        text = [list(chain(*parts)) for parts in zip(*(chunk.text for chunk in chunks))]
        row_names = text.pop(0) if self.has_row_names else None
        chosen = self.label_names[0] if self._options.label else None
        labels = dict(zip(self.label_names, text))
        return Table(rows, self.columns, row_names, labels, self.notes, chosen)

    def chunks(self, description: str = "Reading") -> Iterator[Chunk]:
        """Yield the table from its top, with a progress bar if that takes long."""
        self.dropped = kept = 0
        rows, size = self._layout.rows(), max(20, CHUNK_CELLS // len(self._layout.columns.names))
        with _errors_in(self.name):
            batches = iter(lambda: list(islice(rows, size)), [])
            expected = self._expected_rows() // size + 1
            for done, batch in enumerate(progress(batches, description, expected)):
                if (chunk := self._chunk(batch, done * size)).positions:
                    kept += 1
                    yield chunk
            if not kept:
                raise InputError("every row misses a value; leave out a column with --exclude")

    def _expected_rows(self) -> int:
        """Estimate the number of rows from the size of the file and of its first lines."""
        file = self._text.buffer  # type: ignore[attr-defined]
        size = file.seek(0, os.SEEK_END)
        file.seek(0)
        start = file.read(sources.BLOCK)
        return int(size * max(start.count(b"\n"), start.count(b"\r")) // max(len(start), 1))

    def _chunk(self, batch: list[Record], start: int) -> Chunk:
        parts = self._layout.columns
        lines, rows = zip(*batch)
        cells = list(zip(*rows))
        if self._mark is None:
            every_cell = chain.from_iterable(cells[j] for j in parts.variables)
            self._mark = find_mark(every_cell, self._semicolons)
        gaps: set[int] = set()
        variables = [
            read_plain(cells[j], self._mark) or self._read_closely(cells[j], lines, j, gaps)
            for j in parts.variables
        ]
        text_columns = [j for j in (parts.row_names, *parts.labels) if j is not None]
        text: list[Sequence[str]] = [list(map(tidy, cells[j])) for j in text_columns]
        chunk = Chunk(variables, text, range(start, start + len(batch)))
        self.dropped += len(gaps)
        return chunk.select([i for i in range(len(batch)) if i not in gaps]) if gaps else chunk

    def _read_closely(
        self, cells: Sequence[str], lines: Sequence[int], column: int, gaps: set[int]
    ) -> list[Number]:
        """Read a column cell by cell. The rows that miss a value are added to `gaps`."""
        mark, header = self._mark, self._layout.header
        thousands = bool(self._options.decimal or (mark and shows_thousands(cells, mark)))
        self._grouped |= bool(mark and OTHER_MARK[mark] in "".join(c for c in cells if len(c) > 4))
        numbers = []
        for i, cell in enumerate(cells):
            try:
                number = read_number(cell, mark, thousands)
                if number is None and not self._options.drop_missing:
                    what = f"{quote(cell.strip())} is a missing value"
                    what = what if cell.strip() else "the value is missing"
                    raise InputError(f"{what}; fill it in, or drop such rows with --drop-missing")
            except InputError as error:
                first = lines[i] == header.start and header.line is None
                hint = ". If this row names the columns, give --header" if first else ""
                raise type(error)(
                    f"{self._layout.place(lines[i], column)}: {error}{hint}"
                ) from None
            if number is None:
                gaps.add(i)
            numbers.append(0 if number is None else number)
        return numbers
