from pathlib import Path

import pytest

from autoopt import Transcript
from autoopt.examples import EXAMPLES
from autoopt.inputs import load
from autoopt.proofreading import proofread
from autoopt.transcript import Alternative, Box, Doubt, Origin, Span

PDF = load(Path(__file__).parent / "data/typeset.pdf")
ROW = r"2x_{1} + 4x_{2} \le 80"
BOX = Box(600, 475, 1100, 520)


def as_read(latex, *alternatives):
    last = Span(latex.rindex(" ") + 1, len(latex))
    doubts = [Doubt("Unclear.", last, None, tuple(Alternative(a, 0.2) for a in alternatives))]
    return Transcript(
        latex, tuple(doubts * bool(alternatives)), (Origin(Span(0, len(latex)), BOX),)
    )


@pytest.mark.parametrize("alternatives", [(), ("80", "50")])
def test_a_misread_digit_is_put_right(alternatives):
    assert proofread(as_read(ROW.replace("80", "30"), *alternatives), PDF) == as_read(ROW)


def test_only_doubts_about_digits_are_settled():
    assert proofread(as_read(ROW, "30", "8.0", "8"), PDF) == as_read(ROW)
    assert proofread(as_read(ROW, "30", "-80"), PDF) == as_read(ROW, "-80")


@pytest.mark.parametrize("side", ["8", "800", "36"])
def test_any_other_difference_is_a_doubt(side):
    checked = proofread(as_read(ROW.replace("80", side)), PDF)
    assert checked.latex.endswith(f" {side}")
    assert "2x1 + 4x2 ≤ 80" in checked.doubts[0].message


def test_a_picture_has_no_text_to_check_against():
    misread = as_read(ROW.replace("80", "30"), "80")
    assert proofread(misread, load(EXAMPLES["picture"].path)) == misread
