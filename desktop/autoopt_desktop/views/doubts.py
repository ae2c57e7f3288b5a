"""One doubt at a time, beside its piece of the picture, with a button for each reading."""

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QPushButton, QSizePolicy, QWidget

from autoopt.transcript import Box, Doubt, Span
from autoopt_desktop import formulas, geometry, icons, theme
from autoopt_desktop.session import Session
from autoopt_desktop.views import parts
from autoopt_desktop.views.parts import STRETCH, column, row

MOST_ALTERNATIVES = 4
_SHORT = 10  # characters of LaTeX that fit a button in a row of buttons
_TALL = re.compile(r"\\(sum|prod|frac|begin)")
_EFFECTS = {True: "Changes the answer.", False: "Gives the same answer.", None: ""}


def key_for(number: int) -> str:
    """The keys that take an alternative, or with 0 keep the reading."""
    return f"Ctrl+{number}" if number else "Ctrl+K"


def _stack(layout: QBoxLayout, upright: bool) -> None:
    ways = QBoxLayout.Direction
    layout.setDirection(ways.TopToBottom if upright else ways.LeftToRight)


class Piece(QWidget):
    """The doubtful ink, enlarged, with a little of what surrounds it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("The doubtful part of the picture")
        self.box: Box | None = None
        self._session = session

    def show_box(self, box: Box | None) -> bool:
        """Returns whether it is so wide that it needs a row of its own."""
        self.box = box
        is_wide = box is not None and box.right - box.left > 2.5 * (box.bottom - box.top)
        self.setFixedHeight(48 if is_wide else 64)
        self.setMinimumWidth(104)
        self.setMaximumWidth(4000 if is_wide else 104)
        self.setVisible(box is not None)
        self.update()
        return is_wide

    def paintEvent(self, event: QPaintEvent) -> None:
        box, problem = self.box, self._session.problem
        if not (box and problem and box.page < len(problem.sheets)):
            return
        if not (shown := self._session.previews.get(problem.sheets[box.page])):
            return
        pad = (box.bottom - box.top) // 4 + 2
        placement = geometry.fit(geometry.grown(box, pad, pad), (0, 0, self.width(), self.height()))
        corners = placement.to_picture((0, 0)), placement.to_picture((self.width(), self.height()))
        part = geometry.dragged(*corners, shown.size) or box
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(QRectF(*placement.to_widget(part)), shown.image, shown.part(part))
            mark = QRectF(*placement.to_widget(box)).adjusted(-1, -1, 1, 1)
            parts.rounded(painter, mark, 3, None, parts.line_pen(theme.LIGHT.warn_line, 2))


class Choice(QPushButton):
    """A reading, typeset, with the keys that take it."""

    def __init__(
        self, session: Session, latex: str, number: int, act: Callable[[], None], note: str = ""
    ) -> None:
        super().__init__()
        self.face = 27  # the height of the formula
        self._typesetter, self._latex, self._number = session.typesetter, latex.strip(), number
        self._keys = QKeySequence(key_for(number)).toString(QKeySequence.SequenceFormat.NativeText)
        self._words = "Leave out" if number else "Keep"
        verb = "Change to" if number else "Keep"
        name = f"{verb} {latex}" if self._latex else self._words
        self.setAccessibleName(name)
        self.setAccessibleDescription(note)
        self.setToolTip(parts.tip(f"{name} ({self._keys}). {note}"))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: act())
        session.typesetter.arrived.connect(self.update)

    def sizeHint(self) -> QSize:
        return QSize(80, self.face + 7 + self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        colours, face = theme.current(), QRectF(6, 4, self.width() - 12, self.face)
        with QPainter(self) as painter:
            formula = self._typesetter.get(self._latex) if self._latex else None
            if not self._typesetter.is_pending(self._latex):
                text = self._latex or self._words
                formulas.draw_in(painter, formula, text, face, 19, colours.text, centred=True)
            painter.setFont(theme.font(0.78))
            painter.setPen(QColor(colours.muted))
            foot = QRectF(0, face.bottom(), self.width(), self.height() - face.bottom() - 4)
            kept = self._latex and not self._number
            caption = f"Keep · {self._keys}" if kept else self._keys
            if painter.fontMetrics().horizontalAdvance(caption) > self.width() - 12:
                caption = "Keep" if kept else caption
            painter.drawText(foot, Qt.AlignmentFlag.AlignCenter, caption)


class DoubtCard(QFrame):
    edit_requested = Signal(object)  # a Span
    turned = Signal(object)  # to this Doubt

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.setProperty("tone", "warn")
        self.setAccessibleName("Reading to check")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._session = session
        self._index = 0
        self._shown: tuple[Doubt, str] | None = None
        self.choices: list[Choice] = []
        self._title = parts.label(tone="warn", bold=True)
        self._message = parts.label(wrap=True)
        self._effect = parts.label(tone="muted", scale=0.92, wrap=True)
        self._piece = Piece(session)
        self._next = parts.button("", partial(self.step, 1), "muted")
        self._next.setIcon(icons.icon("next"))
        self._next.setAccessibleName("Next reading to check")
        edit = parts.button("Edit", self._edit, "muted")
        self._buttons = row(gap=6)
        words = column(STRETCH, self._message, self._effect, STRETCH, gap=2)
        self._evidence = row(self._piece, words, gap=8)
        layout = column(
            row(self._title, STRETCH, edit, self._next, gap=0),
            self._evidence,
            self._buttons,
            gap=6,
        )
        layout.setContentsMargins(12, 6, 12, 12)
        self.setLayout(layout)
        session.answer_changed.connect(self._refresh)
        session.problem_changed.connect(self._refresh)
        self.hide()

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        return self._session.model.doubts if self._session.model else ()

    def turn_to(self, doubt: Doubt) -> None:
        self._index = self.doubts.index(doubt)
        self.step(0)

    def step(self, by: int) -> None:
        if doubts := self.doubts:
            self._index = (self._index + by) % len(doubts)
            self._refresh()
            self._session.select(doubts[self._index].span)
            self.choices[0].setFocus()

    def take(self, number: int) -> None:
        """Take the alternative with that number, or with 0 keep the reading."""
        if self._shown and number < len(self.choices):
            self.choices[number].click()

    def _edit(self) -> None:
        if self._shown:
            self.edit_requested.emit(self._shown[0].span)

    def _refresh(self) -> None:
        model, doubts = self._session.model, self.doubts
        self.setVisible(bool(doubts))
        if not (model and doubts):
            self._index, self._shown = 0, None
            return
        self._index = min(self._index, len(doubts) - 1)
        doubt = doubts[self._index]
        place = f"{self._index + 1} of {len(doubts)}"
        self._title.setText("Check this reading" if len(doubts) == 1 else f"Check reading {place}")
        self._next.setVisible(len(doubts) > 1)
        shown = doubt, model.latex[doubt.span.start : doubt.span.end]
        if shown != self._shown:
            self._shown = shown
            self._fill(*shown)
            self.turned.emit(doubt)

    def _fill(self, doubt: Doubt, written: str) -> None:
        session, offered = self._session, doubt.alternatives[:MOST_ALTERNATIVES]
        self._message.setText(doubt.message)
        _stack(self._evidence, self._piece.show_box(doubt.box))
        effects = {alternative.changes_answer for alternative in offered}
        self._effect.setText(
            "The answer depends on it."
            if True in effects
            else "The answer is the same either way."
            if effects == {False}
            else ""
        )
        self._effect.setVisible(bool(self._effect.text()))
        focused = next((i for i, choice in enumerate(self.choices) if choice.hasFocus()), None)
        parts.clear(self._buttons)
        shows_itself = len(written) <= 6 * _SHORT
        keep = partial(self._act, doubt, None)
        self.choices = [Choice(session, written if shows_itself else "", 0, keep)]
        for number, item in enumerate(offered, 1):
            take = partial(self._act, doubt, item.latex)
            note = _EFFECTS[item.changes_answer]
            self.choices.append(Choice(session, item.latex, number, take, note))
        long = any(len(item.latex) > 2 * _SHORT for item in offered)
        _stack(self._buttons, long)
        is_tall = _TALL.search(" ".join([written, *(item.latex for item in offered)]))
        for choice in self.choices:
            choice.face += 20 if is_tall and not long else 0
            self._buttons.addWidget(choice)
        if focused is not None:
            self.choices[0].setFocus()

    def _act(self, doubt: Doubt, latex: str | None) -> None:
        if latex is None:
            self._session.confirm(doubt)
        else:
            self._session.put(Span(*doubt.span), latex)
