import subprocess
import sys

import highspy
import openpyxl
import pypdfium2
import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog

GLASS = "max 3x + 5y\nst x <= 4\n2y <= 12\n3x + 2y <= 18\nx, y >= 0"


def save(user, kind, path):
    user.window.notice.hide()
    user.window.commands.save[kind].trigger()
    dialog = next(found for found in user.window.findChildren(QFileDialog) if found.isVisible())
    dialog.fileSelected.emit(str(path))
    dialog.reject()
    return user.complaint()


def report(user, path):
    save(user, "pdf", path)
    with pypdfium2.PdfDocument(path) as document:
        assert len(document) == 1
        return " ".join(document[0].get_textpage().get_text_range().split())


@pytest.mark.parametrize("kind", ["lp", "mps"])
def test_a_saved_model_has_the_data_and_the_same_optimum(user, tmp_path, kind):
    expected = user.example("data").objective
    path = tmp_path / f"model.{kind}"
    assert save(user, kind, path) == f"Saved model.{kind}."
    solver = highspy.Highs()
    solver.silent()
    solver.readModel(str(path))
    solver.run()
    assert solver.getObjectiveValue() == pytest.approx(expected)


def test_the_script_the_latex_and_the_tables_are_saved(user, tmp_path):
    user.solve(GLASS)
    for kind, name in ("pyomo", "m.py"), ("latex", "m.tex"), ("xlsx", "ä.xlsx"), ("csv", "a.csv"):
        save(user, kind, tmp_path / name)
    assert "36" in subprocess.check_output([sys.executable, tmp_path / "m.py"], text=True)
    assert openpyxl.load_workbook(tmp_path / "ä.xlsx")["Answer"]["B2"].value == 36
    assert "optimal,36" in (tmp_path / "a.csv").read_text("utf-8-sig")
    assert user.open(tmp_path / "m.tex").objective == pytest.approx(36)


def test_copying_puts_text_on_the_clipboard(user):
    user.solve(GLASS)
    user.window.commands.copy["csv"].trigger()
    user.settle()
    assert "optimal\t36" in QGuiApplication.clipboard().text()
    user.press("Ctrl+Shift+C")
    assert QGuiApplication.clipboard().text() == GLASS


def test_the_report_is_one_page_and_counts_what_does_not_fit(user, tmp_path):
    user.solve(GLASS)
    text = report(user, tmp_path / "small.pdf")
    assert all(part in text for part in ("Proved optimal: 36", "Shadow price", "12 to 24"))
    rows = "\n".join(f"x_{{{n}}} + x_{{{n + 1}}} <= 1" for n in range(1, 40))
    user.solve(f"max x_1 + x_2\nst {rows}")
    assert "and 24 more" in report(user, tmp_path / "large.pdf")


@pytest.mark.parametrize("kind", ["pdf", "pyomo"])
def test_a_file_that_cannot_be_written_is_reported(user, tmp_path, kind):
    user.solve(GLASS)
    assert "cannot be written" in save(user, kind, tmp_path / "missing" / "out")
