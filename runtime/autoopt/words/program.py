"""A linear program whose parts remember their words. Places count words, not characters."""

import math
from dataclasses import dataclass, field

from autoopt.words.encoding import Role
from autoopt.words.quantities import Quantity

SURE = 0.9  # a choice with a lower chance becomes a doubt


def chance(logit: float) -> float:
    return 0.5 + 0.5 * math.tanh(logit / 2)


@dataclass(frozen=True)
class Concern:
    """A reason to check some words. `chance` is that of the reading being right."""

    message: str
    words: range
    chance: float = 0.0
    about_sense: bool = False


@dataclass(frozen=True)
class Term:
    variable: int
    number: Quantity
    negative: bool = False


@dataclass
class Row:
    """The objective or a constraint; `Role` says how the fields combine."""

    role: Role
    words: range
    sense: str  # "<", ">" or "="; an objective's ">" is to maximize
    number: Quantity | None = None
    these: list[int] = field(default_factory=list)
    those: list[int] = field(default_factory=list)
    terms: list[Term] = field(default_factory=list)
    divisor: Quantity | None = None
    concerns: list[Concern] = field(default_factory=list)

    def numbers(self) -> list[Quantity]:
        return [term.number for term in self.terms] + ([self.number] if self.number else [])

    def variables(self) -> set[int]:
        return {*self.these, *self.those, *(term.variable for term in self.terms)}


@dataclass
class Program:
    mentions: list[list[range]]  # for each variable
    objective: Row
    rows: list[Row]
    whole: bool
    concerns: list[Concern] = field(default_factory=list)

    def all_concerns(self) -> list[Concern]:
        return [*self.concerns, *(c for row in (self.objective, *self.rows) for c in row.concerns)]
