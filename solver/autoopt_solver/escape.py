"""Whether a nonlinear problem has no optimum, because its objective goes on improving."""

from dataclasses import replace

import numpy as np

from autoopt_solver.algebra.expression import constant, evaluate, postorder
from autoopt_solver.algebra.intervals import INF, has_pole
from autoopt_solver.analysis.ray import directions, follow, plunges
from autoopt_solver.bobd.settings import GLANCE, TUNED
from autoopt_solver.bobd.solve import Bobd
from autoopt_solver.problem import Outcome, Problem
from autoopt_solver.run import Run

FAR = 1e6
_VAST = 1e10


def unless_escaping(problem: Problem, outcome: Outcome, run: Run) -> Outcome:
    """Solvers stop when progress fades, and call that optimal. Look for where it goes on."""
    x = outcome.x
    if x is None:
        return outcome
    doubted = replace(outcome, status="feasible", bound=-INF, alternative=None)
    box = problem.tightened
    if box.ranges[problem.objective][0] == -INF and _is_at_pole(problem, x):
        message = "The objective seems to improve without limit near a point where it is undefined."
        return replace(doubted, message=message)
    if np.isfinite(box.lower).all() and np.isfinite(box.upper).all():
        return outcome
    vast = (abs(x) > _VAST) & (np.isinf(box.lower) | np.isinf(box.upper))
    origin = x
    if abs(x).max() > FAR and not run.halted():
        modest = Bobd(replace(problem, objective=constant(0)), run, TUNED).search(work=GLANCE).x
        origin = x if modest is None else modest
    for direction in directions(box, origin, x, run):
        values = follow(problem, origin, direction)
        if values is not None and plunges(values):
            return Outcome("unbounded", outcome.method, origin, values[0], direction=direction)
        values = values if origin is x else follow(problem, x, direction)
        if values is not None and values[0] > values[3] > values[-1] - 1e-300 and _fades(values):
            message = "The objective improves ever more slowly as variables grow: it has no optimum."
            return replace(doubted, message=message)
    if vast.any():
        return replace(
            doubted, message="The objective seems to improve without limit as variables grow."
        )
    return outcome


def _fades(values: list[float]) -> bool:
    return values[0] - values[-1] > 1e-13 * abs(values[0])


def _is_at_pole(problem: Problem, x: np.ndarray) -> bool:
    """Whether a term of the objective is within a solver's tolerance of being minus infinity."""
    for weight, term in problem.objective.terms:
        poles = [node.args[0] for node in postorder([term]) if has_pole(node)]
        value, *distances = evaluate([term, *poles], x)
        if weight * value < -10 * abs(weight) and any(abs(d) < 1e-6 for d in distances):
            return True
    return False
