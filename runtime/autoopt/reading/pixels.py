"""From a grey picture to what the two networks see, shared by training and inference."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

ROW_DIGIT = 16  # the height of a digit, in pixels, in the recognizer's input
ROW_HEIGHTS = (48, 64, 96, 128, 176)
FRAME = 8  # pixels of a row for each column of features
PAGE_DIGIT = 9  # the height of a digit at which the row finder works best
PAGE_STRIDE = 2  # pixels of the finder's input for each cell of its output
FULL_INK = 100  # the level of the darkest ink after flattening


@dataclass(frozen=True, eq=False)
class Line:
    """A row of writing: its centre line from left to right, and its extent, in pixels."""

    points: np.ndarray
    digit: float
    above: float
    below: float

    @property
    def left(self) -> float:
        return float(self.points[0, 0])

    @property
    def right(self) -> float:
        return float(self.points[-1, 0])

    @property
    def length(self) -> float:
        """In digit heights."""
        return (self.right - self.left) / self.digit

    def y(self, x: float) -> float:
        """The height of the centre line at `x`, continued straight past its ends."""
        inside = min(max(x, self.left), self.right)
        (x0, y0), (x1, y1) = self.points[0], self.points[-1]
        slope = (y1 - y0) / max(x1 - x0, 6 * self.digit)
        return float(np.interp(inside, *self.points.T) + slope * (x - inside))

    def is_level_with(self, later: "Line") -> bool:
        x = (self.right + later.left) / 2
        return abs(self.y(x) - later.y(x)) < 0.65 * max(self.digit, later.digit)

    def joined(self, later: "Line") -> "Line":
        points = np.vstack([self.points, later.points[later.points[:, 0] > self.right]])
        digit = np.average([self.digit, later.digit], weights=[self.length, later.length])
        return Line(
            points, float(digit), max(self.above, later.above), max(self.below, later.below)
        )

    def between(self, left: float, right: float) -> "Line":
        xs = np.linspace(left, max(right, left + 1), len(self.points))
        return replace(self, points=np.array([(x, self.y(x)) for x in xs]))

    def outline(self, left: float, right: float, margin: float = 0) -> np.ndarray:
        """A polygon round the writing between two values of x. The margin is in digit heights."""
        reach = margin * self.digit
        xs = np.linspace(left - reach, right + reach, 2 + int((right - left) / self.digit / 4))
        middle = np.array([(x, self.y(x)) for x in xs])
        return np.vstack(
            [middle - (0, self.above + reach), middle[::-1] + np.array((0, self.below + reach))]
        )

    def scaled(self, factor: float) -> "Line":
        return Line(
            self.points * factor, self.digit * factor, self.above * factor, self.below * factor
        )


def resize(grey: np.ndarray, factor: float) -> np.ndarray:
    height, width = grey.shape
    size = max(1, round(width * factor)), max(1, round(height * factor))
    return cv2.resize(grey, size, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC)


def flatten(grey: np.ndarray) -> np.ndarray:
    """Signed ink: 0 on the paper whatever its light, about `FULL_INK` on the writing."""
    height, width = grey.shape
    coarse = cv2.medianBlur(np.ascontiguousarray(grey[::4, ::4]), 9)
    paper = cv2.resize(coarse, (width, height), interpolation=cv2.INTER_LINEAR)
    ink = cv2.subtract(paper, grey, dtype=cv2.CV_32F)
    sample = ink[::2, ::2].ravel()
    rank = sample.size // 300
    light, dark = np.partition(sample, (rank, -1 - rank))[[rank, -1 - rank]]
    # The floor keeps the grain of an empty page from being raised to writing.
    contrast = max(dark, 16) if 1.3 * dark >= -light else min(light, -16)
    ink *= FULL_INK / contrast
    return np.clip(ink, -127, 127, out=ink).astype(np.int8)


@dataclass(frozen=True, eq=False)
class Strip:
    """A line cut out straight, and the point of the picture at the middle of each column."""

    ink: np.ndarray
    centres: np.ndarray


def cut(grey: np.ndarray, line: Line, margins: tuple[float, float] = (1.1, 1.1)) -> Strip:
    """Straighten a line and scale it to `ROW_DIGIT`. Margins are in digit heights."""
    step = line.digit / ROW_DIGIT
    needed = (line.above + line.below) / step + 10
    height = next((h for h in ROW_HEIGHTS if h >= needed), ROW_HEIGHTS[-1])
    step *= max(1, needed / height)

    start, end = line.left - margins[0] * line.digit, line.right + margins[1] * line.digit
    path = np.vstack([(start, line.y(start)), line.points, (end, line.y(end))])
    along = np.concatenate([[0], np.hypot(*np.diff(path, axis=0).T).cumsum()])
    width = max(4, round(along[-1] / step / FRAME)) * FRAME
    at = np.linspace(0, along[-1], width)
    centres = np.stack([np.interp(at, along, axis) for axis in path.T], 1).astype(np.float32)

    # Linear sampling would skip thin strokes of large writing, so average it down first.
    if step > 1.5:
        reach = height * step
        x0, y0 = np.maximum(centres.min(0) - reach, 0).astype(int)
        x1, y1 = (centres.max(0) + reach).astype(int)
        region = grey[y0:y1, x0:x1]
        grey = resize(region, 1 / step)
        shrink = np.divide(grey.shape[::-1], region.shape[::-1])
        source, spacing = ((centres - (x0, y0) + 0.5) * shrink - 0.5).astype(np.float32), 1.0
    else:
        source, spacing = centres, step

    dx, dy = (path[-1] - path[0]) / along[-1]
    across = np.arange(height, dtype=np.float32) - (height - 1) / 2
    offsets = ((across + (line.below - line.above) / 2 / step) * spacing)[:, None]
    xs = (source[:, 0] - offsets * float(dy)).astype(np.float32)
    ys = (source[:, 1] + offsets * float(dx)).astype(np.float32)
    ink = flatten(cv2.remap(grey, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))
    # Neighbouring rows are dimmed and not erased, in case the extent was judged too small.
    ink[np.abs(across) > (line.above + line.below) / 2 / step + 5] //= 2
    return Strip(ink, centres)
