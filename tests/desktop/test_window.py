"""Typed problems, driven through the real window and the real solvers."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QPushButton, QWidget

import autoopt
from autoopt import translator
from autoopt.examples import EXAMPLES
from autoopt.inference import Models
from autoopt_desktop import theme
from autoopt_desktop.listing import rows_of
from autoopt_desktop.views.answer import SENSITIVITY
from autoopt_desktop.views.settings import SettingsDialog

GLASS = "max 3x + 5y\nst x <= 4\n2y <= 12\n3x + 2y <= 18\nx, y >= 0"


def click_row(user, number):
    rows = user.window.model.rows
    user.click(rows.viewport(), rows.visualRect(rows.model().index(number)).center())


def open_tab(user, tab):
    tabs = user.window.answer.tabs
    user.click(tabs, tabs.tabRect(tab).center())


def test_typing_gives_the_answer_and_only_the_last_keystroke_counts(user):
    user.press("Ctrl+N")
    shown = []
    note = lambda: user.session.current_result and shown.append(user.session.result.latex)  # noqa: E731
    user.session.answer_changed.connect(note)
    QTest.keyClicks(user.window.focusWidget(), "max 2x st x <= 123")
    user.settle()
    user.session.answer_changed.disconnect(note)
    assert user.answer() == ("Proved optimal", "246")
    assert set(shown) == {"max 2x st x <= 123"}


def test_an_edit_solves_again_and_can_be_undone_and_redone(user):
    user.solve(GLASS)
    user.retype(user.window.source.text, "18", "24")
    assert user.answer() == ("Proved optimal", "42")
    user.press("Ctrl+Z")
    assert user.settle().objective == pytest.approx(36)
    assert user.window.source.text.toPlainText() == GLASS
    user.window.commands.redo.trigger()
    assert user.settle().objective == pytest.approx(42)


def test_the_sensitivity_tables_are_those_of_the_textbook(user):
    user.solve(GLASS)
    answer = user.window.answer
    assert user.table(answer.table) == [("x", "2"), ("y", "6")]
    open_tab(user, SENSITIVITY)
    assert [line[1:] for line in user.table(answer.reports[0])][:3] == [
        ("2", "0", "2 to ∞"),
        ("0", "1.5", "6 to 18"),
        ("0", "1", "12 to 24"),
    ]
    assert user.table(answer.reports[1]) == [("x", "2", "0", "0 to 7.5"), ("y", "6", "0", "2 to ∞")]
    answer.reports[1].selectAll()
    QTest.keyClick(answer.reports[1], Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QGuiApplication.clipboard().text() == "x\t2\t0\t0 to 7.5\ny\t6\t0\t2 to ∞\n"
    open_tab(user, 0)


def test_a_row_that_is_selected_in_one_place_is_marked_in_the_others(user):
    user.solve(GLASS)
    click_row(user, 3)
    assert user.marked(user.window.source.text) == ["3x + 2y <= 18"]
    assert {index.row() for index in user.window.answer.reports[0].selectedIndexes()} == {2}
    chart = user.window.answer.region
    user.click(chart, chart.axes.at((1, 6)).toPoint())
    assert user.marked(user.window.source.text) == ["2y <= 12"]


def test_conflicting_rows_are_highlighted(user):
    user.solve("min x + y\nst x + y <= 2\nx - y <= 9\n2x + 2y >= 5")
    assert user.answer()[0] == "Infeasible"
    assert [row.tag for row in user.window.model.rows.rows] == ["", "conflict", "", "conflict"]
    assert user.marked(user.window.source.text) == ["x + y <= 2", "2x + 2y >= 5"]


def test_a_caveat_of_the_solver_is_part_of_the_sentence(user):
    assert user.solve("min 1/x st x >= 1").status == "feasible"
    assert "no optimum" in user.window.answer.sentence.text()


def test_non_negativity_is_offered_and_takes_one_click(user):
    user.solve("max 3x + 2y\nst x + y <= 4\nx + 3y <= 6")
    assert user.answer()[0] == "Unbounded"
    assert user.table(user.window.answer.table)
    buttons = user.window.model.findChildren(QPushButton)
    user.click(next(button for button in buttons if button.text() == "Apply"))
    user.settle()
    assert user.answer() == ("Proved optimal", "12")


def test_a_slip_is_marked_where_it_is_and_the_old_answer_goes(user):
    user.solve("% 𝑥𝑥𝑥𝑥\n" + GLASS)
    user.retype(user.window.source.text, "12", r"\oops")
    assert user.answer() == ("Not solved", "")
    assert user.marked(user.window.source.text) == [r"\oops"]
    assert not user.window.answer.table.isVisible()


@pytest.mark.skipif(not translator.is_installed(Models()), reason="needs the language model")
def test_the_language_model_gets_refused_text_only_when_asked(user):
    typed = "max 3x + 2y\nst x + y <= 4\nx + 3y <= (6\nx >= 0\ny >= 0"
    assert user.solve(typed).status == "error"
    user.click(user.window.answer.rewrite)
    user.settle()
    assert user.answer() == ("Provisional", "12")
    assert user.window.source.text.toPlainText() == typed
    assert user.window.model.editor.isVisible()
    user.press("Ctrl+K")
    assert user.answer() == ("Proved optimal", "12")


@pytest.mark.parametrize(
    ("bounds", "listed"),
    [
        ("x_1, x_2 >= 0", [r"x_{1}, x_{2} \ge 0"]),
        ("x_1, x_2, x_3 >= 0, integer", [r"x_{1}, x_{2}, x_{3} \ge 0, \ \text{integer}"]),
        ("-1 <= x_1 <= 3", [r"-1 \le x_{1} \le 3"]),
        (r"x_1, x_2 \in \mathbb{Z}_+", [r"x_{1}, x_{2} \ge 0, \ \text{integer}"]),
        (r"x_i \le 2, \; i = 1, \dots, 9", [r"x_{1}, \ldots, x_{9} \le 2"]),
        (r"x_i \le i, \; i = 1, 2", [r"x_{1} \le 1", r"x_{2} \le 2"]),
        ("x_1, x_2, x_3, x_4, x_6 >= 0", [r"x_{1}, x_{2}, x_{3}, x_{4}, x_{6} \ge 0"]),
    ],
)
def test_bounds_that_were_written_together_are_listed_together(bounds, listed):
    result = autoopt.solve(autoopt.Text(f"min 0\nst {bounds}"), translator="grammar")
    assert [row.latex for row in rows_of(result)[1:]] == listed


def test_a_point_of_a_pareto_front_can_be_chosen(user):
    user.example("pareto")
    chart = user.window.answer.front
    user.click(chart, chart.axes.at((0, 13)).toPoint())
    values = dict(user.table(user.window.answer.table))
    assert float(values["Objective 2"]) == pytest.approx(13, abs=1e-2)
    QTest.keyClick(chart, Qt.Key.Key_Right)
    assert float(dict(user.table(user.window.answer.table))["Objective 2"]) < 12.99


def test_a_word_problem_shows_its_entities_and_its_latex_can_be_corrected(user):
    result = user.example("words")
    assert result.objective == pytest.approx(300)
    assert {"120", "90", "maximize"} <= set(user.marked(user.window.source.text))
    assert user.retype(user.window.model.editor, "120", "100").objective < 300


def test_the_entities_of_a_later_word_problem_are_marked_in_its_own_text(user):
    first = EXAMPLES["words"].path.read_text()
    user.solve(f"1. {first}\n2. {first.replace('120', '100')}")
    user.press("Ctrl+]")
    assert user.settle().objective < 300
    assert {"100", "90"} <= set(user.marked(user.window.source.text))


def test_one_of_several_formulations_is_picked(user):
    first = r"\[ \max x \text{ s.t. } x \le 1 \]"
    second = r"\[ \max y \text{ s.t. } y \le 2 \]"
    user.solve(f"{first}\n\n{second}")
    assert user.window.model.chooser.count() == 2
    user.press("Ctrl+]")
    assert user.settle().variables == {"y": 2}


def test_the_clipboard_is_never_written_unasked(user, picture):
    user.solve(GLASS)
    user.retype(user.window.source.text, "18", "24")
    click_row(user, 1)
    user.window.intake.take_image(picture, "Screen snip")
    user.settle()
    assert QGuiApplication.clipboard().text() == GLASS


def test_every_control_has_a_name_and_no_two_commands_share_keys(user):
    user.example("data")
    for widget in user.window.findChildren(QWidget):
        if widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            text = widget.text() if isinstance(widget, QAbstractButton) else ""
            assert widget.accessibleName() or text, widget
    actions = user.window.findChildren(type(user.window.commands.open))
    keys = [key.toString() for action in actions for key in action.shortcuts()]
    assert len(keys) == len(set(keys))


def test_settings_and_geometry_are_remembered(launch, tmp_path):
    first = launch()
    first.window.resize(790, 560)
    size = first.window.size()
    first.window.commands.settings.trigger()
    dialog = first.window.findChild(SettingsDialog)
    dialog.models.setText(str(tmp_path / "missing"))
    dialog.accept()
    assert dialog.isVisible()
    dialog.models.setText(str(tmp_path))
    dialog.method.setCurrentText("BOBD")
    dialog.time_limit.setValue(5)
    dialog.accept()
    first.window.close()

    second = type(first.window)(tmp_path / "données")
    assert second.size().height() == size.height()
    assert second.session.settings.options() == {
        "device": "auto",
        "models": str(tmp_path),
        "method": "bobd",
        "time_limit": 5,
    }
    second.close()


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK])
def test_text_has_the_contrast_that_wcag_asks_for(colours):
    def luminance(name):
        channels = [int(getattr(colours, name)[i : i + 2], 16) / 255 for i in (1, 3, 5)]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    tones = "accent", "good", "warn", "bad"
    pairs = [(ink, ground) for ink in ("text", "muted", *tones) for ground in ("card", "window")]
    for pair in (*pairs, *((tone, f"{tone}_soft") for tone in tones), ("on_accent", "accent")):
        darker, lighter = sorted(map(luminance, pair))
        assert lighter / darker >= 4.5, pair
