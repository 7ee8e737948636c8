"""Asking Python code for a PCA, whether it is a function or a scikit-learn-style estimator."""

import copy
import inspect
import warnings
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from pcaref.errors import InputError
from pcaref.testing.answers import FIELDS, Reply, new_rows, plain
from pcaref.testing.conventions import Rows

_ATTRIBUTES = (
    "explained_variance",
    "components",
    "mean",
    "explained_variance_ratio",
    "singular_values",
)


class InProcess:
    """A function `(rows, n_components)`, an estimator, or whatever builds one from `n_components`.

    Each call gets its own copy of the rows, so code that works in place does no harm.
    """

    def __init__(self, target: Any) -> None:
        self.target = target
        inner = target.func if isinstance(target, partial) else target
        self.title: str = getattr(inner, "__qualname__", None) or repr(inner)
        self.is_instance = hasattr(target, "fit") and not inspect.isclass(target)
        self.is_estimator = hasattr(inner, "fit") or not _accepts(target, [], 1)
        if self.is_estimator and not (self.is_instance or _accepts(target, n_components=1)):
            raise InputError(
                f"{target!r} is neither a function of (rows, n_components) nor an estimator "
                "that can be built from n_components, or it does not take those parameters"
            )

    def ask(self, rows: Rows, n_components: int) -> Reply:
        """Return the fields of the answer, or the error that was raised instead."""
        try:
            with warnings.catch_warnings(action="ignore"):
                if self.is_estimator:
                    return self._ask_estimator(rows, n_components)
                return reply_of(self.target(_copy(rows), n_components), rows)
        except (Exception, SystemExit) as error:
            return {"error": f"{type(error).__name__}: {error}"}

    def begin(self, rows: Rows, n_components: int) -> Callable[[], Reply]:
        """Return what will `ask`: unlike another process, this one cannot work meanwhile."""
        return partial(self.ask, rows, n_components)

    def close(self) -> None:
        """There is nothing to release."""

    def _ask_estimator(self, rows: Rows, n_components: int) -> Reply:
        estimator = self._build(n_components)
        estimator.fit(_copy(rows))
        reply = reply_of(estimator, rows)
        if hasattr(estimator, "fit_transform") and hasattr(estimator, "transform"):
            # Both come from one fit, since another fit is free to choose other signs.
            other = self._build(n_components)
            reply["fit_transform"] = plain(other.fit_transform(_copy(rows)))
            reply["transform_after_fit_transform"] = plain(other.transform(_copy(rows)))
        return reply

    def _build(self, n_components: int) -> Any:
        if not self.is_instance:
            return self.target(n_components=n_components)
        estimator = copy.deepcopy(self.target)
        estimator.n_components = n_components
        return estimator


def reply_of(result: Any, rows: Rows) -> dict[str, Any]:
    """Collect the fields of a mapping, or of an estimator that was fitted to `rows`."""
    if isinstance(result, Mapping):
        return {name: plain(result[name]) for name in [*FIELDS, "error"] if name in result}
    reply = {name: plain(getattr(result, f"{name}_", None)) for name in _ATTRIBUTES}
    if hasattr(result, "transform"):
        scores = result.transform(_copy(rows))
        reply["scores"] = plain(scores)
        reply["new_scores"] = plain(result.transform(new_rows(rows)))
        if hasattr(result, "inverse_transform"):
            reply["reconstruction"] = plain(result.inverse_transform(scores))
    return reply


def _copy(rows: Rows) -> Rows:
    return [row.copy() for row in rows]


def _accepts(target: Any, /, *arguments: Any, **keywords: Any) -> bool:
    if isinstance(target, partial):
        return _accepts(target.func, *target.args, *arguments, **target.keywords | keywords)
    try:
        inspect.signature(target).bind(*arguments, **keywords)
    except TypeError:
        return False
    except ValueError:  # Compiled code may not publish its signature.
        pass
    return True
