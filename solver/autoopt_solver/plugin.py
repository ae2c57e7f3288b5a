"""Importing this module registers `SolverFactory("bobd")` and `SolverFactory("autoopt")`."""

from typing import Any, Self

from pyomo.core import Constraint, Suffix, Var
from pyomo.opt import SolverFactory, SolverResults, SolverStatus, TerminationCondition

from autoopt_solver import Method, Progress, Solution, solve

_CONDITIONS = {
    "optimal": TerminationCondition.optimal,
    "feasible": TerminationCondition.feasible,
    "pareto": TerminationCondition.feasible,
    "infeasible": TerminationCondition.infeasible,
    "unbounded": TerminationCondition.unbounded,
    "no_solution_found": TerminationCondition.noSolution,
}


@SolverFactory.register("autoopt", doc="The solver that fits the model, with a checked result")
class AutoOptSolver:
    """`options` are those of `autoopt_solver.solve`. The full Solution is `results.autoopt`."""

    method: Method = "auto"

    def __init__(self, options: dict[str, Any] | None = None, **settings: Any) -> None:
        self.options = {**(options or {}), **settings}

    def available(self, exception_flag: bool = True) -> bool:
        return True

    def license_is_valid(self) -> bool:
        return True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """There is no process or file to release."""

    def solve(
        self,
        model: Any,
        tee: bool = False,
        load_solutions: bool = True,
        timelimit: float | None = None,
        options: dict[str, Any] | None = None,
        **settings: Any,
    ) -> SolverResults:
        # Programs written for other solvers pass these, and none has a meaning without files.
        for name in ("keepfiles", "symbolic_solver_labels", "warmstart", "logfile"):
            settings.pop(name, None)
        defaults = {
            "method": self.method,
            "time_limit": timelimit,
            "progress": _log if tee else None,
        }
        solution = solve(model, **{**defaults, **self.options, **(options or {}), **settings})
        if load_solutions:
            load(model, solution)
        results = SolverResults()
        results.solver.name = solution.method
        results.solver.status = SolverStatus.ok if solution.values else SolverStatus.warning
        results.solver.termination_condition = _CONDITIONS[solution.status]
        results.solver.message = solution.message
        results.solver.wallclock_time = solution.seconds
        # SolverResults would wrap an ordinary attribute in one of its own containers.
        results.__dict__["autoopt"] = solution
        return results


@SolverFactory.register("bobd", doc="Bilevel optimization based decomposition")
class BobdSolver(AutoOptSolver):
    method: Method = "bobd"


def load(model: Any, solution: Solution) -> None:
    """Put the solution's values into the model, and its prices into suffixes `dual` and `rc`."""
    values = solution.front[0].values if solution.front else solution.values
    for name, value in values.items():
        if (var := model.find_component(name)) is not None and var.ctype is Var:
            var.set_value(value, skip_validation=True)
    if solution.sensitivity is None:
        return
    prices = {name: row.shadow_price for name, row in solution.sensitivity.rows.items()}
    costs = {name: column.reduced_cost for name, column in solution.sensitivity.variables.items()}
    for suffix_name, kind, numbers in (("dual", Constraint, prices), ("rc", Var, costs)):
        suffix = model.component(suffix_name)
        if isinstance(suffix, Suffix) and suffix.import_enabled():
            for component in model.component_data_objects(kind, active=True):
                if numbers.get(component.name) is not None:
                    suffix[component] = numbers[component.name]


def _log(event: Progress) -> None:
    best = "" if event.objective is None else f"  best {event.objective:.9g}"
    print(f"{event.seconds:8.3f} s  {event.stage}{best}")
