"""A page turned upright, with its lines found and read as they are needed."""

import math
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from autoopt.inference import Models
from autoopt.inference.network import thread_limit
from autoopt.reading import finding, vocabulary
from autoopt.reading.finding import Found
from autoopt.reading.pixels import Line
from autoopt.reading.recognition import LONGEST_LINE, Recognition
from autoopt.transcript import Box

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_TRIAL_LINES = 4
_LEGIBLE = 0.4
_AS_GIVEN = 1.5  # how much better a page must read before it is turned


def in_parallel(work: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
    """One row is too small to keep every core busy."""
    with ThreadPoolExecutor(min(thread_limit() or os.cpu_count() or 1, 4)) as pool:
        return list(pool.map(work, items))


class Sheet:
    """The picture after `turns` quarter turns anticlockwise."""

    def __init__(self, grey: np.ndarray, turns: int, page: int, models: Models) -> None:
        self.grey = np.ascontiguousarray(np.rot90(grey, turns))
        self.turns, self.page, self.models = turns, page, models
        self.survey = finding.survey(self.grey, models.network("reader/finder"))
        self.lines = [f for f in self.survey.lines if f.line.length < LONGEST_LINE]
        self.digit = finding.typical_digit(self.lines) if self.lines else 1.0
        ends = sum((f.line.points[-1] - f.line.points[0] for f in self.lines), np.array([1.0, 0]))
        self._cos, self._sin = ends / np.hypot(*ends)
        self._read: dict[Line, Recognition] = {}

    def read(self, lines: Iterable[Line]) -> list[Recognition]:
        lines = list(lines)
        unread = sorted(set(lines) - self._read.keys(), key=lambda line: -line.length)
        done = in_parallel(lambda line: Recognition(self.grey, line, self.models), unread)
        self._read.update(zip(unread, done, strict=True))
        return [self._read[line] for line in lines]

    def legibility(self) -> tuple[float, float]:
        """Of the clearest lines' tokens, the share and the number that are read with confidence."""

        def promise(found: Found) -> float:
            return found.strength * min(found.line.length, 20) * (0.5 + found.mathematical)

        sure = total = 0.0
        for read in self.read(f.line for f in sorted(self.lines, key=promise)[-_TRIAL_LINES:]):
            tokens = read.best
            known = sum(token not in (vocabulary.UNKNOWN, vocabulary.NOTE) for token in tokens)
            sure += known * math.exp(3 * read.scores[tokens] / (len(tokens) + 1))
            total += max(len(tokens), read.line.length / 2, 4)
        return sure / max(total, 1), sure

    def level(self, x: float, y: float) -> tuple[float, float]:
        """A point with the page's slant removed, in digit heights."""
        along, across = x * self._cos + y * self._sin, y * self._cos - x * self._sin
        return along / self.digit, across / self.digit

    def box(self, points: np.ndarray) -> Box:
        """The rectangle round the points, in the picture as it was given."""
        height, width = self.grey.shape
        x, y = np.clip(points, 0, (width, height)).T
        for _ in range(self.turns):
            x, y, width, height = height - y, x, height, width
        return Box(int(x.min()), int(y.min()), math.ceil(x.max()), math.ceil(y.max()), self.page)

    def box_of(self, line: Line) -> Box:
        return self.box(line.outline(line.left, line.right, 0.2))


def upright(grey: np.ndarray, page: int, models: Models) -> Sheet:
    """The page as given if it is legible, or else the way up that reads best."""
    best, most = None, 0.0
    for turns in 0, 1, 3, 2:
        sheet = Sheet(grey, turns, page, models)
        share, count = sheet.legibility()
        if best is None or count * share > most:
            best, most = sheet, count * share * (1 if turns else _AS_GIVEN)
            if share > _LEGIBLE and count > 12:
                break
    assert best is not None
    return best
