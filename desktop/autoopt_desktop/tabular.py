"""The tables of an answer, as the window and the report show them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from autoopt.result import Result, Sensitivity
from autoopt.transcript import Span
from autoopt.wording import number


@dataclass(frozen=True)
class Line:
    """A table's row: mathematics, and then text."""

    latex: str
    cells: tuple[str, ...] = ()
    span: Span | None = None
    strong: bool = False
    name: str = ""  # stands for the LaTeX where that is not drawn


@dataclass(frozen=True)
class Table:
    """Lines are made when they are looked at, since there may be a hundred thousand."""

    title: str
    heads: tuple[str, ...]
    items: Sequence[Any]
    line: Callable[[Any], Line]
    note: str = ""


def name_line(name: str, *cells: str) -> Line:
    """A name that is a word is no mathematics, and is left as it is."""
    is_word = len(name) > 1 and name[:2].isalpha() and name.isascii()
    return Line("" if is_word else name, cells, name=name)


def values(variables: dict[str, float], title: str = "Variables", head: str = "Value") -> Table:
    names = list(variables)
    return Table(title, ("Variable", head), names, lambda n: name_line(n, number(variables[n])))


def of_answer(result: Result) -> Table | None:
    """The table that a result leads with."""
    if result.conflict:
        return Table(
            "Rows in conflict",
            ("These cannot all hold",),
            result.conflict,
            lambda item: Line(item.latex, span=item.span),
            "Without any one of them, the others can.",
        )
    if result.ray:
        return values(result.ray, "The escaping direction", "Step along which it improves")
    return values(result.variables) if result.variables else None


def of_sensitivity(report: Sensitivity | None) -> list[Table]:
    if report is None:
        return []
    tables = []
    if rows := report.constraints:
        width = 1 + _filled(rows, "shadow_price") + _filled(rows, "rhs_range")
        tables.append(
            Table(
                "Constraints",
                ("Constraint", "Slack", "Shadow price", "Valid range")[: width + 1],
                rows,
                lambda c: Line(
                    c.row.latex,
                    (_short(c.slack), _short(c.shadow_price), _range(c.rhs_range))[:width],
                    c.row.span,
                    c.binding,
                ),
                "A shadow price is the change in the objective for one more unit on the right side"
                + ("", ".", ", while that side stays in the range.")[width - 1]
                if width > 1
                else "",
            )
        )
    if _filled(report.variables, "reduced_cost"):
        ranged = _filled(report.variables, "cost_range")
        tables.append(
            Table(
                "Variables",
                ("Variable", "Value", "Reduced cost", "Valid range")[: 3 + ranged],
                report.variables,
                lambda v: name_line(
                    v.name,
                    *(_short(v.value), _short(v.reduced_cost), _range(v.cost_range))[: 2 + ranged],
                ),
                "The solution stays optimal while one objective coefficient moves in its range."
                * ranged,
            )
        )
    return tables


def _filled(items: Sequence[Any], column: str) -> bool:
    return any(getattr(item, column) is not None for item in items[:2000])


def _short(value: float | None) -> str:
    return number(value, 5)


def _range(limits: tuple[float, float] | None) -> str:
    if limits is None:
        return ""
    return "any" if all(map(math.isinf, limits)) else " to ".join(number(v, 4) for v in limits)
