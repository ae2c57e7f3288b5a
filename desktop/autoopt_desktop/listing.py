"""The rows of a model as the window and the report list them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from autoopt import Result
from autoopt.result import Row
from autoopt.transcript import Doubt, Span
from autoopt_desktop import geometry

MOST_ROWS = 300  # that are typeset; the LaTeX has them all
_MOST_STATEMENTS = 2000
_NAMES_IN_A_ROW = 6
_OBJECTIVE = re.compile(r"\s*\\(max|min)(?![a-zA-Z_])(?:\s|\\[ ,;]|\\q?quad)*")
_SUBJECT_TO = re.compile(r"\s*\\text\{s\.t\.\}(?:\s|\\[ ,;]|\\q?quad)*")
_BOUND = re.compile(
    r"(\\?[a-zA-Z]+(?:\{\w+\})?(?:_\{[^{}]*\})?) "
    r"(\\[gl]e(?= -?[\d.]+$)|\\in(?= (?!.*\\forall))) (.*)"
)
_NUMBERED = re.compile(r"(.*)_\{(\d+)\}")


@dataclass(frozen=True)
class ModelRow:
    lead: str  # the word in the gutter
    latex: str
    span: Span | None
    tag: str = ""
    tone: str = "muted"
    statements: int = 1  # that it stands for


def placed_doubts(model: Result) -> list[Doubt]:
    """A doubt about the whole model is not marked in it, where it would hide the others."""
    return [doubt for doubt in model.doubts if doubt.span != (0, len(model.latex))]


def rows_of(model: Result, most: int = MOST_ROWS) -> list[ModelRow]:
    """A picture whose reading makes no model is listed as it was read, to show what is wrong."""
    tags = [(model.error_span, "fix", "bad")]
    tags += [(item.span, "conflict", "bad") for item in model.conflict[:most]]
    tags += [(doubt.span, "check", "warn") for doubt in placed_doubts(model)]
    constraints = model.sensitivity.constraints if model.sensitivity else ()
    binding = {c.row for c in constraints[: 4 * most] if c.binding}
    stated = model.rows or _as_read(model)
    found: list[ModelRow] = []
    for item, statements in _gathered(stated[:_MOST_STATEMENTS]):
        if len(found) == most:
            break
        keyword = _OBJECTIVE.match(item.latex) or _SUBJECT_TO.match(item.latex)
        lead = keyword[1] if keyword and keyword.groups() else ""
        if not lead and (keyword or (found and found[-1].lead in ("max", "min"))):
            lead = "s.t."
        usual = ("binding" if item in binding else "", "muted")
        tag, tone = next((t[1:] for t in tags if geometry.overlap(t[0], item.span)), usual)
        latex = item.latex[keyword.end() if keyword else 0 :]
        found.append(ModelRow(lead, latex, item.span, tag, tone, statements))
    if more := len(stated) - sum(item.statements for item in found):
        found.append(ModelRow("", rf"\text{{and {more:,} more}}", None, statements=more))
    return found


def _as_read(model: Result) -> tuple[Row, ...]:
    """The rows of a picture, each up to the next, so that what was typed between them shows."""
    starts = sorted(origin.span.start for origin in model.origins if origin.box)
    rows = []
    for start, end in pairwise([0, *starts[1:], len(model.latex)] if starts else []):
        if latex := model.latex[start:end].rstrip().removesuffix("\\\\"):
            rows.append(Row(latex, Span(start, start + len(latex))))
    return tuple(rows)


def _gathered(rows: tuple[Row, ...]) -> Iterator[tuple[Row, int]]:
    """Bounds that were written together stand together again, with how many they are."""
    for written, span in _runs(rows):
        bounds = [bound.groups() for row in written if (bound := _BOUND.fullmatch(row.latex))]
        limits: dict[str, dict[str, str]] = {}
        for name, relation, limit in bounds:
            limits.setdefault(name, {})[relation] = limit
        if not 1 < len(written) == sum(map(len, limits.values())):
            yield from ((row, 1) for row in written)
            continue
        for shared, alike in groupby(limits, limits.__getitem__):
            for names, count in _lists(list(alike)):
                yield Row(_limited(names, dict(shared)), span), count * len(shared)


def _runs(rows: tuple[Row, ...]) -> list[tuple[list[Row], Span | None]]:
    """Successive rows that come from one piece of the LaTeX, and that piece."""
    runs: list[tuple[list[Row], Span | None]] = []
    for row in rows:
        run, span = runs[-1] if runs else ([], None)
        if span and row.span and geometry.overlap(span, row.span):
            run.append(row)
            runs[-1] = run, Span(min(span.start, row.span.start), max(span.end, row.span.end))
        else:
            runs.append(([row], row.span))
    return runs


def _lists(names: list[str]) -> Iterator[tuple[str, int]]:
    if len(names) > 4 and (first := _NUMBERED.fullmatch(names[0])):
        numbered = [f"{first[1]}_{{{int(first[2]) + step}}}" for step in range(len(names))]
        if names == numbered:
            yield rf"{names[0]}, \ldots, {names[-1]}", len(names)
            return
    for start in range(0, len(names), _NAMES_IN_A_ROW):
        some = names[start : start + _NAMES_IN_A_ROW]
        yield ", ".join(some), len(some)


def _limited(names: str, limits: dict[str, str]) -> str:
    low, high, members = (limits.get(relation) for relation in (r"\ge", r"\le", r"\in"))
    if low and high:
        text = rf"{low} \le {names} \le {high}"
    elif low or high:
        text = rf"{names} \ge {low}" if low else rf"{names} \le {high}"
    else:
        return rf"{names} \in {members}"
    if members == r"\mathbb{Z}":
        return rf"{text}, \ \text{{integer}}"
    return rf"{text}, \quad {names} \in {members}" if members else text
