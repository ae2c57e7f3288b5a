"""The plots as widgets that can be clicked."""

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPainterPathStroker, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from autoopt.result import FrontPoint
from autoopt.transcript import Span
from autoopt_desktop import plots, theme
from autoopt_desktop.messages import Region
from autoopt_desktop.session import Session


class _Chart(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumHeight(210)
        self.setMaximumHeight(620)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.axes: plots.Axes | None = None

    def sizeHint(self) -> QSize:
        return QSize(300, 210)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.axes = self._paint(painter, QRectF(self.rect()))

    def _paint(self, painter: QPainter, rect: QRectF) -> plots.Axes | None:
        raise NotImplementedError


class RegionChart(_Chart):
    def __init__(self, session: Session) -> None:
        super().__init__("Plot of the feasible region, the objective's contours and the solution")
        self.setToolTip("Shaded: the feasible region. Amber: contours of the objective.")
        self._session = session
        session.selection_changed.connect(self.update)
        self._shown: tuple[Region, list[Span | None]] | None = None

    def refresh(self) -> bool:
        """Returns whether there is a plot. The last one stays while the next is traced."""
        session = self._session
        if session.region and session.result:
            self._shown = session.region, [item.span for item in session.result.conflict]
        elif not session.plotting:
            self._shown = None
        self.setVisible(self._shown is not None)
        self.update()
        return self._shown is not None

    def _paint(self, painter: QPainter, rect: QRectF) -> plots.Axes | None:
        if self._shown is None:
            return None
        (region, conflict), selection = self._shown, self._session.selection
        return plots.paint_region(painter, rect, region, theme.current(), selection, conflict)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (axes := self.axes) and self._session.region and self._session.current_result:
            reach = QPainterPathStroker()
            reach.setWidth(12)
            hits = (
                item.span
                for item, lines in self._session.region.edges
                if reach.createStroke(axes.path(lines)).contains(event.position())
            )
            self._session.select(next(hits, None))


class FrontChart(_Chart):
    chosen_changed = Signal()

    def __init__(self) -> None:
        super().__init__("Plot of the Pareto front. Left and Right choose a point")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.front: tuple[FrontPoint, ...] = ()
        self.chosen = 0
        self.pair = (0, 1)

    def show_front(self, front: tuple[FrontPoint, ...]) -> None:
        ordered = tuple(sorted(front, key=lambda point: point.objectives))
        if ordered != self.front:
            self.front, self.chosen, self.pair = ordered, len(front) // 2, (0, 1)
            self.update()

    def show_pair(self, pair: tuple[int, int]) -> None:
        self.pair = pair
        self.update()

    def _paint(self, painter: QPainter, rect: QRectF) -> plots.Axes | None:
        if not self.front:
            return None
        return plots.paint_front(painter, rect, self.front, theme.current(), self.chosen, self.pair)

    def _choose(self, index: int) -> None:
        self.chosen = min(max(index, 0), len(self.front) - 1)
        self.update()
        self.chosen_changed.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if axes := self.axes:
            gaps = [
                axes.at(p) - event.position() for p in plots.front_points(self.front, self.pair)
            ]
            self._choose(min(range(len(gaps)), key=lambda i: gaps[i].x() ** 2 + gaps[i].y() ** 2))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._choose(self.chosen + (1 if event.key() == Qt.Key.Key_Right else -1))
        else:
            super().keyPressEvent(event)


class SearchChart(_Chart):
    def __init__(self, session: Session) -> None:
        super().__init__("Plot of the best objective over time")
        self._session = session

    def _paint(self, painter: QPainter, rect: QRectF) -> plots.Axes | None:
        stairs = plots.steps_of(self._session.trace)
        return plots.paint_search(painter, rect, stairs, theme.current()) if stairs else None
