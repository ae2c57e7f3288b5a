"""Finds the lines of writing in a picture."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
from PIL.Image import Image

from autoopt.inference.network import Network
from autoopt.reading import pixels
from autoopt.reading.pixels import PAGE_DIGIT, PAGE_STRIDE, Line

_GLANCES = 250_000, 1_500_000  # pixels of a first look, and of a second where the writing is tiny
_MOST_PIXELS = 4_000_000
_LONGEST_SIDE = 8192


@dataclass(frozen=True)
class Found:
    line: Line
    mathematical: float  # the finder's opinion, which is only a hint
    strength: float


@dataclass(frozen=True, eq=False)
class Survey:
    """The lines of a picture, and its flattened ink at `scale` times its size."""

    lines: list[Found]
    ink: np.ndarray
    scale: float


def to_grey(image: Image) -> np.ndarray:
    """Halfway between luminance and the darkest channel, so that pale coloured pens stay dark."""
    if image.mode == "L":
        return np.asarray(image)
    colour = np.asarray(image if image.mode == "RGB" else image.convert("RGB"))
    grey = cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY)
    step = max(1, max(grey.shape) // 64)
    paper = np.median(colour[::step, ::step], (0, 1))
    if paper.mean() < 100:  # light writing on a dark ground
        return cv2.addWeighted(grey, 0.5, _extreme(cv2.max, cv2.split(colour)), 0.5, 0)
    gains = paper.mean() / np.maximum(paper, 32)
    balanced = [
        cv2.convertScaleAbs(c, alpha=g) for c, g in zip(cv2.split(colour), gains, strict=True)
    ]
    return cv2.addWeighted(grey, 0.5, _extreme(cv2.min, balanced), 0.5, 0)


def _extreme(choose: np.ufunc, channels: list[np.ndarray]) -> np.ndarray:
    return choose(choose(channels[0], channels[1]), channels[2])


def survey(grey: np.ndarray, finder: Network) -> Survey:
    """Look at the whole picture, then again at the scale that its writing calls for."""
    for glance in _GLANCES:
        seen = _look(grey, min(1, math.sqrt(glance / grey.size)), finder)
        if seen.scale == 1 or (seen.lines and typical_digit(seen.lines) * seen.scale > 4):
            break
    largest = min(math.sqrt(_MOST_PIXELS / grey.size), _LONGEST_SIDE / max(grey.shape))
    for tolerance in 1.12, 1.3:
        if not seen.lines:
            break
        scale = min(PAGE_DIGIT / typical_digit(seen.lines), largest)
        if abs(math.log(scale / seen.scale)) > math.log(tolerance):
            seen = _look(grey, scale, finder)
    return seen


def typical_digit(lines: list[Found]) -> float:
    """The median height of a digit, by length of line and with mathematics counting most."""
    digits = np.array([found.line.digit for found in lines])
    weights = [(0.1 + found.mathematical) * found.line.length for found in lines]
    return float(np.quantile(digits, 0.5, weights=weights, method="inverted_cdf"))


def _look(grey: np.ndarray, scale: float, finder: Network) -> Survey:
    ink = pixels.flatten(pixels.resize(grey, scale))
    padded = np.pad(ink, [(0, -side % 32) for side in ink.shape])
    [[maps]] = finder.run(ink=padded[None])
    maps = maps[:, : -(-ink.shape[0] // PAGE_STRIDE), : -(-ink.shape[1] // PAGE_STRIDE)]
    lines = [
        Found(found.line.scaled(1 / scale), found.mathematical, found.strength)
        for found in _with_limits(_bridged(_ridges(maps)))
    ]
    return Survey(lines, ink, scale)


def _sigmoid(x: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(x / 2)


def _ridges(maps: np.ndarray) -> list[Found]:
    """One line for each connected ridge of the centre map."""
    heat = _sigmoid(maps[0])
    crest = (heat >= cv2.dilate(heat, np.ones((5, 1), np.uint8))) & (heat > 0.3)
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(
        cv2.dilate(crest.view(np.uint8), np.ones((3, 1), np.uint8))
    )
    lines = []
    for label in range(1, count):
        left, top, width, height, _ = boxes[label]
        window = np.s_[top : top + height, left : left + width]
        weights = heat[window] * (labels[window] == label)
        if width < 2 or weights.max() < 0.5:
            continue
        weights *= weights
        kind, *sizes = (maps[1:, *window] * weights).sum((1, 2)) / weights.sum()
        digit, above, below = np.exp(sizes).tolist()
        columns = weights.sum(0)
        ys = (np.arange(top, top + height) @ weights) / columns
        xs = np.arange(left, left + width)
        points = (_smoothed(xs, ys, columns, digit / PAGE_STRIDE) + 0.5) * PAGE_STRIDE
        line = Line(points, digit, above * digit, below * digit)
        lines.append(Found(line, float(_sigmoid(kind)), float(weights.max(0).mean() ** 0.5)))
    return lines


def _smoothed(xs: np.ndarray, ys: np.ndarray, weights: np.ndarray, digit: float) -> np.ndarray:
    """A straight fit, plus the slow part of what it leaves over."""
    middle, level = np.average(xs, weights=weights), np.average(ys, weights=weights)
    offsets = xs - middle
    slope = (weights * offsets) @ (ys - level) / (weights @ offsets**2 + 2 * digit**3)
    knots = np.linspace(xs[0], xs[-1], max(2, int(len(xs) / digit / 1.5)))
    near = np.exp(-0.5 * ((knots[:, None] - xs) / (2 * digit)) ** 2) * weights
    bend = near @ (ys - level - slope * offsets) / near.sum(1)
    return np.stack([knots, level + slope * (knots - middle) + bend], 1)


def _bridged(lines: list[Found]) -> list[Found]:
    """Joins the pieces of a ridge that faded for a moment."""
    whole: list[Found] = []
    for found in sorted(lines, key=lambda found: found.line.left):
        line = found.line
        for i, earlier in enumerate(whole):
            digit, end = earlier.line.digit, earlier.line.right
            if -digit < line.left - end < 1.5 * digit and earlier.line.is_level_with(line):
                longer = max(earlier, found, key=lambda found: found.line.length)
                whole[i] = Found(earlier.line.joined(line), longer.mathematical, longer.strength)
                break
        else:
            whole.append(found)
    return whole


def _with_limits(lines: list[Found]) -> list[Found]:
    """Gives a row the limits of its sums, and the like, where they were taken for lines."""
    whole: list[Found] = []
    for found in sorted(lines, key=lambda found: found.line.left - found.line.right):
        part = found.line
        x = (part.left + part.right) / 2
        for i, host in enumerate(whole):
            line = host.line
            if not (line.left < x < line.right and part.right - part.left < 7 * line.digit):
                continue
            drop = part.y(x) - line.y(x)
            reach = (0.9 if part.digit < 0.85 * line.digit else 0.3) * line.digit
            if -line.above - reach < drop < line.below + reach:
                above, below = (
                    max(line.above, part.above - drop),
                    max(line.below, part.below + drop),
                )
                whole[i] = replace(host, line=replace(line, above=above, below=below))
                break
        else:
            whole.append(found)
    return whole
