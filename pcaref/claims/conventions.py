"""The choices that a source makes once, and must keep to across all of its claims."""

from dataclasses import dataclass
from itertools import product
from typing import Literal

from pcaref.claims.sheet import DIVISORS, Sheet

Analysed = Literal["covariance", "standardized", "correlation"]


@dataclass(frozen=True)
class Conventions:
    """One legitimate way to do PCA.

    `matrix` is what the eigenvalues belong to: the covariance of the data, the covariance of the
    standardized data, or the correlation derived from the data's own covariance.
    """

    matrix: Analysed = "covariance"
    divisor: str = "n-1"
    std_divisor: str = "n-1"
    center: bool = True
    center_std: bool = True  # Without centring, some scale by the root mean square.
    triangle: Literal["upper", "lower"] = "upper"  # The half of a given matrix to believe.


def divisor_value(divisor: str, observations: int) -> int:
    """Return what a sum of squares is divided by."""
    return {"n-1": observations - 1, "n": observations, "none": 1}[divisor]


def candidates(sheet: Sheet) -> list[Conventions]:
    """Return every set that agrees with what the source states, the most usual first."""
    stated = sheet.stated
    if sheet.given:
        rows = [[figure.value for figure in row if figure] for row in sheet.given.rows]
        symmetric = rows == [list(column) for column in zip(*rows)]
        return [
            Conventions(matrix, triangle=triangle)
            for matrix in _matrices(sheet)
            for triangle in ("upper", "lower")
            if triangle == "upper" or not symmetric
        ]
    found = []
    for matrix, divisor in product(_matrices(sheet), DIVISORS):
        if stated.divisor not in (None, divisor):
            continue
        scales = matrix != "covariance" or sheet.has("std")
        own = [stated.std_divisor] if stated.std_divisor else [divisor, "n-1", "n"]
        found += [
            Conventions(matrix, divisor, std_divisor, stated.center, center_std)
            for std_divisor in (dict.fromkeys(own) if scales else [divisor])
            for center_std in dict.fromkeys([stated.center, scales or stated.center])
        ]
    return sorted(found, key=lambda conventions: conventions.std_divisor != conventions.divisor)


def _matrices(sheet: Sheet) -> list[Analysed]:
    standardize = sheet.stated.standardize
    if sheet.given and sheet.given.name == "correlation":
        return ["correlation"]
    matrices: list[Analysed] = []
    if not standardize and not (standardize is None and sheet.has("standardized")):
        matrices.append("covariance")
    if standardize is not False:
        if not sheet.given:
            matrices.append("standardized")
        # Going from the data's covariance to the correlation's eigenvalues, without a word or a
        # figure in between, is a change of convention midway.
        if sheet.given or (sheet.has("covariance") and (standardize or sheet.has("correlation"))):
            matrices.append("correlation")
    return matrices
