"""Turns a composed page into a picture, as a screen, a scanner or a camera would give it."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from autoopt.reading import vocabulary
from autoopt.reading.pixels import Line
from autoopt_export.synthesis.chance import Chance
from autoopt_export.synthesis.glyphs import Strokes
from autoopt_export.synthesis.layout import Mark
from autoopt_export.synthesis.materials import Materials
from autoopt_export.synthesis.pages import Composer, Page, Writing, bounds
from autoopt_export.synthesis.paper import photograph

_UNWRITTEN = (r"\gap", r"\tab")
_LARGEST = 100, 42  # of a page, in digit heights


@dataclass(frozen=True)
class Row:
    line: Line
    tokens: list[str]
    mathematical: bool
    whole: bool  # false where the picture's edge cuts it


@dataclass(frozen=True)
class Picture:
    grey: np.ndarray
    rows: list[Row]
    handwritten: bool


def picture(
    materials: Materials, chance: Chance, digit: float, handwritten: float = 0.56
) -> Picture:
    """A random page whose digits are about `digit` pixels high."""
    by_hand = bool(materials.writers or materials.hand_faces) and chance.maybe(handwritten)
    page = Composer(materials, chance, by_hand).page()
    canvas = _Canvas(page, chance, digit)
    lines = [canvas.draw(writing) for writing in page.writings]
    ink = canvas.finished()
    grey, warp = photograph(ink, digit, page.pitch, by_hand, materials.papers, chance)
    rows = []
    for writing, line in zip(page.writings, lines, strict=True):
        if line is not None and writing.label is not None:
            tokens = [t for t in vocabulary.tokenize(writing.label) if t not in _UNWRITTEN]
            rows += _visible(line, tokens, writing.mathematical, warp, grey.shape)
    return Picture(grey, rows, by_hand)


def _visible(
    line: Line, tokens: list[str], mathematical: bool, warp: np.ndarray, shape: tuple[int, ...]
) -> list[Row]:
    points = cv2.perspectiveTransform(line.points[None].astype(np.float32), warp)[0]
    scale = float(
        np.linalg.norm(points[-1] - points[0]) / np.linalg.norm(line.points[-1] - line.points[0])
    )
    x, y = points.T
    inside = (x >= 0) & (x < shape[1]) & (y >= 0) & (y < shape[0])
    if inside.sum() < 2:
        return []
    above, below = line.above * scale, line.below * scale
    whole = bool(inside.all() and y.min() > above * 0.85 and y.max() < shape[0] - below * 0.85)
    return [
        Row(Line(points[inside], line.digit * scale, above, below), tokens, mathematical, whole)
    ]


class _Canvas:
    """Ink at twice the final size, so that pens can be thinner than a pixel."""

    def __init__(self, page: Page, chance: Chance, digit: float) -> None:
        c = self.chance = chance
        self.style = page.style
        self.noise = np.random.default_rng(c.getrandbits(32))
        self.unit = 2 * digit
        left, top, right, bottom = bounds(page.focus)
        margins = [c.one(c.uniform(0.4, 1.5), c.uniform(0.8, 4)) for _ in range(4)]
        self.origin = left - margins[0], top - margins[1]
        width = min(right + margins[2] - self.origin[0], _LARGEST[0])
        height = min(bottom + margins[3] - self.origin[1], _LARGEST[1])
        self.ink = np.zeros((2 * int(height * digit + 4), 2 * int(width * digit + 4)), np.uint8)
        hand = self.style.handwritten
        pen = c.log_uniform(0.05, 0.14) if hand and not self.style.face else c.uniform(0.04, 0.08)
        self.pen = max(1 + hand, round(pen * self.unit))
        self.slope = c.gauss(0, 0.03) * hand * c.maybe(0.5)
        self.colours = c.maybe(0.15)
        self._bitmaps: dict[tuple[int, int, int], np.ndarray] = {}

    def draw(self, writing: Writing) -> Line | None:
        c, block, jitter = self.chance, writing.block, self.style.jitter
        x0, y0 = writing.x - self.origin[0], writing.y - self.origin[1]
        height, width = np.divide(self.ink.shape, self.unit)
        outside = x0 > width or x0 + block.width < 0 or not -block.below < y0 < height + block.above
        if outside or not block.marks:
            return None
        tilt = c.gauss(0, jitter * 3 / max(block.width, 15))
        wave, period, phase = c.uniform(0, 1.8 * jitter), c.uniform(2, 6), c.uniform(0, 6.3)

        def baseline(x: np.ndarray) -> np.ndarray:
            drift = self.slope * (x + x0 - width / 2) + tilt * (x - block.width / 2)
            return y0 + drift + wave * np.sin(x / period + phase)

        level = round(255 * (c.uniform(0.5, 1) if self.colours else 1))
        boxes = np.array([mark[1:5] for mark in block.marks], np.float32)
        start, end = boxes[:, 0].min(), (boxes[:, 0] + boxes[:, 2]).max()
        penned = np.array([isinstance(mark.shape, Strokes) for mark in block.marks])
        if penned.any():
            marks = [mark for mark, pen in zip(block.marks, penned, strict=True) if pen]
            points, breaks = self._strokes(marks, boxes[penned], writing.label is not None)
            points[:, 1] += baseline(points[:, 0])
            points[:, 0] += x0
            fixed = (points * (self.unit * 8)).astype(np.int32)
            lines = [
                fixed[a:b] if b - a > 1 else fixed[[a, a]]
                for a, b in zip([0, *breaks], breaks, strict=False)
            ]
            cv2.polylines(self.ink, lines, False, level, self.pen, cv2.LINE_8, 3)
        boxes[:, 1] += baseline(boxes[:, 0])
        boxes[:, 0] += x0
        for mark, box in zip(
            block.marks, np.rint(boxes * self.unit).astype(int).tolist(), strict=True
        ):
            if isinstance(mark.shape, np.ndarray):
                self._paste(mark.shape, box, level)

        xs = np.linspace(start, max(end, start + 0.3), max(3, int(block.width / 1.5)))
        middle = writing.size / 2
        points = np.stack([xs + x0, baseline(xs) - middle], 1) * (self.unit / 2)
        above, below = max(block.above - middle, middle), max(block.below + middle, middle)
        return Line(points, *(float(v) * self.unit / 2 for v in (writing.size, above, below)))

    def _strokes(
        self, marks: list[Mark], boxes: np.ndarray, slanted: bool
    ) -> tuple[np.ndarray, list[int]]:
        """All the points of the marks, each mark a little distorted, and where strokes end."""
        shapes = [mark.shape for mark in marks if isinstance(mark.shape, Strokes)]
        counts = [len(shape.points) for shape in shapes]
        owner = np.repeat(np.arange(len(shapes)), counts)
        unit = np.concatenate([shape.points for shape in shapes]) - 0.5
        offsets = np.cumsum([0, *counts[:-1]])
        ends = np.concatenate([s.ends + o for s, o in zip(shapes, offsets, strict=True)])
        sizes = boxes[owner, 2:]
        points = unit * sizes
        if jitter := self.style.jitter:
            random = self.noise.standard_normal((len(shapes), 6)).astype(np.float32)[owner]
            bend = np.sin(3.5 * unit[:, ::-1] + 3 * random[:, :2]) * random[:, 2:4]
            points += 0.6 * jitter * bend * np.clip(sizes, 0.3, 1.5)
            points += jitter * random[:, 4:] * points[:, ::-1] / np.maximum(sizes[:, ::-1] / 1.5, 1)
        points += boxes[owner, :2] + sizes / 2
        if slanted:
            points[:, 0] -= self.style.slant * np.clip(points[:, 1] + 0.5, -1.5, 1.5)
        if self.style.cursive and len(ends) > 1:
            lifts, joins = ends[:-1], np.array([mark.joins for mark in marks])
            near = np.hypot(*(points[lifts] - points[lifts - 1]).T) < self.noise.uniform(
                0.2, 0.8, len(lifts)
            )
            run_on = joins[owner[lifts]] & joins[owner[lifts - 1]] & near
            ends = ends[
                np.append(~run_on | (self.noise.random(len(lifts)) > self.style.cursive), True)
            ]
        return points, ends.tolist()

    def _paste(self, bitmap: np.ndarray, box: list[int], level: int) -> None:
        x, y, width, height = box[0], box[1], max(box[2], 1), max(box[3], 1)
        if not (-width < x < self.ink.shape[1] and -height < y < self.ink.shape[0]):
            return
        key = id(bitmap), width, height
        if key not in self._bitmaps:
            method = cv2.INTER_AREA if height < len(bitmap) else cv2.INTER_LINEAR
            self._bitmaps[key] = cv2.resize(bitmap, (width, height), interpolation=method)
        target = self.ink[max(y, 0) : y + height, max(x, 0) : x + width]
        source = self._bitmaps[key][max(-y, 0) :, max(-x, 0) :][: len(target), : target.shape[1]]
        if level < 255:
            source = cv2.convertScaleAbs(source, alpha=level / 255)
        np.maximum(target, source, out=target)

    def finished(self) -> np.ndarray:
        c, ink = self.chance, self.ink
        if self.style.handwritten and self.pen < 3 and c.maybe(0.25):  # a broad nib
            reach = math.ceil(self.unit * c.uniform(0.04, 0.09))
            nib = np.eye(reach, dtype=np.uint8)
            ink = cv2.dilate(ink, c.one(nib, nib[::-1].copy(), nib[:1] | 1, nib[:, :1] | 1))
        elif not self.style.handwritten and self.unit > 24 and c.maybe(0.12):  # spread toner
            ink = cv2.dilate(ink, np.ones((2, 2), np.uint8))
        size = ink.shape[1] // 2, ink.shape[0] // 2
        return cv2.resize(ink, size, interpolation=cv2.INTER_AREA)
