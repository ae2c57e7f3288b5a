"""A translation as LaTeX, as its script, or in a solver's file format."""

import tempfile
from pathlib import Path
from typing import Any

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.meaning.checks import degree
from autoopt.notation.meaning.scenarios import Chance
from autoopt.notation.model.translation import Translation, quietly

_NOT_IN_NL = ("min", "max", "erf", "Phi")


def convert(translation: Translation, to: str) -> str:
    """`to` is latex, pyomo, lp, mps or nl. Raises InputError if the model does not fit it."""
    if to == "latex":
        return _aligned([statement.latex for statement in translation.formulation.statements])
    if to == "pyomo":
        return translation.script
    if translation.model is None:
        raise InputError(translation.message)
    _check_fit(translation, to)
    from pyomo.repn.plugins import load

    load()
    with tempfile.TemporaryDirectory() as folder, quietly():
        path = Path(folder) / f"model.{to}"
        _flattened(translation.model).write(str(path), io_options={"symbolic_solver_labels": True})
        return path.read_text(encoding="utf-8")


def _aligned(statements: list[str]) -> str:
    goals = [row for row in statements if row.startswith(("\\min ", "\\max "))]
    rows = [rf"{goal[:4]} \quad & {goal[5:]}" for goal in goals]
    others = [row for row in statements if row not in goals]
    rows += [
        ("" if place else r"\text{s.t.} \quad ") + f"& {row}" for place, row in enumerate(others)
    ]
    return "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}\n"


def _check_fit(translation: Translation, to: str) -> None:
    formulation, name = translation.formulation, to.upper()
    variables = set(formulation.variables)
    goals = [part for part in formulation.parts if isinstance(part.node, t.Objective)]
    if goals[1:] and to != "nl":
        raise InputError(
            f"An {name} file holds one objective. Convert to nl or pyomo.", goals[1].statement.span
        )
    for part in formulation.parts:
        span = part.statement.span
        if any(isinstance(node, t.Problem | t.Robust | Chance) for node in t.walk(part.node)):
            kinds = "followers, robust or chance constraints"
            raise InputError(f"An {name} file cannot hold {kinds}. Convert to pyomo.", span)
        names = (
            [
                getattr(n, "function", getattr(n, "operator", ""))
                for n in t.walk(part.node)
                if t.names_in(n) & variables
            ]
            if to == "nl"
            else []
        )
        if unknown := [name for name in names if name in _NOT_IN_NL]:
            raise InputError(
                f"Pyomo cannot write {unknown[0]} to an NL file. Convert to pyomo.", span
            )
        rows = [row for either in t.find(t.Either, part.node) for row in t.children(either)]
        if to != "nl" and any(degree(row, variables) > 2 for row in rows or [part.node]):
            raise InputError(
                f"An {name} file holds only linear and quadratic terms. Convert to nl or pyomo.",
                span,
            )


def _flattened(model: Any) -> Any:
    """The model with its alternatives as big-M rows."""
    if not any(kind.__name__ == "Disjunction" for kind in model.collect_ctypes()):
        return model
    from pyomo.gdp import GDP_Error
    from pyomo.gdp.plugins.bigm import BigM_Transformation

    try:
        return BigM_Transformation().create_using(model)
    except GDP_Error:
        raise InputError(
            "To write alternatives in this format, their variables need bounds."
        ) from None
