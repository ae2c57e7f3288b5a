"""Small problems of each kind, to try first."""

from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Example:
    title: str
    path: Path
    data: Path | None = None


EXAMPLES = {
    "picture": Example("A picture of a linear program", FOLDER / "workshop.png"),
    "latex": Example("An integer program in LaTeX", FOLDER / "shifts.tex"),
    "words": Example("A word problem", FOLDER / "bakery.txt"),
    "nonconvex": Example("A nonconvex problem with many local optima", FOLDER / "ripples.tex"),
    "data": Example(
        "A general transport model, with data", FOLDER / "transport.tex", FOLDER / "transport.json"
    ),
    "pareto": Example("Two objectives to trade off", FOLDER / "tradeoff.tex"),
}
