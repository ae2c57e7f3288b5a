"""The main window: it holds the panes, and connects each command to what carries it out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QImage
from PySide6.QtWidgets import (
    QFileDialog,
    QInputDialog,
    QLineEdit,
    QMainWindow,
    QMessageBox,
    QSplitter,
    QStackedWidget,
)

from autoopt.inputs import SUFFIXES
from autoopt.transcript import Span
from autoopt_desktop import icons, settings, system, theme
from autoopt_desktop.capture.snip import Snipper
from autoopt_desktop.commands import Commands
from autoopt_desktop.exports import KINDS, Exports
from autoopt_desktop.history import History
from autoopt_desktop.intake import DATA_SUFFIXES, Intake
from autoopt_desktop.problem import Problem
from autoopt_desktop.session import Session
from autoopt_desktop.views import parts
from autoopt_desktop.views.answer import AnswerPane
from autoopt_desktop.views.history import HistoryPane
from autoopt_desktop.views.home import Home
from autoopt_desktop.views.model import ModelPane
from autoopt_desktop.views.notice import Notice
from autoopt_desktop.views.settings import SettingsDialog
from autoopt_desktop.views.source import SourcePane

if TYPE_CHECKING:
    from autoopt_desktop.capture.camera import CameraPage

_ABOUT = """<h3>AutoOpt {version}</h3>
<p>From a picture, LaTeX or a word problem to its checked optimum. Nothing leaves this computer.</p>
<p>The code is under the Apache License 2.0, and the models carry their own notices.
The window uses Qt under the LGPL.</p>"""


class MainWindow(QMainWindow):
    def __init__(self, folder: Path) -> None:
        """`folder` holds the history and the settings."""
        super().__init__()
        self.setAcceptDrops(True)
        self.setWindowIcon(icons.application())
        self._file = settings.open_file(folder)
        chosen = settings.load(self._file)
        theme.apply(chosen.theme)
        self.session = Session(History(folder / "history.sqlite", self), chosen, self)
        self.intake = Intake(self.session)
        self.exports = Exports(self.session)
        self.commands = Commands(self)
        self.snipper = Snipper(self)

        self.home = Home(self.commands)
        self.history = HistoryPane(self.session)
        self.source = SourcePane(self.session, self.commands)
        self.model = ModelPane(self.session, self.commands)
        self.answer = AnswerPane(self.session, self.commands)
        self.camera: CameraPage | None = None
        self.panes = QSplitter(childrenCollapsible=False, handleWidth=10)
        for pane in self.source, self.model, self.answer:
            pane.setMinimumWidth(260)
            self.panes.addWidget(pane)
        self.panes.setSizes([4000, 3900, 4500])
        self.pages = QStackedWidget()
        self.pages.addWidget(self.home)
        self.pages.addWidget(self.panes)
        centre = parts.page(parts.row(self.history, self.pages, gap=10, margin=10))
        self.setCentralWidget(centre)
        self.notice = Notice(centre)
        self.commands.install(self.model.roles)

        self._connect_commands()
        self._connect_panes()
        self.resize((self.screen().availableSize() * 0.95).boundedTo(QSize(1280, 720)))
        if geometry := self._file.value("geometry"):
            self.restoreGeometry(geometry)
        if widths := self._file.value("panes"):
            self.panes.restoreState(widths)
        self._show_problem()
        self.home.setFocus()

    def warm_up(self) -> None:
        """Start the child processes, once the window is up and no longer competes with them."""
        self.session.engine.start()
        self.session.clerk.start()

    def _connect_commands(self) -> None:
        commands, session, intake = self.commands, self.session, self.intake
        for action, effect in (
            (commands.home, self._go_home),
            (commands.open, lambda: self._choose_file("Problems", SUFFIXES, intake.open)),
            (commands.paste, self._paste),
            (commands.snip, self.snipper.start),
            (commands.camera, self._open_camera),
            (commands.type, self._type),
            (commands.load_data, partial(self._choose_data, None)),
            (commands.settings, self._open_settings),
            (commands.quit, self.close),
            (commands.undo, session.undo),
            (commands.redo, session.redo),
            (commands.copy_latex, self.exports.copy_latex),
            (commands.rotate, partial(session.rotate, 1)),
            (commands.rotate_back, partial(session.rotate, -1)),
            (commands.uncrop, session.uncrop),
            (commands.zoom_in, partial(self.source.picture.magnify, 1.4)),
            (commands.zoom_out, partial(self.source.picture.magnify, 1 / 1.4)),
            (commands.previous_page, partial(intake.turn, -1)),
            (commands.next_page, partial(intake.turn, 1)),
            (commands.join_page, intake.join),
            (commands.join_file, lambda: self._choose_file("Pictures", SUFFIXES, intake.join)),
            (commands.solve, session.solve),
            (commands.stop, session.stop),
            (commands.rewrite, partial(session.solve, rewrite=True)),
            (commands.edit, lambda: self._edit(session.selection or Span(0, 0))),
            (commands.next_problem, session.choose_next),
            (commands.next_doubt, partial(self.source.doubts.step, 1)),
            (commands.suggestion, self.model.apply_suggestion),
            (commands.find, self._find),
            (commands.about, self._about),
            *((a, partial(self.source.doubts.take, n)) for n, a in enumerate(commands.take)),
            *((a, partial(self.exports.copy, kind)) for kind, a in commands.copy.items()),
            *((a, partial(self._save_as, kind)) for kind, a in commands.save.items()),
        ):
            action.triggered.connect(lambda _=False, effect=effect: effect())
        commands.history.toggled.connect(self.history.setVisible)

    def _connect_panes(self) -> None:
        session, intake = self.session, self.intake
        session.problem_changed.connect(self._show_problem)
        session.answer_changed.connect(self._enable_commands)
        for failure in session.noticed, session.history.failed, self.snipper.failed:
            failure.connect(self.notice.complain)
        self.exports.done.connect(self.notice.confirm)
        self.snipper.taken.connect(lambda image: intake.take_image(image, "Screen snip"))
        intake.locked.connect(self._ask_password)
        intake.turned.connect(self._enter)
        self.home.example_chosen.connect(intake.open_example)
        self.history.chosen.connect(intake.reopen)
        self.source.data.file_requested.connect(self._choose_data)
        self.source.doubts.edit_requested.connect(self._edit)
        self.answer.data_requested.connect(self.source.data.focus_missing)
        self.answer.edit_requested.connect(self._edit)
        self.answer.review_requested.connect(partial(self.source.doubts.step, 0))
        for editor in self.source.text, self.model.editor:
            editor.offered.connect(lambda data: intake.take_mime(data, "Pasted"))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._recolour)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        data = event.mimeData()
        if event.source() is None and (data.hasUrls() or data.hasImage() or data.hasText()):
            # Accepting a proposed move would have the file manager delete the file.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.intake.take_mime(event.mimeData(), "Dropped")

    def closeEvent(self, event: QCloseEvent) -> None:
        self._file.setValue("geometry", self.saveGeometry())
        self._file.setValue("panes", self.panes.saveState())
        self._remember_camera()
        self._file.sync()
        self.session.close()

    def _show_problem(self) -> None:
        problem = self.session.problem
        self.setWindowTitle(f"{problem.name} – AutoOpt" if problem and problem.name else "AutoOpt")
        self._enable_commands()
        if problem is None and self.pages.currentWidget() is self.panes:
            self._enter()

    def _enter(self) -> None:
        """Show the page that suits the session, which has turned to another problem or to none."""
        problem = self.session.problem
        self.notice.hide()
        self._remember_camera()
        self.pages.setCurrentWidget(self.panes if problem else self.home)
        if not self.history.list.hasFocus():
            # With the focus in an editor, the next paste would not start a new problem.
            typing = problem and not problem.sheets and not problem.text
            (self.source.text if typing else self.pages).setFocus()

    def _enable_commands(self) -> None:
        commands, session = self.commands, self.session
        problem, model = session.problem or Problem(), session.model
        sheets, doubts = problem.sheets, model.doubts if model else ()
        zooms = commands.zoom, commands.zoom_in, commands.zoom_out
        pictorial = *zooms, commands.rotate, commands.rotate_back, commands.crop
        for action, possible in (
            *((action, sheets) for action in (*pictorial, commands.join_file)),
            (commands.uncrop, any(sheet.crop for sheet in sheets)),
            (commands.previous_page, problem.document and sheets[0].number > 0),
            (commands.next_page, self.intake.has_next_page),
            (commands.join_page, self.intake.has_next_page),
            (commands.undo, session.can_undo),
            (commands.redo, session.can_redo),
            (commands.solve, session.problem),
            (commands.stop, session.activity),
            (commands.rewrite, session.can_rewrite),
            *((a, problem.draft) for a in (commands.copy_latex, commands.export)),
            (commands.edit, problem.draft or sheets),
            (commands.load_data, problem.draft),
            (self.model.roles.menuAction(), problem.draft),
            (commands.next_problem, len(problem.drafts) > 1),
            (commands.suggestion, model and model.suggestions),
            *((action, doubts) for action in (commands.next_doubt, *commands.take)),
            *((a, self.exports.is_possible(kind)) for kind, a in commands.copy.items()),
            *((a, self.exports.is_possible(kind)) for kind, a in commands.save.items()),
        ):
            action.setEnabled(bool(possible))

    def _go_home(self) -> None:
        self.intake.show(None)

    def _type(self) -> None:
        self.intake.show(Problem())

    def _paste(self) -> None:
        self.intake.take_mime(QGuiApplication.clipboard().mimeData(), "Pasted")

    def _find(self) -> None:
        self.commands.history.setChecked(True)
        self.history.search.setFocus()

    def _edit(self, span: Span) -> None:
        if self.session.problem and self.session.problem.sheets and not self.session.activity:
            self.session.transcribe_by_hand()
        problem = self.session.problem
        draft = None if problem is None or problem.unread else problem.draft
        if draft and draft.offset is None:
            self.model.editor.reveal(span, edit=True)
        else:
            offset = (draft and draft.offset) or 0
            self.source.text.reveal(Span(span.start + offset, span.end + offset), edit=True)

    def _file_dialog(self, title: str, kinds: str, suffixes: tuple[str, ...]) -> QFileDialog:
        patterns = " ".join(f"*{suffix}" for suffix in suffixes)
        folder = str(self._file.value("folder", Path.home()))
        dialog = QFileDialog(self, title, folder, f"{kinds} ({patterns});;All files (*)")
        dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(
            lambda path: self._file.setValue("folder", str(Path(path).parent))
        )
        return dialog

    def _choose_file(
        self, kinds: str, suffixes: tuple[str, ...], then: Callable[[str], None]
    ) -> None:
        dialog = self._file_dialog("Open", kinds, suffixes)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(lambda path: then(path))
        dialog.open()

    def _choose_data(self, symbol: str | None) -> None:
        self._choose_file("Data", DATA_SUFFIXES, lambda path: self.intake.load_data(path, symbol))

    def _save_as(self, kind: str) -> None:
        title, suffix = KINDS[kind]
        dialog = self._file_dialog(f"Save {title}", title, (suffix,))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix)
        dialog.selectFile(self.exports.file_name(kind))
        dialog.fileSelected.connect(lambda path: self.exports.save(kind, path))
        dialog.open()

    def _ask_password(self, path: str, wrong: bool) -> None:
        dialog = QInputDialog(self)
        dialog.setWindowTitle(Path(path).name)
        dialog.setLabelText(
            "That password is wrong. Try again:" if wrong else "Password of the PDF:"
        )
        dialog.setTextEchoMode(QLineEdit.EchoMode.Password)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.textValueSelected.connect(lambda password: self.intake.open(path, password=password))
        dialog.open()

    def _open_camera(self) -> None:
        if self.camera is None:
            try:
                from autoopt_desktop.capture.camera import CameraPage
            except ImportError as error:
                self.notice.complain(f"The camera cannot be used. {system.advice(error)}")
                return
            chosen = self.session.settings
            self.camera = CameraPage(chosen.camera, chosen.capture_when_steady)
            self.camera.captured.connect(self._take_photo)
            self.camera.dismissed.connect(self._enter)
            self.pages.addWidget(self.camera)
        self.notice.hide()
        self.pages.setCurrentWidget(self.camera)

    def _take_photo(self, image: QImage) -> None:
        self.intake.take_image(image, "Camera picture")
        self._enter()

    def _remember_camera(self) -> None:
        if self.camera:
            steady = self.camera.when_steady.isChecked()
            self._adopt(
                replace(
                    self.session.settings, camera=self.camera.device, capture_when_steady=steady
                )
            )

    def _open_settings(self) -> None:
        dialog = SettingsDialog(self.session.settings, self)
        dialog.accepted.connect(lambda: self._adopt(dialog.settings))
        dialog.open()

    def _adopt(self, chosen: settings.Settings) -> None:
        old, self.session.settings = self.session.settings, chosen
        if chosen != old:
            settings.save(self._file, chosen)
        if chosen.theme != old.theme:
            self._recolour()
        if chosen.options() != old.options():
            self.session.engine.setup = (chosen.options(),)
            self.session.solve()

    def _recolour(self) -> None:
        theme.apply(self.session.settings.theme)
        self.source.mark()
        self.model.mark()

    def _about(self) -> None:
        from importlib.metadata import version

        QMessageBox.about(self, "About AutoOpt", _ABOUT.format(version=version("autoopt-desktop")))
