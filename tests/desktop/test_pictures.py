"""Pictures and PDFs, driven through the real window and the shipped reader."""

from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import (
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QImage,
    QPainter,
    QWheelEvent,
)
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import autoopt
from autoopt.corrections import replace_span
from autoopt.examples import EXAMPLES
from autoopt.inputs import load
from autoopt.transcript import Box
from autoopt_desktop.tasks.pictures import Sheets, sheet_of

WORKSHOP = EXAMPLES["picture"].path
OPTIMUM = ("Proved optimal", "1050")
# In the example's pixels: the "8" of 80, the "6" of 60, and the gap above the third row.
EIGHT, SIX, GAP = Box(590, 118, 616, 166), Box(590, 191, 616, 239), 187


def test_a_pasted_picture_is_answered_and_its_rows_are_tied_to_the_model(user, picture):
    user.solve(picture)
    assert user.answer() == OPTIMUM
    view = user.window.source.picture
    user.click(view, view.place(SIX).center().toPoint())
    (row,) = user.marked(user.window.model.editor)
    assert "60" in row
    assert "80" not in row
    user.press("Up")
    assert "80" in user.marked(user.window.model.editor)[0]


def smudged(user, picture):
    """Prints the 6 of 60 over the 8 of 80, more or less strongly, until the reader hesitates."""
    for step in range(21):
        share = 0.6 + 0.025 * ((step + 1) // 2) * (-1) ** step
        blend = picture.convertToFormat(QImage.Format.Format_RGB32)
        with QPainter(blend) as painter:
            painter.setOpacity(share)
            painter.drawImage(*EIGHT[:2], picture, *SIX[:2], 26, 48)
        result = user.solve(blend)
        if result.has_verdict and len(result.doubts) == 1 and result.doubts[0].alternatives:
            return result.doubts[0]
    pytest.fail("The reader was sure of a digit that is half one and half another.")


def test_a_doubt_makes_the_answer_provisional_until_one_key_settles_it(user, picture):
    doubt = smudged(user, picture)
    read = user.session.result
    assert doubt.box.left < (EIGHT.left + EIGHT.right) / 2 < doubt.box.right
    assert user.answer()[0] == "Provisional"
    assert user.entries()[0].outcome.startswith("Provisional")
    assert user.window.source.doubts.isVisible()

    user.press("Ctrl+1")
    corrected = replace_span(read.transcript, doubt.span, doubt.alternatives[0].latex)
    assert user.settle().objective == autoopt.solve(corrected).objective != read.objective
    assert user.answer()[0] == "Proved optimal"
    assert not user.window.source.doubts.isVisible()

    user.press("Ctrl+Z")
    user.settle()
    assert user.answer()[0] == "Provisional"
    user.click(user.window.source.doubts.choices[0])
    assert user.session.idle  # keeping a reading solves nothing again
    assert user.answer() == ("Proved optimal", f"{read.objective:g}")
    user.press("Ctrl+Return")
    assert not user.settle().doubts


def test_tables_wait_while_a_reading_is_in_doubt_unless_they_are_asked_for(user, picture):
    smudged(user, picture)
    assert user.retype(user.window.model.editor, "18", "b").status == "needs_data"
    assert not user.window.source.data.isVisible()
    assert user.window.answer.caution.isVisible()
    user.click(user.window.answer.enter)
    assert user.window.source.data.entries["b"].grid.hasFocus()


def test_a_turned_picture_is_cropped_where_it_is_dragged_over(user, picture):
    user.solve(picture)
    user.press("Ctrl+R")
    user.settle()
    view = user.window.source.picture
    part = view.place(Box(100, 20, 400, 680))  # all but the last row, which is now on the left
    user.drag(view, part.topLeft().toPoint(), part.bottomRight().toPoint())
    assert len(user.settle().rows) == 4
    assert user.session.problem.sheets[0].crop[:4] == pytest.approx((20, 35, 680, 335), abs=5)
    user.window.commands.uncrop.trigger()
    assert len(user.settle().rows) == 6


def test_the_wheel_zooms_about_the_pointer(user, picture):
    user.solve(picture)
    view = user.window.source.picture

    def wheel(at, notches):
        turn = QPoint(), QPoint(0, 120 * notches), Qt.MouseButton.NoButton
        held = Qt.KeyboardModifier.ControlModifier, Qt.ScrollPhase.NoScrollPhase, False
        QApplication.sendEvent(view, QWheelEvent(at, at, *turn, *held))

    whole = view.place(SIX)
    wheel(whole.center(), 6)
    assert view.place(SIX).width() > 3 * whole.width()
    assert (view.place(SIX).center() - whole.center()).manhattanLength() < 1
    wheel(QPointF(20, 20), -20)
    assert view.place(SIX) == whole


def test_a_pdf_is_paged_through_and_a_problem_is_joined_over_two_pages(user, tmp_path):
    with Image.open(WORKSHOP) as whole:
        pages = [Image.new("RGB", (900, 700), "white") for _ in range(3)]
        pages[1].paste(whole.crop((0, 0, whole.width, GAP)), (100, 450))
        pages[2].paste(whole.crop((0, GAP, whole.width, whole.height)), (100, 60))
    pages[0].save(path := tmp_path / "Übung.pdf", append_images=pages[1:], resolution=200)
    assert user.open(path).status == "error"
    assert user.entries() == []
    user.press("Ctrl+PgDown")
    assert len(user.settle().rows) == 2
    user.press("Ctrl+J")
    assert user.settle().objective == pytest.approx(1050)
    assert not user.window.commands.next_page.isEnabled()


def test_another_formulation_on_the_page_is_picked_by_a_click(user, tmp_path):
    with Image.open(WORKSHOP) as whole:
        page = Image.new("RGB", (whole.width, 2 * whole.height), "white")
        page.paste(whole)
        page.paste(whole.crop((0, 0, whole.width, 330)), (0, whole.height + 60))
    page.save(tmp_path / "page.png")
    assert len(user.open(tmp_path / "page.png").rows) == 6
    view = user.window.source.picture
    user.click(view, view.place(Box(400, 550, 420, 570)).center().toPoint())
    assert len(user.settle().rows) == 4
    assert user.window.model.chooser.currentText() == "Problem 2 of 2"


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent")  # older Qt has no other constructor
def test_a_dropped_file_is_copied_and_never_moved(user):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(WORKSHOP)])
    offer = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton
    shift = Qt.KeyboardModifier.ShiftModifier
    for event in QDragEnterEvent(QPoint(9, 9), *offer, shift), QDropEvent(QPointF(), *offer, shift):
        QApplication.sendEvent(user.window, event)
        assert event.dropAction() == Qt.DropAction.CopyAction
    user.settle()
    assert user.answer() == OPTIMUM


