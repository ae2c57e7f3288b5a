"""Directions along which the objective improves for ever."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from autoopt_solver.algebra.calculus import quadratic
from autoopt_solver.algebra.expression import (
    Expr,
    combine,
    evaluate,
    rewrite,
    variable,
    with_args,
)
from autoopt_solver.algebra.intervals import INF
from autoopt_solver.analysis.sensitivity import tangent
from autoopt_solver.backends import highs
from autoopt_solver.problem import Problem, Row, excess
from autoopt_solver.run import Run
from autoopt_solver.solution import TOLERANCE

_STEPS = [0.0, *(10.0**k for k in range(-2, 9)), *(10.0**k for k in range(12, 62, 4))]


def linear_ray(problem: Problem, run: Run) -> np.ndarray | None:
    """A ray of a problem with linear rows and a linear or convex quadratic objective."""
    form = quadratic(problem.objective)
    assert form is not None
    rows = [_receding(row, row.body - row.body.offset) for row in problem.rows]
    curved = sorted({i for pair in form.products for i in pair})
    for weights in form.hessian(curved).tolist():
        rows.append(Row(combine(zip(weights, map(variable, curved), strict=True)), 0, 0))
    slope = combine((weight, variable(i)) for i, weight in form.linear.items())
    return _steepest(problem, slope, rows, run)


def _receding(row: Row, change: Expr) -> Row:
    return Row(change, 0 if row.lower > -INF else -INF, 0 if row.upper < INF else INF)


def _steepest(problem: Problem, slope: Expr, rows: list[Row], run: Run) -> np.ndarray | None:
    scale = max((abs(weight) for weight, _ in slope.terms), default=0.0)
    weights = [weight for row in rows for weight, _ in row.body.terms]
    if not 0 < scale < INF or not all(abs(weight) < 1e14 for weight in weights):
        return None
    cone = replace(
        problem,
        lower=np.where(problem.lower > -INF, 0.0, -1.0),
        upper=np.where(problem.upper < INF, 0.0, 1.0),
        integer=np.zeros_like(problem.integer),
        objective=slope * (1 / scale),
        rows=tuple(rows),
    )
    best = highs.solve(cone, run)
    return None if best.x is None or best.value >= -1e-12 else _in_whole_steps(problem, best.x)


def _in_whole_steps(problem: Problem, direction: np.ndarray) -> np.ndarray:
    steps = [Fraction(step).limit_denominator(10_000) for step in direction[problem.integer]]
    scaled = direction * math.lcm(*(step.denominator for step in steps))
    return np.where(problem.integer, scaled.round(), scaled)


def directions(
    problem: Problem, origin: np.ndarray, far: np.ndarray, run: Run
) -> Iterator[np.ndarray]:
    """Candidate rays of a nonlinear problem, from a feasible point and the best point found."""
    rows = [
        _receding(row, tangent(row.body, far))
        for row in problem.rows
        if row.when is None or far[row.when] > 0.5
    ]
    if (steepest := _steepest(problem, tangent(problem.objective, far), rows, run)) is not None:
        yield steepest
    open_below, open_above = problem.lower == -INF, problem.upper == INF
    travel = far - origin
    travel = np.where(np.where(travel > 0, open_above, open_below), travel, 0.0)
    if travel.any():
        yield _in_whole_steps(problem, (travel / abs(travel).max()).round(3))
    for side, is_open in ((1.0, open_above), (-1.0, open_below)):
        for index in np.flatnonzero(is_open)[:10]:
            yield side * (np.arange(problem.size) == index)


def follow(problem: Problem, origin: np.ndarray, direction: np.ndarray) -> list[float] | None:
    """The objective at ever longer steps along a ray, if they are all feasible and it never rises.

    The ray is substituted symbolically, so that linear terms cancel exactly at any distance.
    """
    length = max(1.0, float(abs(origin[direction != 0]).max(initial=0).round()))

    def along(node: Expr, args: list[Expr]) -> Expr:
        if node.op == "var":
            return origin[node.data] + length * direction[node.data] * variable(0)
        new = with_args(node, args)
        if node.op != "sum" or new.op != "sum":
            return new
        noise: dict[Expr, float] = defaultdict(float)
        for outer, arg in zip(node.data[1], args, strict=True):
            for inner, term in arg.terms:
                noise[term] += 1e-13 * abs(outer * inner)
        return combine(((w, term) for w, term in new.terms if abs(w) > noise[term]), new.offset)

    rows = [row for row in problem.rows if row.when is None or origin[row.when] > 0.5]
    curves = rewrite([problem.objective, *(row.body for row in rows)], along)
    values: list[float] = []
    for step in _STEPS:
        if step % 1 and direction[problem.integer].any():
            continue
        value, *bodies = evaluate(curves, [step])
        if not math.isfinite(value):
            # Overflow ends the walk, and counts only if the objective was already plunging.
            return values if len(values) > 2 and values[-1] < -1e30 else None
        broken = (
            excess(b, r.lower, r.upper) > TOLERANCE for r, b in zip(rows, bodies, strict=True)
        )
        if any(broken) or (values and value > values[-1]):
            return None
        values.append(value)
    return values


def plunges(values: list[float]) -> bool:
    """Whether the gains of the last steps show no sign of dying out, as a logarithm's do not."""
    last, before = values[-2] - values[-1], values[-3] - values[-2]
    return before > 1e-6 and last >= 0.99 * before
