"""The reader alone, warm, on a crop, a 12-megapixel page of a textbook, and any pictures given."""

import statistics
import sys
import time

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from autoopt import InputError, reading
from autoopt.examples import EXAMPLES
from autoopt.inference import Models

SENTENCE = (
    "Each product passes through both workshops, and the hours of each are limited every week."
)
ROWS = [
    r"\max\ z = 40x_1 + 35x_2 + 12x_3",
    r"\mathrm{s.t.}\ \ 3x_1 + 4x_2 + x_3 \leq 96",
    r"5x_1 + 2x_2 + 3x_3 \leq 80",
    r"x_1 - x_3 \geq 2",
    r"x_1, x_2, x_3 \geq 0",
]


def textbook_page():
    figure = Figure((7.5, 10), 400)
    lines = [SENTENCE] * 14 + ["", *(f"${row}$" for row in ROWS), ""] + [SENTENCE] * 14
    for i, line in enumerate(lines):
        left = 0.35 if line.startswith("$") else 0.1
        figure.text(left, 0.92 - 0.024 * i, line, size=11, family="STIXGeneral")
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def seconds(picture, models):
    start = time.perf_counter()
    try:
        reading.read([picture], models)
    except InputError as error:
        print(error)
    return time.perf_counter() - start


def main():
    models, missed = Models(), False
    crop = Image.open(EXAMPLES["picture"].path).convert("RGB")
    for name, picture, limit in ("crop", crop, 0.3), ("12-megapixel page", textbook_page(), 1.5):
        taken = statistics.median([seconds(picture, models) for _ in range(6)][1:])
        print(f"{name}: {taken:.3f} s (at most {limit})")
        missed |= taken > limit
    if given := [seconds(Image.open(path).convert("RGB"), models) for path in sys.argv[1:]]:
        print(
            f"{len(given)} given: median {statistics.median(given):.3f} s, most {max(given):.2f} s"
        )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
