"""Linear, mixed-integer linear and convex quadratic programs on HiGHS."""

import itertools
from dataclasses import dataclass, replace
from typing import Any

import highspy
import numpy as np

from autoopt_solver.algebra.calculus import Quadratic, quadratic
from autoopt_solver.algebra.expression import constant
from autoopt_solver.options import ModelError
from autoopt_solver.problem import Outcome, Prices, Problem, bounded, found
from autoopt_solver.run import Run

_Status = highspy.HighsModelStatus
_SMALL = 2000
"""Up to this many coefficients, presolve and polling cost a linear program more than they give."""
_FEW, _PATIENCE = 100, 5000


@dataclass(frozen=True, eq=False)
class Matrices:
    """A linear program with its matrix by rows."""

    cost: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    row_lower: np.ndarray
    row_upper: np.ndarray
    starts: np.ndarray
    columns: np.ndarray
    values: np.ndarray
    integer: np.ndarray
    offset: float = 0.0


def matrices(problem: Problem, form: Quadratic | None = None) -> Matrices:
    form = form or quadratic(problem.objective)
    assert form is not None
    cost = np.zeros(problem.size)
    cost[list(form.linear)] = list(form.linear.values())
    terms = [row.body.terms for row in problem.rows]
    return Matrices(
        cost,
        problem.lower,
        problem.upper,
        np.array([row.lower - row.body.offset for row in problem.rows]),
        np.array([row.upper - row.body.offset for row in problem.rows]),
        np.cumsum([0, *map(len, terms)]),
        np.array([term.data for row in terms for _, term in row], dtype=int),
        np.array([weight for row in terms for weight, _ in row]),
        problem.integer,
        form.offset,
    )


def new_solver() -> Any:
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("small_matrix_value", 1e-12)
    return highs


def load(highs: Any, lp: Matrices) -> bool:
    """Whether HiGHS accepted the program."""
    shape = len(lp.cost), len(lp.row_lower), len(lp.values)
    by_rows, minimise = int(highspy.MatrixFormat.kRowwise), int(highspy.ObjSense.kMinimize)
    limits = lp.lower, lp.upper, lp.row_lower, lp.row_upper
    matrix = lp.starts.astype(np.int32), lp.columns.astype(np.int32), lp.values
    integer = lp.integer.astype(np.int32)
    status = highs.passModel(
        *shape, by_rows, minimise, lp.offset, lp.cost, *limits, *matrix, integer
    )
    return status != highspy.HighsStatus.kError


def solve(problem: Problem, run: Run, nodes: int | None = None, ranging: bool = False) -> Outcome:
    """Solve a problem with unconditional linear rows and a linear or convex quadratic objective."""
    form = quadratic(problem.objective)
    assert form is not None
    lp = matrices(problem, form)
    highs = new_solver()
    if not load(highs, lp):
        raise ModelError("The model has numbers too large to solve with: rescale it below 1e15.")
    if form.products:
        _pass_hessian(highs, form, problem.size)
    _configure(highs, problem, run, len(lp.values), nodes)
    run.report("highs")
    highs.run()
    status = highs.getModelStatus()
    if status == _Status.kInfeasible and problem.is_continuous and len(lp.values) > _SMALL:
        # Presolve can take an unbounded program for an infeasible one.
        status = _Status.kUnboundedOrInfeasible
    if status == _Status.kInfeasible:
        return Outcome("infeasible", "highs")
    if status in (_Status.kUnbounded, _Status.kUnboundedOrInfeasible):
        return _without_optimum(problem, run)
    solution = highs.getSolution()
    x = np.array(solution.col_value) if solution.value_valid else None
    outcome = found(problem, "highs", [x])
    if form.products and x is not None and abs(x).max() > 1e4:
        # HiGHS adds a trace of curvature, which gives even an unbounded program an optimum.
        escape = _without_optimum(problem, run)
        if escape.direction is not None:
            return escape
    if not problem.is_continuous:
        if x is not None and outcome.x is None:
            outcome = _with_whole_values_fixed(problem, x, run)
        return bounded(outcome, highs.getInfo().mip_dual_bound)
    if status != _Status.kOptimal or outcome.x is None:
        return outcome
    prices = Prices(np.array(solution.row_dual), np.array(solution.col_dual))
    if ranging and not form.products:
        prices = _with_ranges(highs, problem, prices)
    return replace(outcome, status="optimal", bound=outcome.value, prices=prices)


