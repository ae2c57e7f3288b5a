"""A text box that shows spans of its text as marks, and leaves undo to the session."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from PySide6.QtCore import QEvent, QMimeData, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QSyntaxHighlighter,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QTextEdit

from autoopt import Result
from autoopt.transcript import Span
from autoopt_desktop import theme
from autoopt_desktop.intake import MOST_CHARACTERS, is_text
from autoopt_desktop.listing import placed_doubts
from autoopt_desktop.problem import difference

_MOST_MARKS = 400
_MOST_COLOURED = 4000  # characters; colouring the commands of a longer text would stall the window
_COMMAND = re.compile(r"\\[a-zA-Z]+|\\\\|[&{}$]")


class Mark(NamedTuple):
    span: Span
    tone: str
    style: Literal["fill", "wave", "ink", "line"]


def model_marks(model: Result | None, selection: Span | None) -> list[Mark]:
    """What the LaTeX of a model shows: conflicts, the selection, doubts and an error."""
    if model is None:
        return []
    marks = [Mark(item.span, "bad", "fill") for item in model.conflict if item.span]
    marks += [Mark(selection, "accent", "fill")] if selection else []
    marks += [Mark(doubt.span, "warn", "wave") for doubt in placed_doubts(model)]
    return marks + ([Mark(model.error_span, "bad", "wave")] if model.error_span else [])


def _units(text: str, index: int) -> int:
    """Qt counts UTF-16 units, of which a letter such as 𝑥 takes two."""
    return index if text.isascii() else len(text[:index].encode("utf-16-le", "replace")) // 2


class _Commands(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        colours = theme.current()
        for match in _COMMAND.finditer(text):
            colour = colours.accent if match[0][-1].isalpha() else colours.muted
            self.setFormat(_units(text, match.start()), len(match[0]), QColor(colour))


class Editor(QTextEdit):
    edited = Signal(str)
    pointed = Signal(int)  # the user has put the cursor before this character
    offered = Signal(QMimeData)  # something was pasted or dropped that is no text for this box

    def __init__(self, name: str, invitation: str = "") -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True, undoRedoEnabled=False)
        self.setAccessibleName(name)
        self.setAccessibleDescription(invitation)
        self._text = ""
        self._quiet = False
        self._commands = _Commands(self.document())
        self._prose: bool | None = None
        self.set_prose(False)
        self.textChanged.connect(self._report_text)
        self.cursorPositionChanged.connect(self._report_cursor)

    def set_prose(self, prose: bool) -> None:
        if prose == self._prose:
            return
        self._prose = prose
        self._fit_colouring(len(self._text))
        self.setFont(theme.font(1.08) if prose else theme.fixed_font())
        # A row of mathematics that wraps is indented, so that it does not look like two.
        look, indent = QTextBlockFormat(), 0 if prose else 16
        look.setLineHeight(4, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
        look.setLeftMargin(indent)
        look.setTextIndent(-indent)
        cursor = QTextCursor(self.document())
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.mergeBlockFormat(look)

    def show_text(self, text: str) -> None:
        """Replace only what differs, so that the cursor and the scroll position stay."""
        if text != self._text:
            span, new = difference(self._text, text)
            self._quiet = True
            self._fit_colouring(len(text))
            self._cursor(span).insertText(new)
            if span == Span(0, len(self._text)):
                self.moveCursor(QTextCursor.MoveOperation.Start)
                self.verticalScrollBar().setValue(0)
            self._text, self._quiet = text, False

    def show_marks(self, marks: Iterable[Mark]) -> None:
        colours, selections = theme.current(), []
        for span, tone, style in list(marks)[-_MOST_MARKS:]:
            colour, look = getattr(colours, tone), QTextCharFormat()
            ground = theme.tint(colour, 0.13 if style == "ink" else 0.2)
            look.setBackground(theme.tint(colours.warn_line, 0.4) if tone == "warn" else ground)
            if style == "ink":
                look.setForeground(QColor(colour))
            elif style != "fill":
                lines = QTextCharFormat.UnderlineStyle
                look.setUnderlineStyle(
                    lines.WaveUnderline if style == "wave" else lines.SingleUnderline
                )
                look.setUnderlineColor(QColor(colour))
            selection = QTextEdit.ExtraSelection()
            # Something missing has an empty span, which is shown on the character before it.
            selection.cursor = self._cursor(Span(max(min(span.start, span.end - 1), 0), span.end))
            selection.format = look
            selections.append(selection)
        self.setExtraSelections(selections)

    def reveal(self, span: Span, edit: bool = False) -> None:
        """Scroll to a span, and with `edit` select it to be typed over."""
        if edit or not self.hasFocus():
            self._quiet = True
            self.setTextCursor(self._cursor(span if edit else Span(span.start, span.start)))
            self._quiet = False
        if edit:
            self.setFocus()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._text:  # Qt's own placeholder shows only one line
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme.current().muted))
                room = self.viewport().rect().adjusted(6, 4, -4, -4)
                painter.drawText(room, Qt.TextFlag.TextWordWrap, self.accessibleDescription())
        super().paintEvent(event)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasText() or source.hasImage() or source.hasUrls()

    def insertFromMimeData(self, source: QMimeData) -> None:
        is_blank = source.text().isspace()
        if (is_blank or is_text(source)) and len(source.text()) <= MOST_CHARACTERS:
            self._fit_colouring(len(self._text) + len(source.text()))
            self.insertPlainText(source.text())
        else:
            self.offered.emit(source)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            commanding = is_enter and event.modifiers() & Qt.KeyboardModifier.ControlModifier
            if event.matches(keys.Undo) or event.matches(keys.Redo) or commanding:
                return False
        elif event.type() == QEvent.Type.PaletteChange and hasattr(self, "_commands"):
            self._quiet = True
            self._commands.rehighlight()
            self._quiet = False
        return super().event(event)

    def _fit_colouring(self, length: int) -> None:
        quiet, self._quiet = self._quiet, True
        document = self.document() if length <= _MOST_COLOURED and not self._prose else None
        if self._commands.document() is not document:
            self._commands.setDocument(document)
        self._quiet = quiet

    def _cursor(self, span: Span) -> QTextCursor:
        cursor, last = QTextCursor(self.document()), self.document().characterCount() - 1
        cursor.setPosition(min(_units(self._text, span.start), last))
        cursor.setPosition(min(_units(self._text, span.end), last), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _content(self) -> str:
        """Unlike `toPlainText`, this keeps no-break spaces, so that showing a text is no edit."""
        return self.document().toRawText().replace("\u2029", "\n").replace("\u2028", "\n")

    def _report_text(self) -> None:
        if not self._quiet and (text := self._content()) != self._text:
            self._text = text
            self.viewport().update()
            self.edited.emit(text)

    def _report_cursor(self) -> None:
        if not self._quiet and self._content() == self._text:
            before = self._text.encode("utf-16-le", "replace")[: 2 * self.textCursor().position()]
            self.pointed.emit(len(before.decode("utf-16-le", "replace")))
