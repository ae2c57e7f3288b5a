"""The routes for what HiGHS cannot take: Ipopt where convexity is shown, else SCIP and BOBD."""

from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from autoopt_solver.algebra.growth import radii
from autoopt_solver.algebra.intervals import INF
from autoopt_solver.analysis.sensitivity import multipliers
from autoopt_solver.backends.compiled import Graph
from autoopt_solver.bobd.genetic import Box
from autoopt_solver.bobd.settings import GLANCE, PAPER, PLAIN_GA, TUNED, Settings
from autoopt_solver.bobd.solve import Bobd
from autoopt_solver.escape import FAR, reach, unless_escaping
from autoopt_solver.lifting import lift, with_big_m
from autoopt_solver.local import LocalSolver
from autoopt_solver.options import Method, ModelError
from autoopt_solver.problem import Outcome, Problem, bounded, found, margin, tidy
from autoopt_solver.restore import restored
from autoopt_solver.run import Run

if TYPE_CHECKING:
    from autoopt_solver.backends.scip import Scip

_TURNS = (60_000.0, 240_000.0, 1_000_000.0)
"""SCIP's work before the full search: enough for what it closes in about a second."""
_LAST_TURN = 1_500_000.0
"""Its work afterwards, if there is a better value to beat or the gap is below `_NEAR`."""
_NEAR = 0.05
_ALONE = 30_000_000.0
"""Its work as the method asked for, unless there is a time limit."""


def optimise(problem: Problem, run: Run, method: Method, effort: float) -> Outcome:
    if method in ("bobd", "ga"):
        plain = method == "ga" and not isinstance(run.options.preset, Settings)
        settings = PLAIN_GA if plain else _settings(run)
        outcome = Bobd(problem, run, settings).search(_given_start(problem), effort)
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
    if outcome.status == "unbounded":
        return outcome
    outcome = tidy(problem, restored(problem, outcome))
    if not outcome.is_verdict and _floor(problem) > outcome.bound:
        outcome = bounded(outcome, _floor(problem))
    with run.muted():
        return unless_escaping(problem, outcome, run)


def _settings(run: Run) -> Settings:
    preset = run.options.preset
    return preset if isinstance(preset, Settings) else PAPER if preset == "paper" else TUNED


def _given_start(problem: Problem) -> list[np.ndarray]:
    return [] if np.isnan(problem.start).all() else [_start(problem)]


def _start(problem: Problem) -> np.ndarray:
    """The user's values, or a point near the middle. Zeros and ties are often singular."""
    box = Box.around(problem.tightened, 2.0)
    middle = box.lower + (box.upper - box.lower) * np.linspace(0.55, 0.6, problem.size)
    return problem.clip(np.where(np.isnan(problem.start), middle, problem.start))


def _local(problem: Problem, run: Run, start: np.ndarray | None = None) -> Outcome:
    """One run of Ipopt. A stationary point of a convex problem is a proved optimum."""
    run.report("ipopt")
    box = problem.tightened
    solver = LocalSolver(box, run, Graph(), iterations=1000)
    point, converged = solver.solve(_start(problem) if start is None else start)
    outcome = found(problem, "ipopt", [point, solver.on_bounds(point, 1e-7)])
    if converged and outcome.x is not None and box.is_convex:
        with run.muted():
            if multipliers(solver.smooth, point, run) is not None:
                return bounded(outcome, outcome.value)
    return outcome if converged else found(problem, "ipopt", [point, *solver.polish(point)[0]])


def _automatic(problem: Problem, run: Run, effort: float) -> Outcome:
    """A glance by BOBD gives SCIP a value to beat. What SCIP cannot close gets the full search."""
    starts = _given_start(problem)
    convex = problem.is_continuous and problem.tightened.is_convex
    if convex:
        outcome = _local(problem, run)
        if outcome.is_verdict or run.halted():
            return outcome
        starts += _points(outcome.x)
    bobd = Bobd(problem, run, _settings(run))
    outcome = _search(bobd, problem, starts, effort, GLANCE)
    if _is_at_floor(problem, outcome) or run.halted():
        return outcome
    if convex and outcome.x is not None and (again := _local(problem, run, outcome.x)).is_verdict:
        return again
    if outcome.x is not None and reach(problem, outcome.x).max() > FAR:
        with run.muted():
            if (escaped := unless_escaping(problem, outcome, run)).is_verdict:
                return escaped
    from autoopt_solver.backends import scip

    form = _for_scip(_around(problem, outcome))
    if not scip.supports(form):
        return _search(bobd, problem, [], 2 * effort, INF, outcome)
    # On continuous problems BOBD finds points in a part of the time that SCIP's heuristics take.
    heuristics = outcome.x is None or not problem.is_continuous
    with closing(scip.Scip(form, run, heuristics)) as prover:
        return replace(_prove(problem, bobd, prover, outcome, run, effort), method="bobd+scip")


