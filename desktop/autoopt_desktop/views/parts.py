"""Small pieces that the panes are built from."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QAction, QColor, QFont, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from autoopt_desktop import icons, theme

BOLD = QFont.Weight.DemiBold
STRETCH = None  # in the arguments of `row` and `column`
_Widget = TypeVar("_Widget", bound=QWidget)
_Box = TypeVar("_Box", bound=QBoxLayout)
Part = QWidget | QLayout | None


def row(*parts: Part, gap: int = 8, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, gap, margin)


def column(*parts: Part, gap: int = 8, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, gap, margin)


def _filled(layout: _Box, parts: tuple[Part, ...], gap: int, margin: int) -> _Box:
    layout.setSpacing(gap)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def page(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setObjectName("page")
    widget.setLayout(layout)
    return widget


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(page(layout))
    return area


def label(
    text: str = "", tone: str = "", scale: float = 1.0, bold: bool = False, wrap: bool = False
) -> QLabel:
    """Always plain text, since much of it is the user's."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setFont(theme.font(scale, BOLD if bold else QFont.Weight.Normal))
    widget.setProperty("tone", tone)
    if wrap:  # one long word must not widen the pane
        widget.setMinimumWidth(40)
    return widget


def heading(text: str) -> QLabel:
    return label(text, "muted", 0.92, bold=True)


def tip(text: str) -> str:
    """Text for a tool tip, which would otherwise take markup."""
    return f"<p>{html.escape(text)}</p>"


def button(text: str, pressed: Callable[[], object], tone: str = "") -> QPushButton:
    widget = QPushButton(text)
    widget.setProperty("tone", tone)
    widget.setCursor(Qt.CursorShape.PointingHandCursor)
    widget.clicked.connect(lambda: pressed())
    return widget


def named(widget: _Widget, name: str) -> _Widget:
    """The widget, with the name by which a screen reader announces it."""
    widget.setAccessibleName(name)
    return widget


def tool(action: QAction) -> QToolButton:
    widget = QToolButton()
    widget.setIconSize(QSize(18, 18))
    widget.setDefaultAction(action)
    return widget


def set_tone(widget: QWidget, tone: str) -> None:
    if widget.property("tone") != tone:
        widget.setProperty("tone", tone)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def rounded(
    painter: QPainter,
    rect: QRectF,
    radius: float,
    fill: str | QColor | None = None,
    pen: QPen | None = None,
) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(pen or Qt.PenStyle.NoPen)
    painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(rect, radius, radius)


def line_pen(colour: str | QColor, width: float = 1.0, dashed: bool = False) -> QPen:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return QPen(QColor(colour), width, style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


class Glyph(QWidget):
    """An icon that is only looked at."""

    def __init__(self, name: str, tone: str, side: int = 18) -> None:
        super().__init__()
        self.name, self.tone = name, tone
        self.setFixedSize(side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            icons.draw(painter, self.name, getattr(theme.current(), self.tone), QRectF(self.rect()))


class Banner(QFrame):
    """A tinted sentence, with what can be done about it."""

    def __init__(self, icon: str, tone: str, text: str = "", *buttons: QWidget) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.setProperty("tone", tone)
        self.glyph = Glyph(icon, tone)
        self.message = label(text, wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout = row(self.glyph, self.message, *buttons)
        layout.setContentsMargins(10, 7, 8, 7)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)


class Card(QFrame):
    """A pane: a title with tools beside it, above a body."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setAccessibleName(title)
        self.title = label(title, scale=1.08, bold=True)
        self.title.setFixedHeight(30)
        self.header = row(self.title, STRETCH, gap=2)
        self.body = column(self.header, gap=10)
        self.body.setContentsMargins(16, 10, 16, 16)
        self.setLayout(self.body)


class Placeholder(QWidget):
    """What an empty pane is waiting for."""

    def __init__(self, icon: str, text: str = "") -> None:
        super().__init__()
        self.message = label(text, "muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        glyph = row(STRETCH, Glyph(icon, "faint", 36), STRETCH)
        self.setLayout(column(STRETCH, glyph, self.message, STRETCH, gap=12, margin=20))
