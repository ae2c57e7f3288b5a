import pytest

from autoopt.errors import InputError
from autoopt.translator.check import compare, names_of, numbers_of, require_expressible
from autoopt.translator.prompt import compact

SOURCE = compact(r"""
\begin{align*} \max \quad z = & 3x_{1} + 2.5 x_2 \\
\text{s.t.} \quad & x_1 - 4 x_2 \leq 12 \\ & x_1 + y \text{ at least } 7 \\
& x_1, x_2 \ge 0, \; y \in \mathbb{Z} \end{align*}""")
FAITHFUL = "maximize(3*x_1+2.5*x_2)\nx_1-4*x_2<=12\nx_1+y>=7\nx_1,x_2>=0\ny in Integers"


def test_compacting_removes_layout_and_nothing_else():
    rows = ["max z=3x_1+2.5x_2", "s.t. x_1-4x_2<=12", "x_1+y at least 7", r"x_1, x_2>=0, y in \Z"]
    assert SOURCE.splitlines() == rows


@pytest.mark.parametrize(
    ("latex", "compacted"),
    [
        (r"x_{1}2 + x^{2}3", "x_1 2+x^2 3"),
        (r"1\,000 x ≤ 2{,}5 % a comment", "1000x<=2,5"),
        (r"30\% x₁ − \frac12", r"30%x_1-\frac{1}{2}"),
        (r"\newcommand{\mx}{\max} \mx x", "max x"),
        ("\ufeffmin x\r\nx >= 1\r\n", "min x\nx>=1"),
        (r"\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix} x", "[[1, 2],[3, 4]] x"),
    ],
)
def test_compacting_keeps_numbers_apart_and_whole(latex, compacted):
    assert compact(latex).replace("% ", "%") == compacted


def test_a_faithful_translation_passes_without_remarks():
    assert compare(SOURCE, FAITHFUL) == []


@pytest.mark.parametrize(
    ("right", "wrong", "fault"),
    [
        ("12", "21", "loses the number 12"),
        ("x_1+y", "3*x_1+y", "adds the number 3"),
        ("4*x_2", "x_2", "loses the number 4"),
        ("4*x_2", "4*x_3", "adds the symbol x_3"),
        ("4*x_2", "4*x_1", "loses the symbol x2"),
        ("y in", "a in", "adds the symbol a"),
        ("x_1-4", "x_1+4", "loses a minus sign"),
        ("(3", "(-3", "adds a minus sign"),
        ("<=12", ">=12", "loses a <="),
        ("maximize", "minimize", "reverses"),
        ("\nx_1,x_2>=0", "", "loses"),
        ("\nx_1+y>=7", "", "loses"),
        ("\ny in Integers", "", "loses a demand for whole numbers"),
        ("Integers", "Integers\ny>=0", "adds the number 0"),
        ("Integers", "NonNegativeIntegers", "adds a bound"),
        ("Integers", "Binary", "whether a variable is binary"),
        ("Integers", "Integers\nx_1 in Reals", "adds a domain"),
        ("x_1-4*x_2", "x_2-4*x_1", "changes x1-4x2"),
        ("x_1-4*x_2", "-x_1+4*x_2", "changes x1-4x2"),
        ("3*x_1+2.5*x_2", "2.5*x_1+3*x_2", "changes 3x1"),
        ("3*x_1+2.5*x_2", "3*(x_1+2.5*x_2)", "changes 3x1"),
    ],
)
def test_an_unfaithful_translation_is_refused(right, wrong, fault):
    with pytest.raises(InputError, match=fault):
        compare(SOURCE, FAITHFUL.replace(right, wrong))


def test_what_may_be_a_label_or_a_swap_becomes_a_remark():
    assert "number 4 " in compare("min 2x+3y\nx>=1 (4)", "minimize(2*x+3*y)\nx>=1")[0]
    assert "another order" in compare("min x\n2<=x<=3", "minimize(x)\n3<=x<=2")[0]
    assert compare("min x\nx>=2,500", "minimize(x)\nx>=2500") == ["2,500 was read as 2500."]


@pytest.mark.parametrize(
    ("latex", "right", "wrong"),
    [
        (r"\max (4-\frac{1}{3})x", "maximize((4-1/3)*x)", "maximize((4-1/3*x))"),
        (r"\min u^+ + 2u^-", "minimize(plus(u)+2*minus(u))", "minimize(minus(u)+2*plus(u))"),
        (r"\min x \\ x \in \R_+", "minimize(x)\nx in NonNegativeReals", "minimize(x)\nx in Reals"),
    ],
)
def test_brackets_and_marks_must_stay(latex, right, wrong):
    assert compare(compact(latex), right) == []
    with pytest.raises(InputError):
        compare(compact(latex), wrong)


def test_a_range_may_leave_out_its_second_member_only_if_the_step_is_one():
    code = "minimize(t)\nx[i]<=t for i in RangeSet(1,9)"
    assert compare("min t\nx_i<=t, i=1,2,...,9", code) == []
    with pytest.raises(InputError, match="loses the number"):
        compare("min t\nx_i<=t, i=1,3,...,9", code)


def test_a_followers_objective_cannot_be_dropped_or_become_a_name():
    for row in ("y<=x", "max*y<=x"):
        with pytest.raises(InputError, match="loses a min or max"):
            compare("min x\nmax y<=x", f"minimize(x)\n{row}")
    assert compare("min x\nx<=x_{max}", "minimize(x)\nx<=x_max") == []


def test_only_the_inputs_names_are_offered_to_the_model():
    names = names_of(r"min y_{21}+\mu_a+Ax_3")
    assert {"y_21", "mu_a", "A", "x_3"} <= names
    assert not names & {"z", "y_3", "x_21", "plusplus"}


def test_only_the_inputs_numbers_are_offered_to_the_model():
    assert numbers_of(r"min 2,5x_1+x_{34}+y7, x in \R^9") == {"2.5", "2", "5", "0"}


@pytest.mark.parametrize("latex", [r"y \in \arg\min y", r"x \le 1 \lor x \ge 2", r"x \neq 0"])
def test_what_the_dialect_cannot_say_is_refused_at_once(latex):
    with pytest.raises(InputError, match="no way to write"):
        require_expressible(compact(latex))
