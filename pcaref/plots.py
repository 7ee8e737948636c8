"""Draw a fitted PCA, with matplotlib.

Each function returns a `Figure`, and draws on `ax` if it is given one. None of them touches
pyplot, so they need no display: `save` writes a figure to a file, and a notebook shows it.
"""

import io
import math
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from pcaref.errors import InputError, PcarefError
from pcaref.inputs import read_cells
from pcaref.matrix import Matrix, Number, Rows, Vector
from pcaref.methods.pca import PCA
from pcaref.precision import as_fraction
from pcaref.tables.writing import Path, whole_file


class MissingMatplotlibError(PcarefError, ImportError):
    """The `plot` extra is not installed."""


try:
    from matplotlib import font_manager, rc_context
    from matplotlib.axes import Axes
    from matplotlib.collections import LineCollection
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter
except ImportError:
    raise MissingMatplotlibError(
        'plots need matplotlib: run pip install ".[plot]" in your clone of pcaref'
    ) from None

FORMATS = ("png", "svg", "pdf", "jpg", "jpeg", "webp", "tif", "tiff")
MOST_BARS, MOST_ARROWS, MOST_GROUPS, MOST_NAMES, LONGEST_NAME = 20, 15, 16, 60, 28
MANY_POINTS = 5_000
MARKERS, GREY = "os^Dv<>P", "#8c8c8c"

# The default font has no Chinese, Japanese or Korean; any of these that is installed fills in.
WIDE_FONTS = {"Noto Sans CJK JP", "Droid Sans Fallback", "Arial Unicode MS", "Microsoft YaHei"}

Labels = Iterable[Any] | None


def scree(pca: PCA, *, ax: Axes | None = None) -> Figure:
    """Draw each component's share of the variance, and their running total.

    The components that the fit left out are drawn too, in grey.
    """
    kept, count = pca.n_components_, min(_most_components(pca), MOST_BARS)
    if pca.svd_solver == "randomized":
        count = min(count, kept)
    elif kept < count or pca.precision == "exact":
        pca = _refit(pca, n_components=count, svd_solver="auto")
    shares = list(map(float, pca.explained_variance_ratio_[:count]))
    totals = list(map(float, pca.cumulative_variance_ratio_[:count]))
    places, ax = range(1, count + 1), ax or _new_axes()
    ax.bar(places[:kept], shares[:kept], color="C0", label="kept" if kept < count else "each")
    if kept < count:
        ax.bar(places[kept:], shares[kept:], color=GREY, label="left out")
    ax.plot(places, totals, "o-", color="C1", markersize=4, label="cumulative")
    for place, total in zip(places, totals):
        if count <= 6 or place == min(kept, count):
            _note(
                ax, _percent(total), (place, total), (0, 6), ha="center" if count <= 6 else "right"
            )
    ticks = places[:: 1 + count // 15]
    ax.set_xticks(ticks, [f"{'PC' * (count <= 8)}{place}" for place in ticks])
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    first = f" (the first {count})" * (count < _most_components(pca))
    ax.set(xlabel=f"Component{first}", ylabel="Share of the variance", ylim=(0, 1.1))
    ax.set_xlim(0.4, max(count, 2) + 0.6)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)
    return _finished(ax)


def scores(pca: PCA, rows: Rows, labels: Labels = None, *, ax: Axes | None = None) -> Figure:
    """Draw the rows on the first two components, coloured by `labels` as in `scatter`."""
    pca = _in_decimals(pca)
    return scatter(pca.transform(rows)[:, :2], labels, _axis_names(pca), ax=ax)


