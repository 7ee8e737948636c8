"""What the build of the site adds to Markdown. `mkdocs.yml` names the parts."""

import logging
import os
import sysconfig
from pathlib import Path

import matplotlib
from matplotlib.colors import LinearSegmentedColormap

log = logging.getLogger("mkdocs.pcaref")
"""A warning here fails `mkdocs build --strict`."""


def prepare() -> None:
    """Set the scene for the examples: this Python's `pcaref`, a strict shell and a plot style."""
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    os.environ["SHELLOPTS"] = "errexit"
    matplotlib.use("svg")
    if "midtones" not in matplotlib.colormaps:  # The usual scale's pale end vanishes in the dark.
        colours = ["#7b3294", "#1f77b4", "#2ca02c", "#e68a00", "#d62728"]
        matplotlib.colormaps.register(LinearSegmentedColormap.from_list("midtones", colours))
    matplotlib.rc_file(Path(__file__).with_name("book.mplstyle"), use_default_template=False)
