"""Arithmetic between widgets, screens and pictures, as plain functions."""

import math
from typing import NamedTuple

from autoopt.transcript import Box, Span

Point = tuple[float, float]
Size = tuple[int, int]
Room = tuple[float, float, float, float]  # x, y, width and height in a widget


class Placement(NamedTuple):
    """Where a picture lies in a widget: its scale, and the position of its top left corner."""

    scale: float
    x: float
    y: float

    def to_widget(self, box: Box) -> Room:
        """The x, y, width and height at which a box of the picture is drawn."""
        return (
            self.x + box.left * self.scale,
            self.y + box.top * self.scale,
            (box.right - box.left) * self.scale,
            (box.bottom - box.top) * self.scale,
        )

    def to_picture(self, point: Point) -> Point:
        return (point[0] - self.x) / self.scale, (point[1] - self.y) / self.scale

    def magnified(self, scale: float, anchor: Point) -> "Placement":
        """At another scale, with the same pixel under `anchor`."""
        x, y = self.to_picture(anchor)
        return Placement(scale, anchor[0] - x * scale, anchor[1] - y * scale)

    def filling(self, room: Room, size: Size) -> "Placement":
        """Moved so that the picture leaves no gap in `room`, or is centred where it must."""

        def along(position: float, start: float, length: float, pixels: int) -> float:
            spare = length - pixels * self.scale
            return start + spare / 2 if spare > 0 else min(max(position, start + spare), start)

        x, y, width, height = room
        return self._replace(
            x=along(self.x, x, width, size[0]), y=along(self.y, y, height, size[1])
        )

    def seen(self, room: Room, size: Size) -> Box:
        """The part of the picture that lies in `room`."""
        x, y, width, height = room
        corners = *self.to_picture((x, y)), *self.to_picture((x + width, y + height))
        return clip(Box(*map(round, corners)), size)


def fit(part: Box, room: Room, largest: float = math.inf) -> Placement:
    """Place a picture so that `part` of it is as large as fits in the middle of `room`."""
    x, y, width, height = room
    scale = min(
        max(width, 1) / max(part.right - part.left, 1),
        max(height, 1) / max(part.bottom - part.top, 1),
        largest,
    )
    return Placement(
        scale,
        x + (width - (part.left + part.right) * scale) / 2,
        y + (height - (part.top + part.bottom) * scale) / 2,
    )


def whole(size: Size) -> Box:
    return Box(0, 0, *size)


def dragged(start: Point, end: Point, size: Size) -> Box | None:
    """The pixels of a picture between two corners, or None if there are too few to hold writing."""
    (left, right), (top, bottom) = sorted((start[0], end[0])), sorted((start[1], end[1]))
    box = clip(Box(math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)), size)
    return box if min(box.right - box.left, box.bottom - box.top) >= 8 else None


def snipped(start: Point, end: Point, overlay: Size, shot: Size) -> Box | None:
    """The pixels of a screenshot under a drag on the overlay that shows it.

    The scale is taken from the two sizes, since the ratio that a screen reports is rounded on
    some systems, and differs from screen to screen.
    """
    across, down = shot[0] / overlay[0], shot[1] / overlay[1]
    return dragged((start[0] * across, start[1] * down), (end[0] * across, end[1] * down), shot)


def clip(box: Box, size: Size) -> Box:
    left, right = (min(max(x, 0), size[0]) for x in (box.left, box.right))
    top, bottom = (min(max(y, 0), size[1]) for y in (box.top, box.bottom))
    return Box(left, top, right, bottom, box.page)


def grown(box: Box, across: int, down: int) -> Box:
    return Box(box.left - across, box.top - down, box.right + across, box.bottom + down, box.page)


def around(boxes: list[Box]) -> Box:
    """The smallest box that holds all of `boxes`, which lie on one page."""
    lefts, tops, rights, bottoms, pages = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms), pages[0])


def turned(box: Box, size: Size, turns: int) -> Box:
    """Where a box lies once its picture has made that many quarter turns clockwise."""
    for _ in range(turns % 4):
        box = Box(size[1] - box.bottom, box.left, size[1] - box.top, box.right, box.page)
        size = size[1], size[0]
    return box


def holds(box: Box, point: Point) -> bool:
    return box.left <= point[0] <= box.right and box.top <= point[1] <= box.bottom


def overlap(first: Span | None, second: Span | None) -> bool:
    """Whether two spans share text. An empty span counts as lying in those that it touches."""
    if first is None or second is None:
        return False
    shared = min(first.end, second.end) - max(first.start, second.start)
    return shared > 0 or (shared == 0 and (first.start == first.end or second.start == second.end))


def ticks(low: float, high: float, most: int) -> list[float]:
    """At most about `most` round numbers between two limits."""
    if not 0 < high - low < math.inf:
        return []
    rough = (high - low) / max(most, 1)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough * (1 - 1e-9))
    return [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
