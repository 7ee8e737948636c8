"""Draw a fitted PCA, with matplotlib.

Each function returns a `Figure`, and draws on `ax` if it is given one. None of them touches
pyplot, so they need no display: `save` writes a figure to a file, and a notebook shows it.

    views     each plot, from a fit or from coordinates
    marks     points by their labels, and named arrows
    figures   new figures, the text on them, and their files
"""

from pcaref.errors import PcarefError


class MissingMatplotlibError(PcarefError, ImportError):
    """The `plot` extra is not installed."""


try:
    from pcaref.plots.figures import format_of, save
    from pcaref.plots.views import biplot, projections, scatter, scores, scree, summary
except ModuleNotFoundError:
    raise MissingMatplotlibError(
        'plots need matplotlib: run pip install ".[plot]" in your clone of pcaref'
    ) from None


__all__ = ["biplot", "format_of", "projections", "save", "scatter", "scores", "scree", "summary"]
