"""Whether a nonlinear problem has no optimum, because its objective goes on improving."""

from dataclasses import replace

import numpy as np

from autoopt_solver.algebra.expression import call, constant, evaluate, postorder
from autoopt_solver.algebra.intervals import INF, has_pole
from autoopt_solver.analysis.ray import directions, follow, plunges
from autoopt_solver.backends.compiled import Graph
from autoopt_solver.bobd.settings import GLANCE, TUNED
from autoopt_solver.bobd.solve import Bobd
from autoopt_solver.local import LocalSolver
from autoopt_solver.problem import Outcome, Problem, found, margin
from autoopt_solver.run import Run
from autoopt_solver.solution import TOLERANCE

FAR = 1e4
"""A variable without a bound that is this large may be on its way to infinity."""
_VAST = 1e10
_LARGEST_WALKED = 200
_MODEST = 1e3
_FADING = "The objective improves ever more slowly as variables grow: it has no optimum."
_GROWING = "The objective seems to improve without limit as variables grow."
_POLE = "The objective seems to improve without limit near a point where it is undefined."
_CURVE = "The objective improves without limit as variables grow along a curve."


def reach(problem: Problem, x: np.ndarray) -> np.ndarray:
    """The size of each variable that no bound keeps from growing further, and else zero."""
    box = problem.tightened
    return abs(x) * np.isinf(np.where(x > 0, box.upper, box.lower))


def unless_escaping(problem: Problem, outcome: Outcome, run: Run) -> Outcome:
    """Solvers stop when progress fades, and call that optimal. Look for where it goes on."""
    x = outcome.x
    if x is None:
        return outcome
    doubted = replace(outcome, status="feasible", bound=-INF, alternative=None)
    box = problem.tightened
    if box.ranges[problem.objective][0] == -INF and _is_at_pole(problem, x):
        return replace(doubted, message=_POLE)
    if np.isfinite(box.lower).all() and np.isfinite(box.upper).all():
        return outcome
    farthest = reach(problem, x).max()
    origin, fades = x, False
    if farthest > FAR and not run.halted():
        modest = Bobd(replace(problem, objective=constant(0)), run, TUNED).search(work=GLANCE).x
        origin = x if modest is None else modest
    for direction in directions(box, origin, x, run):
        # A ray may have to pass a hump before it only falls.
        for start in [x] if origin is x else [origin, origin + 100 * direction, x]:
            values = follow(problem, start, direction)
            if values is not None and plunges(values):
                return Outcome("unbounded", outcome.method, start, values[0], direction=direction)
        fades |= values is not None and _fades(values)
    if farthest > FAR and problem.size <= _LARGEST_WALKED and not problem.is_linear:
        walk = _Walk(problem, x, run)
        fades = fades or walk.fades(outcome.value)
        if not fades and outcome.bound < -1e9 and _has_modest_numbers(problem) and walk.plunges():
            return Outcome("unbounded", outcome.method, message=_CURVE)
    if fades or farthest > _VAST:
        return replace(doubted, message=_FADING if fades else _GROWING)
    return outcome


def _fades(values: list[float]) -> bool:
    gain = values[0] - values[-1]
    return values[0] > values[3] >= values[-1] and 1e-13 * abs(values[0]) < gain < 1


class _Walk:
    """Where no straight ray fits: pin the largest variable at other sizes and solve again."""

    def __init__(self, problem: Problem, x: np.ndarray, run: Run) -> None:
        self._problem, self._x = problem, x
        self._axis = int(reach(problem, x).argmax())
        self._solver = LocalSolver(problem, run, Graph(), iterations=200)

    def _best_at(self, size: float, start: np.ndarray) -> np.ndarray:
        free = np.arange(len(start)) != self._axis
        start = np.where(free, start, np.copysign(size, self._x[self._axis]))
        return self._solver.solve(start, free)[0][: len(start)]

    def fades(self, value: float) -> bool:
        """Whether the last decade gained next to nothing, and the ones before it clearly more."""
        sizes = np.round(abs(self._x[self._axis]) / np.array([10, 100, 1000]))
        points = (self._best_at(size, self._x) for size in sizes)
        last, middle, first = (found(self._problem, "", [x]).value - value for x in points)
        growing = 0 < 2 * last < middle < first / 2 < 1
        return growing and last < 10 * margin(0) and first > 1e-8 * (1 + abs(value))

    def plunges(self) -> bool:
        """Whether the objective falls undiminished through seven decades or more, beyond 1e10."""
        values: list[float] = []
        point = self._problem.clip(self._x.clip(-FAR, FAR))
        for size in FAR * 10.0 ** np.arange(9):
            point = self._best_at(size, point)
            value, violation = self._problem.assess(point)
            if violation > TOLERANCE + 1e-14 * size or (values and value >= values[-1]):
                break
            values.append(value)
        return len(values) >= 7 and plunges(values)


def _has_modest_numbers(problem: Problem) -> bool:
    """Whether the walk ends so far beyond the model's own numbers that no later turn is likely."""
    weights = [weight for node in problem.nodes for weight, _ in node.terms]
    numbers = [*weights, *(1 / weight for weight in weights), *problem.lower, *problem.upper]
    numbers += [node.offset for node in problem.nodes]
    numbers += [limit for row in problem.rows for limit in (row.lower, row.upper)]
    return not any(_MODEST < abs(number) < INF for number in numbers)


def _is_at_pole(problem: Problem, x: np.ndarray) -> bool:
    """Whether a term of the objective is within a solver's tolerance of being minus infinity."""
    for weight, term in problem.objective.terms:
        nodes = postorder([term])
        poles = [node.args[0] for node in nodes if has_pole(node)]
        poles += [call("cos", node.args[0]) for node in nodes if node.op == "tan"]
        value, *distances = evaluate([term, *poles], x)
        if weight * value < -10 * abs(weight) and any(abs(d) < 1e-6 for d in distances):
            return True
    return False
