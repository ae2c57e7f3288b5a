"""A Pyomo model in, a checked solution out."""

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
]
