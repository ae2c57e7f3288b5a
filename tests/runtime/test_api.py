import math
import pickle
import random

import pytest

import autoopt
from autoopt import Result, Text, Transcript
from autoopt.examples import EXAMPLES
from autoopt.transcript import Alternative, Box, Doubt, Origin, Span

WORKSHOP = r"""\max 30x_1 + 50x_2 \\
\text{s.t.} 2x_1 + 4x_2 \le 80 \\
3x_1 + 2x_2 \le 60 \\
x_2 \le 18 \\
x_1 + x_2 \ge 5 \\
x_1, x_2 \ge 0"""


def written(result, row):
    return result.latex[slice(*row.span)].strip()


def test_the_sensitivity_report_is_under_the_users_names():
    result = autoopt.solve(WORKSHOP)
    assert (result.status, result.message, result.needs_review) == ("optimal", None, False)
    assert result.objective == pytest.approx(1050)
    assert result.variables == pytest.approx({"x_1": 10, "x_2": 15})
    assert (result.senses, result.sensitivity.unique) == (("max",), True)
    rows = {written(result, item.row): item for item in result.sensitivity.constraints}
    wood, floor = rows[r"2x_1 + 4x_2 \le 80"], rows[r"x_1 + x_2 \ge 5"]
    assert (wood.binding, wood.shadow_price) == (True, pytest.approx(11.25))
    assert wood.rhs_range == pytest.approx((40, 88))
    assert (floor.binding, floor.slack) == (False, pytest.approx(20))
    assert floor.rhs_range == pytest.approx((-math.inf, 25))
    assert result.sensitivity.variables[0].cost_range == pytest.approx((25, 75))
    assert pickle.loads(pickle.dumps(result)) == result == Result.from_dict(result.to_dict())


@pytest.mark.parametrize("seed", range(8))
def test_a_shadow_price_predicts_the_change_however_the_row_is_written(seed):
    chance = random.Random(seed)
    a, b, limit = chance.randint(1, 5), chance.randint(1, 5), chance.randint(10, 20)
    goal = chance.choice(["max 3x + 4y", "min -3x - 4y"])
    row = chance.choice([f"{a}x + {b}y <= %s", f"-{a}x - {b}y >= -%s", f"{a}x + {b}y + 2 = %s"])
    step = -0.01 if ">=" in row else 0.01

    def solved(side):
        return autoopt.solve(f"{goal} st {row % side}, x + 7y <= 100, x >= 0, y >= 0")

    before, after = solved(limit), solved(limit + 0.01)
    price = before.sensitivity.constraints[0].shadow_price
    assert after.objective - before.objective == pytest.approx(price * step)


def test_a_bound_is_reported_as_the_constraint_that_it_was_written_as():
    result = autoopt.solve("max 3x + 5y st x <= 4, y <= 6, 3x + 2y <= 18, y <= 7, x, y >= 0")
    found = [
        (written(result, item.row), item.slack, item.shadow_price)
        for item in result.sensitivity.constraints
    ]
    assert found[:3] == [("x <= 4", 2, 0), ("y <= 6", 0, 3), ("3x + 2y <= 18", 0, 1)]
    assert result.sensitivity.constraints[0].rhs_range == (2, math.inf)
    assert result.sensitivity.constraints[1].rhs_range[0] == pytest.approx(3)


def test_a_conflict_names_rows_and_bounds():
    result = autoopt.solve("min x + y st x + y <= 2, x - y <= 9, x >= 3, y >= 0")
    assert (result.status, result.objective, result.variables) == ("infeasible", None, {})
    assert {written(result, row) for row in result.conflict} == {"x + y <= 2", "x >= 3", "y >= 0"}


def test_an_unbounded_problem_gives_its_direction():
    result = autoopt.solve(r"\max \alpha + y \\ y \le 1 \\ \alpha \ge y")
    assert result.status == "unbounded"
    assert result.ray[r"\alpha"] > 0


def test_a_general_form_needs_data_and_takes_it_as_a_file_or_a_dict():
    example = EXAMPLES["data"]
    bare = autoopt.solve(example.path)
    assert (bare.status, bare.has_verdict) == ("needs_data", False)
    assert {item.symbol: item.shape for item in bare.missing}["c"] == ("m", "n")
    assert autoopt.solve(example.path, data=example.data).objective == pytest.approx(410)
    data = {"m": 1, "n": 2, "c": [[2, 3]], "s": [9], "d": [1, 4]}
    assert autoopt.solve(example.path, data=data).objective == pytest.approx(14)


def test_alternatives_are_tried_in_the_solver():
    def doubt(text, *others):
        start = WORKSHOP.index(text)
        return Doubt("Unclear.", Span(start, start + 2), None, tuple(map(Alternative, others)))

    transcript = Transcript(WORKSHOP, (doubt("18", "16", "13"), doubt("60", "(")))
    result = autoopt.solve(transcript)
    effects = [[item.changes_answer for item in d.alternatives] for d in result.doubts]
    assert effects == [[False, True], [None]]
    assert (result.objective, result.needs_review) == (pytest.approx(1050), True)
    assert autoopt.solve(transcript, try_alternatives=False).doubts == transcript.doubts


def test_the_grammars_doubts_get_a_box_and_are_not_repeated():
    latex, box = "max x + y st x + y < 4, x >= 0, y >= 0", Box(0, 0, 90, 20)
    first = autoopt.solve(Transcript(latex, origins=(Origin(Span(0, len(latex)), box),)))
    assert [doubt.box for doubt in first.doubts] == [box]
    assert autoopt.solve(first.transcript).doubts == first.doubts


def test_callbacks_come_in_order_and_stop_keeps_the_best_point():
    events = []
    result = autoopt.solve(
        EXAMPLES["nonconvex"].path,
        method="bobd",
        on_read=lambda transcripts: events.append("read"),
        on_model=lambda model: events.append(model.senses),
        progress=lambda state: state.objective is None or events.append("point"),
        stop=lambda: "point" in events,
    )
    assert events[:3] == ["read", ("min",), "point"]
    assert (result.status, result.stopped) == ("feasible", "interrupted")
    assert result.max_violation <= 1e-6


def test_further_formulations_are_others():
    text = r"\[ \max x \text{ s.t. } x \le 3 \] and \[ \min y \text{ s.t. } y \ge 7 \]"
    result = autoopt.solve(text)
    assert [result.objective, *(other.objective for other in result.others)] == [3, 7]
    with pytest.raises(autoopt.InputError, match="2 problems"):
        autoopt.convert(text, "lp")
    assert "7" in autoopt.convert(text, "latex", problem=2)


def test_text_is_never_taken_for_a_file():
    path = str(EXAMPLES["latex"].path)
    assert autoopt.solve(path).status == "optimal"
    assert autoopt.solve(Text(path), translator="grammar").status == "error"
    assert autoopt.solve("my photo.png").message == "There is no such file."


def test_a_method_that_does_not_fit_keeps_the_model():
    result = autoopt.solve(EXAMPLES["nonconvex"].path, method="highs")
    assert result.status == "error"
    assert "fault" not in result.message
    assert result.statements
    assert result.pyomo
