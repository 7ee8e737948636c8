"""Make a figure, write users' names on it as plain text, and save it."""

import io
import os
from collections.abc import Sequence
from typing import Any

from matplotlib import font_manager, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pcaref.errors import InputError
from pcaref.tables.writing import Path, whole_file

FORMATS = ("png", "svg", "pdf", "jpg", "jpeg", "webp", "tif", "tiff")
LONGEST_NAME = 28

# The default font has no Chinese, Japanese or Korean; any of these that is installed fills in.
WIDE_FONTS = {"Noto Sans CJK JP", "Droid Sans Fallback", "Arial Unicode MS", "Microsoft YaHei"}


class NotebookFigure(Figure):
    """A figure that shows in a notebook, even one that has not imported pyplot."""

    def _repr_png_(self) -> bytes:
        self.savefig(image := io.BytesIO(), format="png")
        return image.getvalue()


def new_axes() -> Axes:
    """Return the axes of a new figure."""
    return NotebookFigure(figsize=(7, 5), layout="constrained").add_subplot()


def finished(ax: Axes) -> Figure:
    """Return the figure of `ax`, with fonts that can show its names."""
    installed = sorted(WIDE_FONTS & set(font_manager.get_font_names()))
    legend = ax.get_legend()
    for text in (ax.xaxis.label, ax.yaxis.label, *ax.texts, *(legend.texts if legend else ())):
        text.set_fontfamily([*text.get_fontfamily(), *installed])
    figure: Figure = ax.figure.figure  # The whole figure, if `ax` is in a part of one.
    return figure


def shortened(name: object) -> str:
    """Return a name on one line, with the middle of a long one left out."""
    text, half = " ".join(str(name).split()) or "(blank)", LONGEST_NAME // 2
    return text if len(text) <= LONGEST_NAME else f"{text[:half]}…{text[1 - half :]}"


def literal(text: str) -> str:
    """Matplotlib reads $...$ as a formula, and hides a legend entry that starts with _."""
    text = "".join(letter if letter.isprintable() else "?" for letter in text)
    return " " * text.startswith("_") + text.replace("$", r"\$")


def name_axes(ax: Axes, names: Sequence[str], unit: str) -> None:
    """Label the horizontal axis, and the vertical one if there is a second name."""
    for name, axis in zip(names, (ax.xaxis, ax.yaxis)):
        axis.set_label_text(literal(name) + unit.replace(" ×", ", in units of"))


def note(ax: Axes, text: str, place: Any, offset: tuple[int, int], **style: Any) -> None:
    """Write small text beside a place."""
    ax.annotate(text, place, offset, textcoords="offset points", fontsize="small", **style)


def format_of(path: Path) -> str:
    """Return the image format that the name of a file asks for.

    >>> format_of("iris.PNG")
    'png'
    """
    suffix = os.path.splitext(path)[1][1:].lower()
    if suffix not in FORMATS:
        raise InputError(f"cannot draw to {os.fspath(path)}: end its name with .png, .svg or .pdf")
    return suffix


def save(figure: Figure, path: Path) -> None:
    """Write a figure as .png, .svg, .pdf, .jpg, .webp or .tif: whole, or not at all."""
    kind = format_of(path)
    with whole_file(path) as file, rc_context({"agg.path.chunksize": 10_000}):
        figure.savefig(file, format=kind, dpi=150)
