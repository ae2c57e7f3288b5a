"""The routes for what HiGHS cannot take: Ipopt where convexity is shown, else SCIP and BOBD."""

import math
from contextlib import closing
from dataclasses import replace

import numpy as np

from autoopt_solver.algebra.expression import constant, evaluate, postorder
from autoopt_solver.algebra.intervals import INF, has_pole
from autoopt_solver.analysis.ray import directions, follow, plunges
from autoopt_solver.analysis.sensitivity import multipliers
from autoopt_solver.backends.compiled import Graph
from autoopt_solver.bobd import solve as bobd
from autoopt_solver.bobd.genetic import Box
from autoopt_solver.bobd.settings import PAPER, PLAIN_GA, TUNED, Settings
from autoopt_solver.lifting import lift, with_big_m
from autoopt_solver.local import LocalSolver
from autoopt_solver.options import Method, ModelError
from autoopt_solver.problem import Outcome, Problem, bounded, found, margin, tidy
from autoopt_solver.run import Run

_FIRST_PROOF = 1_500_000.0
"""SCIP's work before BOBD runs: enough for what it closes in about a second."""
_SECOND_PROOF = 2_500_000.0
"""Its work afterwards, with BOBD's value to beat."""
_CROSS_CHECK = 8_000.0
_VAST = 1e10


def optimise(problem: Problem, run: Run, method: Method, effort: float) -> Outcome:
    if method in ("bobd", "ga"):
        settings = PLAIN_GA if method == "ga" and run.options.preset in ("tuned", "paper") else None
        outcome = bobd.solve(
            problem, run, settings or _settings(run), _given_start(problem), effort
        )
    elif method == "ipopt":
        if not problem.is_continuous:
            raise ModelError(
                "Ipopt cannot handle whole numbers or alternatives: use the method auto."
            )
        outcome = _local(problem, run)
    elif method == "scip":
        outcome = _scip_alone(problem, run)
    else:
        outcome = _automatic(problem, run, effort)
    outcome = tidy(problem, outcome)
    floor = problem.tightened.ranges[problem.objective][0]
    if not outcome.is_verdict and floor > outcome.bound:
        outcome = bounded(outcome, floor)
    with run.muted():
        return _unless_escaping(problem, outcome, run)


def _settings(run: Run) -> Settings:
    preset = run.options.preset
    return preset if isinstance(preset, Settings) else PAPER if preset == "paper" else TUNED


def _given_start(problem: Problem) -> list[np.ndarray]:
    return [] if np.isnan(problem.start).all() else [_start(problem)]


def _start(problem: Problem) -> np.ndarray:
    """The user's values, and elsewhere a point near the middle. Zeros and ties are often singular."""
    box = Box.around(problem.tightened, 2.0)
    middle = box.lower + (box.upper - box.lower) * np.linspace(0.55, 0.6, problem.size)
    return problem.clip(np.where(np.isnan(problem.start), middle, problem.start))


def _local(problem: Problem, run: Run) -> Outcome:
    """One run of Ipopt. A stationary point of a convex problem is a proved optimum."""
    run.report("ipopt")
    box = problem.tightened
    solver = LocalSolver(box, run, Graph(), iterations=1000)
    point, converged = solver.solve(_start(problem))
    outcome = found(problem, "ipopt", [point, solver.on_bounds(point, 1e-7)])
    if converged and outcome.x is not None and box.is_convex:
        with run.muted():
            if multipliers(solver.smooth, point, run) is not None:
                return bounded(outcome, outcome.value)
    return outcome if converged else found(problem, "ipopt", [point, *solver.polish(point)[0]])


