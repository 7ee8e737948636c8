"""How a benchmark is timed and reported."""

import resource
import subprocess
import time
from typing import NamedTuple


class Result(NamedTuple):
    """One task, timed for pcaref and for a peer."""

    task: str
    peer: str
    ours: float
    theirs: float
    agrees: bool
    needed: float = 0  # How many times faster than the peer pcaref must be.
    finding: str = ""


def cpu_seconds():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(function, *arguments, before=lambda: None):
    """Return a call's result and its least CPU time, over up to 7 runs or about a second."""
    times = []
    while len(times) < 7 and sum(times) < 1:
        before()
        start = cpu_seconds()
        result = function(*arguments)
        times.append(cpu_seconds() - start)
    return result, min(times)


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout
