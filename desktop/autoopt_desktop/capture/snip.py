"""A piece of the screen. Each screen is photographed once, and the user drags over the stills."""

import os
import threading

from PySide6.QtCore import QObject, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QColor,
    QGuiApplication,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QScreen,
)
from PySide6.QtWidgets import QWidget

from autoopt.errors import InputError
from autoopt_desktop import geometry, theme

OTHER_WAY = "Take a screenshot with your system's own tool, and paste it here."
_FADE_MS = 300  # for the window manager to finish hiding our window
_HINT = "Drag over the problem  ·  Enter takes the whole screen  ·  Esc cancels"


class Overlay(QWidget):
    """A still of one screen, covering that screen."""

    ended = Signal(object)  # a QImage, or None

    def __init__(self, screen: QScreen, shot: QPixmap) -> None:
        super().__init__(
            None, Qt.WindowType.FramelessWindowHint | Qt.WindowType.WindowStaysOnTopHint
        )
        self.setAccessibleName(_HINT)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setScreen(screen)
        self.setGeometry(screen.geometry())
        self._shot = shot
        self._drag: tuple[QPointF, QPointF] | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawPixmap(self.rect(), self._shot)
            painter.fillRect(self.rect(), QColor(8, 10, 16, 120))
            if self._drag:
                chosen = QRectF(*self._drag).normalized()
                painter.setClipRect(chosen)
                painter.drawPixmap(self.rect(), self._shot)
                painter.setClipping(False)
                painter.setPen(QPen(QColor(theme.DARK.accent), 2))
                painter.drawRect(chosen)
                return
            width = painter.fontMetrics().horizontalAdvance(_HINT) + 40
            hint = QRectF((self.width() - width) / 2, 40, width, 38)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.DARK.card))
            painter.drawRoundedRect(hint, 19, 19)
            painter.setPen(QColor(theme.DARK.text))
            painter.drawText(hint, Qt.AlignmentFlag.AlignCenter, _HINT)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._drag = event.position(), event.position()
        else:
            self.ended.emit(None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._drag = self._drag[0], event.position()
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._drag:
            return
        start, end, self._drag = self._drag[0], event.position(), None
        box = geometry.snipped(
            (start.x(), start.y()),
            (end.x(), end.y()),
            (self.width(), self.height()),
            (self._shot.width(), self._shot.height()),
        )
        if box:
            part = QRect(box.left, box.top, box.right - box.left, box.bottom - box.top)
            self.ended.emit(self._shot.toImage().copy(part))
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.ended.emit(self._shot.toImage())
        elif event.key() == Qt.Key.Key_Escape:
            self.ended.emit(None)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.ended.emit(None)


class Snipper(QObject):
    """Takes one snip at a time, with no nested event loop and nothing kept for the next."""

    taken = Signal(QImage)
    failed = Signal(str)
    _portal_ended = Signal(object)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.overlays: list[Overlay] = []
        self.active = False
        self._window = window
        self._portal_ended.connect(self._end)

    def start(self) -> None:
        if not self.active:
            self.active = True
            QGuiApplication.setQuitOnLastWindowClosed(False)
            self._place = self._window.saveGeometry()
            self._window.hide()
            QTimer.singleShot(_FADE_MS, self, self._photograph)

    def _photograph(self) -> None:
        # Under Wayland a program sees only itself, even through XWayland. The desktop must help.
        if os.environ.get("WAYLAND_DISPLAY") or QGuiApplication.platformName() == "wayland":
            threading.Thread(target=self._ask_portal, daemon=True).start()
            return
        shots = [(screen, screen.grabWindow(0)) for screen in QGuiApplication.screens()]
        self.overlays = [Overlay(screen, shot) for screen, shot in shots if not shot.isNull()]
        if not self.overlays:
            self._end("The system does not let AutoOpt see the screen.")
        for overlay in self.overlays:
            overlay.ended.connect(self._end)
            overlay.showFullScreen()
            overlay.activateWindow()

    def _ask_portal(self) -> None:
        from autoopt_desktop.capture.portal import screenshot

        try:
            path = screenshot()
            self._portal_ended.emit(QImage(path) if path else None)
        except InputError as error:
            self._portal_ended.emit(str(error))

    def _end(self, outcome: QImage | str | None) -> None:
        if not self.active:
            return
        self.active = False
        self._window.restoreGeometry(self._place)
        self._window.show()
        overlays, self.overlays = self.overlays, []
        for overlay in overlays:
            overlay.close()
            overlay.deleteLater()
        self._window.activateWindow()
        QGuiApplication.setQuitOnLastWindowClosed(True)
        if isinstance(outcome, QImage) and outcome.isNull():
            outcome = "The desktop's screenshot could not be opened."
        if isinstance(outcome, str):
            self.failed.emit(f"{outcome} {OTHER_WAY}")
        elif outcome is not None:
            self.taken.emit(outcome)
