"""The ways in: files, pages, the clipboard, drops, snips, the camera and the history."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QMimeData, QObject, Signal
from PySide6.QtGui import QFileOpenEvent, QImage

from autoopt.examples import Example
from autoopt_desktop import status
from autoopt_desktop.child import Finished
from autoopt_desktop.messages import Open, Page, Pixels, ReadData
from autoopt_desktop.previews import pixels_of
from autoopt_desktop.problem import Problem, Sheet
from autoopt_desktop.session import Session
from autoopt_desktop.worker import Job

DATA_SUFFIXES = (".csv", ".tsv", ".xlsx", ".json")
MOST_SHEETS = 8
MOST_CHARACTERS = 200_000  # an editor lays out more than this too slowly to type in
TOO_LONG = (
    f"The window takes texts of up to {MOST_CHARACTERS:,} characters. "
    "For a longer one, use “autoopt solve FILE”."
)


def is_text(data: QMimeData) -> bool:
    """Office programs add a picture to copied text, and browsers add its address to a picture."""
    words = len(data.text().split(maxsplit=1))
    return not data.hasUrls() and words > (1 if data.hasImage() else 0)


class Intake(QObject):
    turned = Signal()  # to another problem, or to none
    locked = Signal(str, bool)  # the path of a PDF that needs a password, and whether one failed

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._job: Job | None = None
        self._password: str | None = None
        self._visited: dict[int, Problem] = {}  # the pages of the open document, as they were left
        self._data_to_come: tuple[str, str] | None = None
        session.problem_changed.connect(self._bring_data)

    def show(self, problem: Problem | None) -> None:
        """Turn to a problem. A file that is still being opened must not then replace it."""
        self._cancel()
        self._visited.clear()
        self._session.show(problem)
        self.turned.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.open(event.file())
        return False

    def take_text(self, text: str, name: str = "") -> None:
        if len(text) > MOST_CHARACTERS:
            self._session.noticed.emit(TOO_LONG)
        else:
            text = "\n".join(text.splitlines())
            self.show(Problem(name=name, text=text, unread="text"))

    def take_image(self, image: QImage, name: str) -> None:
        self._fetch(pixels_of(image), lambda page: self._take_page(page, name))

    def take_mime(self, data: QMimeData | None, verb: str) -> None:
        """Take what was pasted or dropped. A link is never followed."""
        if data is None:
            data = QMimeData()
        if files := [url.toLocalFile() for url in data.urls() if url.isLocalFile()]:
            self.open(files[0])
            if len(files) > 1:
                self._session.noticed.emit(f"Only the first of the {len(files)} files was opened.")
        elif is_text(data):
            self.take_text(data.text())
        elif data.hasFormat("image/png") and (content := bytes(data.data("image/png").data())):
            self._take_page(Page(Sheet(content)), f"{verb} picture")
        elif data.hasImage():
            self.take_image(QImage(data.imageData()), f"{verb} picture")
        elif data.hasUrls():
            self._session.noticed.emit("AutoOpt opens no links. Copy the picture itself instead.")
        else:
            self._session.noticed.emit("The clipboard holds no picture or text.")

    def open(
        self, path: str, name: str = "", password: str | None = None, data: Path | None = None
    ) -> None:
        def opened(content: str | Page) -> None:
            self._password = password
            if isinstance(content, str):
                self.take_text(content, name or Path(path).name)
            else:
                self._take_page(content, name or Path(path).name, path)
            if data and self._session.problem:
                self._data_to_come = self._session.problem.key, str(data)

        if path.lower().endswith(DATA_SUFFIXES):
            self.load_data(path)
        else:
            self._fetch(Open(path, 0, password), opened)

    def open_example(self, example: Example) -> None:
        self.open(str(example.path), example.title, data=example.data)

    def reopen(self, key: str) -> None:
        self._session.history.load(key, lambda problem: self.show(problem) if problem else None)

    def load_data(self, path: str, symbol: str | None = None) -> None:
        session, problem = self._session, self._session.problem
        if not (problem and problem.draft):
            session.noticed.emit("This file holds data. Open the problem that it belongs to first.")
            return
        session.stop()  # the data will outdate any search that is running
        self._read_data(problem, path, symbol)

    def turn(self, by: int) -> None:
        """Go to the document's previous or next page."""
        problem = self._session.problem
        if not (problem and problem.document):
            return
        number = self._next(problem) if by > 0 else problem.sheets[0].number - 1
        if not 0 <= number < problem.page_count:
            return
        self._visited[problem.sheets[0].number] = problem
        if number in self._visited:
            self._cancel()
            self._session.show(self._visited[number])
            return
        blank = Problem(name=problem.name, document=problem.document, page_count=problem.page_count)
        self._fetch(
            Open(problem.document, number, self._password),
            lambda page: self._session.show(blank.with_sheets((page.sheet,))),
        )

    @property
    def has_next_page(self) -> bool:
        problem = self._session.problem
        return bool(problem and problem.document and self._next(problem) < problem.page_count)

    def join(self, path: str | None = None) -> None:
        """Read the problem on into another picture, or else into the document's next page."""
        problem = self._session.problem
        if not (problem and problem.sheets):
            return

        def joined(page: str | Page) -> None:
            if isinstance(page, str):
                self._session.noticed.emit("Only a picture or a PDF can continue a picture.")
            elif (now := self._session.problem) and now.key == problem.key:
                sheet = page.sheet if path is None else replace(page.sheet, number=self._last(now))
                self._session.change(now.with_sheets((*now.sheets, sheet)))

        if len(problem.sheets) >= MOST_SHEETS:
            self._session.noticed.emit(f"A problem can run over at most {MOST_SHEETS} pages.")
        elif path:
            self._fetch(Open(path), joined)
        elif problem.document and self.has_next_page:
            self._fetch(Open(problem.document, self._next(problem), self._password), joined)

    @staticmethod
    def _last(problem: Problem) -> int:
        return problem.sheets[-1].number

    def _next(self, problem: Problem) -> int:
        return self._last(problem) + 1

    def _take_page(self, page: Page, name: str, path: str | None = None) -> None:
        document = str(Path(path).absolute()) if path and page.count > 1 else None
        blank = Problem(name=name, document=document, page_count=page.count)
        self.show(blank.with_sheets((page.sheet,)))

    def _fetch(self, request: Open | Pixels, then: Callable) -> None:
        def listen(report: object) -> None:
            if not isinstance(report, Finished):
                then(report)
            elif (error := report.error) and isinstance(request, Open):
                if "password" in error:
                    self.locked.emit(request.path, bool(request.password))
                else:
                    self._session.noticed.emit(f"{Path(request.path).name}: {error}")
            elif report.error or report.lost:
                self._session.noticed.emit(report.error or status.LOST)

        self._cancel()
        self._job = self._session.clerk.submit(request, listen)

    def _cancel(self) -> None:
        if self._job:
            self._session.clerk.cancel(self._job)

    def _bring_data(self) -> None:
        """An example's data can be loaded only once its symbols have been read."""
        problem = self._session.problem
        if self._data_to_come and problem and problem.draft:
            (key, path), self._data_to_come = self._data_to_come, None
            if key == problem.key:
                self._read_data(problem, path, None)

    def _read_data(self, problem: Problem, path: str, symbol: str | None) -> None:
        def loaded(data: dict[str, Any]) -> None:
            now = self._session.problem
            if now and now.draft and (now.key, now.chosen) == (problem.key, problem.chosen):
                self._session.change(now.with_draft(now.draft.with_data(data)))

        request = ReadData(problem.drafts[problem.chosen], path, symbol)
        self._session.ask(self._session.engine, request, loaded)
