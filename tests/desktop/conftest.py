import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import pytest
from PySide6.QtCore import QEvent, QEventLoop, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QImage, QKeySequence, QWindow
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from autoopt.examples import EXAMPLES
from autoopt_desktop.settings import Settings
from autoopt_desktop.window import MainWindow

PATIENCE = 60  # seconds, for a busy machine; nothing here is timed


class User:
    """Works the real window with keys and clicks, and reads what it shows."""

    def __init__(self, window):
        self.window, self.session = window, window.session
        window.resize(1280, 720)
        window.show()
        # Off screen, a window that a snip has hidden is active again only after another one was.
        other = QWindow()
        other.show()
        QApplication.processEvents()
        other.close()
        window.activateWindow()

    def wait_until(self, condition):
        loop, timer = QEventLoop(), QTimer(interval=15)
        timer.timeout.connect(lambda: condition() and loop.quit())
        timer.start()
        QTimer.singleShot(PATIENCE * 1000, loop, loop.quit)
        loop.exec()
        timer.stop()
        assert condition()

    def settle(self):
        self.wait_until(lambda: self.session.idle)
        self.window.repaint()  # painting asks for the formulas that it lacks
        self.wait_until(lambda: self.session.idle)
        return self.session.result

    def press(self, keys):
        self.window.activateWindow()
        self.wait_until(self.window.isActiveWindow)
        QTest.keySequence(self.window.focusWidget() or self.window, QKeySequence(keys))

    def click(self, widget, position=None):
        assert widget.isVisible()
        where = position or widget.rect().center()
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=where)

    def drag(self, widget, start, end):
        QTest.mousePress(widget, Qt.MouseButton.LeftButton, pos=start)
        QTest.mouseMove(widget, end)
        QTest.mouseRelease(widget, Qt.MouseButton.LeftButton, pos=end)

    def paste(self, content):
        clipboard = QGuiApplication.clipboard()
        clipboard.setImage(content) if isinstance(content, QImage) else clipboard.setText(content)
        self.press("Ctrl+Shift+V")

    def solve(self, content):
        self.paste(content)
        return self.settle()

    def open(self, path):
        self.window.intake.open(str(path))
        return self.settle()

    def example(self, name):
        self.click(self.window.home.examples[name])
        return self.settle()

    def retype(self, editor, old, new):
        editor.setFocus()
        editor.moveCursor(editor.textCursor().MoveOperation.Start)
        assert editor.find(old)
        QTest.keyClicks(editor, new)
        return self.settle()

    def entries(self, query=""):
        found = []
        self.session.history.search(query, found.append)
        self.wait_until(lambda: found)
        return found[0]

    def answer(self):
        return self.window.answer.pill.text(), self.window.answer.value.text()

    def marked(self, editor):
        return [mark.cursor.selectedText() for mark in editor.extraSelections()]

    def table(self, view):
        return [view.lines.texts(number) for number in range(view.lines.rowCount())]

    def complaint(self):
        self.wait_until(self.window.notice.isVisible)
        return self.window.notice.message.text()


@pytest.fixture(scope="session")
def shared_window(qapp, tmp_path_factory):
    """One window serves most tests, since its child processes take seconds to warm up."""
    window = MainWindow(tmp_path_factory.mktemp("data") / "Zoë 数学")
    yield window
    window.close()


@pytest.fixture
def user(shared_window, qtbot):
    yield User(shared_window)
    shared_window.commands.home.trigger()
    shared_window.commands.history.setChecked(False)
    shared_window.history.search.clear()
    shared_window.session.settings = Settings()
    shared_window.session.forget(None)
    QGuiApplication.clipboard().clear()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def launch(qtbot, tmp_path):
    """Opens further windows, which share one data folder."""
    windows = []

    def launch():
        windows.append(MainWindow(tmp_path / "données"))
        return User(windows[-1])

    yield launch
    for window in windows:
        window.close()


@pytest.fixture
def picture(qapp):
    return QImage(str(EXAMPLES["picture"].path))
