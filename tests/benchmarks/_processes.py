"""Time and peak memory of whole commands, on Linux."""

import os
import statistics
import subprocess
import sys
import time
from typing import NamedTuple

AUTOOPT = [sys.executable, "-m", "autoopt"]
# An installed package has its bytecode, so a checkout must be allowed to keep its own.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # of the largest process


def cost(command, cores=None, status=0):
    start = time.perf_counter()
    process = subprocess.Popen(
        [str(word) for word in command],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL if status else None,
        preexec_fn=cores and (lambda: os.sched_setaffinity(0, cores)),
    )
    _, ending, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(ending)
    if status is not None and process.returncode != status:
        sys.exit(f"{process.args} ended with status {process.returncode}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1000)


def median(costs):
    return Cost(*map(statistics.median, zip(*costs, strict=True)))
