"""The model-written cases in cases/*.txt.

A case is its text, then lines that start with a check:

    =same   a plainly typed text with the same statements
    =data   JSON
    =is     the optimum, or a status
    =needs  the symbols without values
    =doubt  words of a doubt; without this line there must be none
    =error  words of the refusal, and after " @ " the text that it points to
"""

import json
import re
from pathlib import Path

import pytest

import autoopt_solver
from autoopt import InputError, notation


def load():
    for path in sorted((Path(__file__).parent / "cases").glob("*.txt")):
        for block in re.split(r"^## ", path.read_text(encoding="utf-8"), flags=re.M)[1:]:
            name, rest = block.split("\n", 1)
            text, *checks = re.split(r"^=(?=same|data|is|needs|doubt|error)", rest, flags=re.M)
            pairs = (check.strip().partition(" ")[::2] for check in checks)
            yield pytest.param(text, dict(pairs), id=f"{path.stem}: {name}")


def statements(formulation):
    return sorted(statement.latex for statement in formulation.statements)


@pytest.mark.parametrize(("text", "checks"), load())
def test_case(text, checks):
    data = json.loads(checks.get("data", "{}"))
    if "error" in checks:
        words, _, place = checks["error"].partition(" @ ")
        with pytest.raises(InputError, match=re.escape(words)) as caught:
            notation.translate(text, data)
        assert not place or text[slice(*caught.value.span)] == place
        return
    translation = notation.translate(text, data)
    compile(translation.script, "script", "exec")
    doubts = " ".join(doubt.message for doubt in translation.doubts)
    assert checks["doubt"] in doubts if "doubt" in checks else not doubts
    assert sorted(item.key for item in translation.missing) == sorted(
        checks.get("needs", "").split()
    )
    if "same" in checks:
        assert statements(translation.formulation) == statements(
            notation.parse(checks["same"], data)
        )
    if "is" in checks:
        solution = autoopt_solver.solve(translation.model, time_limit=20)
        if checks["is"].isalpha():
            assert solution.status == checks["is"]
        else:
            assert solution.objective == pytest.approx(float(checks["is"]), rel=1e-4, abs=1e-5)
    if data:
        assert notation.translate(text).script
