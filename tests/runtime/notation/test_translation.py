import locale
import subprocess
import sys

import highspy
import pytest

from autoopt import InputError, notation
from autoopt.corrections import replace_span
from autoopt.transcript import Transcript

TRANSPORT = r"""
\min \sum_{i \in I} \sum_{j \in J} c_{ij} x_{ij} \\
\sum_{j \in J} x_{ij} \le s_i \quad \forall i \in I \\
\sum_{i \in I} x_{ij} \ge d_j \quad \forall j \in J \\
x_{ij} \ge 0"""
DATA = {"I": ["Oslo", "Rome"], "J": [1, 2], "c": [[1, 3], [2, 1]], "s": [5, 5], "d": [6, 2]}


def latex_of(text):
    return [statement.latex for statement in notation.parse(text).statements]


def run(script, capsys):
    exec(compile(script, "script", "exec"), {"__name__": "__main__"})
    return float(capsys.readouterr().out.split("objective: ")[1].split()[0])


def test_statements_are_in_normal_form_and_point_at_their_text():
    text = r"\text{Max } Z = 1x_1 + 0.50\cdot x2 \\ 4 \geq x_1 + x_2 \\ x \in \mathbb{N}^2"
    statements = notation.parse(text).statements
    assert [statement.latex for statement in statements] == [
        r"\max x_{1} + 0.5x_{2}",
        r"x_{1} + x_{2} \le 4",
        r"x_{1} \ge 0",
        r"x_{2} \ge 0",
        r"x_{1} \in \mathbb{Z}",
        r"x_{2} \in \mathbb{Z}",
    ]
    assert text[slice(*statements[1].span)] == r"4 \geq x_1 + x_2"


@pytest.mark.parametrize(
    "other",
    [
        "min x - 2y st x + y^2 <= 4, x >= 0",
        "max x + 2y st x + y^2 <= 4, x >= 0",
        "max x - 2y st x + y_2 <= 4, x >= 0",
        "max x - 2y st (x + y)^2 <= 4, x >= 0",
        "max x - 2y st x + y^2 = 4, x >= 0",
        "max x - 2y st x + y^2 <= 4, y >= 0",
        "max x - 2y st x + y^2 <= 4, x in N",
        "max x - 2y st x + y^2 <= 4.0000001, x >= 0",
    ],
)
def test_a_difference_of_meaning_shows(other):
    assert latex_of(other) != latex_of("max x - 2y st x + y^2 <= 4, x >= 0")


def test_missing_symbols_are_named_with_their_shapes():
    translation = notation.translate(r"\max c^T x \\ Ax \le b \\ x \in \mathbb{R}^n_+")
    shapes = {item.key: item.shape for item in translation.missing}
    assert translation.model is None
    assert shapes == {"n": (), "c": ("n",), "A": ("m", "n"), "b": ("m",)}
    assert "A (m × n values)" in translation.message


def test_a_script_without_data_runs_once_it_is_filled_in(capsys):
    script = notation.translate(TRANSPORT).script
    with pytest.raises(SystemExit, match="Fill in"):
        run(script, capsys)
    for key, value in DATA.items():
        script = script.replace(f"\n{key} = None", f"\n{key} = {value!r}")
    assert "for j in model.J" in script
    assert run(script, capsys) == pytest.approx(9)


@pytest.mark.parametrize(
    ("text", "optimum"),
    [
        ("max 3x + 2y st x + y <= 4.5, x, y in N", 12),
        ("min (x - 1)^2 + |y| + max(x, 2) st x + y >= 4", 4.75),
        ("max x + y st x <= 1 or y <= 2, 0 <= x, y <= 4", 6),
    ],
)
def test_a_script_gives_the_optimum_on_its_own(text, optimum, capsys):
    assert run(notation.translate(text).script, capsys) == pytest.approx(optimum, abs=1e-5)


