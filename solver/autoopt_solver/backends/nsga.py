"""NSGA-II from pymoo, on compiled expressions."""

from typing import Any

import casadi
import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.config import Config
from pymoo.core.problem import Problem as PymooProblem

from autoopt_solver.algebra.expression import Expr
from autoopt_solver.backends.compiled import Batch, Graph
from autoopt_solver.bobd.genetic import Box
from autoopt_solver.problem import Problem
from autoopt_solver.run import Run

_POPULATION = 60
_WORST = 1e30

# The hint is printed to standard output, where a caller may be writing JSON.
Config.warnings["not_compiled"] = False


def evolve(
    problem: Problem, objectives: list[Expr], seeds: list[np.ndarray], run: Run
) -> list[np.ndarray]:
    """The feasible members of the last population."""
    box = Box.around(problem.tightened, 10.0 + 2 * float(abs(np.array(seeds)).max(initial=0)))
    graph = Graph()
    broken = casadi.sum1(graph.violations(problem.rows))
    measure = Batch(
        graph.inputs(range(problem.size)), casadi.vertcat(graph.column(objectives), broken), run
    )

    class Compiled(PymooProblem):
        def _evaluate(self, x: np.ndarray, out: dict[str, Any], *_: Any, **__: Any) -> None:
            values = measure(box.snap(x))
            values[~np.isfinite(values).all(axis=1)] = _WORST
            out["F"], out["G"] = values[:, :-1], values[:, -1:] - 1e-7

    sample = np.vstack([seeds, box.sample(_POPULATION, np.random.default_rng(run.options.seed))])
    margin = box.integer / 2
    algorithm = NSGA2(pop_size=_POPULATION, sampling=sample, eliminate_duplicates=False)
    algorithm.setup(
        Compiled(problem.size, len(objectives), 1, xl=box.lower - margin, xu=box.upper + margin),
        termination=("n_gen", min(25 + 5 * problem.size, 200)),
        seed=run.options.seed,
    )
    while algorithm.has_next() and not run.halted():
        algorithm.next()
    members = () if algorithm.pop is None else algorithm.pop
    return [box.snap(member.X) for member in members if member.feas]
