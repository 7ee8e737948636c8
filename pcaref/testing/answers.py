"""What an implementation returned, as plain lists of floats of the right shapes."""

import math
import reprlib
from collections.abc import Mapping
from itertools import chain
from typing import Any

from pcaref.testing.conventions import Rows
from pcaref.testing.truth import Truth

Reply = Mapping[str, Any]
"""Fields as they arrived, or {"error": a message, or the exception for a breakdown}."""

Answer = dict[str, Any]
"""The fields that were given, each a list of floats or a list of such lists."""

REQUIRED = ("explained_variance", "components")

# The size of each axis of each field: n rows, p columns, k components and m new rows.
FIELDS = {
    "explained_variance": "k",
    "components": "kp",
    "mean": "p",
    "explained_variance_ratio": "k",
    "singular_values": "k",
    "scores": "nk",
    # Only estimators give these.
    "new_scores": "mk",
    "reconstruction": "np",
    "fit_transform": "nk",
    "transform_after_fit_transform": "nk",
}

# JSON has no NaN or infinity, so its writers spell them in other ways.
_NOT_FINITE = {"NA": math.nan, "NaN": math.nan, "Inf": math.inf, "-Inf": -math.inf}


class MalformedError(Exception):
    """A reply lacks a field, or has one of the wrong shape or type."""


def new_rows(rows: Rows) -> Rows:
    """Return what an estimator must transform after fitting: rows with a mean of their own."""
    return [[max(column) for column in zip(*rows)], list(rows[0])]


def plain(value: Any) -> Any:
    """Turn an array, frame or matrix into lists of floats. What is no real number becomes text."""
    if hasattr(value, "to_numpy"):
        value = value.to_numpy()
    if hasattr(value, "tolist"):
        value = value.tolist()
    if value is None or type(value) is str or _is_float_table(value):
        return value
    try:
        if hasattr(value, "__iter__") and not isinstance(value, Mapping | str):
            return [x if type(x) is float else plain(x) for x in value]
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return reprlib.repr(value)


def _is_float_table(value: Any) -> bool:
    """Recognise the usual case in two passes at C speed, which saves a Python call for each row."""
    return (
        type(value) is list
        and set(map(type, value)) == {list}
        and set(map(type, chain.from_iterable(value))) == {float}
    )


def read_answer(reply: Reply, truth: Truth, n_components: int) -> Answer:
    """Check the shape of every field of a reply."""
    for name in REQUIRED:
        if reply.get(name) is None:
            raise MalformedError(f"there is no {name}, as a key or as the attribute {name}_")
    sizes = {"n": len(truth.rows), "p": len(truth.rows[0]), "k": n_components, "m": 2}
    # Some libraries stop at the rank, so components with no variance to speak of may be left out.
    given = len(variances) if isinstance(variances := reply["explained_variance"], list) else 1
    if 0 < given < n_components and truth.eigenvalues[given] <= truth.eigenvalue_allowance(given):
        sizes["k"] = given
    return {
        name: _array(reply[name], [sizes[axis] for axis in axes], name)
        for name, axes in FIELDS.items()
        if reply.get(name) is not None
    }


def _array(value: Any, shape: list[int], place: str) -> list[Any]:
    if shape == [1] and not isinstance(value, list):
        value = [value]  # R does not tell a number from a list of one.
    wanted = " × ".join(map(str, shape)) + (" numbers" if shape != [1] else " number")
    if not isinstance(value, list):
        raise MalformedError(f"{place} should hold {wanted}, but is {reprlib.repr(value)}")
    if len(value) != shape[0]:
        raise MalformedError(f"{place} should hold {wanted}, but has length {len(value)}")
    if len(shape) == 2:
        if _is_float_table(value) and set(map(len, value)) == {shape[1]}:
            return value
        return [_array(row, shape[1:], f"{place}[{i}]") for i, row in enumerate(value)]
    return [x if type(x) is float else _number(x, place) for x in value]


def _number(value: Any, place: str) -> float:
    if value is None:
        return math.nan
    if isinstance(value, str) and value in _NOT_FINITE:
        return _NOT_FINITE[value]
    raise MalformedError(f"{place} holds {reprlib.repr(value)}, which is not a real number")
