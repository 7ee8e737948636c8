"""What the build of the site adds to Markdown. `mkdocs.yml` names the parts."""

import logging
import os
import sysconfig

log = logging.getLogger("mkdocs.pcaref")
"""A warning here fails `mkdocs build --strict`."""


def prepare_shell() -> None:
    """Make shell examples run this Python's `pcaref`, and stop at their first failing command."""
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    os.environ["SHELLOPTS"] = "errexit"


prepare_shell()
