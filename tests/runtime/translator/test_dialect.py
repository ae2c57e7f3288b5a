import contextlib
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autoopt import notation
from autoopt.errors import InputError
from autoopt.translator.dialect import to_latex


@pytest.mark.parametrize(
    ("pyomo", "latex"),
    [
        ("maximize(3*x_1+2.5*x2)\nx_1,x2>=0", r"\max 3x_1+2.5x_2 \\ x_1 \ge 0 \\ x_2 \ge 0"),
        ("minimize(-2*x-(y-3))\n0<=x<=4", r"\min -2x-(y-3) \\ x \ge 0 \\ x \le 4"),
        ("minimize(1/2*x**2+(x*y)**2-x**-1)", r"\min \frac12 x^2+(xy)^2-x^{-1}"),
        ("minimize(x/(y+1)+2*3*y+x*(y+2))", r"\min \frac{x}{y+1}+2\cdot 3y+x\cdot(y+2)"),
        ("minimize(abs(x-1)+sqrt(y)*exp(x))", r"\min |x-1|+\sqrt{y}\exp(x)"),
        ("minimize(0.00001*lambda)\nlambda in Binary", r"\min 0.00001\lambda \\ \lambda\in\{0,1\}"),
        ("minimize(c.T*x)\nA*x==b", r"\min c^T x \\ Ax = b"),
        (
            "minimize(sum(c[i]*x[i] for i in RangeSet(1,n)))\nx[i]>=0 for i in RangeSet(1,n)",
            r"\min \sum_{i=1}^n c_i x_i \\ x_i \ge 0, \quad i = 1, \dots, n",
        ),
    ],
)
def test_the_dialect_means_what_the_latex_does(pyomo, latex):
    assert notation.parse(to_latex(pyomo)).statements == notation.parse(latex).statements


HOSTILE = [
    "import os",
    "__import__('os').system('touch {mark}')>=0",
    "open('{mark}','w')>=0",
    "eval(x)>=0",
    "x.__class__>=0",
    "x.T.T.real>=0",
    'x<="1"',
    "x<=f'{{y}}'",
    "x<=1]+[exit()",
    "x<=1 # ]",
    "x<=1;print(1)",
    "(y:=2)<=x",
    "x<=(lambda:1)()",
    "x<=1 for i in I if i",
    "x<=1 for i.a in I",
    "x<=1 for i in globals()",
    "x<=sum(*y)",
    "x<=abs(y,z=1)",
    "x<=1j",
    "x<=True",
    "x<=1e999",
    "x<=y@z",
    "x is y",
    "_x<=1",
    "x<=\\input{{secret}}",
    "x<=" + "(" * 5000 + "1" + ")" * 5000,
    "x<=" + "+".join("x" * 20_000),
]


@pytest.mark.parametrize("line", HOSTILE, ids=range(len(HOSTILE)))
def test_hostile_output_is_refused_and_runs_nothing(line, tmp_path):
    with pytest.raises(InputError, match="outside the dialect"):
        to_latex("minimize(x)\n" + line.format(mark=tmp_path / "ran"))
    assert not list(tmp_path.iterdir())


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"xy12+-*/()[]{},.", "<=", " in ", " for ", "sum(", "**", ".T"])))
def test_any_text_is_translated_or_refused_without_running_code(pieces):
    called = []
    sys.setprofile(lambda frame, event, function: called.append(function))
    try:
        with contextlib.suppress(InputError):
            assert to_latex("minimize(x)\n" + "".join(pieces)).startswith(r"\begin{aligned}")
    finally:
        sys.setprofile(None)
    assert not any(function is eval or function is exec for function in called)
