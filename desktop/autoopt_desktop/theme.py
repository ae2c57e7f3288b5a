"""The light and dark colours, and the style sheet that is made from them."""

from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

RESOURCES = files("autoopt_desktop") / "resources"


@dataclass(frozen=True)
class Colours:
    window: str
    card: str
    well: str  # a recess in a card
    hover: str
    line: str
    text: str
    muted: str
    faint: str
    accent: str
    on_accent: str
    accent_soft: str
    good: str
    good_soft: str
    warn: str
    warn_soft: str
    warn_line: str
    bad: str
    bad_soft: str
    violet: str
    teal: str


LIGHT = Colours(
    window="#f1f3f7", card="#ffffff", well="#f6f7fa", hover="#e7eaf1", line="#dfe3ea",
    text="#161a23", muted="#5b6475", faint="#a3abba",
    accent="#3554e6", on_accent="#ffffff", accent_soft="#e9edfe",
    good="#0e7350", good_soft="#e0f5ec", warn="#8f5300", warn_soft="#fff5df", warn_line="#f0b548",
    bad="#c22a3a", bad_soft="#fdebed", violet="#8a3fd1", teal="#08788a",
)  # fmt: skip
DARK = Colours(
    window="#101217", card="#1a1d24", well="#14161c", hover="#2a2e39", line="#2d323d",
    text="#e9ecf2", muted="#9ca4b4", faint="#5a6272",
    accent="#8ba0ff", on_accent="#0e1330", accent_soft="#252c4d",
    good="#5ed6a6", good_soft="#15332a", warn="#f6c266", warn_soft="#2f2715", warn_line="#8f6c22",
    bad="#ff8d96", bad_soft="#3a1e24", violet="#cba0ff", teal="#5fcfe0",
)  # fmt: skip


def current() -> Colours:
    """The colours in use, told by the palette so that there is no second record to go stale."""
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def tint(colour: str, opacity: float) -> QColor:
    tinted = QColor(colour)
    tinted.setAlphaF(opacity)
    return tinted


def font(scale: float = 1.0, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    """The interface font at a multiple of the size that the user's system asks for."""
    scaled = QApplication.font()
    scaled.setPointSizeF(scaled.pointSizeF() * scale)
    scaled.setWeight(weight)
    return scaled


def figures(bold: bool = False) -> QFont:
    """A font whose digits are all equally wide, so that columns of numbers line up."""
    even = font(weight=QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    even.setFeature(QFont.Tag("tnum"), 1)
    return even


def fixed_font() -> QFont:
    fixed = font(0.95)
    system = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
    fixed.setFamilies(["JetBrains Mono", "Cascadia Mono", "Consolas", "Menlo", system])
    fixed.setStyleHint(QFont.StyleHint.Monospace)
    # Ligatures would hide what was typed: <= must look like two characters.
    fixed.setFeature(QFont.Tag("calt"), 0)
    return fixed


def apply(choice: str) -> None:
    """Colour the application "light", "dark", or like the "system"."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    hints = app.styleHints()
    schemes = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
    hints.setColorScheme(schemes.get(choice, Qt.ColorScheme.Unknown))  # for the title bar
    colours = DARK if schemes.get(choice, hints.colorScheme()) == Qt.ColorScheme.Dark else LIGHT
    if not app.styleSheet():
        app.setStyle("Fusion")
        _improve_default_font(app)
    if app.styleSheet() != (sheet := _style_sheet(colours)):
        app.setPalette(_palette(colours))
        app.setStyleSheet(sheet)


def _improve_default_font(app: QApplication) -> None:
    """Where the desktop names no font, Qt falls back on a small and wide one."""
    default = app.font()
    if default.family() in ("Sans Serif", "DejaVu Sans"):
        default.setFamilies(["Inter", "Noto Sans", default.family()])
        default.setPointSizeF(max(default.pointSizeF(), 10))
        app.setFont(default)


@cache
def _style_sheet(colours: Colours) -> str:
    template = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    return template.substitute(asdict(colours), resources=str(RESOURCES).replace("\\", "/"))


def _palette(colours: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours.card), QColor(colours.window))
    inks = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)
    for colour, roles in (
        (colours.text, inks),
        (colours.card, (role.Base, role.Button, role.ToolTipBase)),
        (colours.well, (role.AlternateBase,)),
        (colours.muted, (role.PlaceholderText,)),
        (colours.accent, (role.Link, role.Accent)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    palette.setColor(role.Highlight, tint(colours.accent, 0.3))
    for each in inks:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.faint))
    return palette
