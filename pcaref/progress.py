"""A progress bar for long runs."""

import sys
import time
from collections.abc import Iterable, Iterator
from operator import length_hint
from typing import TypeVar

T = TypeVar("T")

PATIENCE = 1.0
"""Seconds that a loop runs before its bar appears."""


def progress(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yield `items`. Once that has taken a while, show a bar if standard error is a terminal.

    >>> list(progress(range(3), "counting"))
    [0, 1, 2]
    """
    total = total or length_hint(items) or None
    remaining = iter(items)
    start = time.monotonic()
    watched = sys.stderr is not None and sys.stderr.isatty()
    for done, item in enumerate(remaining, 1):
        yield item
        if watched and time.monotonic() - start > PATIENCE:
            from tqdm import tqdm

            layout = "{l_bar}{bar}| {remaining} left" if total else "{desc}: {elapsed}"
            with tqdm(remaining, description, total, False, initial=done, bar_format=layout) as bar:
                yield from bar
