"""The state of the window, and every change that the user can make to it."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from autoopt import Progress, Result
from autoopt.transcript import Box, Doubt, Span, Transcript
from autoopt_desktop import status
from autoopt_desktop.child import Finished
from autoopt_desktop.formulas import Typesetter
from autoopt_desktop.geometry import overlap
from autoopt_desktop.history import History
from autoopt_desktop.messages import (
    Plot,
    Read,
    Region,
    Rewritable,
    Rewritten,
    Solve,
    Symbols,
    Understood,
    is_plottable,
)
from autoopt_desktop.previews import Previews
from autoopt_desktop.problem import Cells, Draft, Problem, difference, mark
from autoopt_desktop.settings import Settings
from autoopt_desktop.worker import Job, Worker

_TYPING_PAUSE = 1.0  # seconds; keys struck closer together are one step of undo
_MOST_STEPS = 200


class Session(QObject):
    problem_changed = Signal()
    answer_changed = Signal()  # any of model, result, region and activity
    progressed = Signal()
    selection_changed = Signal()
    noticed = Signal(str)  # a failure that leaves the problem as it was

    def __init__(self, history: History, settings: Settings, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history = history
        self.settings = settings
        self.engine = Worker("autoopt_desktop.tasks.engine", self)
        self.engine.setup = (settings.options(),)
        self.clerk = Worker("autoopt_desktop.tasks.clerk", self)
        self.typesetter = Typesetter(self.clerk, self)
        self.previews = Previews(self.clerk, self)
        self.previews.arrived.connect(self._save)

        self.problem: Problem | None = None
        self.model: Result | None = None  # the latest rows and doubts, solved or not
        self.result: Result | None = None  # out of date for as long as there is an activity
        self.region: Region | None = None
        self.plotting = False  # whether the result's region may still come
        self.can_rewrite = False  # whether a language model could try what the grammar refused
        self.symbols = Symbols()
        self.trace: list[Progress] = []
        self.activity = ""  # "Reading", "Translating", "Solving" or "Stopping"
        self.selection: Span | None = None

        self._job: Job | None = None
        self._kept: set[tuple[Span, str]] = set()  # doubts confirmed since the job was given
        self._past: list[Problem] = []
        self._future: list[Problem] = []
        self._typed_at = 0.0

    def close(self) -> None:
        self.engine.close()
        self.clerk.close()
        self.history.close()

    @property
    def idle(self) -> bool:
        return self.engine.idle and self.clerk.idle and self.typesetter.idle

    @property
    def current_model(self) -> Result | None:
        """The model, if its spans refer to the LaTeX as it is now."""
        problem, model = self.problem, self.model
        if problem and problem.draft and not problem.unread and model:
            return model if model.latex == problem.draft.transcript.latex else None
        return None

    @property
    def current_result(self) -> Result | None:
        return None if self.activity else self.result

    def show(self, problem: Problem | None) -> None:
        """Turn to another problem. The last one stays in the history."""
        self._past, self._future, self._typed_at = [], [], 0.0
        self._adopt(problem, afresh=True)

    def change(self, problem: Problem, typed: bool = False) -> None:
        """Take a step that can be undone."""
        if self.problem is None or problem == self.problem:
            return
        self._remember(self.problem, typed)
        self._adopt(problem)

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def undo(self) -> None:
        self._travel(self._past, self._future)

    def redo(self) -> None:
        self._travel(self._future, self._past)

    def type_text(self, text: str) -> None:
        if self.problem:
            self.change(self.problem.with_text(text), typed=True)

    def type_latex(self, latex: str) -> None:
        if self.problem and (draft := self.problem.draft):
            edited = self.problem.edited(*difference(draft.transcript.latex, latex))
            self.change(replace(edited, unread=None), typed=True)

    def transcribe_by_hand(self) -> None:
        """Give a picture in which nothing was found an empty model to type into."""
        if self.problem and not self.problem.drafts:
            self.change(replace(self.problem, unread=None, drafts=(Draft(Transcript("")),)))

    def put(self, span: Span, latex: str) -> None:
        """Take an alternative or a suggestion of the current model."""
        if self.problem and self.current_model:
            self.change(self.problem.edited(span, latex))

    def confirm(self, doubt: Doubt) -> None:
        """The model stays as it is, so its answer stands and its search goes on."""
        if self.problem and (model := self.current_model):
            self._remember(self.problem)
            self.problem = self.problem.confirming(doubt)
            self._kept.add((doubt.span, doubt.message))
            self.model = self._without_confirmed(model)
            self.result = self.result and self._without_confirmed(self.result)
            self.answer_changed.emit()
            self.problem_changed.emit()
            self._save()

    def enter(self, symbol: str, cells: Cells) -> None:
        if self.problem and (draft := self.problem.draft):
            self.change(self.problem.with_draft(draft.with_cells(symbol, cells)))

    def cast(self, symbol: str, role: str) -> None:
        if self.problem and (draft := self.problem.draft):
            self.change(self.problem.with_draft(replace(draft, roles=draft.roles | {symbol: role})))

    def choose(self, index: int) -> None:
        if self.problem and index != self.problem.chosen and index < len(self.problem.drafts):
            self._adopt(replace(self.problem, chosen=index))

    def choose_next(self) -> None:
        if self.problem and self.problem.drafts:
            self.choose((self.problem.chosen + 1) % len(self.problem.drafts))

    def rotate(self, turns: int) -> None:
        if problem := self.problem:
            sheets = (replace(sheet, turns=(sheet.turns + turns) % 4) for sheet in problem.sheets)
            self.change(problem.with_sheets(tuple(sheets)))

    def crop(self, part: Box) -> None:
        if (problem := self.problem) and (shown := self.previews.get(problem.sheets[part.page])):
            sheets = list(problem.sheets)
            sheets[part.page] = sheets[part.page].cropped(part, shown.size)
            self.change(problem.with_sheets(tuple(sheets)))

    def uncrop(self) -> None:
        if problem := self.problem:
            self.change(problem.with_sheets(tuple(replace(s, crop=None) for s in problem.sheets)))

    def select(self, span: Span | None) -> None:
        if span != self.selection:
            self.selection = span
            self.selection_changed.emit()

    def select_row_at(self, index: int) -> None:
        """Select the row whose LaTeX holds a position."""
        rows = self.current_model.rows if self.current_model else ()
        self.select(next((r.span for r in rows if overlap(r.span, Span(index, index))), None))

    def forget(self, key: str | None) -> None:
        """Delete one problem from the history, or with None all, and from the window too."""
        if self.problem and key in (None, self.problem.key):
            self.show(None)
        self.history.delete(key)

    def solve(self, rewrite: bool = False) -> None:
        """Bring the answer up to date, dropping whatever work is under way.

        The language model takes seconds, so it gets refused text only with `rewrite`.
        """
        if self._job:
            self.engine.cancel(self._job)
        self._job, self.activity, self.trace = None, "", []
        self._kept.clear()
        self.can_rewrite = False
        if problem := self.problem:
            if problem.sheets or problem.text.strip():
                self.activity = "Reading" if problem.unread else "Solving"
                self.activity = "Translating" if rewrite else self.activity
                if problem.unread != "sheets":  # megabytes that each keystroke need not send
                    problem = replace(problem, sheets=())
                request = Solve(problem, self.settings.options(), rewrite)
                self._job = self.engine.submit(request, self._receive)
            else:
                self._clear()
        self.answer_changed.emit()

    def stop(self) -> None:
        if self._job and self.activity:
            self.activity = "Stopping"
            self.answer_changed.emit()
            self.engine.stop(self._job)

    def ask(self, worker: Worker, request: object, then: Callable[[Any], None]) -> Job:
        """Run a request that has one answer. Its failure becomes a notice."""

        def listen(report: object) -> None:
            if not isinstance(report, Finished):
                then(report)
            elif report.error or report.lost:
                self.noticed.emit(report.error or status.LOST)

        return worker.submit(request, listen)

    def _remember(self, problem: Problem, typed: bool = False) -> None:
        now = time.monotonic()
        if not (typed and now - self._typed_at < _TYPING_PAUSE):
            self._past = [*self._past[-_MOST_STEPS:], problem]
        self._future, self._typed_at = [], now if typed else 0.0

    def _travel(self, source: list[Problem], target: list[Problem]) -> None:
        if source and self.problem:
            target.append(self.problem)
            self._typed_at = 0.0
            self._adopt(source.pop())

    def _adopt(self, problem: Problem | None, afresh: bool = False) -> None:
        old, self.problem = self.problem, problem
        if afresh or not (
            old and problem and (old.sheets, old.chosen) == (problem.sheets, problem.chosen)
        ):
            self._clear()
        if afresh or not self.current_model:
            self.select(None)
        self.solve()
        self.problem_changed.emit()
        self._save()

    def _clear(self) -> None:
        self.model = self.result = self.region = None
        self.symbols, self.plotting = Symbols(), False

    def _receive(self, report: object) -> None:
        assert self.problem
        match report:
            case Read(transcripts, chosen):
                self.problem = self.problem.with_reading(transcripts, chosen)
                self.activity = "Solving" if self.activity == "Reading" else self.activity
                self.problem_changed.emit()
            case Rewritten(transcript):
                self._remember(self.problem)
                self.problem = self.problem.rewritten(transcript)
                self.activity = "Solving" if self.activity == "Translating" else self.activity
                self.problem_changed.emit()
            case Rewritable():
                self.can_rewrite = True
            case Understood(model):
                self.model = self._without_confirmed(model)
            case Symbols():
                self.symbols = report
            case Progress():
                self.trace.append(report)
                self.progressed.emit()
                return
            case Result():
                self._conclude(self._without_confirmed(report))
            case Plot(region):
                self.region, self.plotting = region, False
            case Finished() if self.activity:
                self._conclude(self._unfinished(report))
                self.plotting = False
            case Finished() if self.plotting:
                self.plotting = False
            case _:
                return
        self.answer_changed.emit()
        self._save()

    def _conclude(self, result: Result) -> None:
        if self.activity:  # a later result only adds what each doubt would change
            self.region, self.plotting = None, is_plottable(result)
        self.model = self.result = result
        self.activity = ""

    def _unfinished(self, end: Finished) -> Result:
        """The result of a job that gave none. The rows stay, so that the user can go on."""
        assert self.problem
        draft = None if self.problem.unread else self.problem.draft
        known = self.current_model or (Result(**vars(draft.transcript)) if draft else Result())
        if self.activity == "Stopping" and not end.error:
            message = status.cut_short(self.trace)
        else:
            message = end.error or status.LOST
        return Result(**vars(known.transcript), rows=known.rows, message=message)

    def _without_confirmed(self, result: Result) -> Result:
        draft = self.problem and self.problem.draft
        confirmed = draft.confirmed if draft else ()
        doubts = (
            doubt
            for doubt in result.doubts
            if (doubt.span, doubt.message) not in self._kept
            and mark(doubt, result.latex) not in confirmed
        )
        return replace(result, doubts=tuple(doubts))

    def _save(self) -> None:
        """A picture in which nothing was found is no problem, and is not kept."""
        if (problem := self.problem) and (problem.drafts or problem.text.strip()):
            shown = self.previews.get(problem.sheets[0]) if problem.sheets else None
            outcome = status.outcome(self.current_result)
            self.history.save(problem, outcome, shown.thumbnail if shown else b"")
