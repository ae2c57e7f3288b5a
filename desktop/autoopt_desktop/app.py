"""The `autoopt-desktop` command.

Each child process imports this module again, so it imports nothing heavy until `main` runs.
"""

import argparse
import os
import signal
import sys
import tempfile
from pathlib import Path

from autoopt_desktop import system


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="autoopt-desktop", description="Show it an optimization problem, see the answer."
    )
    parser.add_argument(
        "file", nargs="?", metavar="FILE", help="a picture, a PDF or a text to open"
    )
    parser.add_argument(
        "--screenshot",
        metavar="OUT.png",
        help="save the window once FILE is answered and exit, leaving history and settings alone",
    )
    options = parser.parse_args(arguments)
    if options.screenshot and not options.file:
        parser.error("--screenshot needs a FILE")
    if obstacle := system.obstacle():
        print(f"autoopt-desktop: {obstacle}", file=sys.stderr)
        return 1
    if options.screenshot:
        with tempfile.TemporaryDirectory() as folder:
            return _run(Path(folder), options.file, options.screenshot)
    return _run(data_folder(), options.file, None)


def data_folder() -> Path:
    from platformdirs import user_data_path

    return Path(os.environ.get("AUTOOPT_DATA") or user_data_path("AutoOpt", appauthor=False))


def _run(folder: Path, file: str | None, screenshot: str | None) -> int:
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from autoopt_desktop.window import MainWindow

    app = QApplication(sys.argv[:1])
    app.setApplicationName("AutoOpt")
    app.setDesktopFileName("autoopt")
    # Python would hold Ctrl-C back until its next callback. Every change is saved already.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = MainWindow(folder)
    window.show()
    if sys.platform == "darwin":  # Finder sends files as events, and not as arguments
        app.installEventFilter(window.intake)
    QTimer.singleShot(0, window.warm_up)
    if file:
        window.intake.open(file)

    def finish_if_answered() -> None:
        session = window.session
        if screenshot and session.idle:
            saved = window.grab().save(screenshot)  # painting may ask for further formulas
            if session.idle:
                window.close()
                app.exit(0 if saved and session.result and session.result.has_verdict else 1)

    if screenshot:
        poll = QTimer(window, interval=200)
        poll.timeout.connect(finish_if_answered)
        poll.start()
    return app.exec()
