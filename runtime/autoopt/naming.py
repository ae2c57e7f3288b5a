"""Each stage's findings, put into a result under the names and rows that the user wrote."""

import functools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import autoopt_solver as solver
from autoopt.notation import Statement, Translation
from autoopt.result import (
    ConstraintReport,
    FrontPoint,
    Parameter,
    Progress,
    Result,
    Row,
    Sensitivity,
    Split,
    VariableReport,
)
from autoopt.transcript import Transcript

T = TypeVar("T")
_MOST_BOUNDED = 1000  # variables, past which their bounds would bury the constraints in a report


def transcribed(result: Result, transcript: Transcript) -> Result:
    return replace(result, **vars(transcript))


def described(result: Result, translation: Translation) -> Result:
    """The model before it is solved."""
    formulation, model = translation.formulation, translation.model
    return replace(
        result,
        status="needs_data" if model is None else "no_solution_found",
        message=translation.message if model is None else "It has not been solved yet.",
        statements=tuple(statement.latex for statement in formulation.statements),
        rows=_rows(formulation.statements),
        pyomo=translation.script,
        suggestions=formulation.suggestions,
        roles={symbol.key: symbol.role for symbol in formulation.symbols},
        senses=() if model is None else _senses(model),
        parameters=_parameters(translation.parameters),
        missing=_parameters(translation.missing),
    )


def solved(result: Result, solution: solver.Solution, translation: Translation) -> Result:
    @functools.cache
    def user_name(name: str) -> str | None:
        """None for a variable that the translation added."""
        return variable.name if (variable := translation.variable(name)) else None

    def named(values: Mapping[str, T]) -> dict[str, T]:
        return {own: value for name, value in values.items() if (own := user_name(name))}

    return replace(
        result,
        status=solution.status,
        message=solution.message or None,
        objective=solution.objective if result.senses else None,
        variables=_signless(named(solution.values)),
        max_violation=solution.max_violation,
        front=tuple(
            FrontPoint(point.objectives, _signless(named(point.values))) for point in solution.front
        ),
        method=solution.method,
        bound=solution.bound,
        stopped=solution.stopped,
        sensitivity=_sensitivity(solution, translation, named),
        conflict=_conflict(solution.conflict, translation) if solution.conflict else (),
        ray=named(solution.ray.direction) if solution.ray else {},
        split=_split(solution.split, translation) if solution.split else None,
    )


def progress(state: solver.Progress, translation: Translation) -> Progress:
    split = _split(state, translation) if state.upper or state.lower else None
    return Progress(state.stage, state.seconds, state.objective, state.bound, split)


def _senses(model: Any) -> tuple[str, ...]:
    from pyomo.core import Objective

    objectives = model.component_data_objects(Objective, active=True, descend_into=False)
    return tuple("min" if objective.is_minimizing() else "max" for objective in objectives)


def _parameters(found: Iterable[Any]) -> tuple[Parameter, ...]:
    return tuple(Parameter(item.key, item.shape, item.kind, item.sizes) for item in found)


def _rows(statements: Iterable[Statement | None]) -> tuple[Row, ...]:
    return tuple(Row(statement.latex, statement.span) for statement in statements if statement)


def _signless(values: dict[str, float]) -> dict[str, float]:
    """Adding zero turns -0.0 into 0.0."""
    return {name: value + 0.0 for name, value in values.items()}


def _split(split: solver.Split | solver.Progress, translation: Translation) -> Split:
    def named(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(variable.name for name in names if (variable := translation.variable(name)))

    return Split(named(split.upper), named(split.lower))


def _conflict(conflict: solver.Conflict, translation: Translation) -> tuple[Row, ...]:
    statements = [
        *map(translation.row, conflict.rows),
        *(translation.bound(name, "lower") for name in conflict.lower_bounds),
        *(translation.bound(name, "upper") for name in conflict.upper_bounds),
        *(translation.bound(name, "integer") for name in conflict.integers),
    ]
    return tuple(dict.fromkeys(_rows(statements)))


def _sensitivity(
    solution: solver.Solution,
    translation: Translation,
    named: Callable[[Mapping[str, Any]], dict[str, Any]],
) -> Sensitivity | None:
    from pyomo.core import Constraint, Var

    if solution.sensitivity is None:
        return None
    constraints = []
    for constraint in translation.model.component_data_objects(Constraint, active=True):
        row = solution.sensitivity.rows.get(name := constraint.name)
        if row and (statement := translation.row(name)):
            limits = [limit for limit in (constraint.lb, constraint.ub) if limit is not None]
            distances = [abs(limit - row.activity) for limit in limits]
            side = limits[distances.index(min(distances))] if limits else None
            constraints.append(
                ConstraintReport(
                    Row(statement.latex, statement.span),
                    row.activity,
                    row.slack,
                    row.binding,
                    row.shadow_price,
                    _range(side, row),
                )
            )
    if len(solution.values) <= _MOST_BOUNDED:
        for variable in translation.model.component_data_objects(Var):
            if variable.name in solution.values and not variable.is_binary():
                constraints += _bounds(variable, solution, translation)
        constraints.sort(key=lambda report: report.row.span.start if report.row.span else 0)
    values = named(solution.values)
    variables = tuple(
        VariableReport(name, values[name], item.reduced_cost, item.cost, _range(item.cost, item))
        for name, item in named(solution.sensitivity.variables).items()
    )
    alternative = solution.alternative and _signless(named(solution.alternative))
    return Sensitivity(tuple(constraints), variables, solution.unique, alternative)


def _bounds(
    variable: Any, solution: solver.Solution, translation: Translation
) -> Iterator[ConstraintReport]:
    """To its author, "x <= 4" is a constraint like any other. A sign is not."""
    value = solution.values[name := variable.name]
    column = solution.sensitivity and solution.sensitivity.variables.get(name)
    limits = {"lower": variable.lb, "upper": variable.ub}
    stated = {
        statement: side
        for side, limit in limits.items()
        if limit and (statement := translation.bound(name, side))
    }
    for statement, side in stated.items():
        slack = abs(limits[side] - value)
        is_binding = slack <= solver.TOLERANCE * max(1, abs(value))
        price, reach = None, None
        if column and not is_binding:
            price = 0.0
            if column.cost is not None:  # only a linear program has ranges
                reach = (value, math.inf) if side == "upper" else (-math.inf, value)
        elif column and (variable.lb != variable.ub or len(stated) == 1):
            price, reach = column.reduced_cost, column.bound_range
        yield ConstraintReport(
            Row(statement.latex, statement.span),
            value,
            0.0 if is_binding else slack,
            is_binding,
            price,
            reach,
        )


def _range(
    value: float | None, report: solver.RowReport | solver.VariableReport
) -> tuple[float, float] | None:
    if value is None or report.allowable_decrease is None or report.allowable_increase is None:
        return None
    return value - report.allowable_decrease, value + report.allowable_increase
