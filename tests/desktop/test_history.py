import sqlite3
import subprocess
import sys
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QMessageBox

from autoopt.transcript import Alternative, Box, Doubt, Origin, Span, Transcript
from autoopt_desktop.history import FORMAT, Store
from autoopt_desktop.problem import Draft, Problem, Sheet

SECRET = b"pixels of a private page " * 2000
DOUBT = Doubt("7 or 1?", Span(5, 6), Box(1, 2, 3, 4), (Alternative("1", 0.4),))
TRANSCRIPT = Transcript(r"\max 7 x_{1}", (DOUBT,), (Origin(Span(0, 12), Box(0, 0, 9, 9)),))
PROBLEM = Problem(
    name="Übung 100%.png",
    sheets=(Sheet(SECRET, 2, 1, Box(1, 1, 9, 9)),),
    drafts=(Draft(TRANSCRIPT, None, {"b": [1, 2.5]}, {"c": (("1", "2"),)}, {"a": "variable"}),),
)
WRITER = """
import sys
from pathlib import Path
from autoopt_desktop.history import Store
from autoopt_desktop.problem import Problem, Sheet
store = Store(Path(sys.argv[1]))
for n in range(10**6):
    store.save(Problem("key", str(n), (Sheet(str(n).encode().ljust(6_000_000)),)))
    print(flush=True)
"""


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path / "Zoë 数学" / "history.sqlite")
    yield store
    store.close()


def test_a_problem_comes_back_as_it_was_saved(store):
    store.save(PROBLEM)
    assert store.load(PROBLEM.key) == PROBLEM


def test_search_needs_every_word_and_ignores_case_and_markup(store):
    store.save(PROBLEM, "Proved optimal")
    store.save(Problem(text="A bakery makes bread"))
    for query, found in ("üBUNG", 1), ("7x1 proved", 1), ("100%", 1), ("bread 7x1", 0), ("", 2):
        assert len(store.search(query)) == found


def test_a_deleted_picture_leaves_no_trace_on_the_disk(store, tmp_path):
    store.save(PROBLEM)
    store.save(replace(PROBLEM, key="other", sheets=()))
    store.delete(PROBLEM.key)
    assert [entry.key for entry in store.search()] == ["other"]
    assert not any(b"private page" in file.read_bytes() for file in tmp_path.rglob("history*"))


def test_a_kill_in_mid_write_leaves_the_last_whole_state(tmp_path):
    path = tmp_path / "history.sqlite"
    journal = tmp_path / "history.sqlite-journal"
    with subprocess.Popen([sys.executable, "-c", WRITER, path], stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        while not journal.exists() and writer.poll() is None:
            pass
        writer.kill()
    store = Store(path)
    problem = store.load("key")
    store.close()
    assert problem.sheets[0].content == problem.name.encode().ljust(6_000_000)


@pytest.mark.parametrize("fault", ["newer", "not a database"])
def test_an_unusable_history_is_reported_and_left_alone(launch, tmp_path, fault):
    path = tmp_path / "données" / "history.sqlite"
    path.parent.mkdir()
    if fault == "newer":
        sqlite3.connect(path).execute(f"PRAGMA user_version = {FORMAT + 1}").connection.close()
    else:
        path.write_bytes(b"something else" * 100)
    before = path.read_bytes()
    user = launch()
    user.window.commands.history.trigger()
    assert fault in user.complaint()
    assert path.read_bytes() == before


def test_a_corrected_picture_is_reopened_after_a_restart(launch, picture):
    first = launch()
    first.solve(picture)
    objective = first.window.model.editor.toPlainText().split(r"\\")[0]
    sign = "+" if "+" in objective else "-"
    corrected = first.retype(first.window.model.editor, sign, f"+ 1000 {sign}")
    first.window.close()

    second = launch()
    second.press("Ctrl+F")
    pane = second.window.history
    second.wait_until(lambda: pane.entries)
    assert pane.entries[0].thumbnail
    second.click(pane.list.viewport(), pane.list.visualItemRect(pane.list.item(0)).center())
    second.wait_until(lambda: second.session.result)
    assert second.session.problem == first.session.problem
    assert second.settle().objective == pytest.approx(corrected.objective)
    assert corrected.objective > 1000


def test_an_entry_is_searched_for_and_deleted_after_a_question(user):
    user.solve("max x st x <= 111")
    user.solve("max x st x <= 222")
    pane = user.window.history
    user.press("Ctrl+F")
    pane.search.setText("222")
    user.wait_until(lambda: [entry.title for entry in pane.entries] == ["max x st x <= 222"])
    pane.delete.trigger()
    question = pane.findChild(QMessageBox)
    user.click(next(button for button in question.buttons() if button.text() == "Delete"))
    assert [entry.outcome for entry in user.entries()] == ["Proved optimal  ·  111"]
    assert user.window.home.isVisible()
