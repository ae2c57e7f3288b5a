import csv
import json
import math
import pickle

import openpyxl
import pytest

from autoopt import InputError, Result, Transcript
from autoopt.cli.typeset import typeset
from autoopt.corrections import replace_span
from autoopt.outputs import check_target, open_atomically, save_tables, write_atomically
from autoopt.result import ConstraintReport, Row, Sensitivity
from autoopt.transcript import Alternative, Box, Doubt, Origin, Span
from autoopt.wording import headline, number

FORMULA = '=HYPERLINK("x")'
RESULT = Result(
    input="photo.png",
    status="optimal",
    objective=-3.5,
    variables={FORMULA: -2.0},
    doubts=(Doubt("@SUM(1)\x07", Span(0, 1), Box(1, 2, 3, 4), (Alternative("7", 0.2, True),)),),
    sensitivity=Sensitivity(
        (ConstraintReport(Row(r"-x \le 2", Span(3, 9)), 2.0, 0.0, True, 1.5, (-math.inf, 4.0)),)
    ),
    others=(Result(message="Unreadable.", error_span=Span(2, 3)),),
)


def test_a_result_survives_strict_json_and_pickling():
    plain = json.loads(RESULT.to_json(), parse_constant=pytest.fail)
    assert plain["needs_review"] is True
    assert plain["others"][0]["needs_review"] is False
    assert plain["doubts"][0]["box"] == {"left": 1, "top": 2, "right": 3, "bottom": 4, "page": 0}
    assert plain["sensitivity"]["constraints"][0]["rhs_range"] == [None, 4]
    assert Result.from_dict(plain) == RESULT == pickle.loads(pickle.dumps(RESULT))


def test_text_stays_text_in_a_workbook(tmp_path):
    save_tables(RESULT, tmp_path / "report.XLSX")
    book = openpyxl.load_workbook(tmp_path / "report.XLSX")
    name, value = book["Variables 1"][2]
    assert (name.value, name.data_type, value.value) == (FORMULA, "s", -2)
    assert book["Answer 2"]["E2"].value == "Unreadable."
    assert [cell.value for cell in book["Constraints 1"][2]] == [
        r"-x \le 2",
        2,
        0,
        True,
        1.5,
        "-inf",
        4,
    ]


def test_text_stays_text_in_csv(tmp_path):
    save_tables(RESULT, tmp_path / "report.csv")
    rows = list(csv.reader((tmp_path / "report.csv").read_text("utf-8-sig").splitlines()))
    assert [f"'{FORMULA}", "-2.0"] in rows
    assert not any(row[0].startswith(tuple("=+-@")) for row in rows if row)


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path):
    write_atomically(tmp_path / "out.txt", "old")
    with pytest.raises(KeyboardInterrupt), open_atomically(tmp_path / "out.txt") as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.txt", "old")]


def test_replacing_a_private_file_keeps_it_private(tmp_path):
    (tmp_path / "out.txt").touch(0o600)
    write_atomically(tmp_path / "out.txt", "new")
    assert (tmp_path / "out.txt").stat().st_mode & 0o777 == 0o600


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match=r"out\.txt cannot be written"):
        write_atomically(tmp_path / "absent" / "out.txt", "")


def test_an_input_is_protected_under_any_name(tmp_path):
    (tmp_path / "model.tex").touch()
    (tmp_path / "link.tex").symlink_to("model.tex")
    with pytest.raises(InputError, match="is an input"):
        check_target(tmp_path / "link.tex", [tmp_path / "model.tex"])


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (-0.0, "0"),
        (2.9999999999, "3"),
        (1 / 3, "0.3333333"),
        (123456789.0, "123456789"),
        (2e-7, "2e-07"),
    ],
)
def test_numbers(value, text):
    assert number(value) == text


def test_a_best_found_point_is_never_called_the_optimum():
    sentence = headline(Result(status="feasible", objective=4.0, bound=3.5))
    assert (
        sentence == "The best value found is 4. It is not proved optimal, but nothing can beat 3.5."
    )


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\max -3x_{1}+2x_{12}", "max -3x₁ + 2x₁₂"),
        (r"\frac{x+1}{2y} \le -\frac{1}{2}", "((x + 1)/(2y)) ≤ -(1/2)"),
        (r"e^{x+y} + x^{-2} + x^{0.5}", "e^(x+y) + x⁻² + x^(0.5)"),
        (r"\sqrt[3]{\alpha} \in \mathbb{Z}", "³√(α) ∈ ℤ"),
        (r"2\mathit{stools} - \mathit{benches}", "2 stools - benches"),
        (r"x \in \{0,1\} \unknown", r"x ∈ {0, 1} \unknown"),
    ],
)
def test_typesetting(latex, text):
    assert typeset(latex) == text


def test_a_correction_keeps_the_other_marks_on_their_symbols():
    doubts = Doubt("first", Span(0, 1)), Doubt("last", Span(6, 7), alternatives=(Alternative("9"),))
    whole = Doubt("row", Span(0, 7), alternatives=(Alternative("x < 1"),))
    changed = replace_span(
        Transcript("3x <= 4", (*doubts, whole), (Origin(Span(0, 7)),)), Span(0, 1), "125"
    )
    assert changed.latex == "125x <= 4"
    assert changed.origins == (Origin(Span(0, 9)),)
    assert changed.doubts == (
        Doubt("last", Span(8, 9), alternatives=(Alternative("9"),)),
        Doubt("row", Span(0, 9)),
    )
