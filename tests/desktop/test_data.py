import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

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


def test_a_bad_cell_or_shape_is_named_and_the_tables_stay(user):
    user.solve(GENERAL)
    paste_into(user, "A", "1\t0\n0\t2")
    paste_into(user, "c", "3\t5")
    assert paste_into(user, "b", "4\tfive\t6").status == "needs_data"
    assert "five" in user.session.symbols.complaints["b"]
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


def test_values_of_every_shape_are_laid_out():
    assert cells.of_value(2.0) == (("2",),)
    assert cells.of_value([[1, 2], [3, 4.5]]) == (("1", "2"), ("3", "4.5"))
    assert cells.of_value({"oak": 3}) == (("oak", "3"),)
    assert cells.of_value([[[7, 8]]]) == (("1", "1", "1", "7"), ("1", "1", "2", "8"))
    assert cells.of_value({"values": [1], "probabilities": [1.0]}) == (("1", "1"),)