def test_text_stays_text_in_a_script(capsys):
    hostile = '\'"]);print(6*7)#\n"""'
    text = r"\max \text{import} + \text{model} + \lambda + \sum_{i \in I} x_i \\"
    text += r"\text{import} + \text{model} + \lambda \le 1 \\ x_i \le 1"
    script = notation.translate(text, {"I": [hostile]}).script
    assert run(script, capsys) == pytest.approx(2)
    assert ascii(hostile) in script


def test_results_come_back_under_the_users_names():
    translation = notation.translate(TRANSPORT, DATA)
    assert translation.variable("x[Oslo,2]").name == "x_{Oslo,2}"
    assert translation.row("c1[Rome]").latex == r"\sum_{j \in J} x_{Rome,j} \le s_{Rome}"
    assert translation.bound("x[Oslo,2]", "lower").latex == r"x_{Oslo,2} \ge 0"
    assert translation.bound("x[Oslo,2]", "upper") is None
    assert translation.variable("c1") is None


def test_labels_of_the_data_name_the_entries_of_a_range():
    text = r"\max \sum_{i=1}^n c_i x_i \\ x_i \le 1"
    translation = notation.translate(text, {"c": {"tea": 1, "milk": 2}})
    assert translation.variable("x[2]").name == "x_{milk}"


def test_roles_can_be_overruled():
    text = "max a x st x + y <= 4"
    assert [item.key for item in notation.translate(text).missing] == ["a"]
    roles = {"a": "variable", "y": "parameter"}
    assert [item.key for item in notation.translate(text, None, roles).missing] == ["y"]


@pytest.mark.parametrize(
    "text",
    [
        "min x + y st x + 2y >= 4",
        "\\begin{aligned} \\min\\ & x + y \\\\ & x + 2y \\ge 4 % demand\n\\end{aligned}",
        "Minimize $x + y$ subject to $x + 2y \\ge 4$.",
        "$$\\min x + y \\quad \\text{s.t. } x + 2y \\ge 4$$",
    ],
)
def test_non_negativity_is_offered_and_the_offer_works(text):
    [offer] = notation.parse(text).suggestions
    repaired = notation.parse(replace_span(Transcript(text), offer.span, offer.latex).latex)
    assert [s.latex for s in repaired.statements][2:] == [r"x \ge 0", r"y \ge 0"]
    assert not repaired.suggestions
    assert not repaired.doubts


def test_a_variable_that_is_declared_free_gets_no_offer():
    assert not notation.parse("min x + y st x + 2y >= 4, x >= 0, y free").suggestions


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        (r"\max x \\ x < 4", "max x st x <= 4"),
        ("max x st x <= 1,500", "max x st x <= 1.5"),
        (
            "max x + y st X + y <= 4, x <= 1, x, y >= 0",
            "max x + y st x + y <= 4, x <= 1, x, y >= 0",
        ),
    ],
)
def test_a_doubt_comes_with_its_repair(text, meant):
    [doubt] = notation.parse(text).doubts
    repaired = replace_span(Transcript(text), doubt.span, doubt.alternatives[0].latex).latex
    assert latex_of(repaired) == latex_of(meant)
    assert not notation.parse(repaired).doubts


@pytest.mark.parametrize("to", ["lp", "mps"])
@pytest.mark.parametrize(
    ("text", "data", "optimum"),
    [
        (TRANSPORT, DATA, 9),
        ("max 3x + 2y + 1 st x + y <= 4.5, x, y in N", None, 13),
        ("max x + y st x <= 1 or y <= 2, 0 <= x, y <= 4", None, 6),
    ],
)
def test_another_solver_reads_the_converted_file(text, data, optimum, to, tmp_path):
    path = tmp_path / f"model.{to}"
    path.write_text(notation.convert(notation.translate(text, data), to))
    highs = highspy.Highs()
    highs.silent()
    highs.readModel(str(path))
    highs.run()
    assert highs.getObjectiveValue() == pytest.approx(optimum)


