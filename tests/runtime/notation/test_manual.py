"""Every example in docs/notation.md."""

import json
import re
from pathlib import Path

import pytest

import autoopt_solver
from autoopt import InputError, notation

PAGE = (Path(__file__).parents[3] / "docs/notation.md").read_text(encoding="utf-8")


def table(heading):
    rows = PAGE.split(f"| {heading} |\n")[1].split("\n\n")[0].splitlines()[1:]
    return [[cell.strip("| `") for cell in row.split(" | ")] for row in rows]


def statements(text):
    formulation = notation.parse(text)
    assert not formulation.doubts
    return set(formulation.statements)


@pytest.mark.parametrize("block", re.findall(r"```(?:latex|text)\n(.*?)```", PAGE, re.S))
def test_an_example_has_its_optimum(block):
    data = re.search("% data (.*)", block)
    translation = notation.translate(block, data and json.loads(data[1]))
    optimum = float(re.search("% optimum (.*)", block)[1])
    assert not translation.doubts
    assert autoopt_solver.solve(translation.model).objective == pytest.approx(optimum, abs=1e-5)


@pytest.mark.parametrize(("written", "meant"), table("Written | Means"))
def test_an_expression(written, meant):
    assert statements(f"min {written}") == statements(f"min {meant}")


@pytest.mark.parametrize(("written", "meant"), table("Declared | Means"))
def test_a_domain(written, meant):
    head = "min x_1 + x_2 + x_3\nx_1 + x_2 + x_3 >= 1\n"
    assert statements(head + written) == statements(head + meant)


@pytest.mark.parametrize(("text", "words"), table("Text | Doubt"))
def test_a_doubt(text, words):
    [doubt] = notation.parse(text).doubts
    assert words in doubt.message


@pytest.mark.parametrize(("text", "words"), table("Text | Refusal"))
def test_a_refusal(text, words):
    with pytest.raises(InputError, match=words):
        notation.translate(text)
