"""What `fit` and `embed` share: each writes a table of coordinates, and may draw it."""

import os
from collections.abc import Sequence

from pcaref.errors import InputError
from pcaref.tables import Table, check_output
from pcaref.tables.numbers import read_plain
from pcaref.tables.writing import delimiter_for


def check_outputs(data: str, table: str | None, plot: str | None) -> None:
    """Refuse a file that cannot be written, before any work is done."""
    if table is not None:
        check_output(table, data)
        delimiter_for(table)
    if plot is not None:
        from pcaref import plots

        plots.format_of(plot)
        check_output(plot, data)
        if table is not None and os.path.realpath(table) == os.path.realpath(plot):
            raise InputError("the table and --plot name the same file")


def point_labels(table: Table) -> Sequence[object] | None:
    """Return what tells the points of a plot apart: their groups, or else their names."""
    if groups := table.groups:
        return read_plain(groups, ".") or groups  # Many different numbers get a colour scale.
    return next(iter(table.labels.values()), table.row_names)
