"""A Pyomo model in, a checked solution out."""

from typing import Any

from autoopt_solver.options import METHODS, PRESETS, Method, ModelError, Options, Progress
from autoopt_solver.solution import (
    TOLERANCE,
    Conflict,
    FrontPoint,
    Ray,
    RowReport,
    Sensitivity,
    Solution,
    Split,
    Status,
    VariableReport,
)

__all__ = [
    "METHODS",
    "PRESETS",
    "TOLERANCE",
    "Conflict",
    "FrontPoint",
    "Method",
    "ModelError",
    "Options",
    "Progress",
    "Ray",
    "RowReport",
    "Sensitivity",
    "Solution",
    "Split",
    "Status",
    "VariableReport",
    "solve",
]


def solve(model: Any, **options: Any) -> Solution:
    """Solve a Pyomo model, which is left unchanged. The keywords are the fields of `Options`.

    Infeasible and unbounded are statuses. ModelError means that the model cannot be solved as it
    is written, or not by the method asked for.
    """
    # Imported here, so that the types above cost no import of Pyomo or NumPy.
    from autoopt_solver.pipeline import solve_model

    return solve_model(model, Options(**options))
