"""Typeset mathematics in the window: outlines come from a child process, and are drawn here."""

import threading
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import pairwise

from PySide6.QtCore import QByteArray, QObject, QPointF, QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtSvg import QSvgRenderer

from autoopt_desktop.child import Finished
from autoopt_desktop.messages import EM, Formula, Typeset
from autoopt_desktop.worker import Worker

_BATCH = 24
_KEPT = 4000
_INDENT = EM  # of the further lines of a long row


class Typesetter(QObject):
    """Formulas by their LaTeX. Asking for one that is not there yet orders it."""

    arrived = Signal()

    def __init__(self, worker: Worker, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._worker = worker
        self._done: dict[str, Formula | None] = {}
        self._wanted: dict[str, None] = {}
        self._waiting: list[tuple[set[str], Callable[[], None]]] = []
        self._ordering = False

    def get(self, latex: str) -> Formula | None:
        if latex not in self._done:
            self._wanted[latex] = None
            if not self._ordering:
                self._ordering = True
                QTimer.singleShot(0, self, self._order)
        return self._done.get(latex)

    def is_pending(self, latex: str) -> bool:
        return latex in self._wanted

    @property
    def idle(self) -> bool:
        return not self._wanted

    def prepare(self, pieces: Iterable[str], then: Callable[[], None]) -> None:
        """Call `then` once all of these can be drawn, so that they appear together."""
        if lacking := {latex for latex in pieces if not self.get(latex) and latex in self._wanted}:
            self._waiting.append((lacking, then))
        else:
            then()

    def _order(self) -> None:
        batch = tuple(self._wanted)[:_BATCH]
        self._worker.submit(Typeset(batch), lambda report: self._receive(batch, report))

    def _receive(self, batch: tuple[str, ...], report: dict[str, Formula] | Finished) -> None:
        if not isinstance(report, Finished):
            self._done.update(report)
            return
        for latex in batch:
            self._done.setdefault(latex, None)
            del self._wanted[latex]
        self._ordering = bool(self._wanted)
        if self._ordering:
            self._order()
        waiting, self._waiting = self._waiting, []
        for lacking, then in waiting:
            self.prepare(lacking, then)
        self.arrived.emit()
        while len(self._done) > _KEPT:
            del self._done[next(iter(self._done))]


class Layout:
    """A formula at a size, broken into lines or shrunk so that it fits a width."""

    def __init__(self, formula: Formula, size: float, room: float, wrap: bool = False) -> None:
        self._formula = formula
        scale = size / EM
        self._cuts = [0.0]
        # A row that is only a little too long looks better a little smaller.
        if wrap and formula.width * scale * 0.86 > room:
            while cut := _next_cut(formula, self._cuts[-1], room / scale):
                self._cuts.append(cut)
        self._cuts.append(formula.width)
        widest = max(end - start + _INDENT * (start > 0) for start, end in pairwise(self._cuts))
        self._scale = min(scale, max(room, 1) / max(widest, 1))
        # Every ordinary row gets the same height, whichever letters it has.
        self._ascent = max(formula.ascent, 0.85 * EM)
        self._pitch = self._ascent + max(formula.descent, 0.4 * EM)
        self.size = QSizeF(widest, self._pitch * (len(self._cuts) - 1)) * self._scale
        self.baseline = self._ascent * self._scale

    def draw(self, painter: QPainter, corner: QPointF, colour: str) -> None:
        formula = self._formula
        # A renderer belongs to one thread, and reports are drawn on another.
        on_screen = threading.current_thread() is threading.main_thread()
        renderer = (_kept_renderer if on_screen else _renderer)(formula.svg, colour)
        height = formula.ascent + formula.descent
        for line, (start, end) in enumerate(pairwise(self._cuts)):
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(corner)
            painter.scale(self._scale, self._scale)
            top = line * self._pitch + self._ascent - formula.ascent
            painter.translate(_INDENT * (line > 0) - start, top)
            if len(self._cuts) > 2:
                piece = QRectF(start, -1, end - start, height + 2)
                painter.setClipRect(piece, Qt.ClipOperation.IntersectClip)
            renderer.render(painter, QRectF(0, 0, formula.width, height))
            painter.restore()


def _next_cut(formula: Formula, start: float, room: float) -> float | None:
    """Where the line that begins at `start` ends: as late as fits, and after a clause if it can."""
    end = start + room - _INDENT * (start > 0)
    later = [place for place in formula.breaks if place > start]
    if formula.width <= end or not later:
        return None
    fitting = [place for place in later if place <= end]
    clauses = [place for place in fitting if formula.breaks[place]]
    return (clauses or fitting or later[:1])[-1]


def draw_in(
    painter: QPainter,
    formula: Formula | None,
    text: str,
    rect: QRectF,
    size: float,
    colour: str,
    centred: bool = False,
) -> None:
    """One line of mathematics in a rectangle, or `text` if it could not be typeset."""
    if formula is None:
        painter.setPen(QColor(colour))
        text = painter.fontMetrics().elidedText(
            text, Qt.TextElideMode.ElideRight, int(rect.width())
        )
        across = Qt.AlignmentFlag.AlignHCenter if centred else Qt.AlignmentFlag.AlignLeft
        painter.drawText(rect, Qt.AlignmentFlag.AlignVCenter | across, text)
        return
    size = min(size, rect.height() * EM / max(formula.ascent + formula.descent, 1))
    layout = Layout(formula, size, rect.width())
    left = rect.center().x() - layout.size.width() / 2 if centred else rect.left()
    layout.draw(painter, QPointF(left, rect.center().y() - layout.size.height() / 2), colour)


def _renderer(svg: str, colour: str) -> QSvgRenderer:
    return QSvgRenderer(QByteArray(svg.replace('"black"', f'"{colour}"').encode()))


_kept_renderer = lru_cache(maxsize=256)(_renderer)
