"""From a Pyomo model to its Solution: translate, solve, check on the model as written, analyse."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from autoopt_solver import router
from autoopt_solver.analysis.conflict import find_conflict
from autoopt_solver.analysis.sensitivity import sensitivity
from autoopt_solver.analysis.uniqueness import uniqueness
from autoopt_solver.intake.check import Check
from autoopt_solver.intake.model import Model
from autoopt_solver.options import ModelError, Options
from autoopt_solver.problem import Outcome, Problem, margin
from autoopt_solver.run import Run
from autoopt_solver.solution import TOLERANCE, FrontPoint, Ray, Solution, Split, Status

_MESSAGES = {
    "feasible": "This is the best point found. It is not proved to be optimal.",
    "infeasible": "No point satisfies all the constraints.",
    "unbounded": "The objective improves without limit.",
    "pareto": "There are several objectives: these points are the best trade-offs found.",
    "no_solution_found": "The search found no feasible point. That does not prove there is none.",
}
_STOPS = {"time_limit": "The time limit was reached.", "interrupted": "The solve was stopped."}


def solve_model(source: Any, options: Options) -> Solution:
    run = Run(options)
    with run.catching_interrupts(), np.errstate(all="ignore"):
        try:
            model = Model(source)
        except RecursionError as error:
            raise ModelError("An expression of the model is nested too deeply.") from error
        run.names, run.sense = model.names, model.leader.senses[0]
        several = len(model.leader.objectives) > 1
        solution = _front(model, run) if several else _single(model, run)
    run.raise_failure()
    message = solution.message or _MESSAGES.get(solution.status, "")
    if run.stopped and message:
        message = f"{_STOPS[run.stopped]} {message}"
    return replace(solution, message=message, stopped=run.stopped, seconds=run.seconds)


def _optimise(model: Model, problem: Problem, run: Run) -> Outcome:
    """Minimise over `problem`, which extends the model's own, with followers and robust rows."""

    def with_followers(master: Problem) -> Outcome:
        if not model.leader.followers:
            return router.optimise(master, run, run.options.method, ranging=run.options.analyse)
        from autoopt_solver import bilevel

        return bilevel.optimise(master, model.leader.followers, run, run.options.method)

    if model.robust:
        from autoopt_solver import robust

        outcome = robust.optimise(problem, model.robust, run, with_followers)
    else:
        outcome = with_followers(problem)
    if outcome.status in ("optimal", "infeasible") and model.loses_points:
        status: Status = "no_solution_found" if outcome.x is None else "feasible"
        return replace(outcome, status=status, bound=-math.inf)
    return outcome


def _single(model: Model, run: Run) -> Solution:
    outcome = _optimise(model, model.problem, run)
    solution = _checked(model, outcome, run)
    if not run.options.analyse or run.halted() or model.robust or model.leader.followers:
        return solution
    with run.muted():
        if solution.status == "optimal" and solution.unique is None:
            unique, other = uniqueness(model.problem, outcome, list(model.names), run)
            alternative = None if other is None else _named(model, other)
            return replace(solution, unique=unique, alternative=alternative)
    return solution


def _checked(model: Model, outcome: Outcome, run: Run) -> Solution:
    bound = run.sense * min(outcome.bound, outcome.value) if math.isfinite(outcome.bound) else None
    solution = Solution(outcome.status, outcome.method, outcome.message, bound=bound)
    plain = not model.robust and not model.leader.followers
    if outcome.x is None:
        if outcome.status == "infeasible" and run.options.analyse:
            with run.muted():
                conflict = find_conflict(model.problem, model.names, run, known=plain)
            return replace(solution, conflict=conflict, bound=None)
        return solution
    check = Check(model, outcome.x)
    violation = max(check.violation, outcome.violation)
    if violation > TOLERANCE:
        message = f"The solver's point was rejected: it breaks the model by {violation:.3g}."
        return Solution("no_solution_found", outcome.method, message)
    if outcome.direction is not None:
        moves = {name: step for name, step in _named(model, outcome.direction).items() if step}
        return replace(solution, ray=Ray(_named(model, outcome.x), moves))
    objective = check.objectives[0] + 0.0
    if abs(objective - run.sense * outcome.value) > margin(objective):
        solution = replace(solution, status="feasible", bound=None)
    if outcome.alternative is not None and solution.status == "optimal":
        solution = replace(solution, unique=False, alternative=_named(model, outcome.alternative))
    return replace(
        solution,
        objective=objective,
        values=_named(model, outcome.x),
        max_violation=violation,
        sensitivity=sensitivity(model, outcome, check, run, priced=plain),
        split=_split(model, outcome),
    )


def _front(model: Model, run: Run) -> Solution:
    from autoopt_solver import pareto

    plain = not model.robust and not model.leader.followers
    result = pareto.front(
        model.problem, model.leader.objectives, run, lambda p: _optimise(model, p, run), plain
    )
    if isinstance(result, Outcome):
        return replace(_checked(model, result, run), bound=None)
    checks = [(Check(model, x), x) for x in result.points]
    checks = [(check, x) for check, x in checks if check.violation <= TOLERANCE]
    if not checks:
        return Solution("no_solution_found", result.method)
    return Solution(
        "pareto",
        result.method,
        max_violation=max(check.violation for check, _ in checks),
        front=tuple(FrontPoint(tuple(check.objectives), _named(model, x)) for check, x in checks),
    )


def _named(model: Model, x: np.ndarray) -> dict[str, float]:
    values = (x + 0.0).tolist()
    return {name: values[index] for index, name in model.names.items()}


def _split(model: Model, outcome: Outcome) -> Split | None:
    upper, p_values = outcome.upper_level, outcome.p_values
    if upper is None or p_values is None:
        return None
    return Split(
        tuple(name for index, name in model.names.items() if upper[index]),
        tuple(name for index, name in model.names.items() if not upper[index]),
        {name: p for name, p in _named(model, p_values).items() if not math.isnan(p)},
    )