def test_a_nonlinear_model_converts_to_nl_and_not_to_lp(tmp_path):
    import pyscipopt

    translation = notation.translate("min e^x + y^2 st x + y >= 1, x >= 0")
    (tmp_path / "model.nl").write_text(notation.convert(translation, "nl"))
    scip = pyscipopt.Model()
    scip.hideOutput()
    locale.setlocale(locale.LC_NUMERIC, "C")  # PySCIPOpt cannot restore the C.UTF-8 that Qt sets
    scip.readProblem(str(tmp_path / "model.nl"))
    scip.optimize()
    assert scip.getObjVal() == pytest.approx(1.8395, abs=1e-3)
    with pytest.raises(InputError, match="only linear and quadratic"):
        notation.convert(translation, "lp")


def test_a_quadratic_model_converts_to_lp():
    assert "x ^ 2" in notation.convert(notation.translate("min (x - 1)^2 + x y"), "lp")


@pytest.mark.parametrize(
    "text",
    [
        "max x st x <= 1\n\nmin y st y >= 2",
        "Problem 1. Maximize $x$ subject to $x \\le 1$.\nProblem 2. Minimize $y$ with $y \\ge 2$.",
        "\\def\\b{2}\\begin{document}\\[\\max x \\\\ x \\le 1\\] Its dual is\n"
        "\\begin{align} \\min y \\\\ y \\ge \\b \\end{align}\\end{document}",
        "\\begin{align} \\max x \\\\ x \\le 1 \\\\ \\min y \\\\ y \\ge 2 \\end{align}",
        "Primal:\nx <= 1\nx -> max\nDual:\ny >= 2\ny -> min",
        r"\begin{aligned}\max x \\ x \le 1\end{aligned} \iff \min y \\ y \ge 2",
    ],
)
def test_several_problems_are_split(text):
    assert list(map(latex_of, notation.split(text))) == [
        [r"\max x", r"x \le 1"],
        [r"\min y", r"y \ge 2"],
    ]


def test_objectives_and_followers_of_one_problem_stay_together():
    for text in ("min x\nmax y\nx + y <= 1", r"\min_x x + y \\ x \ge 0 \\ \max_y y \\ y \le x"):
        assert notation.split(text) == [text]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (r"\max z=3x_{1}+2x_{2}", True),
        (r"\text{s.t.}", True),
        (r"\text{s.t.}\sum_{j}x_{ij}\le s_{i},\quad \forall i", True),
        (r"8{,}25x_{1}+x_{2}=70", True),
        (r"x_{1},x_{2}\text{integer}", True),
        (r"+4x_{3}\le 5", True),
        (r"\le 5", True),
        (r"3x_{1}+2x_{2}+", True),
        (r"i=1,\dots ,n", True),
        (r"3x_{1}+2x_{2}", False),
        (r"x_{1}+\le 5", False),
        (r"(x+1\le 5", False),
        (r"\text{Homework} 3", False),
        ("", False),
    ],
)
def test_is_row(row, expected):
    assert notation.is_row(row) == expected


def test_rows_are_checked_and_parsed_without_pyomo():
    code = "from autoopt import notation as n; import sys; n.is_row('x<=1'); n.parse('max x');"
    subprocess.run([sys.executable, "-c", code + "assert 'pyomo' not in sys.modules"], check=True)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("min " + "x + " * 200_000, "500,000 characters"),
        ("min " + "(" * 99 + "x" + ")" * 99, "limit of 40"),
        (r"\min " + r"\sqrt" * 99 + " x", "limit of 40"),
        ("min x\n" * 300, "limit of 200"),
        (r"\min x_1 \\ x_i \ge 0, i = 1, \dots, 10^{12}", "5,000,000 terms"),
        (r"\min \|x\| \\ x \in \mathbb{R}^{10^{10}}", "5,000,000 terms"),
        (
            r"\min f_{30}(x) \\ f_0(x) = x \\"
            + "".join(rf"f_{{{n + 1}}}(x) = f_{{{n}}}(x) f_{{{n}}}(x) \\" for n in range(30)),
            "100,000 terms",
        ),
    ],
    ids=range(7),
)
def test_input_past_a_limit_is_refused(text, words):
    with pytest.raises(InputError, match=words):
        notation.translate(text)
