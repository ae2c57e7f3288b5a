"""The problem as understood, laid out as a textbook would."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from autoopt.cli.typeset import typeset
from autoopt.result import Result, Row
from autoopt.transcript import Span

_BOUND = re.compile(r"([^\W\d]\S*) ([≤≥](?= -?[\d.]+$)|∈(?= (?!.*∀))) (.*)")
_MOST_NAMES = 12


@dataclass
class Line:
    """An objective, a constraint, or some variables with the limits that they share."""

    keyword: str
    subjects: list[str]
    limits: dict[str, str]
    is_doubted: bool

    @property
    def text(self) -> str:
        names, limits = ", ".join(self.subjects), dict(self.limits)
        if {"≥", "≤"} <= limits.keys():
            names = f"{limits.pop('≥')} ≤ {names} ≤ {limits.pop('≤')}{' and' * bool(limits)}"
        return f"{names} {' and '.join(map(' '.join, limits.items()))}".rstrip()


def lines_of(result: Result, rows: Sequence[Row]) -> list[Line]:
    lines: list[Line] = []
    bounded: dict[str, tuple[Line, Span | None]] = {}  # a chain states two bounds in one place
    for row in rows:
        text = typeset(row.latex)
        is_doubted = any(_overlap(doubt.span, row.span) for doubt in result.doubts)
        if (objective := re.match(r"(min|max) (.*)", text)) and not re.search("[≤≥=]", text):
            lines.append(Line(f"{objective[1]}imize", [objective[2]], {}, is_doubted))
        elif bound := _BOUND.fullmatch(text):
            name, relation, limit = bound.groups()
            line, span = bounded.get(name, (None, None))
            if not line or relation in line.limits or not _overlap(span, row.span):
                lines.append(line := Line("", [name], {}, False))
                bounded[name] = line, row.span
            line.limits[relation] = limit
            line.is_doubted |= is_doubted
        else:
            lines.append(Line("", [text], {}, is_doubted))
    if first := next((line for line in lines if not line.keyword), None):
        first.keyword = "subject to"
    return _merged(lines)


def _merged(lines: list[Line]) -> list[Line]:
    merged = lines[:1]
    for line in lines[1:]:
        last = merged[-1]
        is_alike = (line.limits, line.is_doubted) == (last.limits, last.is_doubted)
        if line.limits and is_alike and len(last.subjects) < _MOST_NAMES:
            last.subjects += line.subjects
        else:
            merged.append(line)
    return merged


def _overlap(one: Span | None, other: Span | None) -> bool:
    return bool(one and other and one.start < other.end and other.start < one.end)
