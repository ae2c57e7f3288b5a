"""Newton steps that take a nearly feasible point onto its constraints.

Where a constraint is flat at the optimum, as x^3 >= 0 is, a violation of 1e-9 buys an error of
1e-3 in the answer. Solvers take that bargain, and this gives it back.
"""

from dataclasses import replace

import numpy as np

from autoopt_solver.algebra.calculus import gradient
from autoopt_solver.algebra.expression import Expr, evaluate
from autoopt_solver.problem import Outcome, Problem, bounded

_STEPS = 80
_LARGEST = 200
"""Each step is a dense solve in this many variables at most."""


def restored(problem: Problem, outcome: Outcome) -> Outcome:
    if outcome.x is None or problem.size > _LARGEST or not problem.is_smooth:
        return outcome
    x = outcome.x.copy()
    rows = [row for row in problem.rows if row.when is None or x[row.when] > 0.5]
    lower, upper = np.array([(row.lower, row.upper) for row in rows]).reshape(-1, 2).T
    slopes: dict[int, dict[int, Expr]] = {}
    free = ~problem.integer & (problem.lower < problem.upper)
    best, least = x, np.inf
    for _ in range(_STEPS):
        values = np.array(evaluate([row.body for row in rows], x))
        errors = values - values.clip(lower, upper)
        worst = abs(errors).max(initial=0.0)
        if worst < least:
            best, least = x, worst
        held = {*np.flatnonzero((errors != 0) | (lower == upper)).tolist()} - slopes.keys()
        if worst == 0 or not np.isfinite(worst):
            break
        slopes |= {k: gradient(rows[k].body) for k in sorted(held)}
        jacobian = np.zeros((len(slopes), problem.size))
        for line, partials in zip(jacobian, slopes.values(), strict=True):
            line[list(partials)] = evaluate(list(partials.values()), x)
        free &= np.isfinite(jacobian).all(axis=0)
        step = np.zeros(problem.size)
        step[free] = np.linalg.lstsq(jacobian[:, free], -errors[list(slopes)], rcond=1e-30)[0]
        if not 1e-11 < abs(step / (1 + abs(x))).max() < 0.05:
            break
        moved = x + step
        x = moved.clip(problem.lower, problem.upper)
        free &= x == moved
    value, violation = problem.assess(best)
    if not violation <= problem.assess(outcome.x)[1] / 100:
        return outcome
    return bounded(replace(outcome, x=best, value=value), outcome.bound)
