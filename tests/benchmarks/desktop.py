"""How soon the window appears, answers a pasted picture and an edit, and its longest stall.

Times run to the paint of the answer. With no screen, Qt paints off screen.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

APPEAR = """
import os
from PySide6.QtCore import QTimer
from autoopt_desktop import app, window
leave = lambda: (print(flush=True), os._exit(0))
window.MainWindow.paintEvent = lambda *_: QTimer.singleShot(0, leave)
app.main([])
"""
LP = "max 3x + 5y\nst x <= 4\n2y <= 12\n3x + 2y <= {}\nx, y >= 0"
LARGE = r"\max \sum_{i=1}^{20000} i x_i \text{ s.t. } 0 \le x_i \le 1, \; i = 1, \dots, 20000"
SEARCH = r"""\min \sum_{i=1}^{60} (x_i^2 - 10\cos(6 x_i)) + \sum_{i=1}^{59} 9\sin(x_i x_{i+1})
\text{ s.t. } -5 \le x_i \le 5, \; i = 1, \dots, 60"""


def appearance():
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", APPEAR], stdout=subprocess.PIPE) as child:
        assert child.stdout.readline()
        return time.perf_counter() - start


class Bench:
    """A window, and a heartbeat whose longest gap is the longest stall."""

    def __init__(self, folder):
        from PySide6.QtCore import Qt, QTimer

        from autoopt_desktop.window import MainWindow

        self.window = MainWindow(folder)
        self.session = self.window.session
        self.window.resize(1280, 720)
        self.window.show()
        self.window.warm_up()
        self.stalls, self._step = {}, None
        self._last = time.perf_counter(), time.thread_time()
        self._heart = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._heart.timeout.connect(self._beat)
        self._heart.start()
        self.wait(lambda: self.session.engine.warm and self.session.clerk.warm)

    def _beat(self):
        now = time.perf_counter(), time.thread_time()
        if self._step:
            gaps = (new - old for new, old in zip(now, self._last, strict=True))
            self.stalls[self._step] = tuple(map(max, gaps, self.stalls.get(self._step, (0, 0))))
        self._last = now

    def wait(self, condition):
        from PySide6.QtCore import QEventLoop

        loop = QEventLoop()

        def look():
            if condition():
                loop.quit()

        self._heart.timeout.connect(look)
        loop.exec()
        self._heart.timeout.disconnect(look)

    def time(self, step, action, until=None):
        """Seconds from an action until its answer and its rows are painted."""
        session = self.session
        before = session.result
        self._step, self._last = step, (time.perf_counter(), time.thread_time())
        start = time.perf_counter()
        action()
        self.wait(until or (lambda: session.current_result not in (None, before)))
        self.wait(lambda: session.typesetter.idle)
        self.window.repaint()
        took = time.perf_counter() - start
        self.wait(lambda: until or session.idle)
        self.window.repaint()
        self._beat()
        self._step = None
        return took

    def pause(self, seconds):
        end = time.perf_counter() + seconds
        return lambda: time.perf_counter() > end


def measure(folder):
    from PySide6.QtGui import QImage
    from PySide6.QtWidgets import QApplication

    from autoopt.examples import EXAMPLES

    app = QApplication([])
    bench = Bench(folder)
    window, session, intake = bench.window, bench.session, bench.window.intake
    picture = QImage(str(EXAMPLES["picture"].path))

    pastes = []
    for trim in range(7):  # no two alike, so that nothing is cached
        app.clipboard().setImage(picture.copy(picture.rect().adjusted(trim, 0, 0, 0)))
        pastes.append(bench.time("paste", window.commands.paste.trigger))
        assert session.result.status == "optimal", session.result.message
    bench.time("type", lambda: intake.take_text(LP.format(18)))
    edits = []
    for limit in range(19, 34):
        edits.append(
            bench.time("edit", lambda n=limit: window.source.text.setPlainText(LP.format(n)))
        )
        assert session.result.status == "optimal", session.result.message

    photo = str(folder / "photo.jpg")
    picture.scaled(4000, 4000 * picture.height() // picture.width()).save(photo)
    bench.time("open a large photo", lambda: intake.open(photo))
    bench.time("report", lambda: window.exports.save("pdf", str(folder / "r.pdf")), bench.pause(1))
    bench.time("rotate", window.commands.rotate.trigger)
    for name, example in EXAMPLES.items():
        bench.time(f"example {name}", lambda example=example: intake.open_example(example))
    bench.time("20,000 variables", lambda: intake.take_text(LARGE))
    bench.time("history", window.commands.history.trigger, bench.pause(0.5))
    session.settings = replace(session.settings, method="bobd")
    bench.time("live search", lambda: intake.take_text(SEARCH), bench.pause(3))
    if session.activity:
        bench.time("stop", session.stop)
    window.close()
    return pastes, edits, bench.stalls


def main():
    if not (os.environ.get("DISPLAY") or sys.platform != "linux"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["AUTOOPT_DATA"] = folder
        starts = [appearance() for _ in range(5)]
        pastes, edits, stalls = measure(Path(folder))
    for step, (wall, processor) in stalls.items():
        print(f"  stall in {step:20} {wall * 1000:5.0f} ms ({processor * 1000:.0f} ms computing)")
    figures = (
        ("window appears (median of 5)", statistics.median(starts), 1.0),
        ("pasted picture answered (median of 7)", statistics.median(pastes), 0.5),
        ("edited LP answered (median of 15)", statistics.median(edits), 0.1),
        ("longest stall", max(wall for wall, _ in stalls.values()), 0.1),
    )
    for name, seconds, target in figures:
        print(f"{name:40} {seconds:6.3f} s  (target {target} s){'  MISSED' * (seconds > target)}")
    return int(any(seconds > target for _, seconds, target in figures))


if __name__ == "__main__":
    sys.exit(main())
