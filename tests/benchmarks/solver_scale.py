"""TP6, TP8 and TP9 with 500 extra variables: quality, CPU time and peak memory, beside SCIP's."""

import argparse
import resource
import sys
from concurrent.futures import ProcessPoolExecutor

import _tp
from _contest import ours, scip, warm_up
from _models import is_hit

# In TP6 each pair of extra variables gains 24, and TP9's can always be made to add nothing.
KNOWN = {"TP6-500": -310 - 24 * 250, "TP8-500": None, "TP9-500": _tp.BEST["TP9-0"]}


def measure(name, method, cap):
    warm_up()
    model = _tp.instance(name)
    attempt = scip(model, cap) if method == "scip" else ours(model, method=method)
    return attempt, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cap", type=float, default=20, help="SCIP's seconds")
    cap = parser.parse_args().cap
    print(f"{'':16}{'objective':>16}{'proved':>8}{'s':>8}{'MB':>6}")
    misses = 0
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for name, known in KNOWN.items():
            values = {}
            for method in ("bobd", "auto", "scip"):
                (value, proved, seconds), memory = pool.submit(measure, name, method, cap).result()
                values[method] = value
                shown = "none" if value is None else f"{value:.6f}"
                print(f"{name} {method:8}{shown:>16}{proved!s:>8}{seconds:8.2f}{memory:6.0f}")
            best = min(value for value in (known, *values.values()) if value is not None)
            misses += not is_hit(values["bobd"], best) or not is_hit(values["auto"], best)
    print(f"{len(KNOWN) - misses}/{len(KNOWN)} at the best value known or found")
    return int(misses > 0)


if __name__ == "__main__":
    sys.exit(main())
