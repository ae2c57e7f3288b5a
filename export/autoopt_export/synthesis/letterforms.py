"""Ways of writing a sign that are common in notebooks and scarce in the pen collections."""

from collections.abc import Callable

import numpy as np

from autoopt_export.synthesis.chance import Chance
from autoopt_export.synthesis.glyphs import Strokes, curve

# Each form lists strokes of "x,y" on a 0-10 grid. A stroke that starts with ~ is rounded.
_AT_MOST = (
    "9,0 0,3 9,6; 0,9 9,9", "9,0 0,3 9,7; 0,6 8,10", "8,0 0,4 9,5; 1,8 10,9", "9,0 0,3 9,6 0,9 9,9",
    "9,0 0,4 9,6; 0,7 7,10", "8,0 0,5 9,5; 0,9 9,8", "~9,0 -1,3 0,4 9,6; ~0,7 4,8 8,10",
    "9,0 0,2 9,5; 0,7 9,7; 0,10 9,10", "7,0 0,4 7,6 1,7 8,10",
)  # fmt: skip
_FORMS = {
    "≤": _AT_MOST,
    "≥": (
        "0,0 9,3 0,6; 0,9 9,9", "0,0 9,3 0,7; 10,6 2,10", "1,0 8,2 0,7; 11,4 4,10",
        "0,0 9,3 0,6; 1,10 10,8", "0,0 9,3 0,7 10,6 3,10", "~0,0 10,1 9,3 1,7; 10,5 4,10",
        "0,0 9,2 0,5; 0,7 9,7; 0,10 9,10", "0,1 6,1 2,8; 10,2 5,10", "0,0 8,3 0,6; 2,9 7,9",
    ),
    "x": (
        "~0,2 2,-1 4,1 5,9 7,11 9,8; 8,0 0,10", "~0,2 3,-1 5,2 3,8 0,10; ~9,0 6,2 4,8 6,11 9,8",
        "~0,1 4,-1 5,3 1,10; ~1,10 6,3 9,0; ~9,0 6,5 6,11 10,8",
        "~0,1 2,0 4,4 6,10 8,9; ~8,0 5,4 1,11",
        "~0,1 4,0 4,5 0,10; ~0,10 5,4 8,0 6,6 7,11 10,8", "~0,0 6,8 9,10 9,6 7,0 4,5 0,10",
        "~0,2 3,0 4,4 5,10 8,10 9,6 9,0 5,3 0,10",
        "~0,2 4,-1 6,5 3,11 0,8; ~11,2 8,-1 4,5 7,11 11,8",
    ),
    "z": (
        "0,0 8,0 0,10 9,10; 1,5 8,5", "0,0 8,0 0,10 9,10; 2,3 7,7",
        "~0,1 9,-1 8,1 -1,10 1,10 9,9; 1,5 8,5",
    ),
    "1": ("0,5 4,0 4,10", "0,8 5,0 5,10", "0,3 3,0 3,10; 0,10 6,10", "1,0 0,10", "3,0 0,10"),
    "7": ("0,0 7,0 2,10; 1,5 7,5", "0,3 0,0 7,0 4,10", "~0,3 0,0 8,-1 7,2 4,11"),
    "9": ("~6,1 2,-1 -1,3 2,6 6,2 6,0; 6,0 4,12", "~6,1 2,-1 -1,3 2,6 6,2; ~6,1 7,9 3,11 0,9"),
    "4": ("4,0 0,7 8,7; 5,2 5,11", "1,0 0,5 6,5; 6,0 5,10", "~3,0 -1,6 1,7 8,5; 6,1 4,11"),
    "π": (
        "0,1 10,0; 3,1 2,10; 7,1 7,10", "~0,2 2,0 10,0; ~4,1 3,7 0,10; ~7,1 6,10 8,11 10,8",
        "0,0 10,0; 4,0 4,10; 6,0 6,10", "0,1 8,0; 3,1 1,10; ~6,1 5,10 10,9",
    ),
    "λ": ("~0,0 3,0 5,6 8,10; 4,4 0,10", "1,0 8,10; 4,5 0,10"),
    "∑": ("8,0 0,0 5,5 0,10 9,10", "8,1 8,0 0,0 5,5 0,10 8,10 8,9", "0,0 8,0; 0,0 4,5 0,10 9,9"),
    "∀": ("0,0 4,10 8,0; 1,4 7,4", "0,0 3,10 9,0; 0,5 9,4"),
    "∈": ("~8,0 0,0 0,10 8,10; 0,5 7,5", "~7,0 1,2 -1,9 8,10; 0,5 9,4"),
    "ℝ": ("0,0 0,10; 2,0 2,10; ~2,0 9,0 8,5 2,5; 2,5 8,10",),
    "ℤ": ("0,0 8,0 1,10 10,10; 6,0 -1,10 1,10", "0,0 7,0 0,10 9,10; 9,0 3,10"),
    '"': ("0,0 0,5; 3,0 3,5",),
}  # fmt: skip
SHARE = dict.fromkeys(_FORMS, 0.15) | {"≤": 0.45, "≥": 0.5, "x": 0.3, "π": 0.35, "z": 0.25}


def habit(character: str, chance: Chance) -> Callable[[], Strokes]:
    """One person's version of a form, which varies a little each time it is written."""

    def shaken(points: np.ndarray, amount: float) -> np.ndarray:
        return points + np.array(
            [(chance.gauss(0, amount), chance.gauss(0, amount)) for _ in points]
        )

    strokes = []
    for stroke in chance.choice(_FORMS[character]).split("; "):
        points = np.array([point.split(",") for point in stroke.lstrip("~").split()], float)
        strokes.append((stroke[0] == "~", shaken(points, 0.45)))

    def written() -> Strokes:
        drawn = []
        for rounded, points in strokes:
            points = shaken(points, 0.25)
            if not rounded:  # corners stay, and the sides between them bend
                middles = shaken((points[:-1] + points[1:]) / 2, 0.2)
                points = np.insert(points, range(1, len(points)), middles, axis=0)
            drawn.append(curve(*points) if rounded else points)
        return Strokes.of(*drawn)

    versions = [written() for _ in range(3)]
    return lambda: chance.choice(versions)
