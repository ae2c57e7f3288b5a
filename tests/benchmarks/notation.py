"""Translation: the median time, growth with size beside hand-written Pyomo, and refusals."""

import argparse
import contextlib
import gc
import json
import random
import re
import statistics
import sys
import time
from pathlib import Path

import pyomo.core as pyo

from autoopt import InputError, notation

CASES = Path(__file__).parents[1] / "runtime/notation/cases"
TRANSPORT = r"""\min \sum_{i=1}^m \sum_{j=1}^n c_{ij} x_{ij} \\
\sum_{j=1}^n x_{ij} \le s_i, \quad i = 1, \dots, m \\
\sum_{i=1}^m x_{ij} \ge d_j, \quad j = 1, \dots, n \\ x_{ij} \ge 0"""
TOO_MUCH = {
    "length": "min " + "x + " * 200_000,
    "nesting": r"\min " + r"\frac{1}{" * 5000 + "x" + "}" * 5000,
    "terms": r"\min \sum_{i=1}^{10^{12}} x_i",
    "power": r"\min x + 9^{9^{9}}",
    "macro": r"\newcommand{\a}{\a\a} \min \a",
}


def seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def translate(text, data=None):
    return notation.translate(text, data).script


def refuse(text):
    with contextlib.suppress(InputError):
        translate(text)
        raise AssertionError("This was not refused.")


def formulations(path):
    if path:
        cases = map(json.loads, path.read_text(encoding="utf-8").splitlines())
        return [(case["latex"], case.get("data")) for case in cases]
    texts = (file.read_text(encoding="utf-8") for file in sorted(CASES.glob("[!r]*.txt")))
    blocks = (block for text in texts for block in re.split(r"^## .*\n", text, flags=re.M)[1:])
    return [
        (re.split(r"^=[a-z]", block, flags=re.M)[0], json.loads(data[1]) if data else None)
        for block in blocks
        for data in [re.search(r"^=data (.*)", block, re.M)]
    ]


def transport(m, n):
    rng = random.Random(0)
    costs = [[rng.randint(1, 99) for _ in range(n)] for _ in range(m)]
    return {"c": costs, "s": [2 * n] * m, "d": [m] * n}


def by_hand(data):
    costs, supply, demand = data["c"], data["s"], data["d"]
    rows, columns = range(len(supply)), range(len(demand))
    model = pyo.ConcreteModel()
    model.x = x = pyo.Var(rows, columns, bounds=(0, None))
    model.cost = pyo.Objective(expr=sum(costs[i][j] * x[i, j] for i in rows for j in columns))
    model.s = pyo.Constraint(rows, rule=lambda _, i: sum(x[i, j] for j in columns) <= supply[i])
    model.d = pyo.Constraint(columns, rule=lambda _, j: sum(x[i, j] for i in rows) >= demand[j])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="?", type=Path, help="JSON lines with latex and data")
    cases = formulations(parser.parse_args().cases)
    translate(*cases[0])
    median = statistics.median(seconds(translate, *case) for case in cases)
    print(f"median of {len(cases)} translations, with the script: {1000 * median:.1f} ms")
    row = r"3x_{1}+2x_{2}-4x_{3}\le 18"
    print(f"is_row: {seconds(lambda: [notation.is_row(row) for _ in range(1000)]):.2f} ms")

    builds = {}
    for m, n in ((125, 200), (250, 400), (500, 800)):
        data = transport(m, n)
        gc.collect()
        builds[m * n] = seconds(translate, TRANSPORT, data)
        gc.collect()
        print(
            f"{m * n:7,} variables: {builds[m * n]:.2f} s, by hand {seconds(by_hand, data):.2f} s"
        )
    growth = builds[400_000] / builds[25_000] / 16

    refusals = {name: seconds(refuse, text) for name, text in TOO_MUCH.items()}
    print("refusals:", ", ".join(f"{name} {taken:.2f} s" for name, taken in refusals.items()))
    met = median < 0.01 and builds[100_000] < 5 and growth < 1.5 and max(refusals.values()) < 1
    print(f"time per variable grows {growth:.2f} times; targets {'met' if met else 'MISSED'}")
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
