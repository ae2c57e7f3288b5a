"""The pictures of a problem, with its rows outlined on them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from autoopt.transcript import Box, Doubt, Span
from autoopt_desktop import geometry, theme
from autoopt_desktop.geometry import Placement, Point, Room
from autoopt_desktop.previews import Shown
from autoopt_desktop.session import Session
from autoopt_desktop.views.parts import BOLD, line_pen, rounded

_MARGIN = 8
_LARGEST = 2.0  # the scale to which a picture is enlarged unasked
_LARGEST_ASKED = 8.0
_STEPS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
# Marks lie on the picture, which is the same in both themes.
_MARKS = theme.LIGHT
_DOUBT, _POINTED = "#f59e0b", "#e07800"


class _Band(NamedTuple):
    """A sheet in its share of the widget."""

    page: int
    shown: Shown
    room: Room
    placement: Placement

    @property
    def part(self) -> Box:
        return self.placement.seen(self.room, self.shown.size)._replace(page=self.page)


class PictureView(QWidget):
    doubt_clicked = Signal(object)
    cropping_ended = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("Picture of the problem")
        self.setAccessibleDescription("Up and Down select a row. Drag to crop.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumHeight(110)
        self._session = session
        self._zoomed = False
        self._moved: dict[int, Placement] = {}  # by the user's own zooming and scrolling
        self._subject: object = None
        self._pointed: Doubt | None = None
        self._pressed: QPointF | None = None
        self._frame: Box | None = None  # the crop being chosen
        self._scaled: dict[int, tuple[object, QPixmap]] = {}
        for signal in session.problem_changed, session.answer_changed, session.selection_changed:
            signal.connect(self.update)
        session.problem_changed.connect(self._follow_problem)
        session.selection_changed.connect(self._follow_selection)
        session.previews.arrived.connect(self.update)

    def sizeHint(self) -> QSize:
        return QSize(380, 260)

    def set_zoomed(self, zoomed: bool) -> None:
        self._zoomed = zoomed
        self._moved.clear()
        self.update()

    def point_out(self, doubt: Doubt) -> None:
        self._pointed = doubt
        self.update()

    def magnify(self, factor: float, at: QPointF | None = None) -> None:
        for band in self._bands(at):
            x, y, width, height = band.room
            anchor = (x + width / 2, y + height / 2) if at is None else (at.x(), at.y())
            least = geometry.fit(geometry.whole(band.shown.size), band.room, _LARGEST).scale
            scale = max(min(band.placement.scale * factor, _LARGEST_ASKED), least)
            self._moved[band.page] = band.placement.magnified(scale, anchor)
        self.update()

    def set_cropping(self, cropping: bool) -> None:
        """Offer a frame that the keys move. Dragging crops at any time."""
        if cropping and (band := next(self._bands(), None)):
            part = band.part
            inset = -min(part.right - part.left, part.bottom - part.top) // 20
            self._frame = geometry.grown(part, inset, inset)
            self.setFocus()
        elif self._frame or cropping:
            self._frame = None
            self.cropping_ended.emit()
        self.update()

    def place(self, box: Box) -> QRectF:
        """Where a box is drawn."""
        for page, _, _, placement in self._bands():
            if page == box.page:
                return QRectF(*placement.to_widget(box))
        return QRectF()

    def _follow_problem(self) -> None:
        problem = self._session.problem
        if (subject := problem and (problem.sheets, problem.chosen)) != self._subject:
            self._subject = subject
            self._moved.clear()
            self.set_cropping(False)

    def _follow_selection(self) -> None:
        for span, box in self._rows():
            place = self.place(box)
            if geometry.overlap(span, self._session.selection) and box.page in self._moved:
                if not place.intersects(self.rect()):
                    shift = QRectF(self.rect()).center() - place.center()
                    self._scroll(shift, [b for b in self._bands() if b.page == box.page])
                return

    def _scroll(self, by: QPointF, bands: Iterable[_Band]) -> None:
        for page, _, _, (scale, x, y) in bands:
            self._moved[page] = Placement(scale, x + by.x(), y + by.y())
        self.update()

    def _bands(self, at: QPointF | None = None) -> Iterator[_Band]:
        """The sheets, one below the other, or just the one at a point."""
        problem = self._session.problem
        if not (problem and problem.sheets):
            return
        height = (self.height() - _MARGIN) / len(problem.sheets)
        for page, sheet in enumerate(problem.sheets):
            is_wanted = at is None or page == int(at.y() / self.height() * len(problem.sheets))
            if is_wanted and (shown := self._session.previews.get(sheet)):
                part = geometry.whole(shown.size)
                if self._zoomed and problem.draft:
                    part = problem.draft.close_up(page, shown.size)
                room = (
                    _MARGIN,
                    _MARGIN + page * height,
                    self.width() - 2 * _MARGIN,
                    height - _MARGIN,
                )
                placement = self._moved.get(page) or geometry.fit(part, room, _LARGEST)
                yield _Band(page, shown, room, placement.filling(room, shown.size))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.current()
        with QPainter(self) as painter:
            edge = line_pen(colours.accent if self.hasFocus() else colours.line)
            rounded(
                painter, QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, colours.well, edge
            )
            for band in self._bands():
                (page, shown, _, placement), part = band, band.part
                target = QRectF(*placement.to_widget(part)).toRect()
                painter.drawPixmap(target.topLeft(), self._pixmap(shown, part, target.size()))
                painter.setClipRect(target.adjusted(-4, -4, 4, 4))
                if self._frame and self._frame.page == page:
                    frame = QRectF(*placement.to_widget(self._frame))
                    self._paint_frame(painter, QRectF(target), frame)
                else:
                    self._paint_marks(painter, page, placement)
                painter.setClipping(False)

    def _pixmap(self, shown: Shown, part: Box, size: QSize) -> QPixmap:
        """Scaled once and well, since drawing at a scale would drop thin strokes."""
        ratio = self.devicePixelRatio()
        key = shown.image.cacheKey(), part, size, ratio
        if self._scaled.get(part.page, (None,))[0] != key:
            image = shown.image.copy(shown.part(part).toRect())
            image = image.scaled(size * ratio, mode=Qt.TransformationMode.SmoothTransformation)
            image.setDevicePixelRatio(ratio)
            self._scaled[part.page] = key, QPixmap.fromImage(image)
        return self._scaled[part.page][1]

    def _paint_marks(self, painter: QPainter, page: int, placement: Placement) -> None:
        problem, model = self._session.problem, self._session.current_model
        if not (problem and problem.draft):
            return

        def rect(box: Box, pad: float = 2) -> QRectF:
            return QRectF(*placement.to_widget(box)).adjusted(-pad, -pad, pad, pad)

        for box in problem.draft.transcript.left_out:
            if box.page == page:
                pen = line_pen(theme.tint(_MARKS.muted, 0.5), dashed=True)
                rounded(painter, rect(box, 1), 3, theme.tint(_MARKS.faint, 0.12), pen)
        conflict = [item.span for item in model.conflict] if model else []
        for span, box in self._rows(page):
            colour = _MARKS.accent
            if clashes := any(geometry.overlap(span, other) for other in conflict):
                colour = _MARKS.bad
            chosen = geometry.overlap(span, self._session.selection)
            fill = theme.tint(colour, 0.18 if chosen else 0.1 if clashes else 0.04)
            pen = line_pen(theme.tint(colour, 1 if chosen else 0.5), 1.8 if chosen else 1)
            rounded(painter, rect(box), 4, fill, pen)
        for doubt in self._doubts():
            if doubt.box and doubt.box.page == page:
                is_pointed = doubt == self._pointed
                pen = line_pen(_POINTED, 2) if is_pointed else line_pen(theme.tint(_DOUBT, 0.8))
                rounded(painter, rect(doubt.box), 3, theme.tint(_DOUBT, 0.18), pen)
        if len(problem.drafts) > 1:
            for index, draft in enumerate(problem.drafts):
                if whole := draft.extent(page):
                    self._paint_number(painter, rect(whole, 5), index, index == problem.chosen)

    def _paint_number(self, painter: QPainter, rect: QRectF, index: int, chosen: bool) -> None:
        colour = _MARKS.accent if chosen else _MARKS.muted
        if not chosen:
            rounded(painter, rect, 5, None, line_pen(colour))
        badge = QRectF(max(rect.left() - 21, painter.clipBoundingRect().left()), rect.top(), 18, 18)
        rounded(painter, badge, 9, colour)
        painter.setPen(QColor(_MARKS.on_accent))
        painter.setFont(theme.font(0.85, BOLD))
        painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, str(index + 1))

    def _paint_frame(self, painter: QPainter, whole: QRectF, frame: QRectF) -> None:
        for outside in (
            QRectF(whole.topLeft(), QPointF(whole.right(), frame.top())),
            QRectF(QPointF(whole.left(), frame.bottom()), whole.bottomRight()),
            QRectF(QPointF(whole.left(), frame.top()), frame.bottomLeft()),
            QRectF(frame.topRight(), QPointF(whole.right(), frame.bottom())),
        ):
            painter.fillRect(outside.toRect(), theme.tint(_MARKS.text, 0.45))
        rounded(painter, frame, 1, None, line_pen(_MARKS.accent, 2))

    def _rows(self, page: int | None = None) -> list[tuple[Span, Box]]:
        draft = self._session.problem and self._session.problem.draft
        origins = draft.transcript.origins if draft else ()
        return [(o.span, o.box) for o in origins if o.box and page in (None, o.box.page)]

    def _doubts(self) -> tuple[Doubt, ...]:
        model = self._session.current_model
        return model.doubts if model else ()

    def _thing_at(self, position: QPointF) -> Doubt | Span | int | None:
        """A doubt, a row, or the index of another formulation."""
        found, problem = next(self._bands(position), None), self._session.problem
        if not (found and problem):
            return None
        page, _, _, placement = found
        point: Point = placement.to_picture((position.x(), position.y()))
        things: list[tuple[Doubt | Span | int, Box | None]] = [
            *((doubt, doubt.box) for doubt in self._doubts()),
            *self._rows(page),
            *((index, draft.extent(page)) for index, draft in enumerate(problem.drafts)),
        ]
        reach = round(3 / placement.scale)
        for thing, box in things:
            if (
                box
                and box.page == page
                and geometry.holds(geometry.grown(box, reach, reach), point)
            ):
                return thing
        return None

    def event(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.magnify(1 + event.value(), event.position())
            return True
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        turned, held = event.angleDelta().toPointF(), event.modifiers()
        if held & Qt.KeyboardModifier.ControlModifier:
            self.magnify(1.25 ** (turned.y() / 120), event.position())
        else:
            sideways = held & Qt.KeyboardModifier.ShiftModifier and not turned.x()
            by = QPointF(turned.y(), 0) if sideways else turned
            self._scroll(by / 2, self._bands(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        start, end = self._pressed, event.position()
        if start is None:
            pointing = self._thing_at(end) is not None and not self._frame
            shape = Qt.CursorShape.PointingHandCursor if pointing else Qt.CursorShape.CrossCursor
            self.setCursor(shape)
        elif (end - start).manhattanLength() > 16 and (found := next(self._bands(start), None)):
            page, shown, _, placement = found
            first, last = (placement.to_picture((p.x(), p.y())) for p in (start, end))
            box = geometry.dragged(first, last, shown.size)
            self._frame = box and box._replace(page=page)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        start, self._pressed = self._pressed, None
        if start is None:
            return
        if self._frame:
            if (event.position() - start).manhattanLength() > 16:
                self._session.crop(self._frame)
            self.set_cropping(False)
            return
        thing = self._thing_at(start)
        if isinstance(thing, Doubt):
            self.doubt_clicked.emit(thing)
        elif isinstance(thing, int):
            self._session.choose(thing)
        else:
            self._session.select(thing)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = _STEPS.get(Qt.Key(event.key()))
        if self._frame and step:
            far = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self._nudge(self._frame, step, far)
        elif self._frame and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._session.crop(self._frame)
        elif self._frame and event.key() == Qt.Key.Key_Escape:
            self._pressed = None
            self.set_cropping(False)
        elif step and (spans := [span for span, _ in self._rows()]):
            chosen = self._session.selection
            at = next((i for i, span in enumerate(spans) if geometry.overlap(span, chosen)), -1)
            self._session.select(spans[min(max(at + sum(step), 0), len(spans) - 1)])
        else:
            super().keyPressEvent(event)

    def _nudge(self, frame: Box, step: tuple[int, int], far_corner: bool) -> None:
        size = next(shown.size for page, shown, _, _ in self._bands() if page == frame.page)
        corners = [(frame.left, frame.top), (frame.right, frame.bottom)]
        x, y = corners[far_corner]
        corners[far_corner] = x + step[0] * size[0] // 40, y + step[1] * size[1] // 40
        if box := geometry.dragged(corners[0], corners[1], size):
            self._frame = box._replace(page=frame.page)
            self.update()
