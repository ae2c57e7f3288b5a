"""The first page: the ways in, and some examples."""

from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QAction, QColor, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QSizePolicy, QWidget

from autoopt.examples import EXAMPLES
from autoopt_desktop import icons, theme
from autoopt_desktop.commands import Commands
from autoopt_desktop.views import parts
from autoopt_desktop.views.parts import STRETCH, column, row

_CENTRED = Qt.AlignmentFlag.AlignCenter
_EXAMPLE_ICONS = {".png": "picture", ".txt": "text"}


class _Tile(QPushButton):
    """A way in: a large icon, its name, and its keys."""

    def __init__(self, action: QAction, icon: str) -> None:
        super().__init__()
        self.setObjectName("tile")
        self.setAccessibleName(action.text().replace("&", ""))
        self._action, self._icon = action, icon
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.clicked.connect(action.trigger)

    def sizeHint(self) -> QSize:
        return QSize(130, 96 + 2 * self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        colours, line = theme.current(), self.fontMetrics().height() + 3
        keys = self._action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        with QPainter(self) as painter:
            disc = QRectF(self.width() / 2 - 24, 17, 48, 48)
            parts.rounded(painter, disc, 14, colours.accent_soft)
            icons.draw(painter, self._icon, colours.accent, disc.adjusted(11, 11, -11, -11))
            for place, (text, font, colour) in enumerate(
                [
                    (self._action.iconText(), theme.font(1.08, parts.BOLD), colours.text),
                    (keys, theme.font(0.85), colours.muted),
                ]
            ):
                painter.setFont(font)
                painter.setPen(QColor(colour))
                painter.drawText(QRectF(0, 75 + place * line, self.width(), line), _CENTRED, text)


class Home(QWidget):
    example_chosen = Signal(object)

    def __init__(self, commands: Commands) -> None:
        super().__init__()
        logo = QLabel(alignment=_CENTRED)
        logo.setPixmap(icons.application().pixmap(QSize(64, 64), self.devicePixelRatio()))
        title = parts.label("Show it a problem, see the answer", scale=2.1, bold=True)
        promise = parts.label(
            "Drop a photo, a PDF, LaTeX or a word problem here. Nothing leaves this computer.",
            "muted",
            1.12,
            wrap=True,
        )
        for text in title, promise:
            text.setAlignment(_CENTRED)
        ways = {
            "open": commands.open,
            "paste": commands.paste,
            "snip": commands.snip,
            "camera": commands.camera,
            "type": commands.type,
        }
        tiles = row(*(_Tile(action, icon) for icon, action in ways.items()), gap=12)
        grid = QGridLayout()
        grid.setSpacing(8)
        self.examples: dict[str, QPushButton] = {}
        for place, (name, example) in enumerate(EXAMPLES.items()):
            button = parts.button(f"  {example.title}", partial(self.example_chosen.emit, example))
            button.setObjectName("example")
            button.setIcon(icons.icon(_EXAMPLE_ICONS.get(example.path.suffix, "formula")))
            button.setIconSize(QSize(18, 18))
            grid.addWidget(button, place // 2, place % 2)
            grid.setColumnStretch(place % 2, 1)
            self.examples[name] = button
        content = parts.page(
            column(
                STRETCH,
                column(logo, title, promise, gap=10),
                tiles,
                column(parts.heading("Or try an example"), grid),
                STRETCH,
                gap=28,
            )
        )
        content.setMaximumWidth(760)
        centre = row(STRETCH, content, STRETCH, gap=0)
        centre.setStretchFactor(content, 100)
        self.setLayout(column(parts.scrolling(centre)))
