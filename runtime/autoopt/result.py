"""What solving one input gives: plain, frozen, picklable values under the user's own names."""

import json
import logging
import math
from dataclasses import dataclass, field, fields, is_dataclass
from types import UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

from autoopt.errors import InputError
from autoopt.transcript import Box, Doubt, Entity, Origin, Span, Suggestion, Transcript
from autoopt_solver import ModelError

Status = Literal[
    "optimal",
    "feasible",
    "infeasible",
    "unbounded",
    "pareto",
    "needs_data",
    "no_solution_found",
    "error",
]
VERDICTS = frozenset({"optimal", "feasible", "infeasible", "unbounded", "pareto"})


@dataclass(frozen=True)
class Seconds:
    """Wall time of each stage."""

    read: float = 0.0
    translate: float = 0.0
    solve: float = 0.0

    @property
    def total(self) -> float:
        return self.read + self.translate + self.solve


@dataclass(frozen=True)
class FrontPoint:
    """One point of a Pareto front, with the objectives in the order written."""

    objectives: tuple[float, ...]
    variables: dict[str, float]


@dataclass(frozen=True)
class Row:
    """A constraint or bound as LaTeX, and the place in `Result.latex` that states it."""

    latex: str
    span: Span | None = None


@dataclass(frozen=True)
class ConstraintReport:
    """A constraint at the solution. The shadow price holds for right sides within `rhs_range`."""

    row: Row
    value: float
    slack: float
    binding: bool
    shadow_price: float | None = None
    rhs_range: tuple[float, float] | None = None


@dataclass(frozen=True)
class VariableReport:
    """A variable at the solution, which stays optimal for coefficients within `cost_range`."""

    name: str
    value: float
    reduced_cost: float | None = None
    cost: float | None = None
    cost_range: tuple[float, float] | None = None


@dataclass(frozen=True)
class Sensitivity:
    """What the solution depends on. `unique` is None where that is not known."""

    constraints: tuple[ConstraintReport, ...] = ()
    variables: tuple[VariableReport, ...] = ()
    unique: bool | None = None
    alternative: dict[str, float] | None = None  # another optimal point


@dataclass(frozen=True)
class Parameter:
    """A given symbol: its key in the data, and the names of its dimensions, such as ("m", "n")."""

    symbol: str
    shape: tuple[str, ...] = ()
    kind: str = "number"  # or size, array, set, random, function
    sizes: tuple[int | None, ...] = ()  # of the dimensions, where they are known


@dataclass(frozen=True)
class Split:
    """The variables that BOBD searched with its genetic algorithm, and those it solved for."""

    upper: tuple[str, ...]
    lower: tuple[str, ...]


@dataclass(frozen=True)
class Progress:
    """The state of a running solve. `objective` is the best feasible value so far."""

    stage: str
    seconds: float
    objective: float | None = None
    bound: float | None = None
    split: Split | None = None


@dataclass(frozen=True)
class Result:
    """The answer to one input. Fields are the keys of the JSON, described in docs/api.md."""

    input: str = ""
    status: Status = "error"
    message: str | None = None
    objective: float | None = None
    variables: dict[str, float] = field(default_factory=dict)
    max_violation: float | None = None
    front: tuple[FrontPoint, ...] = ()
    latex: str = ""
    statements: tuple[str, ...] = ()
    pyomo: str = ""
    doubts: tuple[Doubt, ...] = ()
    suggestions: tuple[Suggestion, ...] = ()
    method: str | None = None
    seconds: Seconds = Seconds()
    others: tuple["Result", ...] = ()

    rows: tuple[Row, ...] = ()  # the statements, each with its place in `latex`
    bound: float | None = None  # on the objective, where optimality was not proved
    stopped: Literal["time_limit", "interrupted"] | None = None
    sensitivity: Sensitivity | None = None
    conflict: tuple[Row, ...] = ()  # infeasible: rows that cannot hold together
    ray: dict[str, float] = field(default_factory=dict)  # unbounded: the escaping direction
    split: Split | None = None
    senses: tuple[str, ...] = ()  # "min" or "max" for each objective
    roles: dict[str, str] = field(default_factory=dict)  # "variable" or "parameter"
    parameters: tuple[Parameter, ...] = ()
    missing: tuple[Parameter, ...] = ()  # those without a value
    error_span: Span | None = None

    origins: tuple[Origin, ...] = ()
    left_out: tuple[Box, ...] = ()
    text: str = ""
    entities: tuple[Entity, ...] = ()

    @property
    def needs_review(self) -> bool:
        """Whether a person should check the reading before trusting the answer."""
        return bool(self.doubts)

    @property
    def has_verdict(self) -> bool:
        """Whether every formulation in the input was solved, or shown to have no optimum."""
        return all(result.status in VERDICTS for result in (self, *self.others))

    @property
    def transcript(self) -> Transcript:
        """What was read, ready to be edited and solved again."""
        return Transcript(
            self.latex, self.doubts, self.origins, self.left_out, self.text, self.entities
        )

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON values. An infinite or undefined number becomes None."""
        return _plain(self)

    @classmethod
    def from_dict(cls, plain: dict[str, Any]) -> "Result":
        """The inverse of `to_dict`."""
        return _typed(plain, cls)

    def to_json(self) -> str:
        """One line of strict JSON, in ASCII so that no console's encoding can spoil it."""
        return json.dumps(self.to_dict(), allow_nan=False)


def failure(error: Exception) -> Result:
    """The result of an input that raised this. Our own faults too cost only that input."""
    if isinstance(error, InputError):
        return Result(message=str(error), error_span=error.span)
    if isinstance(error, ModelError):
        return Result(message=str(error))
    if isinstance(error, MemoryError):
        return Result(message="There is not enough memory for this input.")
    logging.getLogger("autoopt").debug("An input could not be solved", exc_info=error)
    detail = " ".join(str(error).split())[:200]
    return Result(message=f"A fault in AutoOpt stopped this ({type(error).__name__}: {detail}).")


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, Span | Box):
        return value._asdict()
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if is_dataclass(value):
        plain = {item.name: _plain(getattr(value, item.name)) for item in fields(value)}
        if isinstance(value, Result):
            plain["needs_review"] = value.needs_review
        return plain
    return value


def _typed(value: Any, kind: Any) -> Any:
    if value is None:
        return None
    if isinstance(kind, UnionType) or type(None) in get_args(kind):
        return _typed(value, get_args(kind)[0])
    if kind == tuple[float, float]:
        low, high = value
        return (-math.inf if low is None else low, math.inf if high is None else high)
    if get_origin(kind) is tuple:
        return tuple(_typed(item, get_args(kind)[0]) for item in value)
    if isinstance(kind, type) and (kind in (Span, Box) or is_dataclass(kind)):
        hints = get_type_hints(kind)
        return kind(**{key: _typed(value[key], hints[key]) for key in hints if key in value})
    return value
