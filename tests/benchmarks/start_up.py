"""A cropped picture to its optimum: from a new process, beside the bare imports, and warm."""

import argparse
import statistics
import sys
import time

from _processes import AUTOOPT, cost, median

import autoopt
from autoopt.examples import EXAMPLES

IMPORTS = [sys.executable, "-c", "import onnxruntime, highspy, pyomo.core, PIL.Image"]
PICTURE = EXAMPLES["picture"].path


def warm_seconds():
    start = time.perf_counter()
    assert autoopt.solve(PICTURE).status == "optimal"
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", help="a frozen `autoopt` to start in place of this Python's")
    command = [program] if (program := parser.parse_args().program) else AUTOOPT
    # The two alternate, so that a change in the machine's load falls on both.
    pairs = [(cost(IMPORTS), cost([*command, "solve", PICTURE])) for _ in range(8)][1:]
    imports, cold = map(median, zip(*pairs, strict=True))
    warm = statistics.median([warm_seconds() for _ in range(12)][1:])
    ratio = cold.seconds / imports.seconds
    print(f"importing onnxruntime, highspy, pyomo.core and Pillow: {imports.seconds:.2f} s")
    print(f"new process: {cold.seconds:.2f} s, {ratio:.1f} times the imports (at most 3)")
    print(f"peak memory: {cold.megabytes:.0f} MB (under 500)")
    print(f"warm: {warm:.3f} s (at most 0.3)")
    return int(ratio > 3 or cold.megabytes >= 500 or warm > 0.3)


if __name__ == "__main__":
    sys.exit(main())
