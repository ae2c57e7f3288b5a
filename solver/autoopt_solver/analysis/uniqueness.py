"""Whether an optimum is the only one, by a search of the set of optimal points."""

from dataclasses import replace

import numpy as np

from autoopt_solver.algebra.calculus import least_eigenvalue, quadratic
from autoopt_solver.algebra.expression import combine, evaluate, variable
from autoopt_solver.backends import highs
from autoopt_solver.problem import Outcome, Problem, Row, found, margin
from autoopt_solver.router import linear_form, objective_unit
from autoopt_solver.run import Run

_LARGEST_CONTINUOUS = 2000
_LARGEST_INTEGER = 120
"""Past these numbers of variables the question could cost more than the solve did."""
_NODES = 100


def uniqueness(
    problem: Problem, outcome: Outcome, shown: list[int], run: Run
) -> tuple[bool | None, np.ndarray | None]:
    """The answer, where it is known, and another optimum that differs in a variable `shown`."""
    x = outcome.x
    assert x is not None
    if problem.size > (_LARGEST_CONTINUOUS if problem.is_continuous else _LARGEST_INTEGER):
        return None, None
    unit = objective_unit(problem)
    if _is_strictly_convex(problem) or _is_dual_nondegenerate(problem, outcome, unit):
        return True, None
    problem = replace(problem, objective=problem.objective * (1 / unit))
    outcome = replace(outcome, value=outcome.value / unit)
    form = linear_form(problem)
    face = None if form is None else _optimal_face(form, outcome)
    if face is None:
        return None, None
    # Along a generic direction, the face has no extent only if it is a single point.
    weights = np.random.default_rng(0).uniform(1, 2, len(shown))
    direction = combine(zip(weights.tolist(), map(variable, shown), strict=True))
    unique: bool | None = True
    for objective in (direction, -direction):
        far = highs.solve(replace(face, objective=objective), run, nodes=_NODES)
        if far.x is not None:
            point = far.x if far.direction is None else far.x + far.direction
            other = found(problem, "", [point])
            distant = abs(point[: problem.size] - x) > 1e-5 * np.maximum(1, abs(x))
            if distant[shown].any() and other.value <= outcome.value + margin(0):
                return False, other.x
        if far.status != "optimal":
            unique = None
    return unique, None


def _is_strictly_convex(problem: Problem) -> bool:
    form = None if problem.objective.is_linear else quadratic(problem.objective)
    if form is None or not problem.is_continuous or not problem.is_convex:
        return False
    hessian = form.hessian(np.flatnonzero(problem.lower < problem.upper).tolist())
    return least_eigenvalue(hessian) > 1e-9


def _is_dual_nondegenerate(problem: Problem, outcome: Outcome, unit: float) -> bool:
    """In a linear program, as many priced limits as variables pin the optimum to one vertex."""
    prices = outcome.prices
    if prices is None or not problem.is_linear:
        return False
    priced = abs(np.concatenate([prices.rows, prices.columns])) > 1e-7 * unit
    return int(priced.sum()) == problem.size


def _optimal_face(form: Problem, outcome: Outcome) -> Problem | None:
    if form.objective.is_linear:
        return form.extended([Row(form.objective, upper=outcome.value)])
    # All the optima of a convex quadratic share its Hessian's image and its linear part.
    terms, x = quadratic(form.objective), outcome.x
    assert terms is not None and x is not None
    if form.size != len(x):
        return None
    columns = [variable(i) for i in range(form.size)]
    hessian = terms.hessian(list(range(form.size)))
    shared = [combine(zip(row.tolist(), columns, strict=True)) for row in hessian]
    shared.append(combine((weight, columns[i]) for i, weight in terms.linear.items()))
    return form.extended(Row(e, v, v) for e, v in zip(shared, evaluate(shared, x), strict=True))
