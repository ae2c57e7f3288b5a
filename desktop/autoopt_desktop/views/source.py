"""The left pane: what the user gave, what is doubtful in it, and its data."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from autoopt.transcript import Span
from autoopt_desktop import geometry, theme
from autoopt_desktop.commands import Commands
from autoopt_desktop.problem import Draft
from autoopt_desktop.session import Session
from autoopt_desktop.views import parts
from autoopt_desktop.views.data import DataPanel
from autoopt_desktop.views.doubts import DoubtCard
from autoopt_desktop.views.editor import Editor, Mark, model_marks
from autoopt_desktop.views.parts import STRETCH, column, row
from autoopt_desktop.views.picture import PictureView

_INVITATION = """Type or paste a problem:

max 3x + 2y
st x + y <= 4
   x, y >= 0

LaTeX and word problems work too."""
# Each kind of entity, with its name in the legend and its colour.
_ENTITIES = {
    "VAR": ("variable", "accent"),
    "PARAM": ("coefficient", "good"),
    "LIMIT": ("limit", "bad"),
    "CONST_DIR": ("direction", "teal"),
    "OBJ_DIR": ("objective", "violet"),
    "OBJ_NAME": ("objective", "violet"),
}


def _shifted(span: Span, by: int) -> Span:
    return Span(span.start + by, span.end + by)


class SourcePane(parts.Card):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__("Source")
        self._session, self._commands = session, commands
        self._framed: tuple[object, int] = None, 0  # the reading for which the zoom was last chosen
        self.picture = PictureView(session)
        self.text = Editor("Text of the problem", _INVITATION)
        self.doubts = DoubtCard(session)
        self.data = DataPanel(session)
        self._legend = parts.label(scale=0.88, wrap=True)
        self._legend.setTextFormat(Qt.TextFormat.RichText)
        self._crop_help = parts.label(
            "Drag over the part to keep. Or move one corner with the arrow keys and the other "
            "with Shift, and press Enter.",
            "muted",
            0.92,
            wrap=True,
        )
        self._crop_help.hide()
        self._page = parts.label(tone="muted")
        self._join = parts.button("Join next page", commands.join_page.trigger, "muted")
        turn = parts.tool(commands.previous_page), self._page, parts.tool(commands.next_page)
        self._pages = parts.page(row(*turn, STRETCH, self._join, gap=4))

        actions = commands.zoom, commands.rotate, commands.crop, commands.uncrop
        self._tools = [parts.tool(action) for action in actions]
        for tool in self._tools:
            self.header.addWidget(tool)
        pictures = column(self.picture, self._crop_help, self._pages, gap=6)
        pictures.setStretchFactor(self.picture, 1)
        self._pictures = parts.page(pictures)
        self._words = parts.page(column(self.text, self._legend, gap=6))
        self._split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=10)
        for part, share in (self._pictures, 2), (self._words, 2), (self.data, 3):
            self._split.addWidget(part)
            self._split.setStretchFactor(self._split.count() - 1, share)
        self._split.setSizes([300, 200, 380])
        self.body.addWidget(self._split, 1)
        self.body.addWidget(self.doubts)

        self.text.edited.connect(session.type_text)
        self.text.pointed.connect(self._point)
        self.picture.doubt_clicked.connect(self.doubts.turn_to)
        self.doubts.turned.connect(self.picture.point_out)
        self.picture.cropping_ended.connect(lambda: commands.crop.setChecked(False))
        commands.crop.toggled.connect(self.picture.set_cropping)
        commands.crop.toggled.connect(self._crop_help.setVisible)
        commands.zoom.toggled.connect(self.picture.set_zoomed)
        session.problem_changed.connect(self._refresh)
        session.previews.arrived.connect(self._frame)
        session.answer_changed.connect(self.mark)
        session.selection_changed.connect(self.mark)

    def _refresh(self) -> None:
        if not (problem := self._session.problem):
            return
        pictured = bool(problem.sheets)
        self._pictures.setVisible(pictured)
        for tool in self._tools:
            tool.setVisible(pictured)
        self._tools[-1].setVisible(any(sheet.crop for sheet in problem.sheets))
        self._pages.setVisible(problem.document is not None)
        if problem.document:
            first, last = problem.sheets[0].number + 1, problem.sheets[-1].number + 1
            pages = f"Page {first}" if first == last else f"Pages {first}–{last}"
            self._page.setText(f"{pages} of {problem.page_count}")
        self._words.setVisible(bool(problem.text) or not pictured)
        prose = bool(problem.draft and problem.draft.transcript.text and problem.text)
        self.text.set_prose(prose)
        self.text.show_text(problem.text)
        self._legend.setVisible(prose)
        self._frame()
        self.mark()

    def _frame(self) -> None:
        """Zoom in on a formulation that is too small to check, unless one is still to be picked."""
        problem = self._session.problem
        if not (problem and problem.sheets and problem.draft):
            return
        shown, box = self._session.previews.get(problem.sheets[0]), problem.draft.extent(0)
        if shown and box and self._framed != (problem.sheets, problem.chosen):
            is_picked = len(problem.drafts) == 1 or self._framed[0] == problem.sheets
            is_picked |= len(problem.sheets) > 1
            self._framed = problem.sheets, problem.chosen
            share = max(
                (box.right - box.left) / shown.size[0], (box.bottom - box.top) / shown.size[1]
            )
            self._commands.zoom.setChecked(is_picked and share < 0.6)

    def mark(self) -> None:
        problem, selection = self._session.problem, self._session.selection
        if not (problem and problem.text):
            self.text.show_marks([])
        elif problem.unread:
            # The old marks move with the text as it is typed. Only an error has a new place.
            result = self._session.current_result
            if result:
                self.text.show_marks(model_marks(result, None))
        elif (draft := problem.draft) and draft.offset is not None:
            marks = model_marks(self._session.current_model, selection)
            self.text.show_marks(m._replace(span=_shifted(m.span, draft.offset)) for m in marks)
        else:
            marks = self._word_marks(draft) if draft else []
            start = draft.words_at if draft else 0
            self.text.show_marks(m._replace(span=_shifted(m.span, start)) for m in marks)

    def _word_marks(self, draft: Draft) -> list[Mark]:
        colours, transcript, model = theme.current(), draft.transcript, self._session.current_model
        self._legend.setText(
            " &nbsp; ".join(
                f'<span style="color: {getattr(colours, tone)}">●&nbsp;{name}</span>'
                for name, tone in dict(_ENTITIES.values()).items()
            )
        )
        entities = (e for e in transcript.entities if e.label in _ENTITIES)
        marks = [Mark(entity.words, _ENTITIES[entity.label][1], "ink") for entity in entities]
        marks += [
            Mark(origin.words, "accent", "line")
            for origin in transcript.origins
            if origin.words and geometry.overlap(origin.span, self._session.selection)
        ]
        doubts = model.doubts if model else ()
        return marks + [Mark(doubt.words, "warn", "wave") for doubt in doubts if doubt.words]

    def _point(self, index: int) -> None:
        problem = self._session.problem
        if not (problem and problem.draft) or problem.unread:
            return
        for number, draft in enumerate(problem.drafts):
            if draft.offset is not None:
                if 0 <= (place := index - draft.offset) <= len(draft.transcript.latex):
                    self._session.choose(number)
                    self._session.select_row_at(place)
                    return
            elif 0 <= (place := index - draft.words_at) < len(draft.transcript.text):
                self._session.choose(number)
                self._select_words_at(place, draft)
                return

    def _select_words_at(self, place: int, draft: Draft) -> None:
        hits = [
            o for o in draft.transcript.origins if geometry.overlap(o.words, Span(place, place))
        ]
        nearest = min(hits, key=lambda o: o.span.end - o.span.start, default=None)
        self._session.select(nearest.span if nearest else None)
