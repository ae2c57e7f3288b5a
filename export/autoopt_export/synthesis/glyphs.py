"""The marks that a page is made of. Lengths are in digit heights, and y points down."""

import unicodedata
from dataclasses import dataclass

import numpy as np

from autoopt.reading import vocabulary


def _greek(command: str) -> str:
    case = "CAPITAL" if command[1].isupper() else "SMALL"
    return unicodedata.lookup(f"GREEK {case} LETTER {command[1:].upper().replace('MBDA', 'MDA')}")


_NAMES = (
    "le ge ne in notin subset subseteq to Rightarrow leftarrow succeq preceq sim approx cdot times "
    "pm div cup cap setminus vee wedge sum prod int { } lfloor rfloor lceil rceil langle rangle "
    "forall exists infty top partial nabla | % $ ell"
)
_SIGNS = "≤≥≠∈∉⊂⊆→⇒←⪰⪯∼≈⋅×±÷∪∩\\∨∧∑∏∫{}⌊⌋⌈⌉⟨⟩∀∃∞⊤∂∇‖%$ℓ"
CHARACTERS = {"\\" + name: sign for name, sign in zip(_NAMES.split(), _SIGNS, strict=True)}
CHARACTERS |= {name: _greek(name) for name in vocabulary.GREEK if name != r"\ell"}
CHARACTERS |= dict(zip(vocabulary.NUMBER_SETS, "ℝℤℕ𝔼ℙ𝔹", strict=True))
CHARACTERS |= {"{,}": ",", "-": "−"}

ACCENTED = "áàâãäçéèêíñóôõöúü"
CHINESE = (
    "目标函数约束条件最大化小满足线性规划模型问题的解为其中求则该设变量整对偶原式例生产品利润成本"
)
RUSSIAN = "бвгдежзийклмнптфцчшщыьэюяаоурсхЗЦ"
NOTES = "①②③④⑤⑥✓★•∗"
STRANGE = "⊗⊕∮ℵ⊥∠≡∝♣§∅⊢⊙∴£¥"


@dataclass(frozen=True, eq=False)
class Strokes:
    """Pen strokes in a unit square: their points, and where each stroke ends."""

    points: np.ndarray
    ends: np.ndarray
    aspect: float = 1.0

    @staticmethod
    def of(*strokes: list[tuple[float, float]] | np.ndarray) -> "Strokes":
        points = np.concatenate(strokes).astype(np.float32)
        points -= points.min(0)
        extent = np.maximum(points.max(0), 1e-3)
        ends = np.cumsum([len(stroke) for stroke in strokes])
        return Strokes(points / extent, ends, float(extent[0] / extent[1]))


@dataclass(frozen=True, eq=False)
class Glyph:
    """A bitmap or strokes, and its box relative to the pen's place on the baseline."""

    shape: np.ndarray | Strokes
    left: float
    top: float
    width: float
    height: float
    advance: float
    joins: bool = False  # whether a quick hand may run on from it without lifting the pen


def curve(*points: tuple[float, float]) -> np.ndarray:
    """A smooth stroke near the points, by cutting its corners twice."""
    path = np.array(points, np.float32)
    for _ in range(2):
        cuts = np.stack([0.75 * path[:-1] + 0.25 * path[1:], 0.25 * path[:-1] + 0.75 * path[1:]], 1)
        path = np.concatenate([path[:1], cuts.reshape(-1, 2), path[-1:]])
    return path


def _mirrored(shape: Strokes) -> Strokes:
    return Strokes(np.abs(shape.points - np.array([1, 0], np.float32)), shape.ends, shape.aspect)


RULE = Strokes.of([(0, 0), (0.3, 0), (0.7, 0), (1, 0)])
RADICAL = Strokes.of([(0, 0.6), (0.2, 0.52), (0.5, 1), (1, 0)])
CIRCLE = Strokes.of(np.stack([np.cos(t := np.linspace(0, 6.4, 24)), np.sin(t)], 1))
FRAME = Strokes.of([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
ACCENT_SHAPES = {
    r"\bar{": RULE,
    r"\hat{": Strokes.of([(0, 1), (0.5, 0), (1, 1)]),
    r"\tilde{": Strokes.of(curve((0, 1), (0.3, -0.5), (0.7, 1.5), (1, 0))),
}
_TALL = {
    "()": Strokes.of(curve((1, 0), (0, 0.2), (0, 0.8), (1, 1))),
    "[]": Strokes.of([(1, 0), (0, 0), (0, 1), (1, 1)]),
    "{}": Strokes.of(
        curve((1, 0), (0.45, 0.02), (0.5, 0.15), (0.55, 0.47), (0, 0.5)),
        curve((0, 0.5), (0.55, 0.53), (0.5, 0.85), (0.45, 0.98), (1, 1)),
    ),
    "⌊⌋": Strokes.of([(0, 0), (0, 1), (1, 1)]),
    "⌈⌉": Strokes.of([(1, 0), (0, 0), (0, 1)]),
}
TALL = {pair[0]: shape for pair, shape in _TALL.items()}
TALL |= {pair[1]: _mirrored(shape) for pair, shape in _TALL.items()}
