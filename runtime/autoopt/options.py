"""The settings that the command, the API and the window share."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from autoopt.inputs import page_ranges
from autoopt_solver import METHODS, PRESETS, Method
from autoopt_solver.options import Preset

CHOICES: dict[str, tuple[str, ...]] = {
    "method": METHODS,
    "preset": PRESETS,
    "ipopt": ("casadi", "cyipopt"),
    "translator": ("auto", "grammar", "llm"),
    "device": ("auto", "cpu", "tensorrt"),
}

PathName = str | os.PathLike[str]


@dataclass(frozen=True)
class Options:
    """The keyword arguments of `solve`. A wrong value raises ValueError before any work starts."""

    data: Mapping[str, Any] | PathName | Sequence[PathName] | None = None
    roles: Mapping[str, str] | None = None  # symbol: "variable" or "parameter"
    method: Method = "auto"
    seed: int = 0
    time_limit: float | None = None
    preset: Preset = "tuned"
    ipopt: Literal["casadi", "cyipopt"] = "casadi"
    translator: str = "auto"
    llm: PathName | None = None
    device: str = "auto"
    models: PathName | None = None
    pages: str | None = None  # such as "2,5-7", counted from 1
    password: str | None = field(default=None, repr=False)
    try_alternatives: bool = True

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise ValueError(f"The {name} is one of {', '.join(choices)}, not {value!r}.")
        if self.time_limit is not None and not 0 < self.time_limit < float("inf"):
            raise ValueError("The time limit must be a positive number of seconds.")
        if not 0 <= self.seed < 2**31:
            raise ValueError(f"The seed must be between 0 and {2**31 - 1}.")
        if not {"variable", "parameter"}.issuperset((self.roles or {}).values()):
            raise ValueError('A role is "variable" or "parameter".')
        if self.pages is not None:
            page_ranges(self.pages)

    @property
    def data_files(self) -> list[PathName]:
        if isinstance(self.data, str | os.PathLike):
            return [self.data]
        return [] if isinstance(self.data, Mapping) else list(self.data or ())