@pytest.mark.parametrize(
    ("text", "objective"), [("max x st x <= 7", 7), ("https://example.org/lp.png", 1050)]
)
def test_of_text_and_a_picture_together_the_one_that_was_copied_is_taken(
    user, picture, text, objective
):
    data = QMimeData()
    data.setText(text)
    data.setImageData(picture)
    QGuiApplication.clipboard().setMimeData(data)
    user.press("Ctrl+V")
    assert user.settle().objective == pytest.approx(objective)


def test_a_reading_that_makes_no_model_is_listed_with_its_faulty_row(user, picture):
    user.solve(picture)
    assert user.retype(user.window.model.editor, "60", "(60").status == "error"
    rows = user.window.model.rows.rows
    assert [row.tag for row in rows] == ["", "", "fix", "", ""]
    assert rows[2].latex.strip().endswith("(60")


def test_a_picture_that_cannot_be_read_can_be_typed_in(user, picture):
    picture.fill(Qt.GlobalColor.white)
    assert user.solve(picture).status == "error"
    user.click(user.window.answer.type)
    QTest.keyClicks(user.window.focusWidget(), "max x st x <= 7")
    assert user.settle().objective == 7
    assert user.window.source.picture.isVisible()


def test_the_letters_of_a_typeset_page_follow_its_crop_and_turn():
    sheet = sheet_of(load(Path(__file__).parents[1] / "runtime/data/typeset.pdf"), 0)
    every = [letter for letter in Sheets([sheet]).letters(0) if letter.sign.isdigit()]
    _, x, y = first = every[0]
    cut = replace(sheet, crop=Box(x - 10, y - 20, x + 5, y + 15), turns=1)
    assert (first.sign, 15, 10) in Sheets([cut]).letters(0)
    assert len(Sheets([cut]).letters(0)) < len(every)


def test_a_damaged_file_is_named_and_the_open_problem_stays(user, tmp_path):
    user.solve("max x st x <= 7")
    (tmp_path / "cut.png").write_bytes(WORKSHOP.read_bytes()[:20])
    assert user.open(tmp_path / "cut.png").objective == 7
    assert user.complaint().startswith("cut.png: ")
