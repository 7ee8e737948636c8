"""Check the figures of a published calculation.

`loading` reads the file, and `working` does the calculation, truly or along a `route` that the
source might have taken. `marker` goes through the claims under each set of `conventions`; `judge`
gives the verdicts, and `causes` explains them.
"""

import os
from collections.abc import Mapping
from decimal import localcontext
from typing import Any

from pcaref.claims.arithmetic import CONTEXT
from pcaref.claims.loading import read_sheet
from pcaref.claims.marker import mark_sheet
from pcaref.claims.report import Report, report_of

__all__ = ["Report", "check"]


def check(source: str | os.PathLike[str] | Mapping[str, Any]) -> Report:
    """Mark the printed figures in a claims file, or in a mapping with the same content.

    In a mapping, write a figure as a string to keep its last zeros: "0.50" says more than 0.5.

    >>> report = check({"given_covariance": [[2, 1], [1, 2]], "claims": {"eigenvalues": [3, -1]}})
    >>> report.status, report.first_wrong, report.figures[1].cause
    ('wrong', 'eigenvalues', 'a lost sign')
    """
    with localcontext(CONTEXT):
        sheet = read_sheet(source)
        return report_of(sheet, mark_sheet(sheet))
