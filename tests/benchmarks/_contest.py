"""One timed solve of a Pyomo model, by our solver or by SCIP alone. Times are CPU seconds."""

import time
from typing import NamedTuple

import _tp
from pyomo.contrib.solver.common.results import TerminationCondition
from pyomo.contrib.solver.solvers.scip.scip_direct import ScipDirect

from autoopt_solver import solve


class Attempt(NamedTuple):
    objective: float | None
    proved: bool
    seconds: float


def ours(model, cap=None, **options):
    start = time.process_time()
    stop = cap and (lambda: time.process_time() - start > cap)
    solution = solve(model, stop=stop, **options)
    return Attempt(solution.objective, solution.status == "optimal", time.process_time() - start)


def scip(model, cap):
    """With its default settings, through Pyomo's own interface. None if that lacks a function.

    The cap is wall time, so use an idle machine: SCIP's CPU clock would slow it by up to half.
    """
    start = time.process_time()
    try:
        results = ScipDirect().solve(
            model,
            time_limit=cap,
            load_solutions=False,
            raise_exception_on_nonoptimal_result=False,
        )
    except NotImplementedError:
        return None
    except Exception:  # PySCIPOpt raises nothing narrower when SCIP aborts on numerical trouble.
        return Attempt(None, False, time.process_time() - start)
    proved = results.termination_condition == TerminationCondition.convergenceCriteriaSatisfied
    return Attempt(results.incumbent_objective, proved, time.process_time() - start)


def warm_up():
    """Load every library, so that no timing includes an import."""
    ours(_tp.instance("TP3-0"))
    scip(_tp.instance("TP3-0"), 5)
