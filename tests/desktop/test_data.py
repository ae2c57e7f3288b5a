import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import autoopt
from autoopt import notation
from autoopt_desktop import cells

GENERAL = r"\max c^T x \text{ s.t. } Ax \le b, \; x \ge 0"


def grid(user, symbol):
    return user.window.source.data.entries[symbol].grid


def paste_into(user, symbol, text):
    QGuiApplication.clipboard().setText(text)
    grid(user, symbol).setFocus()
    user.press("Ctrl+V")
    return user.settle()


def test_data_is_pasted_typed_and_loaded_from_a_file(user, tmp_path):
    user.solve(GENERAL)
    assert user.answer()[0] == "Needs data"
    assert set(user.window.source.data.entries) == {"c", "A", "b"}
    paste_into(user, "A", "1\t0\r\n0\t2\r\n3\t2\r\n")

    grid(user, "c").setFocus()
    for digit in "35":
        QTest.keyClicks(QApplication.focusWidget(), digit)
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        user.settle()
    assert user.answer()[0] == "Needs data"

    file = tmp_path / "Kapazität.csv"
    file.write_text("4\n12\n18\n")
    user.window.intake.load_data(str(file), "b")
    user.settle()
    assert user.answer() == ("Proved optimal", "36")
    assert grid(user, "b").table.cells == (("4", "12", "18"),)


def test_a_whole_problem_is_typed_into_tables_that_grow(user):
    user.solve(GENERAL)
    for symbol, keys in ("c", "3\t5\t"), ("A", "1\t0\r0\t2\t3\t2\r"), ("b", "4\r12\r18\r"):
        grid(user, symbol).setFocus()
        for key in keys:
            QTest.keyClick(QApplication.focusWidget(), key)
            user.settle()
    assert grid(user, "A").table.cells == (("1", "0"), ("0", "2"), ("3", "2"))
    assert user.answer() == ("Proved optimal", "36")


def test_a_bad_cell_or_shape_is_named_and_the_tables_stay(user):
    user.solve(GENERAL)
    paste_into(user, "A", "1\t0\n0\t2")
    paste_into(user, "c", "3\t5")
    assert paste_into(user, "b", "4\tfive").status == "needs_data"
    assert "five" in user.window.answer.sentence.text()
    assert "3" in paste_into(user, "b", "4\t5\t6").message
    assert grid(user, "b").isVisible()
    assert user.window.model.rows.rows
    assert paste_into(user, "b", "4,5\t6").objective == pytest.approx(28.5)


def test_the_example_brings_its_data_and_a_cell_of_it_can_be_changed(user):
    assert user.example("data").objective == pytest.approx(410)
    table = grid(user, "c").table
    table.setData(table.index(0, 0), "5")
    assert user.settle().objective == pytest.approx(440)
    user.window.commands.undo.trigger()
    assert user.settle().objective == pytest.approx(410)


def test_a_role_can_be_overruled(user):
    user.solve(r"\max x + y \text{ s.t. } x \le 1, \; y \le 2")
    menu = user.window.model.roles
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text().startswith("y ")).trigger()
    assert user.settle().status == "needs_data"
    assert paste_into(user, "y", "0.5").objective == pytest.approx(1.5)


def test_a_paste_grows_the_table_from_the_current_cell():
    block = cells.from_clipboard('5\t"6"\r\n\r\n')
    assert cells.placed((("1",),), block, 1, 1) == (("1",), ("", "5", "6"))


@pytest.mark.parametrize(
    ("value", "domain"),
    [
        ({"2": 5, "4": 6}, r"\sum_{i \in \{2, 4\}} c_i i"),
        ({"oak": 5, "elm": 6}, r"\sum_{i \in I} c_i"),
        (
            {"1": {"1": 5, "2": 6}, "2": {"1": 7, "2": 8}},
            r"\sum_{i=1}^{n} \sum_{j=1}^{n} j c_{i,j}",
        ),
        ({"(1, 2)": 5, "(2, 1)": 6, "(2, 3)": 7}, r"\sum_{(i,j) \in \{(1,2), (2,3)\}} j c_{i,j}"),
        ({"a": [1, 2], "b": [3, 4]}, r"\sum_{i \in I} \sum_{j=1}^{2} j c_{i,j}"),
    ],
)
def test_a_value_from_a_file_means_the_same_once_it_is_cells(value, domain):
    latex, roles = rf"\max x \text{{ s.t. }} x \le {domain}", {"c": "parameter"}
    parameters = notation.translate(latex, None, roles).parameters
    symbol = next(found for found in parameters if found.key == "c")
    typed = notation.read_table(cells.squared(cells.of_value(value)), symbol)
    before, after = (autoopt.solve(latex, data={"c": c}, roles=roles) for c in (value, typed))
    assert after.objective == pytest.approx(before.objective)
    assert before.status == "optimal"


def test_copied_text_cannot_run_as_a_formula():
    assert cells.to_clipboard([("-x + y", "=1", "-2.5", -1e-7)]) == "'-x + y\t'=1\t-2.5\t-1e-07\n"


def test_values_of_every_shape_are_laid_out():
    assert cells.of_value(2.0) == (("2",),)
    assert cells.of_value([[1, 2], [3, 4.5]]) == (("1", "2"), ("3", "4.5"))
    assert cells.of_value({"oak": 3}) == (("oak", "3"),)
    assert cells.of_value([[[7, 8]]]) == (("1", "1", "1", "7"), ("1", "1", "2", "8"))
    assert cells.of_value({"values": [1], "probabilities": [1.0]}) == (("1", "1"),)
