"""Rows that must hold over a whole set of data, by adding the worst case until none is broken."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from autoopt_solver import router
from autoopt_solver.algebra.expression import Expr, constant, evaluate
from autoopt_solver.algebra.intervals import INF
from autoopt_solver.intake.model import Robust
from autoopt_solver.options import ModelError
from autoopt_solver.problem import Outcome, Problem, Row, other_values, rows_at
from autoopt_solver.run import Run
from autoopt_solver.solution import TOLERANCE

_ROUNDS = 300
_FAR = 1e6


def optimise(
    problem: Problem, families: list[Robust], run: Run, solve: Callable[[Problem], Outcome]
) -> Outcome:
    run.report("robust")
    with run.muted():
        cuts: list[Row] = []
        for family in families:
            if any(row.variables - set(family.uncertain) for row in family.within):
                raise ModelError("An uncertainty set cannot depend on the decision variables.")
            some = _worst_case(
                problem, family, constant(0), problem.clip(np.zeros(problem.size)), run
            )
            if some.status == "infeasible":
                raise ModelError(
                    "An uncertainty set is empty, so its constraint would mean nothing."
                )
            cuts += [] if some.x is None else _at(family.rows, family, some.x)
        for _ in range(_ROUNDS):
            outcome = solve(problem.extended(cuts))
            if outcome.x is None:
                return outcome
            points = [outcome.x]
            if outcome.direction is not None:
                points.append(outcome.x + _FAR * outcome.direction)
            audits = [_audit(problem, family, x, run) for family in families for x in points]
            violation = max(worst for worst, _, _ in audits)
            if run.halted():
                break
            if violation <= TOLERANCE / 2:
                return _accepted(outcome, violation, all(proved for _, proved, _ in audits))
            cuts += [cut for _, _, new in audits for cut in new]
    message = "No point was found that holds for all the uncertain data."
    return Outcome("no_solution_found", outcome.method, bound=outcome.bound, message=message)


def _accepted(outcome: Outcome, violation: float, proved: bool) -> Outcome:
    outcome = replace(outcome, method=f"robust+{outcome.method}", violation=violation)
    if proved:
        return outcome
    message = "The point withstands the worst data found, which are not proved to be the worst."
    return replace(outcome, status="feasible", direction=None, message=message)


def _audit(
    problem: Problem, family: Robust, x: np.ndarray, run: Run
) -> tuple[float, bool, list[Row]]:
    """The largest violation at `x`, whether that is proved, and the rows that cut `x` off."""
    largest, proved, cuts = 0.0, True, []
    for row in family.rows:
        for over in row.excesses:
            worst = _worst_case(problem, family, over, x, run)
            proved &= worst.is_verdict
            if worst.x is None:
                largest = INF
                continue
            data = worst.x
            if worst.direction is not None:
                data = data + (1 + 10 * abs(worst.value)) * _FAR**0.5 * worst.direction
            [violation] = evaluate([over], data)
            largest = max(largest, violation if worst.direction is None else INF)
            if violation > TOLERANCE / 10:
                cuts += _at([row], family, data)
    return largest, proved, cuts


def _worst_case(problem: Problem, family: Robust, over: Expr, x: np.ndarray, run: Run) -> Outcome:
    adversary = replace(problem, objective=-over, rows=tuple(family.within))
    return router.optimise(adversary.holding(other_values(x, family.uncertain)), run, effort=0.2)


def _at(rows: list[Row], family: Robust, data: np.ndarray) -> list[Row]:
    return list(rows_at(rows, {index: data[index] for index in family.uncertain}))
