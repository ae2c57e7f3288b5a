"""What a caller can ask of a solve, and what the solve reports while it runs."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, get_args

from autoopt_solver.bobd.settings import Settings

Method = Literal["auto", "bobd", "highs", "ipopt", "scip", "ga"]
METHODS: tuple[Method, ...] = get_args(Method)
Preset = Literal["tuned", "paper"]
PRESETS: tuple[Preset, ...] = get_args(Preset)


class ModelError(ValueError):
    """The model cannot be solved as given, or not by the method asked for. The text says why."""


@dataclass(frozen=True)
class Progress:
    """The state of a running solve. Values are in the sense of the model's objective."""

    stage: str
    """What is running: `highs`, `ipopt`, `scip`, `bobd`, `ga`, `pareto`, `bilevel`, ..."""
    seconds: float
    objective: float | None = None
    """The best feasible value so far."""
    bound: float | None = None
    generation: int | None = None
    upper: tuple[str, ...] = ()
    """BOBD's current split."""
    lower: tuple[str, ...] = ()


@dataclass(frozen=True)
class Options:
    """The keyword arguments of `solve`."""

    method: Method = "auto"
    seed: int = 0
    time_limit: float | None = None
    """Seconds. Searches are budgeted by work, so only this limit makes a run unrepeatable."""
    progress: Callable[[Progress], None] | None = None
    """Called on the solving thread at each new stage, generation and better point."""
    stop: Callable[[], bool] | None = None
    """Polled often, as with `threading.Event().is_set`. True ends the solve with its best point."""
    analyse: bool = True
    """Whether to add ranging, uniqueness, a conflict or a ray, which cost further solves."""
    preset: Preset | Settings = "tuned"
    """BOBD's settings."""
    ipopt: Literal["casadi", "cyipopt"] = "casadi"
    front_size: int = 40
    """The most points on a Pareto front."""

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise ValueError(f"method must be one of {', '.join(METHODS)}, not {self.method!r}")
        if self.preset not in PRESETS and not isinstance(self.preset, Settings):
            raise ValueError(f"preset must be one of {', '.join(PRESETS)}, not {self.preset!r}")
        if self.ipopt not in ("casadi", "cyipopt"):
            raise ValueError(f"ipopt must be casadi or cyipopt, not {self.ipopt!r}")
        if self.time_limit is not None and (math.isnan(self.time_limit) or self.time_limit <= 0):
            raise ValueError("time_limit must be a positive number of seconds")
        if self.seed < 0:
            raise ValueError("seed must not be negative")
        if self.front_size < 2:
            raise ValueError("front_size must be at least 2")