def biplot(pca: PCA, rows: Rows, labels: Labels = None, *, ax: Axes | None = None) -> Figure:
    """Draw the scores, and an arrow for each variable, read on the top and right scales.

    A point's dot product with an arrow is its centred value of that variable, as far as two
    components can tell. So the arrows are the components' entries or, if the scores are whitened,
    the loadings.
    """
    pca = _in_decimals(pca)
    if pca.n_components_ < 2:
        raise InputError("a biplot needs 2 components, and this fit has 1; draw its scores instead")
    points, unit = _as_floats(pca.transform(rows)[:, :2])
    tips, tip_unit = _as_floats((pca.loadings_ if pca.whiten else pca.components_)[:2].T)
    arrows = sorted(zip(tips, _variables(pca)), key=lambda arrow: -math.hypot(*arrow[0]))
    reach = max(math.hypot(*point) for point in points) or 1.0
    stretch = 0.8 * reach / (math.hypot(*arrows[0][0]) or 1.0)
    ax = ax or _new_axes()
    _draw_points(ax, points, labels, alpha=0.5)
    _draw_arrows(ax, [(tip * stretch, name) for tip, name in arrows[:MOST_ARROWS]], reach)
    scale: Any = (lambda x: x / stretch, lambda x: x * stretch)
    which = f", the {MOST_ARROWS} longest of {len(arrows):,}" * (len(arrows) > MOST_ARROWS)
    meaning = "loadings" if pca.whiten else "entries of the components"
    ax.secondary_xaxis("top", functions=scale).set_xlabel(f"Arrows: {meaning}{tip_unit}{which}")
    ax.secondary_yaxis("right", functions=scale)
    _name_axes(ax, _axis_names(pca), unit)
    ax.set_aspect("equal", adjustable="datalim")
    return _finished(ax)


def projections(pca: PCA, rows: Rows, *, ax: Axes | None = None) -> Figure:
    """Draw two-column data with its principal axes, and drop each point onto the first.

    Standardised data is drawn in standard deviations, since only there are the angles right.
    """
    if pca.n_features_in_ != 2:
        raise InputError(f"projections are drawn for 2 columns, not {pca.n_features_in_}")
    pca = _refit(pca, n_components=2, whiten=False)
    along, (first, second) = pca.transform(rows), pca.components_
    centre, remark = pca.mean_, ""
    if pca.standardize or max(abs(centre)) > 1e10 * pca.component_std_[0] > 0:
        centre, remark = centre * 0, ", standardised" if pca.standardize else ", less its mean"
    feet = [centre + first * score for score in along[:, 0]]
    placed, unit = _as_floats([centre, *feet, *(along @ pca.components_ + centre)])
    origin, feet_at, points = placed[0], placed[1 : len(feet) + 1], placed[len(feet) + 1 :]
    ax = ax or _new_axes()
    drops: Any = list(zip(points, feet_at))
    dense = len(points) > MANY_POINTS
    ax.add_collection(LineCollection(drops, colors=GREY, linewidths=0.6, rasterized=dense))
    ax.scatter(*points.T, color="C0", label="data", zorder=3, **_dots(len(points)))
    ax.scatter(
        *feet_at.T, color="C1", marker="x", label="projections", zorder=4, **_dots(len(points))
    )
    for (x, y), name, style in zip((first, second), _axis_names(pca), ("-", "--")):
        slope = float(y / x) if x else math.inf
        ax.axline(tuple(origin), slope=slope, color="C1", linestyle=style, linewidth=1, label=name)
    _name_axes(ax, [_shortened(name) + remark for name in _variables(pca)], unit)
    ax.set_aspect("equal", adjustable="datalim")
    ax.legend(loc="upper left" if first[0] * first[1] >= 0 else "upper right", fontsize="small")
    return _finished(ax)


def summary(pca: PCA, rows: Rows, labels: Labels = None) -> Figure:
    """Draw the scree beside the best view of the rows, as `pcaref fit --plot` does.

    That view is the projections for two unlabelled columns, the scores for one component, and
    otherwise the biplot.
    """
    figure = _Figure(figsize=(12, 5), layout="constrained")
    left, right = figure.subplots(1, 2, width_ratios=(2, 3))
    scree(pca, ax=left)
    if pca.n_features_in_ == 2 and labels is None:
        return projections(pca, rows, ax=right)
    return (biplot if pca.n_components_ > 1 else scores)(pca, rows, labels, ax=right)


def scatter(
    coordinates: Rows,
    labels: Labels = None,
    axis_names: Sequence[str] = ("Dimension 1", "Dimension 2"),
    *,
    ax: Axes | None = None,
) -> Figure:
    """Draw the first two columns of `coordinates`. A single column is drawn along a line.

    `labels` has one entry a row. Text, or a few whole numbers, gives each group a colour; other
    numbers give a colour scale; and text that differs in every row is written beside the points.
    """
    points, unit = _as_floats(zip(*read_cells(coordinates).columns[:2]))
    ax = ax or _new_axes()
    _draw_points(ax, points, labels)
    _name_axes(ax, axis_names[: points.shape[1]], unit)
    spreads = [max(column) - min(column) for column in points.T]
    if len(spreads) == 1:
        ax.set_yticks([])
    elif 5 * min(spreads) > max(spreads):  # Distances are true, unless that flattens the cloud.
        ax.set_aspect("equal", adjustable="datalim")
    return _finished(ax)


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


