"""Line icons on a 24-unit grid, drawn in the colours of the moment at any scale."""

from functools import cache

from PySide6.QtCore import QByteArray, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from autoopt_desktop import theme

_RING = "M12 3.5a8.5 8.5 0 1 0 0 17a8.5 8.5 0 1 0 0-17z"
PATHS = {
    "home": "M4 11l8-7l8 7v9h-5.5v-6h-5v6H4z",
    "open": "M3.5 6.5q0-1.5 1.5-1.5h4l2 2.5h8q1.5 0 1.5 1.5v8.5q0 1.5-1.5 1.5H5q-1.5 0-1.5-1.5z",
    "paste": "M9 5H7q-2 0-2 2v12q0 2 2 2h10q2 0 2-2V7q0-2-2-2h-2M9 3h6v4H9zM9 12h6M9 16h4",
    "snip": "M4 9V6q0-2 2-2h3M15 4h3q2 0 2 2v3M20 15v3q0 2-2 2h-3M9 20H6q-2 0-2-2v-3M9 12h6M12 9v6",
    "camera": "M3 9q0-2 2-2h2.5L9 4.5h6L16.5 7H19q2 0 2 2v8.5q0 2-2 2H5q-2 0-2-2z"
    "M12 9.5a3.5 3.5 0 1 0 0 7a3.5 3.5 0 1 0 0-7z",
    "type": "M4 20l1-4.5L16.5 4L20 7.5L8.5 19zM14 6.5l3.5 3.5M13 20h7",
    "history": _RING + "M12 7.5V12l3 2",
    "export": "M12 15V4M8 7.5l4-4l4 4M5 13v5q0 2 2 2h10q2 0 2-2v-5",
    "settings": "M4 7.5h9M17 7.5h3M4 16.5h3M11 16.5h9M15 5.5a2 2 0 1 0 0 4a2 2 0 1 0 0-4z"
    "M9 14.5a2 2 0 1 0 0 4a2 2 0 1 0 0-4z",
    "rotate": "M19 13a7.5 7.5 0 1 1-2-6l2.5 2.5M19.5 4.5v5h-5",
    "crop": "M7 3v14h14M3 7h14v14",
    "zoom": "M10.5 4.5a6 6 0 1 0 0 12a6 6 0 1 0 0-12zM15 15l5 5M8 10.5h5M10.5 8v5",
    "whole": "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
    "join": "M6 3v6h12V3M6 21v-6h12v6M12 9v6",
    "previous": "M14.5 6l-6 6l6 6",
    "next": "M9.5 6l6 6l-6 6",
    "undo": "M8.5 5L4 9.5L8.5 14M4 9.5h10.5a5 5 0 0 1 0 10H11",
    "redo": "M15.5 5L20 9.5L15.5 14M20 9.5H9.5a5 5 0 0 0 0 10H13",
    "stop": "M7 7h10v10H7z",
    "solve": "M8 5.5l10 6.5l-10 6.5z",
    "check": "M5.5 12.5l4.5 4.5l8.5-9.5",
    "copy": "M9 9h11v11H9zM15 5.5V4H4v11h1.5",
    "delete": "M4.5 7h15M9.5 7V4h5v3M6.5 7l1 13h9l1-13",
    "search": "M10.5 4.5a6 6 0 1 0 0 12a6 6 0 1 0 0-12zM15 15l5 5",
    "idea": "M9 16.5q0-1.5-1.3-3A6 6 0 1 1 16.3 13.5Q15 15 15 16.5zM10 20h4",
    "alert": _RING + "M12 8v5M12 16v.1",
    "picture": "M4 5h16v14H4zM4 16l5-5l4 4l2.5-2.5L20 17M15.5 9v.1",
    "text": "M5 6h14M5 10h14M5 14h14M5 18h8",
    "formula": "M17.5 7.5V5h-11l6 7l-6 7h11v-2.5",
}


def draw(painter: QPainter, name: str, colour: str, target: QRectF) -> None:
    _renderer(name, colour).render(painter, target)


def icon(name: str, colour: str = "muted") -> QIcon:
    """An icon in the theme's colour of that name."""
    return QIcon(_Engine(name, colour))


def application() -> QIcon:
    return QIcon(str(theme.RESOURCES / "autoopt.svg"))


@cache
def _renderer(name: str, colour: str) -> QSvgRenderer:
    return QSvgRenderer(
        QByteArray(
            f'<svg viewBox="0 0 24 24"><path d="{PATHS[name]}" fill="none" stroke="{colour}" '
            'stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round"/></svg>'.encode()
        )
    )


class _Engine(QIconEngine):
    def __init__(self, name: str, colour: str) -> None:
        super().__init__()
        self._name, self._colour = name, colour

    def clone(self) -> QIconEngine:
        return _Engine(self._name, self._colour)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        role = "accent" if state == QIcon.State.On else self._colour
        role = "faint" if mode == QIcon.Mode.Disabled else role
        draw(painter, self._name, getattr(theme.current(), role), QRectF(rect))

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, pixmap.rect(), mode, state)
        return pixmap
