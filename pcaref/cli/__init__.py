"""The `pcaref` command.

Each subcommand is a module here with `add_arguments(parser)` and `run(arguments)`, which returns
the exit status. Only the one that is asked for is imported.
"""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from pcaref import __version__
from pcaref.errors import PcarefError

COMMANDS = {
    "fit": "run PCA on a table",
    "explain": "write a worked solution for your own numbers",
    "check": "verify the figures printed in a book or in homework",
    "conform": "test another implementation of PCA",
    "embed": "map a table to a few dimensions by MDS, Isomap, t-SNE, LDA or random projection",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="pcaref", description="PCA, right beyond doubt.")
    parser.add_argument("--version", action="version", version=f"pcaref {__version__}")
    commands = parser.add_subparsers(dest="subcommand", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        subparser = commands.add_parser(name, help=summary, description=summary)
        if words[:1] == [name]:
            command = import_module(f"pcaref.cli.{name}")
            command.add_arguments(subparser)
    arguments = parser.parse_args(words)
    try:
        return int(command.run(arguments))
    except PcarefError as error:
        print(f"pcaref {arguments.subcommand}: {error}", file=sys.stderr)
        return 2
