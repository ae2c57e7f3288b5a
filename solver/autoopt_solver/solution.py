"""The checked result of a solve.

Variables and rows are keyed by their Pyomo names (`component.name`). Objective values, bounds and
prices are in the sense that the model states. Ranges may be infinite.
"""

from dataclasses import dataclass, field
from typing import Literal

Status = Literal["optimal", "feasible", "infeasible", "unbounded", "pareto", "no_solution_found"]

TOLERANCE = 1e-6
"""The largest absolute violation of a row, bound or integrality that a solution may have."""


@dataclass(frozen=True)
class RowReport:
    """One constraint at the solution."""

    activity: float
    """The value of the constraint's body."""
    slack: float
    """The distance to its nearer limit."""
    binding: bool
    shadow_price: float | None = None
    """The objective's change for a unit increase of the right-hand side."""
    allowable_increase: float | None = None
    """How far the right-hand side can rise while that price holds. Linear programs only."""
    allowable_decrease: float | None = None


@dataclass(frozen=True)
class VariableReport:
    """One variable at the solution."""

    reduced_cost: float
    """The objective's change for a unit increase of the bound at which the variable rests."""
    cost: float | None = None
    """Its coefficient in the objective. This and the ranges are for linear programs only."""
    allowable_increase: float | None = None
    """How far that coefficient can rise while the solution stays optimal."""
    allowable_decrease: float | None = None
    bound_range: tuple[float, float] | None = None
    """The values of the bound at which it rests, if any, over which `reduced_cost` holds."""


@dataclass(frozen=True)
class Sensitivity:
    """Slacks for every model; prices and reduced costs for continuous, smooth ones."""

    rows: dict[str, RowReport]
    variables: dict[str, VariableReport] = field(default_factory=dict)


@dataclass(frozen=True)
class Conflict:
    """Requirements that cannot hold together, though they can if any one is dropped."""

    rows: tuple[str, ...] = ()
    lower_bounds: tuple[str, ...] = ()
    """The variables whose lower bound takes part."""
    upper_bounds: tuple[str, ...] = ()
    integers: tuple[str, ...] = ()
    """The variables whose integrality takes part."""


@dataclass(frozen=True)
class Ray:
    """From `origin`, every step along `direction` is feasible and improves the objective."""

    origin: dict[str, float]
    direction: dict[str, float]
    """Only the variables that move."""


@dataclass(frozen=True)
class FrontPoint:
    objectives: tuple[float, ...]
    """In the order in which the model declares them."""
    values: dict[str, float]


@dataclass(frozen=True)
class Split:
    """How BOBD divided the variables when it ended."""

    upper: tuple[str, ...]
    lower: tuple[str, ...]
    p_values: dict[str, float] = field(default_factory=dict)
    """From LR-VCM's last regression, for the variables that it tested."""


@dataclass(frozen=True)
class Solution:
    status: Status
    method: str
    """What produced the answer, such as `highs`, `bobd` or `bobd+scip`."""
    message: str = ""
    """Why the status is not `optimal`, in words that name no Pyomo component."""
    objective: float | None = None
    bound: float | None = None
    """A proved limit on the objective of any feasible point."""
    values: dict[str, float] = field(default_factory=dict)
    max_violation: float | None = None
    """Recomputed on the Pyomo model as written; for a front, the largest of its points."""
    sensitivity: Sensitivity | None = None
    unique: bool | None = None
    """Whether this is the only optimal point; None where that is not known."""
    alternative: dict[str, float] | None = None
    """Another optimal point, when `unique` is False."""
    conflict: Conflict | None = None
    ray: Ray | None = None
    front: tuple[FrontPoint, ...] = ()
    split: Split | None = None
    stopped: Literal["time_limit", "interrupted"] | None = None
    """Set when the time limit, Ctrl-C or `stop` ended the solve early."""
    seconds: float = 0.0
