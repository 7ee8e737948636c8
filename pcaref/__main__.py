"""`python -m pcaref` is the `pcaref` command."""

import sys

from pcaref.cli import main

if __name__ == "__main__":
    sys.exit(main())
