"""Classify a single-level problem and hand it to the solver that can prove the most about it."""

import math
from dataclasses import replace

import numpy as np

from autoopt_solver.algebra.calculus import quadratic
from autoopt_solver.backends import highs
from autoopt_solver.lifting import lift, with_big_m
from autoopt_solver.options import Method, ModelError
from autoopt_solver.problem import Outcome, Problem, bounded, excess, found, tidy
from autoopt_solver.run import Run
from autoopt_solver.solution import TOLERANCE


def optimise(
    problem: Problem, run: Run, method: Method = "auto", ranging: bool = False, effort: float = 1.0
) -> Outcome:
    """`effort` scales the work spent on a problem that is not proved quickly."""
    if (settled := _by_inspection(problem)) is not None:
        return settled
    unit = objective_unit(problem)
    if unit == 1:
        return _routed(problem, run, method, ranging, effort)
    before, run.unit = run.unit, run.unit * unit
    scaled = replace(problem, objective=problem.objective * (1 / unit))
    outcome = _routed(scaled, run, method, ranging, effort)
    run.unit = before
    if (prices := outcome.prices) is not None:
        costs = None if prices.cost_ranges is None else unit * prices.cost_ranges
        prices = replace(
            prices, rows=unit * prices.rows, columns=unit * prices.columns, cost_ranges=costs
        )
    return replace(outcome, value=unit * outcome.value, bound=unit * outcome.bound, prices=prices)


def objective_unit(problem: Problem) -> float:
    """A power of two that lifts a tiny objective above the solvers' absolute tolerances."""
    largest = max((abs(weight) for weight, _ in problem.objective.terms), default=1.0)
    if largest < 1e-3 and not problem.objective.is_linear:
        least, most = problem.ranges[problem.objective]
        largest = max(largest, most - least if most - least < math.inf else 0.0)
    return 2.0 ** math.floor(math.log2(largest)) if 1e-300 < largest < 1e-3 else 1.0


def _routed(problem: Problem, run: Run, method: Method, ranging: bool, effort: float) -> Outcome:
    if method in ("auto", "highs"):
        outcome = _on_highs(problem, run, ranging)
        if outcome is None and method == "highs":
            raise ModelError(
                "HiGHS solves linear, mixed-integer linear and convex quadratic programs, and this "
                "is none of them: use the method auto."
            )
        if outcome is not None and (method == "highs" or outcome.is_verdict or run.halted()):
            return outcome
    from autoopt_solver import nonlinear

    return nonlinear.optimise(problem, run, method, effort)


def _by_inspection(problem: Problem) -> Outcome | None:
    empty_box = (problem.lower > problem.upper) | np.isposinf(problem.lower)
    if empty_box.any() or any(
        row.lower > row.upper
        or (row.body.is_constant and excess(row.body.offset, row.lower, row.upper) > TOLERANCE)
        for row in problem.rows
        if row.when is None
    ):
        return Outcome("infeasible", "inspection")
    if not math.isfinite(problem.objective.offset):
        return Outcome("infeasible", "inspection")
    if problem.size == 0:
        return bounded(found(problem, "inspection", [np.zeros(0)]), problem.objective.offset)
    return None


def linear_form(problem: Problem) -> Problem | None:
    """An equivalent problem of a class that HiGHS solves, if there is one."""
    form = lift(problem).problem
    if not form.is_continuous and not problem.is_smooth:
        # Implied bounds give smaller big-M constants, and there are no prices for them to disturb.
        form = lift(problem.tightened).problem
    if not form.has_linear_rows:
        return None
    form = with_big_m(form)
    if form.is_conditional:
        return None
    if form.objective.is_linear:
        return form
    is_quadratic = form.is_continuous and quadratic(form.objective) is not None
    return form if is_quadratic and form.is_convex else None


def _on_highs(problem: Problem, run: Run, ranging: bool) -> Outcome | None:
    form = linear_form(problem)
    if form is None:
        return None
    outcome = highs.solve(form, run, ranging=ranging)
    if form is problem or outcome.x is None:
        return outcome
    # The point may lie a rounding error on the wrong side of a jump.
    x = outcome.x[: problem.size]
    own = tidy(problem, found(problem, "highs", [x, x.round(9)]))
    if outcome.direction is not None and own.x is not None:
        return replace(own, status="unbounded", direction=outcome.direction[: problem.size])
    return replace(bounded(own, outcome.bound), prices=outcome.prices)
