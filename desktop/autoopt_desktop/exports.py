"""The ways out. The clipboard is written here, and only when the user asks."""

import re
import threading
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from autoopt.errors import InputError
from autoopt.outputs import write_atomically
from autoopt_desktop.messages import Export
from autoopt_desktop.report import Report
from autoopt_desktop.session import Session

KINDS = {
    "pdf": ("PDF Report", ".pdf"),
    "xlsx": ("Excel Workbook", ".xlsx"),
    "csv": ("CSV Tables", ".csv"),
    "latex": ("LaTeX File", ".tex"),
    "pyomo": ("Pyomo Script", ".py"),
    "lp": ("LP File", ".lp"),
    "mps": ("MPS File", ".mps"),
}


class Exports(QObject):
    done = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session

    def is_possible(self, kind: str) -> bool:
        problem, result = self._session.problem, self._session.current_result
        if not (problem and problem.draft and result) or problem.unread:
            return False
        if kind in ("latex", "pyomo"):
            return kind == "latex" or bool(result.pyomo)
        return result.has_verdict

    def file_name(self, kind: str) -> str:
        name = self._session.problem.name if self._session.problem else ""
        stem = re.sub(r"[^\w -]+", "-", Path(name).stem) or "problem"
        # Never the name of the source, so that accepting the offer cannot overwrite it.
        return f"{stem}-{'answer' if kind in ('pdf', 'xlsx', 'csv') else 'model'}{KINDS[kind][1]}"

    def copy_latex(self) -> None:
        if self._session.problem and (draft := self._session.problem.draft):
            self._copied(draft.transcript.latex)

    def copy(self, kind: str) -> None:
        self._ask(kind, None)

    def save(self, kind: str, path: str) -> None:
        if kind != "pdf":
            self._ask(kind, path)
        elif self.is_possible(kind):
            report = Report(self._session)
            writer = threading.Thread(target=self._write, args=(report, path))
            report.gather(writer.start)

    def _ask(self, kind: str, path: str | None) -> None:
        session = self._session
        if session.problem and session.problem.draft and (result := session.current_result):
            request = Export(session.problem.draft, result, kind, path)
            session.ask(session.engine, request, self._saved if path else self._copied)

    def _write(self, report: Report, path: str) -> None:
        try:
            write_atomically(path, report.pdf())
            self._saved(path)
        except InputError as error:
            self._session.noticed.emit(str(error))

    def _saved(self, path: str) -> None:
        self.done.emit(f"Saved {Path(path).name}.")

    def _copied(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self.done.emit("Copied.")
