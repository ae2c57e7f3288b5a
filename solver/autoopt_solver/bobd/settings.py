"""BOBD's settings. Work is counted in estimated microseconds: see `Run.work`."""

from dataclasses import dataclass
from typing import Literal

GLANCE = 8_000.0
"""The work of the shortest useful search: one small population and a polish."""


@dataclass(frozen=True)
class Settings:
    """The defaults are the tuned ones."""

    split: Literal["refined", "structural", "learned", "random", "none"] = "refined"
    """`refined` is the structural split, corrected by LR-VCM; `learned` is LR-VCM's alone."""
    population: int | None = None
    """None fits the population, and the offspring of a generation, to the lower level's cost."""
    offspring: int | None = None
    crossover: float = 0.9
    mutation: float | None = None
    """The probability for each variable. None is one over their number."""
    jumps: bool = True
    """Whether some offspring also take a differential step, a bound, or a fresh value."""
    tolerance: float = 1e-7
    """The violation that still counts as feasible during the search."""
    stall: int = 12
    """A population has converged after this many generations without a notable gain."""
    reclassify: int = 10
    """The generations between two runs of LR-VCM."""
    trials: int = 5
    """The trials added for each run of it."""
    significance: float = 0.05
    restarts: bool = True
    """Whether to restart with larger populations, and to decompose and seed from the structure."""
    polish: bool = True
    """Whether good members are also solved in all their variables at once."""


TUNED = Settings()
PAPER = Settings(
    split="learned",
    population=200,
    offspring=2,
    mutation=0.1,
    jumps=False,
    tolerance=1e-4,
    stall=100,
    restarts=False,
)
PLAIN_GA = Settings(
    split="none",
    population=200,
    offspring=2,
    mutation=0.1,
    jumps=False,
    stall=2000,
    restarts=False,
    polish=False,
)
