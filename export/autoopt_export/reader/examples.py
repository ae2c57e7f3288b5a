"""Training examples for both networks, packed as bytes, and a pool that reuses them."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np
import torch

from autoopt.reading import pixels, vocabulary
from autoopt.reading.pixels import Line
from autoopt_export.synthesis.chance import Chance
from autoopt_export.synthesis.materials import Materials
from autoopt_export.synthesis.pictures import Row, picture

LONGEST = 230  # tokens of a label
WIDTHS = (96, 160, 224, 288, 352, 448, 576, 736, 960, 1280, 1664)
PAGE = 256, 448
LOG_STEPS = 50  # a logarithm in the finder's targets is stored in these steps, from -1

Shape = tuple[int, int]
Example = tuple[Shape, np.ndarray]  # the size of its ink, and the ink's bytes before its targets'
Source = Callable[[Materials, Chance], Iterator[Example]]


def row_examples(materials: Materials, c: Chance) -> Iterator[Example]:
    """The rows of one page, cut out as inexactly as the finder might."""
    page = picture(materials, c, c.uniform(13, 19))
    for row in page.rows:
        if not row.whole or len(row.tokens) >= LONGEST or not (row.mathematical or c.maybe(0.5)):
            continue
        margins = c.uniform(0.6, 1.6), c.uniform(0.6, 1.6)
        ink = pixels.cut(page.grey, _misjudged(row.line, c), margins).ink
        if width := next((width for width in WIDTHS if width >= ink.shape[1]), 0):
            record = np.zeros(len(ink) * width + LONGEST + 1, np.uint8)
            record[: len(ink) * width].reshape(-1, width)[:, : ink.shape[1]] = ink.view(np.uint8)
            label = [page.handwritten, *(vocabulary.INDEX[token] for token in row.tokens)]
            record[len(ink) * width :][: len(label)] = label
            yield (len(ink), width), record


def _misjudged(line: Line, c: Chance) -> Line:
    points = line.points.copy()
    ends = [c.gauss(0, 0.09) * line.digit for _ in range(3)]
    points[:, 1] += np.interp(np.linspace(0, 2, len(points)), (0, 1, 2), ends)
    digit, above, below = (v * (1 + c.gauss(0, 0.08)) for v in (line.digit, line.above, line.below))
    return Line(points, digit, above, below)


def page_examples(materials: Materials, c: Chance) -> Iterator[Example]:
    """One page at a scale that the finder meets, filled up with further pages where it is small."""
    digit = (
        pixels.PAGE_DIGIT * c.log_uniform(0.75, 1.4) if c.maybe(0.72) else c.log_uniform(3.5, 36)
    )
    ink = np.zeros(PAGE, np.int8)
    targets = np.zeros((5, PAGE[0] // pixels.PAGE_STRIDE, PAGE[1] // pixels.PAGE_STRIDE), np.uint8)
    top = c.one(0, 0, c.randrange(32))
    while top < PAGE[0] - 6 * min(digit, 12):
        drawn = float(np.clip(digit * c.uniform(1, 1.4), 10, 18))
        page = picture(materials, c, drawn)
        flat = pixels.flatten(pixels.resize(page.grey, digit / drawn))
        x = c.one(0, c.randint(*sorted((0, PAGE[1] - flat.shape[1]))))
        part = flat[: PAGE[0] - top, max(-x, 0) : PAGE[1] - x]
        ink[top : top + len(part), max(x, 0) :][:, : part.shape[1]] = part
        for row in page.rows:
            _mark(targets, row, digit / drawn, (x, top))
        top += len(flat) + int(digit * c.uniform(1, 4))
    yield PAGE, np.concatenate([ink.view(np.uint8).ravel(), targets.ravel()])


def _mark(targets: np.ndarray, row: Row, scale: float, origin: tuple[int, int]) -> None:
    line = row.line.scaled(scale)
    points = (line.points + origin) / pixels.PAGE_STRIDE - 0.5
    xs = np.arange(max(0, round(points[0, 0])), min(targets.shape[2], round(points[-1, 0]) + 1))
    middle = np.interp(xs, *points.T)
    spread = max(0.2 * line.digit / pixels.PAGE_STRIDE, 0.7)
    ys = np.rint(middle).astype(int) + np.arange(-int(2.5 * spread), int(2.5 * spread) + 1)[:, None]
    heat = (255 * np.exp(-0.5 * ((ys - middle) / spread) ** 2)).astype(np.uint8)
    xs, inside = np.broadcast_to(xs, ys.shape), (ys >= 0) & (ys < targets.shape[1])
    xs, ys, heat = xs[inside], ys[inside], heat[inside]
    nearest = heat > targets[0, ys, xs]
    xs, ys = xs[nearest], ys[nearest]
    logs = np.log([line.digit, line.above / line.digit, line.below / line.digit])
    targets[0, ys, xs] = heat[nearest]
    targets[1:, ys, xs] = np.array(
        [255 * row.mathematical, *np.rint((logs + 1) * LOG_STEPS).clip(0, 255)]
    )[:, None]


@dataclass(frozen=True)
class Delivery:
    """Examples in one tensor, which crosses between processes far faster than many."""

    data: torch.Tensor
    groups: list[tuple[Shape, int, int]]  # shape, count and bytes of each

    def __iter__(self) -> Iterator[tuple[Shape, torch.Tensor]]:
        parts = self.data.split([count * size for _, count, size in self.groups])
        for (shape, count, size), part in zip(self.groups, parts, strict=True):
            yield shape, part.view(count, size)


def deliver(source: Source, materials: Materials, chance: Chance, pages: int) -> Delivery:
    grouped = defaultdict(list)
    for _ in range(pages):
        for shape, record in source(materials, chance):
            grouped[shape].append(record)
    records = [record for group in grouped.values() for record in group]
    data = torch.from_numpy(np.concatenate([np.zeros(0, np.uint8), *records]))
    return Delivery(data, [(shape, len(group), len(group[0])) for shape, group in grouped.items()])


class Stream(torch.utils.data.IterableDataset[Delivery]):
    def __init__(self, source: Source, materials: Materials, seed: int, pages: int) -> None:
        self.source, self.materials, self.seed, self.pages = source, materials, seed, pages

    def __iter__(self) -> Iterator[Delivery]:
        cv2.setNumThreads(0)
        worker = torch.utils.data.get_worker_info()
        chance = Chance(f"{self.seed}/{worker.id if worker else 0}")
        while True:
            yield deliver(self.source, self.materials, chance, self.pages)


class Pool:
    """The latest examples of each shape. A GPU outruns synthesis, so it sees each a few times."""

    def __init__(self, batch_pixels: int, device: torch.device, seed: int) -> None:
        self.batch_pixels, self.device, self.chance = batch_pixels, device, Chance(seed)
        self.rings: dict[Shape, torch.Tensor] = {}
        self.added: dict[Shape, int] = defaultdict(int)

    def _batch_size(self, shape: Shape) -> int:
        return max(2, self.batch_pixels // (shape[0] * shape[1]))

    def add(self, delivery: Delivery) -> None:
        for shape, records in Delivery(delivery.data.to(self.device), delivery.groups):
            if shape not in self.rings:
                capacity = self._batch_size(shape) * (600 if shape == PAGE else 100)
                self.rings[shape] = records.new_empty(capacity, records.shape[1])
            ring = self.rings[shape]
            places = torch.arange(len(records), device=self.device) + self.added[shape]
            ring[places % len(ring)] = records
            self.added[shape] += len(records)

    def batch(self) -> tuple[Shape, torch.Tensor]:
        # For their cost, small rows teach the most.
        shape = self.chance.weighted({s: n * math.sqrt(s[0] * s[1]) for s, n in self.added.items()})
        held = min(self.added[shape], len(self.rings[shape]))
        chosen = torch.randint(held, (min(self._batch_size(shape), held + 1),), device=self.device)
        return shape, self.rings[shape][chosen]


def unpack(shape: Shape, records: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """The ink, and the bytes of the targets."""
    size = shape[0] * shape[1]
    return records[:, :size].view(torch.int8).unflatten(1, shape), records[:, size:]
