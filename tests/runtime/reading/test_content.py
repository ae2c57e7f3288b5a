import pytest

from autoopt.reading.agreement import Context
from autoopt.reading.content import Role, content_of
from autoopt.reading.doubts import meaning
from autoopt.reading.vocabulary import tokenize


def content(latex):
    return content_of(tuple(tokenize(latex)))


@pytest.mark.parametrize(
    ("read", "kept", "role"),
    [
        (r"\max z=3x_{1}-2x_{2}", r"\max z = 3x_{1} - 2x_{2}", Role.OBJECTIVE),
        (r"\note \min x+y,", r"\min x + y", Role.OBJECTIVE),
        (r"\text{Primal:}\min x", r"\min x", Role.OBJECTIVE),
        (r"\text{Maximize the function}z=x", r"\max z = x", Role.OBJECTIVE),
        (r"\max \text{Profit}=4x", r"\max \text{Profit} = 4x", Role.OBJECTIVE),
        (r"2x+y\to \max", r"2x + y \to \max", Role.OBJECTIVE),
        (r"\max (x,y)\le 3", r"\max (x, y) \le 3", Role.STATEMENT),
        (r"x+y\le 4\text{(labor)}", r"x + y \le 4", Role.STATEMENT),
        (r"x+y\le 4\to \text{wood}", r"x + y \le 4", Role.STATEMENT),
        (r"\text{Wood:}x\le -4\note", r"x \le -4", Role.STATEMENT),
        (r"x\ge 0\text{(non-negativity)}", r"x \ge 0", Role.STATEMENT),
        (r"\text{Product}2:x\le 20", r"x \le 20", Role.STATEMENT),
        (r"\text{s.t.}\text{Output}=x+y\ge 7", r"\text{s.t.} x + y \ge 7", Role.STATEMENT),
        (r"x\le 8=\text{the amount of raw material}1", r"x \le 8", Role.STATEMENT),
        (r"x+y\le 5*", r"x + y \le 5", Role.STATEMENT),
        (r"x_{3}\text{free}", r"x_{3} \text{ free}", Role.STATEMENT),
        (r"x\ge 0\text{and intager}", r"x \ge 0 \text{ and integer}", Role.STATEMENT),
        (r"2\text{corn}+\text{oats}\le 4", r"2 \text{corn} + \text{oats} \le 4", Role.STATEMENT),
        (r"x_{1},x_{2},", "x_{1}, x_{2},", Role.FRAGMENT),
        (r"\text{subject to the constraints}", r"\text{s.t.}", Role.KEYWORD),
        (r"\text{Example 2.1}", "", Role.WORDS),
        (r"\text{The firm wants to maximize its weekly profit from all}", "", Role.WORDS),
        (r"\note", "", Role.NOTE),
    ],
)
def test_labels_and_remarks_are_set_aside(read, kept, role):
    assert (content(read).latex, content(read).role) == (kept, role)


def test_only_a_difference_of_meaning_counts():
    assert meaning(content(r"\max z=2\cdot x+0{,}5y")) == meaning(content(r"\max Z=2x+0.5y."))
    assert meaning(content(r"\max z=2x")) != meaning(content(r"\min z=2x"))
    assert meaning(content(r"x_{1},x_{2}\ge 0")) != meaning(content(r"x_{1}x_{2}\ge 0"))
    assert meaning(content(r"x\text{free}")) != meaning(content(r"x\text{integer}"))


def test_agreement_never_prefers_a_reading_that_drops_the_row():
    others = Context([content(r"x_{1}+x_{2}\le 4")] * 3, True, {})
    strange = others.prior(content(r"a_{7}b_{3}+q+q\le 4"))
    assert strange < others.prior(content(r"x_{1}\le 3"))
    assert others.prior(content(r"\note")) < strange
    assert others.prior(content(r"\text{some words}")) < strange
