"""A message that floats over the foot of the window."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QWidget

from autoopt_desktop.views import parts

_CONFIRM_MS = 2500


class Notice(parts.Banner):
    """A confirmation leaves by itself. A complaint stays until it has been read."""

    def __init__(self, over: QWidget) -> None:
        self._close = parts.button("Close", lambda: self.hide())
        super().__init__("alert", "bad", "", self._close)
        self.setParent(over)
        self.setProperty("floating", True)
        self._over = over
        self._timer = QTimer(self, singleShot=True, interval=_CONFIRM_MS)
        self._timer.timeout.connect(self.hide)
        over.installEventFilter(self)
        self.hide()

    def complain(self, message: str) -> None:
        self._timer.stop()
        self._say(message, "alert", "bad")

    def confirm(self, message: str) -> None:
        self._timer.start()
        self._say(message, "check", "good")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _say(self, message: str, icon: str, tone: str) -> None:
        self.message.setText(message)
        self.glyph.name, self.glyph.tone = icon, tone
        self._close.setVisible(tone == "bad")
        parts.set_tone(self, tone)
        self.show()
        self._place()
        self.raise_()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, message))

    def _place(self) -> None:
        room = self._over.rect()
        extra = 60 + (0 if self._close.isHidden() else self._close.sizeHint().width() + 8)
        needed = self.fontMetrics().horizontalAdvance(self.message.text()) + extra
        width = min(needed, 720, room.width() - 40)
        height = max(self.heightForWidth(width), 38)
        self.setGeometry((room.width() - width) // 2, room.height() - height - 28, width, height)