def _configure(highs: Any, problem: Problem, run: Run, entries: int, nodes: int | None) -> None:
    options: dict[str, Any] = {"time_limit": run.remaining}
    if not problem.is_continuous:
        options |= {
            "mip_rel_gap": 1e-7,
            "mip_abs_gap": 1e-7,
            # A big-M row multiplies the slack that a nearly whole number leaves.
            "mip_feasibility_tolerance": 1e-8,
            "mip_heuristic_run_feasibility_jump": entries > _SMALL,
        }
        if nodes is not None:
            options["mip_max_nodes"] = nodes
    elif entries <= _SMALL:
        options["presolve"] = "off"
    if not problem.objective.is_linear:
        options["qp_iteration_limit"] = 1000 + 20 * (problem.size + len(problem.rows))
        options["qp_regularization_value"] = 1e-12
    for name, value in options.items():
        highs.setOptionValue(name, value)

    # Whole numbers without bounds can be branched on for ever, and SCIP may see why.
    endless = np.isinf(problem.upper - problem.lower)[problem.integer].any() and entries <= _FEW
    polls = itertools.count()

    def poll(event: Any) -> None:
        if not problem.is_continuous:
            run.report("highs", event.data_out.mip_primal_bound, event.data_out.mip_dual_bound)
        fruitless = (
            endless and next(polls) > _PATIENCE and event.data_out.mip_primal_bound == np.inf
        )
        if fruitless or run.halted():
            event.interrupt()

    if not problem.is_continuous:
        highs.cbMipInterrupt.subscribe(poll)
    elif entries > _SMALL:
        highs.cbSimplexInterrupt.subscribe(poll)


def _pass_hessian(highs: Any, form: Quadratic, size: int) -> None:
    entries = sorted(form.products.items())
    columns = np.array([i for (i, _), _ in entries])
    starts = np.searchsorted(columns, np.arange(size + 1)).astype(np.int32)
    rows = np.array([j for (_, j), _ in entries], dtype=np.int32)
    values = np.array([weight * (2 if i == j else 1) for (i, j), weight in entries])
    highs.passHessian(
        size, len(values), int(highspy.HessianFormat.kTriangular), starts, rows, values
    )


def _without_optimum(problem: Problem, run: Run) -> Outcome:
    """Tell infeasible from unbounded: the latter needs a feasible point and a ray from it."""
    from autoopt_solver.analysis.ray import linear_ray

    if problem.objective.is_constant:
        return Outcome("infeasible", "highs")
    with run.muted():
        start = solve(replace(problem, objective=constant(0)), run)
        if start.x is None:
            return replace(start, bound=-np.inf)
        direction = linear_ray(problem, run)
    outcome = found(problem, "highs", [start.x])
    return (
        outcome if direction is None else replace(outcome, status="unbounded", direction=direction)
    )


def _with_whole_values_fixed(problem: Problem, x: np.ndarray, run: Run) -> Outcome:
    """Rounding broke a row: let the continuous variables make up for it."""
    whole = problem.clip(x)
    fixed = replace(
        problem,
        lower=np.where(problem.integer, whole, problem.lower),
        upper=np.where(problem.integer, whole, problem.upper),
        integer=np.zeros_like(problem.integer),
    )
    return found(problem, "highs", [solve(fixed, run).x])


def _with_ranges(highs: Any, problem: Problem, prices: Prices) -> Prices:
    status, ranging = highs.getRanging()
    if status != highspy.HighsStatus.kOk:
        return prices
    offsets = np.array([[row.body.offset] for row in problem.rows]).reshape(-1, 1)
    rows = np.array([ranging.row_bound_dn.value_, ranging.row_bound_up.value_]).T + offsets
    # For a basic row HiGHS ranges the activity, not the limit.
    bounds = np.array([ranging.col_bound_dn.value_, ranging.col_bound_up.value_]).T
    basis = highs.getBasis()
    for table, states in ((rows, basis.row_status), (bounds, basis.col_status)):
        table[[state == highspy.HighsBasisStatus.kBasic for state in states]] = np.nan
    costs = np.array([ranging.col_cost_dn.value_, ranging.col_cost_up.value_]).T[: problem.size]
    return replace(prices, row_ranges=rows, cost_ranges=costs, bound_ranges=bounds)
