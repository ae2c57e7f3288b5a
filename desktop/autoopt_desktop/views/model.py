"""The middle pane: the model as it was understood, and its LaTeX."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QMenu, QSplitter

from autoopt.transcript import Span, Suggestion
from autoopt_desktop import status
from autoopt_desktop.commands import Commands
from autoopt_desktop.session import Session
from autoopt_desktop.views import parts
from autoopt_desktop.views.editor import Editor, model_marks
from autoopt_desktop.views.parts import STRETCH, column, row
from autoopt_desktop.views.rows import RowsView

_MOST_SUGGESTIONS = 2  # at a time; the next appears once one is taken
_MOST_SYMBOLS = 60


class ModelPane(parts.Card):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__("Model")
        self._session = session
        self._offered: tuple[Suggestion, ...] = ()
        self.rows = RowsView(session)
        self.editor = Editor("LaTeX of the model")
        self.chooser = parts.named(QComboBox(), "Formulation")
        self.suggestions = column(gap=6)
        self._empty = parts.Placeholder("formula")
        self.roles = QMenu("Symbol &Roles", self)
        self.roles.aboutToShow.connect(self._list_roles)
        self._symbols = parts.button("Symbols", self._offer_roles, "muted")
        self._symbols.setToolTip("Choose which symbols are variables, and which take data")
        self.header.addWidget(self.chooser)
        self.header.addWidget(self._symbols)

        head = row(parts.heading("LaTeX"), STRETCH, parts.tool(commands.copy_latex))
        self._latex = parts.page(column(head, self.editor, gap=2))
        split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=6)
        split.addWidget(parts.page(column(self.rows, self._empty, self.suggestions)))
        split.addWidget(self._latex)
        split.setSizes([310, 230])
        self.body.addWidget(split, 1)

        self.chooser.activated.connect(session.choose)
        self.editor.edited.connect(session.type_latex)
        self.editor.pointed.connect(session.select_row_at)
        session.problem_changed.connect(self._show_problem)
        session.answer_changed.connect(self._show_model)
        session.selection_changed.connect(self._show_selection)

    def apply_suggestion(self) -> None:
        if self._offered:
            self._apply(self._offered[0])

    def _apply(self, suggestion: Suggestion) -> None:
        self._session.put(Span(*suggestion.span), suggestion.latex)

    def _show_problem(self) -> None:
        problem = self._session.problem
        draft = problem.draft if problem else None
        # Typed mathematics is edited where it was typed.
        self._latex.setVisible(bool(draft and draft.offset is None))
        self.editor.show_text(draft.transcript.latex if draft and draft.offset is None else "")
        total = len(problem.drafts) if problem else 0
        self.chooser.setVisible(total > 1)
        if total != self.chooser.count():
            self.chooser.clear()
            self.chooser.addItems([f"Problem {n} of {total}" for n in range(1, total + 1)])
        self.chooser.setCurrentIndex(problem.chosen if problem else -1)

    def _show_model(self) -> None:
        session, model = self._session, self._session.model
        self.rows.show_model(model)
        has_rows = not self.rows.is_empty
        self.rows.setVisible(has_rows)
        self._empty.setVisible(not has_rows)
        waiting = "No model was found." if model else "The model appears here."
        self._empty.message.setText("Reading…" if session.activity else waiting)
        self._symbols.setVisible(bool(session.symbols.variables or session.symbols.parameters))
        offered = model.suggestions[:_MOST_SUGGESTIONS] if model else ()
        if offered != self._offered:
            self._offered = offered
            parts.clear(self.suggestions)
            for suggestion in offered:
                apply = parts.button("Apply", partial(self._apply, suggestion))
                apply.setAccessibleDescription(suggestion.message)
                self.suggestions.addWidget(
                    parts.Banner("idea", "accent", status.plain(suggestion.message), apply)
                )
        self.mark()

    def _show_selection(self) -> None:
        self.mark()
        if self._session.selection:
            self.editor.reveal(self._session.selection)

    def mark(self) -> None:
        # Until the new model comes, the old marks move with the text.
        if (model := self._session.current_model) or not self._session.model:
            self.editor.show_marks(model_marks(model, self._session.selection))

    def _offer_roles(self) -> None:
        self.roles.popup(self._symbols.mapToGlobal(self._symbols.rect().bottomLeft()))

    def _list_roles(self) -> None:
        self.roles.clear()
        symbols = self._session.symbols
        changes = [(key, "a variable", "Give it data", "parameter") for key in symbols.variables]
        changes += [(p.symbol, "data", "Solve for it", "variable") for p in symbols.parameters]
        for key, now, verb, role in changes[:_MOST_SYMBOLS]:
            text = f"{status.plain(key).replace('&', '&&')} is {now}\t{verb}"
            self.roles.addAction(text, partial(self._session.cast, key, role))
