"""What the window asks of its child processes, and what they report besides the library's types."""

from dataclasses import dataclass, field
from typing import Any

from autoopt.result import Parameter, Result, Row
from autoopt.transcript import Transcript
from autoopt_desktop.geometry import Point, Size
from autoopt_desktop.problem import Draft, Problem, Sheet

EM = 20.0  # the font size of every Formula

# The clerk does quick work, so that pictures and formulas appear while a search is running.


@dataclass(frozen=True)
class Open:
    """Answered with the file's text as a string, or with a `Page`."""

    path: str
    page: int = 0
    password: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Page:
    sheet: Sheet
    count: int = 1


@dataclass(frozen=True)
class Pixels:
    """Rows of 4-byte pixels in Qt's RGBA8888 layout. As a request, answered with a `Page`."""

    size: Size
    content: bytes = field(repr=False)


@dataclass(frozen=True)
class Show:
    """Answered with a `Preview`."""

    sheet: Sheet


@dataclass(frozen=True)
class Preview:
    size: Size  # of what the reader sees, to which boxes refer
    pixels: Pixels
    thumbnail: bytes = field(repr=False)


@dataclass(frozen=True)
class Typeset:
    """Answered with a dict from LaTeX to `Formula`, or to None."""

    pieces: tuple[str, ...]


@dataclass(frozen=True)
class Formula:
    svg: str = field(repr=False)
    width: float
    ascent: float
    descent: float
    breaks: dict[float, bool]  # where a line may end, and whether a clause ends there


# The engine reads and solves.


@dataclass(frozen=True)
class Solve:
    """Answered with `Progress`, `Result` and the reports below, as far as they apply."""

    problem: Problem
    options: dict[str, Any]
    rewrite: bool = False  # whether the language model gets what the grammar refuses


@dataclass(frozen=True)
class Read:
    transcripts: tuple[Transcript, ...]
    chosen: int


@dataclass(frozen=True)
class Rewritable:
    """The grammar refused the text, and there is a language model to ask."""


@dataclass(frozen=True)
class Rewritten:
    transcript: Transcript


@dataclass(frozen=True)
class Understood:
    """The rows and doubts of a model that is about to be solved."""

    model: Result


@dataclass(frozen=True)
class Symbols:
    """A model's symbols, which stay in view while its LaTeX or its data is in a broken state."""

    parameters: tuple[Parameter, ...] = ()
    variables: tuple[str, ...] = ()
    complaints: dict[str, str] = field(default_factory=dict)  # about the tables, by symbol

    @classmethod
    def of(cls, model: Result, complaints: dict[str, str]) -> "Symbols":
        variables = tuple(symbol for symbol, role in model.roles.items() if role == "variable")
        return cls(model.parameters, variables, complaints)


Line = list[Point]


@dataclass(frozen=True)
class Region:
    """The picture of a problem in two variables."""

    names: tuple[str, str]
    low: Point
    high: Point
    areas: list[Line]  # outlines of the feasible set, filled by the even-odd rule
    curves: list[Line]  # the feasible set, where an equation makes it thin
    lattice: Line  # the feasible points, where the variables are whole numbers
    edges: list[tuple[Row, list[Line]]]  # where each constraint holds with equality
    contours: list[Line]
    level: list[Line]  # the contour through the solution
    point: Point | None
    clashes: list[list[Line]]  # the side that each row of a conflict allows
    escape: tuple[Point, Point] | None  # an arrow along which the objective has no limit


@dataclass(frozen=True)
class Plot:
    """Follows each result that `is_plottable`."""

    region: Region | None


def is_plottable(result: Result) -> bool:
    is_solved = result.status not in ("pareto", "needs_data", "error")
    return is_solved and len(result.variables) in (0, 2) and len(result.rows) < 100


@dataclass(frozen=True)
class Export:
    """Written to `path`, or without one answered with a string."""

    draft: Draft
    result: Result
    kind: str
    path: str | None


@dataclass(frozen=True)
class ReadData:
    """Answered with a dict from symbol to value: for `symbol` alone, or for all in the file."""

    draft: Draft
    path: str
    symbol: str | None
