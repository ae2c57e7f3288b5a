import os
import signal
import subprocess
import sys
from dataclasses import replace

import pytest

from autoopt.examples import EXAMPLES
from autoopt_desktop import status, system, worker

# Rugged and coupled, so that a search is still running when the test acts.
ENDLESS = r"""\min \sum_{i=1}^{150} (x_i^2 - 10\cos(6 x_i)) + \sum_{i=1}^{149} 9\sin(x_i x_{i+1})
\text{ s.t. } -5 \le x_i \le 5, \; i = 1, \dots, 150"""
posix = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals")


def start_search(user):
    user.session.settings = replace(user.session.settings, method="bobd")
    user.paste(ENDLESS)
    user.wait_until(lambda: status.best_so_far(user.session.trace) is not None)


def test_a_search_is_shown_live_and_stop_keeps_its_best_point(user, monkeypatch):
    monkeypatch.setattr(worker, "STOP_GRACE_MS", 60_000)
    start_search(user)
    answer = user.window.answer
    user.wait_until(lambda: answer.search.isVisible() and answer.upper_level.isVisible())
    assert "x" in answer.upper_level.text()
    user.wait_until(lambda: user.window.model.rows.rows)
    best = status.best_so_far(user.session.trace)
    user.click(answer.stop)
    result = user.settle()
    assert (result.stopped, user.answer()[0]) == ("interrupted", "Best found")
    assert answer.sentence.text().count("not proved") == 1
    assert "stopped" in answer.sentence.text().lower()
    assert result.objective <= best + 1e-6
    assert len(user.table(answer.table)) == 150


def test_a_newer_problem_replaces_a_running_search_for_good(user):
    start_search(user)
    user.session.settings = replace(user.session.settings, method="auto")
    assert user.solve("max x st x <= 7").objective == 7
    assert user.answer() == ("Proved optimal", "7")


@posix
def test_a_killed_worker_costs_only_that_solve(user):
    start_search(user)
    os.kill(user.session.engine.pid, signal.SIGKILL)
    assert user.settle().message == status.LOST
    assert user.window.source.text.toPlainText() == ENDLESS
    assert user.entries("cos")
    assert user.solve("max x st 0 <= x <= 7").objective == pytest.approx(7)


@posix
def test_a_worker_that_hangs_is_ended_by_stop(user, monkeypatch):
    monkeypatch.setattr(worker, "STOP_GRACE_MS", 50)
    start_search(user)
    os.kill(user.session.engine.pid, signal.SIGSTOP)
    user.press("Ctrl+.")
    assert "had to be ended" in user.settle().message


def test_the_window_process_loads_no_numerical_library():
    heavy = "numpy", "PIL", "pyomo", "onnxruntime", "ziamath", "PySide6.QtMultimedia"
    check = f"import sys, autoopt_desktop.window; assert not set({heavy}) & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_the_command_opens_a_file_and_can_save_its_window(tmp_path):
    command = [sys.executable, "-m", "autoopt_desktop", EXAMPLES["latex"].path]
    environment = os.environ | {"AUTOOPT_DATA": str(tmp_path / "data")}
    subprocess.run([*command, "--screenshot", tmp_path / "out.png"], env=environment, check=True)
    assert [file.name for file in tmp_path.iterdir()] == ["out.png"]


@pytest.mark.parametrize(
    ("library", "package"),
    [
        ("libxcb-cursor.so.0", "libxcb-cursor0"),
        ("libEGL.so.1", "libegl1"),
        ("libdbus-1.so.3", "libdbus-1-3"),
    ],
)
def test_a_missing_library_is_named_with_its_package(library, package):
    error = ImportError(f"{library}: cannot open shared object file: No such file or directory")
    assert f"apt install {package}”" in system.advice(error)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a screen")
def test_without_a_screen_the_command_says_so(monkeypatch):
    for name in "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM":
        monkeypatch.delenv(name, raising=False)
    assert "autoopt solve" in system.obstacle()