def _automatic(problem: Problem, run: Run, effort: float) -> Outcome:
    starts = _given_start(problem)
    if problem.is_continuous and problem.tightened.is_convex:
        outcome = _local(problem, run)
        if outcome.is_verdict or run.halted():
            return outcome
        starts += [] if outcome.x is None else [outcome.x]
    from autoopt_solver.backends import scip

    form = _for_scip(problem)
    if not scip.supports(form):
        return bobd.solve(problem, run, _settings(run), starts, 2 * effort)
    with closing(scip.Scip(form, run)) as prover:
        began = run.work
        prover.advance(effort * _FIRST_PROOF)
        starts = _points(prover.point) + starts
        proved = prover.finished and prover.bound > -INF
        # SCIP's proofs are occasionally wrong, so even a closed problem gets a short search.
        work = _CROSS_CHECK + (run.work - began) / 3 if proved else math.inf
        outcome = _best(
            problem, bobd.solve(problem, run, _settings(run), starts, effort, work), starts
        )
        if proved and not (settled := _concluded(outcome, prover.bound)).is_verdict:
            outcome = _best(
                problem, bobd.solve(problem, run, _settings(run), starts, effort), starts
            )
        elif proved:
            return replace(settled, method="scip", upper_level=None)
        outcome = tidy(problem, outcome)
        floor = problem.tightened.ranges[problem.objective][0]
        if not prover.finished and not bounded(outcome, floor).is_verdict:
            cutoff = INF if outcome.x is None else outcome.value - margin(outcome.value) / 2
            prover.advance(effort * _SECOND_PROOF, cutoff)
            if (points := _points(prover.point)) and found(problem, "", points).value < cutoff:
                better = bobd.solve(problem, run, TUNED, points, work=_CROSS_CHECK)
                outcome = _best(problem, outcome, [*points, *_points(better.x)])
        return replace(_concluded(outcome, prover.bound), method="bobd+scip")


def _scip_alone(problem: Problem, run: Run) -> Outcome:
    from autoopt_solver.backends import scip

    form = _for_scip(problem)
    if not scip.supports(form):
        raise ModelError("SCIP has no error function: use the method auto.")
    with closing(scip.Scip(form, run)) as prover:
        prover.advance(20 * _FIRST_PROOF if run.options.time_limit is None else INF)
        points = _points(prover.point)
        outcome = found(problem, "scip", points)
        if points and outcome.x is None:
            # SCIP's tolerance is relative, so its point can need a repair to pass an absolute one.
            outcome = found(problem, "scip", LocalSolver(problem, run, Graph()).polish(points[0])[0])
        return _concluded(outcome, prover.bound)


def _for_scip(problem: Problem) -> Problem:
    # SCIP tightens bounds itself. Ours serve only to show which kinks need no binaries.
    return with_big_m(lift(problem if problem.is_smooth else problem.tightened).problem, 1e4)


def _points(point: np.ndarray | None) -> list[np.ndarray]:
    return [] if point is None else [point]


def _best(problem: Problem, outcome: Outcome, others: list[np.ndarray]) -> Outcome:
    best = found(problem, outcome.method, [outcome.x, *others])
    improved = best.value < outcome.value - 1e-9 * (1 + abs(best.value))
    alternative = None if improved else outcome.alternative
    return replace(outcome, status=best.status, x=best.x, value=best.value, alternative=alternative)


def _concluded(outcome: Outcome, bound: float) -> Outcome:
    if outcome.x is None and bound == INF:
        return replace(outcome, status="infeasible")
    return bounded(outcome, bound)


def _unless_escaping(problem: Problem, outcome: Outcome, run: Run) -> Outcome:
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
    if abs(x).max() > 1e6 and not run.halted():
        modest = bobd.solve(
            replace(problem, objective=constant(0)), run, TUNED, work=_CROSS_CHECK
        ).x
        origin = x if modest is None else modest
    for direction in directions(box, origin, x, run):
        values = follow(problem, origin, direction)
        if values is not None and plunges(values):
            return Outcome("unbounded", outcome.method, origin, values[0], direction=direction)
        values = values if origin is x else follow(problem, x, direction)
        if values is not None and values[0] > values[3] > values[-1] - 1e-300 and _fades(values):
            message = "The objective keeps improving, ever more slowly, as variables grow: it has no optimum."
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
