"""The AutoOpt paper's experiment on TP1-TP10, with SCIP in the same run and other splits beside it.

BOBD must hit every instance on every seed, in at most 3 s each and a fifth of SCIP's time in all.
As in the paper, the plain GA gets twice BOBD's time on each instance; so does each other split.
"""

import argparse
import statistics
import sys
from pathlib import Path

import _tp
import numpy as np
from _contest import ours, scip, warm_up
from _models import is_hit

from autoopt_solver.bobd.settings import Settings

SPLITS = ("structural", "learned", "random")
RIVALS = ("scip", "ipopt", "ga", *SPLITS, "paper")


def attempt(method, name, seed, cap):
    model = _tp.instance(name)
    if method == "scip":
        return scip(model, 20)
    if method == "ipopt":
        rng = np.random.default_rng(seed)
        for var in model.component_data_objects(model.x.ctype):
            var.value = rng.uniform(var.lb, 10 if var.ub is None else var.ub)
        return ours(model, method="ipopt")
    if method in ("bobd", "ga"):
        return ours(model, cap, method=method, seed=seed)
    preset = "paper" if method == "paper" else Settings(split=method)
    return ours(model, 30 if method == "paper" else cap, method="bobd", seed=seed, preset=preset)


def hits(name, attempts):
    return sum(is_hit(one.objective, _tp.BEST[name]) for one in attempts)


def mean_seconds(attempts):
    return statistics.mean(one.seconds for one in attempts)


def plot(table, path):
    from matplotlib.figure import Figure

    columns = min(len(table), 6)
    figure = Figure((2.6 * columns, 2.6 * -(-len(table) // columns)), layout="constrained")
    for place, (name, row) in enumerate(table.items(), start=1):
        best = _tp.BEST[name]
        gaps = [
            [1e3 if one.objective is None else (one.objective - best) / abs(best) for one in runs]
            for runs in row.values()
        ]
        axes = figure.add_subplot(-(-len(table) // columns), columns, place, title=name)
        axes.boxplot([np.clip(gap, 1e-8, 1e3) for gap in gaps], tick_labels=list(row))
        axes.axhline(1e-4, color="grey", linestyle=":")
        axes.set(yscale="log", ylim=(3e-9, 3e3))
        axes.tick_params("x", rotation=90)
    figure.supylabel("Relative gap to the best known value (1000: no feasible point)")
    figure.savefig(path, dpi=70)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=11)
    parser.add_argument("--rivals", nargs="*", choices=RIVALS, default=RIVALS[:-1])
    parser.add_argument("--instances", nargs="+", choices=_tp.BEST, default=_tp.BEST, metavar="TP")
    parser.add_argument("--plot", type=Path, help="save the box plots as this picture")
    call = parser.parse_args()

    warm_up()
    methods, table = ["bobd", *call.rivals], {}
    print(f"{'hits, mean s':12}", *(f"{method:>12}" for method in methods), " SCIP/BOBD")
    for name in call.instances:
        row = table[name] = {}
        for method in methods:
            cap = 2 * mean_seconds(row["bobd"]) if row else None
            seeds = range(1 if method == "scip" else call.seeds)
            row[method] = [attempt(method, name, seed, cap) for seed in seeds]
        cells = [f"{hits(name, runs):5} {mean_seconds(runs):6.2f}" for runs in row.values()]
        if "scip" in row:
            cells.append(f"{mean_seconds(row['scip']) / mean_seconds(row['bobd']):10.1f}")
        print(f"{name:12}", *cells, flush=True)
    found = {m: sum(hits(name, row[m]) for name, row in table.items()) for m in methods}
    spent = {m: sum(mean_seconds(row[m]) for row in table.values()) for m in methods}
    print(f"{'all':12}", *(f"{found[m]:5} {spent[m]:6.2f}" for m in methods))
    if call.plot:
        plot(table, call.plot)

    seconds = np.array([[one.seconds for one in row["bobd"]] for row in table.values()])
    slowest = seconds.sum(axis=0).max()
    print(
        f"BOBD hit {found['bobd']}/{seconds.size}; slowest run {seconds.max():.2f} s, slowest seed "
        f"{slowest:.1f} s" + (f"; SCIP {spent['scip']:.1f} s" if "scip" in spent else "")
    )
    fast = seconds.max() <= 3 and 5 * slowest <= spent.get("scip", np.inf)
    return int(found["bobd"] < seconds.size or not fast)


if __name__ == "__main__":
    sys.exit(main())