# From a fit to floats


def _refit(pca: PCA, **options: Any) -> PCA:
    """Return the fit under other options, in numbers that are quick and cannot overflow."""
    return pca.refit(**options, precision="float" if pca.precision == "float" else 20)


def _in_decimals(pca: PCA) -> PCA:
    return _refit(pca, n_components=min(2, pca.n_components_)) if pca.precision == "exact" else pca


def _most_components(pca: PCA) -> int:
    return min(pca.n_features_in_, getattr(pca, "n_samples_", pca.n_features_in_))


def _as_floats(rows: Iterable[Iterable[Number]]) -> tuple[Matrix, str]:
    """Return the rows as floats, and the power of ten taken out of them if they are extreme."""
    table = Matrix(
        [x.evalf(17) if hasattr(x, "evalf") else x for x in row] for row in map(tuple, rows)
    )
    top, bottom = as_fraction(max(abs(x) for row in table for x in row) or 1).as_integer_ratio()
    power = math.floor(math.log10(top) - math.log10(bottom))
    if abs(power) < 12:
        return Matrix(map(float, row) for row in table), ""
    unit = Fraction(10) ** power
    return Matrix([float(as_fraction(x) / unit) for x in row] for row in table), f" × 1e{power}"


# Words


def _variables(pca: PCA) -> Sequence[str]:
    return getattr(pca, "feature_names_in_", [f"x{j + 1}" for j in range(pca.n_features_in_)])


def _axis_names(pca: PCA) -> list[str]:
    shares = enumerate(pca.explained_variance_ratio_[:2], 1)
    return [f"PC{i} ({_percent(float(share))} of the variance)" for i, share in shares]


def _percent(share: float) -> str:
    """Return a share as a percentage that says "none" or "all" only when that is so.

    >>> _percent(0.9246), _percent(1.0), _percent(0.99999), _percent(1e-9)
    ('92.5%', '100%', '>99.9%', '<0.1%')
    """
    if share in (0, 1):
        return f"{share:.0%}"
    return "<0.1%" if share < 0.0005 else ">99.9%" if share >= 0.9995 else f"{share:.1%}"


def _shortened(name: object) -> str:
    text, half = " ".join(str(name).split()) or "(blank)", LONGEST_NAME // 2
    return text if len(text) <= LONGEST_NAME else f"{text[:half]}…{text[1 - half :]}"


def _literal(text: str) -> str:
    """Matplotlib reads $...$ as a formula, and hides a legend entry that starts with _."""
    text = "".join(letter if letter.isprintable() else "?" for letter in text)
    return " " * text.startswith("_") + text.replace("$", r"\$")


def _name_axes(ax: Axes, names: Sequence[str], unit: str) -> None:
    for name, axis in zip(names, (ax.xaxis, ax.yaxis)):
        axis.set_label_text(_literal(name) + unit.replace(" ×", ", in units of"))


def _note(ax: Axes, text: str, place: Any, offset: tuple[int, int], **style: Any) -> None:
    ax.annotate(text, place, offset, textcoords="offset points", fontsize="small", **style)


# Ink


class _Figure(Figure):
    def _repr_png_(self) -> bytes:
        """Show in a notebook, even one that has not imported pyplot."""
        self.savefig(image := io.BytesIO(), format="png")
        return image.getvalue()


def _new_axes() -> Axes:
    return _Figure(figsize=(7, 5), layout="constrained").add_subplot()


def _finished(ax: Axes) -> Figure:
    installed = sorted(WIDE_FONTS & set(font_manager.get_font_names()))
    legend = ax.get_legend()
    for text in (ax.xaxis.label, ax.yaxis.label, *ax.texts, *(legend.texts if legend else ())):
        text.set_fontfamily([*text.get_fontfamily(), *installed])
    figure: Figure = ax.figure.figure  # The whole figure, if `ax` is in a part of one.
    return figure