def _prove(
    problem: Problem, bobd: Bobd, prover: "Scip", outcome: Outcome, run: Run, effort: float
) -> Outcome:
    """SCIP and BOBD take turns. BOBD follows even a proof, since SCIP's can be wrong."""
    for turn in _TURNS:
        began = run.work
        scale = min(abs(outcome.value), abs(outcome.value - problem.objective.offset))
        # With whole numbers, a point that is only slightly better can be a quite different one.
        gap = margin(scale) / (2 if problem.is_continuous else 20)
        prover.advance(effort * turn, _cutoff(outcome, gap))
        work = (run.work - began) / 5
        outcome = _search(bobd, problem, _points(prover.point), effort, work, outcome)
        if prover.finished and (settled := _concluded(outcome, prover.bound)).is_verdict:
            return settled
        if prover.finished or _is_at_floor(problem, outcome):
            break
    before = outcome.value
    outcome = _search(bobd, problem, [], effort, INF, outcome)
    improved = outcome.value < before - margin(outcome.value)
    near = outcome.value - prover.bound < _NEAR * (1 + abs(outcome.value))
    if (improved or near or outcome.x is None) and not _is_at_floor(problem, outcome):
        cutoff = _cutoff(outcome, margin(outcome.value) / 2)
        prover.advance(effort * _LAST_TURN, cutoff)
        if prover.value < cutoff:
            outcome = _search(bobd, problem, _points(prover.point), effort, GLANCE, outcome)
    return _concluded(outcome, prover.bound)


def _search(
    bobd: Bobd,
    problem: Problem,
    starts: list[np.ndarray],
    effort: float,
    work: float,
    earlier: Outcome | None = None,
) -> Outcome:
    """The best of the search's own point, the starts and an earlier outcome."""
    outcome = bobd.search(starts, effort, work)
    best = found(problem, outcome.method, [outcome.x, *starts, earlier.x if earlier else None])
    if best.value < outcome.value - 1e-9 * (1 + abs(best.value)):
        outcome = replace(outcome, status=best.status, x=best.x, value=best.value, alternative=None)
    return tidy(problem, outcome)


def _floor(problem: Problem) -> float:
    return problem.tightened.ranges[problem.objective][0]


def _is_at_floor(problem: Problem, outcome: Outcome) -> bool:
    return outcome.x is not None and outcome.value - _floor(problem) <= 1e-9


def _cutoff(outcome: Outcome, gap: float) -> float:
    """A value that only a better point has. SCIP would take a vast one for infinity."""
    return outcome.value - gap if abs(outcome.value) < 1e12 else INF


def _scip_alone(problem: Problem, run: Run) -> Outcome:
    from autoopt_solver.backends import scip

    form = _for_scip(problem)
    if not scip.supports(form):
        raise ModelError("SCIP has no error function: use the method auto.")
    with closing(scip.Scip(form, run)) as prover:
        prover.advance(_ALONE if run.options.time_limit is None else INF)
        points = _points(prover.point)
        outcome = found(problem, "scip", points)
        if points and outcome.x is None:
            # SCIP's tolerance is relative, so its point can need a repair to pass an absolute one.
            outcome = found(
                problem, "scip", LocalSolver(problem, run, Graph()).polish(points[0])[0]
            )
        return _concluded(outcome, prover.bound)


def _around(problem: Problem, outcome: Outcome) -> Problem:
    """The problem with bounds, where it has none, that keep every point as good as this one."""
    if outcome.x is None or np.isfinite(problem.upper - problem.lower).all():
        return problem
    sizes = np.full(problem.size, INF)
    for index, radius in radii(problem.objective, outcome.value).items():
        sizes[index] = np.ceil(radius) if radius < 1e6 else INF
    return replace(problem, lower=problem.lower.clip(-sizes), upper=problem.upper.clip(None, sizes))


def _for_scip(problem: Problem) -> Problem:
    # SCIP tightens bounds itself. Ours serve only to show which kinks need no binaries.
    return with_big_m(lift(problem if problem.is_smooth else problem.tightened).problem, 1e4)


def _points(point: np.ndarray | None) -> list[np.ndarray]:
    return [] if point is None else [point]


def _concluded(outcome: Outcome, bound: float) -> Outcome:
    if outcome.x is None and bound == INF:
        return replace(outcome, status="infeasible")
    return bounded(outcome, bound)
