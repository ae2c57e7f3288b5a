"""The settings that the command, the API and the window share."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from autoopt.inputs import page_ranges
from autoopt_solver import METHODS, Method

TRANSLATORS = ("auto", "grammar", "llm")
DEVICES = ("auto", "cpu", "tensorrt")

PathName = str | os.PathLike[str]


@dataclass(frozen=True)
class Options:
    """The keyword arguments of `solve`. A wrong value raises ValueError before any work starts."""

    data: Mapping[str, Any] | PathName | Sequence[PathName] | None = None
    roles: Mapping[str, str] | None = None  # symbol: "variable" or "parameter"
    method: Method = "auto"
    seed: int = 0
    time_limit: float | None = None
    translator: str = "auto"
    llm: PathName | None = None
    device: str = "auto"
    models: PathName | None = None
    pages: str | None = None  # such as "2,5-7", counted from 1
    password: str | None = None
    try_alternatives: bool = True

    def __post_init__(self) -> None:
        for name, choices in ("method", METHODS), ("translator", TRANSLATORS), ("device", DEVICES):
            if (value := getattr(self, name)) not in choices:
                raise ValueError(f"The {name} is one of {', '.join(choices)}, not {value!r}.")
        if self.time_limit is not None and not 0 < self.time_limit < float("inf"):
            raise ValueError("The time limit must be a positive number of seconds.")
        if not 0 <= self.seed < 2**31:
            raise ValueError(f"The seed must be between 0 and {2**31 - 1}.")
        if self.pages is not None:
            page_ranges(self.pages)