def _dots(count: int) -> dict[str, Any]:
    """Return a style for `count` points. Many are smaller, and are pixels even in an SVG."""
    return {"s": max(2, min(36, 300 / math.sqrt(count))), "rasterized": count > MANY_POINTS}


def _draw_points(ax: Axes, points: Matrix, labels: Labels, alpha: float = 0.8) -> None:
    style: dict[str, Any] = _dots(len(points)) | {"alpha": alpha, "linewidths": 0}
    is_line = points.shape[1] == 1
    flat = Matrix([x, 0.0] for (x,) in points) if is_line else points
    if labels is None:
        ax.scatter(*flat.T, **style)
        return
    labels = list(labels)
    if len(labels) != len(points):
        raise InputError(f"there are {len(labels):,} labels for {len(points):,} rows")
    names = list(map(str, labels))
    sizes = Counter(names)
    if not any(isinstance(x, str) or not hasattr(x, "__float__") for x in labels):
        values = list(map(float, labels))
        if len(sizes) > 10 or not all(map(float.is_integer, values)):
            dots = ax.scatter(flat[:, 0], flat[:, 1], c=values, plotnonfinite=True, **style)
            dots.set_cmap(dots.get_cmap().with_extremes(bad=GREY))
            ax.figure.colorbar(dots, ax=ax)
            return
        sizes = Counter({name: sizes[name] for _, name in sorted(set(zip(values, names)))})
    elif len(sizes) == len(points) > 3:
        ax.scatter(*flat.T, **style)
        for point, name in zip(flat, names if len(names) <= MOST_NAMES else ()):
            _note(ax, _literal(_shortened(name)), point, (3, 3), rotation=60 * is_line)
        ax.margins(0.12)
        return
    shown = dict(sizes.most_common(MOST_GROUPS))
    groups: dict[str | None, list[Vector]] = {name: [] for name in sizes if name in shown}
    for point, name in zip(flat, names):
        groups.setdefault(name if name in shown else None, []).append(point)
    for i, (group, members) in enumerate(groups.items()):
        look: dict[str, Any] = {"color": f"C{i}", "marker": MARKERS[i % len(MARKERS)]}
        if group is None:
            group, look = f"{len(sizes) - len(shown):,} more", {"color": "0.8", "zorder": 0}
        x, y = Matrix(members).T
        ax.scatter(x, y - i * is_line, label=_literal(_shortened(group)), **look, **style)
    if is_line:
        ax.margins(y=0.3)
    beside: Any = {"loc": "upper left", "bbox_to_anchor": (1.12, 1)} if len(groups) > 5 else {}
    legend = ax.legend(fontsize="small", markerscale=6 / math.sqrt(style["s"]), **beside)
    if len(points) > MANY_POINTS and not beside:
        legend.set_loc("upper right")  # Looking for the best place would take longer than the rest.


def _draw_arrows(ax: Axes, arrows: Sequence[tuple[Vector, str]], reach: float) -> None:
    """Draw named arrows from the origin. A name that would cover another moves up or down."""
    taken: list[tuple[float, float, float]] = []
    letter, line = reach * 0.035, reach * 0.085  # About the size of the text, in the data's units.
    for (x, y), name in arrows:
        text, side = _shortened(name), math.copysign(1, x)
        left, right = sorted([x + side * letter, x + side * letter * (1 + len(text))])
        heights = (y + line * step * way for step in range(len(arrows)) for way in (1, -1))
        height = next(
            h
            for h in heights
            if all(right < a or left > b or abs(h - c) > 0.9 * line for a, b, c in taken)
        )
        taken.append((left, right, height))
        tip = {"arrowstyle": "-|>", "color": "C3", "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", (x, y), (0, 0), arrowprops=tip)
        ax.annotate(
            _literal(text),
            (x, y),
            (x + side * letter, height),
            arrowprops={"arrowstyle": "-", "color": GREY, "linewidth": 0.5, "shrinkA": 0}
            | {"relpos": (side < 0, 0.5), "visible": height != y},
            bbox={"boxstyle": "round,pad=0.1", "color": ax.get_facecolor(), "alpha": 0.75},
            zorder=4,
            color="C3",
            fontsize="small",
            horizontalalignment="left" if side > 0 else "right",
            verticalalignment="center",
        )
        ax.update_datalim([(0, 0), (left, y), (right, height)])
    ax.autoscale_view()
