"""Slacks, shadow prices, reduced costs and ranging, in the sense that the user wrote."""

import math
from dataclasses import replace

import numpy as np

from autoopt_solver.algebra.calculus import gradient
from autoopt_solver.algebra.expression import Expr, combine, evaluate, variable
from autoopt_solver.algebra.intervals import INF
from autoopt_solver.backends import highs
from autoopt_solver.intake.check import Check
from autoopt_solver.intake.model import Model
from autoopt_solver.problem import Outcome, Prices, Problem, Row
from autoopt_solver.run import Run
from autoopt_solver.solution import TOLERANCE, RowReport, Sensitivity, VariableReport


def sensitivity(
    model: Model, outcome: Outcome, check: Check, run: Run, priced: bool
) -> Sensitivity:
    problem = model.problem
    rows = {name: _slack(*activity) for name, activity in check.activities.items()}
    prices = outcome.prices
    if prices is None and priced and run.options.analyse and outcome.x is not None:
        with run.muted():
            prices = multipliers(problem, outcome.x, run)
    if prices is None or not priced:
        return Sensitivity(rows)
    for k, row in enumerate(problem.rows):
        if row.name in rows:
            report = replace(rows[row.name], shadow_price=_clean(run.sense * prices.rows[k]))
            if prices.row_ranges is not None:
                report = _with_range(report, row, *prices.row_ranges[k])
            rows[row.name] = report
    costs = {term.data: weight for weight, term in problem.objective.terms if term.op == "var"}
    variables = {}
    for index, name in model.names.items():
        column = VariableReport(_clean(run.sense * prices.columns[index]))
        if prices.cost_ranges is not None:
            cost = costs.get(index, 0.0)
            least, most = prices.cost_ranges[index]
            up, down = (most - cost, cost - least)[:: int(run.sense)]
            column = VariableReport(
                column.reduced_cost, run.sense * cost + 0.0, _clean(up), _clean(down)
            )
        if prices.bound_ranges is not None and outcome.x is not None:
            span = _bound_range(problem, index, outcome.x[index], *prices.bound_ranges[index])
            column = replace(column, bound_range=span)
        variables[name] = column
    return Sensitivity(rows, variables)


def _bound_range(
    problem: Problem, index: int, value: float, least: float, most: float
) -> tuple[float, float] | None:
    lower, upper = problem.lower[index], problem.upper[index]
    if math.isnan(least) or lower == upper or value not in (lower, upper):
        return None
    least, most = (least, min(most, upper)) if value == lower else (max(least, lower), most)
    return _clean(least), _clean(most)


def _clean(number: float) -> float:
    return 0.0 if abs(number) < 1e-13 else float(number)


def is_binding(slack: float, size: float) -> bool:
    return slack <= TOLERANCE * max(1.0, abs(size))


def _slack(lower: float, activity: float, upper: float) -> RowReport:
    slack = max(min(activity - lower, upper - activity), 0.0)
    binding = is_binding(slack, activity)
    return RowReport(activity + 0.0, 0.0 if binding else slack, binding)


def _with_range(report: RowReport, row: Row, least: float, most: float) -> RowReport:
    at_upper = row.upper - report.activity <= report.activity - row.lower
    limit = row.upper if at_upper else row.lower
    if math.isnan(least):
        # A row outside the active set can be loosened for ever, and tightened until it binds.
        least, most = (report.activity, INF) if at_upper else (-INF, report.activity)
        if row.lower == row.upper:
            least = most = limit
    elif row.lower < row.upper:
        least, most = (max(least, row.lower), most) if at_upper else (least, min(most, row.upper))
    return replace(
        report, allowable_increase=_clean(most - limit), allowable_decrease=_clean(limit - least)
    )


def tangent(expr: Expr, x: np.ndarray) -> Expr:
    """The change of `expr` to first order, for a step from `x`. NaN marks an infinite slope."""
    partials = gradient(expr)
    slopes = evaluate(list(partials.values()), x)
    return combine(zip(slopes, map(variable, partials), strict=True))


def multipliers(problem: Problem, x: np.ndarray, run: Run) -> Prices | None:
    """The Lagrange multipliers, as the duals of the best small step in the linearised problem.

    None where they do not exist: a slope is infinite, or `x` is not a stationary point.
    """
    if not problem.is_continuous or not problem.is_smooth or run.halted():
        return None
    rows = []
    for row, value in zip(problem.rows, evaluate([r.body for r in problem.rows], x), strict=True):
        lower = 0.0 if is_binding(value - row.lower, value) else -INF
        upper = 0.0 if is_binding(row.upper - value, value) else INF
        rows.append(Row(combine([]) if lower < 0 < upper else tangent(row.body, x), lower, upper))
    scale = TOLERANCE * np.maximum(1, abs(x))
    at_lower, at_upper = x - problem.lower <= scale, problem.upper - x <= scale
    steps = replace(
        problem,
        lower=np.where(at_lower, 0.0, -1.0),
        upper=np.where(at_upper, 0.0, 1.0),
        objective=tangent(problem.objective, x),
        rows=tuple(rows),
    )
    slopes = [abs(weight) for expr in steps.expressions for weight, _ in expr.terms]
    if not all(slope < 1e12 for slope in slopes):
        return None
    best = highs.solve(steps, run)
    steepest = max([1.0, *(abs(weight) for weight, _ in steps.objective.terms)])
    if best.prices is None or best.value < -1e-4 * steepest:
        return None
    return replace(best.prices, columns=np.where(at_lower | at_upper, best.prices.columns, 0.0))
