"""The three plots, painted on any device: a region, a Pareto front and a search's progress."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPolygonF

from autoopt import Progress
from autoopt.result import FrontPoint
from autoopt.transcript import Span
from autoopt.wording import number
from autoopt_desktop import geometry, theme
from autoopt_desktop.geometry import Point
from autoopt_desktop.messages import Line, Region
from autoopt_desktop.status import plain
from autoopt_desktop.theme import Colours
from autoopt_desktop.views.parts import BOLD, line_pen, rounded

_Align = Qt.AlignmentFlag


@dataclass(frozen=True)
class Axes:
    area: QRectF
    low: Point
    high: Point

    @classmethod
    def within(cls, rect: QRectF, low: Point, high: Point) -> "Axes":
        """Axes that leave room in `rect` for their numbers and names."""
        measure = QFontMetricsF(theme.font(0.85))
        texts = [_tick(y) for y in geometry.ticks(low[1], high[1], 6)]
        left = max(map(measure.horizontalAdvance, texts), default=0) + 12
        return cls(
            rect.adjusted(left, measure.height() + 8, -12, -2 * measure.height() - 4), low, high
        )

    def at(self, point: Point) -> QPointF:
        x, y = ((point[i] - self.low[i]) / (self.high[i] - self.low[i]) for i in (0, 1))
        area = self.area
        return QPointF(area.left() + x * area.width(), area.bottom() - y * area.height())

    def path(self, lines: Iterable[Line]) -> QPainterPath:
        path = QPainterPath()
        for line in lines:
            path.addPolygon(QPolygonF([self.at(point) for point in line]))
        return path

    def paint(self, painter: QPainter, colours: Colours, names: tuple[str, str]) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(theme.font(0.85))
        area, height = self.area, painter.fontMetrics().height()
        grid = theme.tint(colours.line, 0.7)
        for axis, most in (0, int(area.width() / 60)), (1, min(int(area.height() / 32), 6)):
            for value in geometry.ticks(self.low[axis], self.high[axis], most):
                spot = self.at((value, value))
                painter.setPen(line_pen(colours.faint if value == 0 else grid))
                if axis == 0:
                    painter.drawLine(
                        QPointF(spot.x(), area.top()), QPointF(spot.x(), area.bottom())
                    )
                    text, align = (
                        QRectF(spot.x() - 50, area.bottom() + 3, 100, height),
                        _Align.AlignHCenter,
                    )
                else:
                    painter.drawLine(
                        QPointF(area.left(), spot.y()), QPointF(area.right(), spot.y())
                    )
                    text, align = (
                        QRectF(area.left() - 106, spot.y() - height / 2, 100, height),
                        _Align.AlignRight,
                    )
                painter.setPen(QColor(colours.muted))
                painter.drawText(text, align, _tick(value))
        painter.setFont(theme.font(0.88, BOLD))
        below = QRectF(area.left(), area.bottom() + height + 3, area.width(), height + 2)
        painter.drawText(below, _Align.AlignRight, names[0])
        painter.drawText(QPointF(area.left(), area.top() - 7), names[1])


def limits(points: Sequence[Point]) -> tuple[Point, Point]:
    """The corners of a view that holds the points with some room around."""
    ends = []
    for values in zip(*points, strict=True):
        least, most = min(values), max(values)
        pad = max((most - least) * 0.08, abs(most) * 1e-6) if most > least else abs(most) * 0.1 or 1
        ends.append((least - pad, most + pad))
    return (ends[0][0], ends[1][0]), (ends[0][1], ends[1][1])


def paint_region(
    painter: QPainter,
    rect: QRectF,
    region: Region,
    colours: Colours,
    selection: Span | None = None,
    conflict: Sequence[Span | None] = (),
) -> Axes:
    axes = Axes.within(rect, region.low, region.high)
    axes.paint(painter, colours, (plain(region.names[0]), plain(region.names[1])))
    painter.save()
    painter.setClipRect(axes.area)
    area = axes.path(region.areas)
    painter.fillPath(area, theme.tint(colours.accent, 0.17))
    for side in region.clashes:
        painter.fillPath(axes.path(side), theme.tint(colours.bad, 0.11))
    painter.strokePath(axes.path(region.contours), line_pen(theme.tint(colours.warn_line, 0.55)))
    for item, lines in region.edges:
        clashes = any(geometry.overlap(item.span, span) for span in conflict)
        pen = (
            line_pen(colours.bad, 1.8)
            if clashes
            else line_pen(theme.tint(colours.accent, 0.65), 1.3)
        )
        if geometry.overlap(item.span, selection):
            pen = line_pen(colours.bad if clashes else colours.accent, 3.2)
        painter.strokePath(axes.path(lines), pen)
    painter.strokePath(axes.path(region.curves), line_pen(colours.accent, 3))
    painter.strokePath(axes.path(region.level), line_pen(colours.warn, 1.5, dashed=True))
    painter.setPen(line_pen(colours.accent, 4 if len(region.lattice) < 400 else 2.5))
    painter.drawPoints(QPolygonF([axes.at(point) for point in region.lattice]))
    if region.escape:
        shaft = QLineF(*map(axes.at, region.escape))
        barbs = (QLineF.fromPolar(11, shaft.angle() + turn) for turn in (150, -150))
        painter.setPen(line_pen(colours.warn, 2.5))
        painter.drawLines([shaft, *(barb.translated(shaft.p2()) for barb in barbs)])
    painter.restore()
    if region.point:
        _marker(painter, axes, region.point, colours)
    return axes


def front_points(front: Sequence[FrontPoint], pair: tuple[int, int] = (0, 1)) -> list[Point]:
    return [(point.objectives[pair[0]], point.objectives[pair[1]]) for point in front]


def paint_front(
    painter: QPainter,
    rect: QRectF,
    front: Sequence[FrontPoint],
    colours: Colours,
    chosen: int | None = None,
    pair: tuple[int, int] = (0, 1),
) -> Axes:
    """The points are not joined, since a front may have gaps."""
    points = front_points(front, pair)
    axes = Axes.within(rect, *limits(points))
    axes.paint(painter, colours, (f"Objective {pair[0] + 1}", f"Objective {pair[1] + 1}"))
    painter.setPen(line_pen(colours.card))
    painter.setBrush(QColor(colours.accent))
    for point in points:
        painter.drawEllipse(axes.at(point), 4, 4)
    if chosen is not None:
        _marker(painter, axes, points[chosen], colours)
    return axes


def steps_of(trace: Sequence[Progress]) -> list[Point]:
    """The best value over time as a staircase, with no point where nothing changed."""
    stairs: list[Point] = []
    for step in trace:
        best = step.objective
        if best is not None and math.isfinite(best) and (not stairs or best != stairs[-1][1]):
            stairs += [(step.seconds, stairs[-1][1])] if stairs else []
            stairs.append((step.seconds, best))
    return [*stairs, (trace[-1].seconds, stairs[-1][1])] if stairs else []


def paint_search(painter: QPainter, rect: QRectF, stairs: list[Point], colours: Colours) -> Axes:
    low, high = limits(stairs)
    axes = Axes.within(rect, (0, low[1]), (max(high[0], 1e-3), high[1]))
    axes.paint(painter, colours, ("Seconds", "Best objective"))
    painter.strokePath(axes.path([stairs]), line_pen(colours.accent, 2))
    painter.setPen(line_pen(colours.accent, 8))
    painter.drawPoint(axes.at(stairs[-1]))
    return axes


def _tick(value: float) -> str:
    return number(value, 7).replace("-", "−")


def _marker(painter: QPainter, axes: Axes, point: Point, colours: Colours) -> None:
    spot = axes.at(point)
    painter.setPen(line_pen(colours.card, 2))
    painter.setBrush(QColor(colours.warn))
    painter.drawEllipse(spot, 6, 6)
    text = f"({number(point[0], 4)}, {number(point[1], 4)})".replace("-", "−")
    painter.setFont(theme.font(0.88, BOLD))
    tag = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 14, 21)
    tag.moveBottomLeft(spot + QPointF(8, -7))
    if tag.right() > axes.area.right():
        tag.moveRight(spot.x() - 8)
    if tag.top() < axes.area.top() - 8:
        tag.moveTop(spot.y() + 7)
    rounded(painter, tag, 6, colours.text)
    painter.setPen(QColor(colours.card))
    painter.drawText(tag, _Align.AlignCenter, text)
