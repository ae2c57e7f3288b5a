"""Whole expressions as people really wrote them, with some symbols exchanged."""

import string

import numpy as np

from autoopt_export.synthesis.layout import Block, Mark
from autoopt_export.synthesis.materials import Materials, Sample
from autoopt_export.synthesis.styles import Style

# A symbol gives way only to one of the same build, so that the writer's layout still fits.
_BUILDS = (string.digits, "acemnrsuvwxz", "bdhk", "gpqy", "ABCEFGHLMNPRSTVXY")
_BUILD = {character: build for build in _BUILDS for character in build}


def real_expression(materials: Materials, style: Style) -> tuple[Block, str]:
    c = style.chance
    samples, pairs = c.choice(materials.expressions)
    while len(samples) < 4 and c.maybe(0.7):
        samples, pairs = c.choice(materials.expressions)
    shapes = [sample.shape for sample in samples]
    boxes = [sample.box for sample in samples]
    tokens = [token for token, _ in pairs]
    share = c.one(0, 0.3, 0.8)
    for i, (token, symbol) in enumerate(pairs):
        if symbol >= 0 and token in _BUILD and c.maybe(share):
            left, top, width, height = boxes[symbol]
            tokens[i] = c.choice(_BUILD[token])
            writers = materials.by_writer[tokens[i]]
            shape = shapes[symbol] = c.choice(writers[c.choice(materials.writers[tokens[i]])]).shape
            fitted = min(height * shape.aspect, 1.3 * width + 0.15 * height)
            boxes[symbol] = left + (width - fitted) / 2, top, fitted, height

    digit, axis = measure(samples, pairs)
    start, stretch = min(box[0] for box in boxes), c.log_uniform(0.7, 1.1) / digit
    marks = [
        Mark(
            shape,
            (left - start) * stretch,
            (top - axis) / digit - 0.5,
            width * stretch,
            height / digit,
        )
        for shape, (left, top, width, height) in zip(shapes, boxes, strict=True)
    ]
    block = Block(marks, max(m.left + m.width for m in marks), max(-m.top for m in marks))
    block.below = max(m.top + m.height for m in marks)
    return block, " ".join(tokens)


def measure(samples: list[Sample], pairs: list[tuple[str, int]]) -> tuple[float, float]:
    """The height of a digit and the y of the centre line, from the symbols outside scripts."""
    heights, middles = [], []
    groups: list[str] = []
    for token, symbol in pairs:
        if symbol >= 0 and not {"_{", "^{"} & set(groups):
            _, top, _, height = samples[symbol].box
            if token.isalnum():
                heights.append(
                    height * (1.3 if token in _BUILDS[1] else 0.85 if token in "gpqyfj" else 1)
                )
            if r"\frac{" not in groups and token not in ",.":
                middles.append(top + height / 2)
        if token == "}" and groups:
            groups.pop()
        elif token.endswith(("{", "[")) and token not in ("}{", "]{", "[", r"\{"):
            groups.append(token)
    return float(np.clip(np.median(heights or [70]), 50, 130)), float(np.median(middles or [32]))
