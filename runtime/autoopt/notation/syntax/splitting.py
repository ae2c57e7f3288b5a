"""Where one problem of a text ends and the next begins."""

import re
from dataclasses import replace

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.syntax.layout import Row
from autoopt.notation.syntax.quantifiers import STATEMENTS
from autoopt.notation.syntax.text import Line, Text
from autoopt.notation.syntax.tokens import Notes, extent
from autoopt.notation.tree import Node
from autoopt.transcript import Span

_GOAL_STEM = re.compile(r"m[iíaá][nx]|massim|мин|макс|ιστοπο|[最极]|\\(?:inf|sup|def|new)", re.I)


def goal_of(clause: Node) -> t.Problem | None:
    """The problem that a clause states, also as "z = min ..." or "x in argmin ..."."""
    if isinstance(clause, t.Relation) and clause.operator in ("=", "in", ":=", "names"):
        name, clause = clause.left, clause.right
        if isinstance(clause, t.Call) and clause.function == "arg":
            return goal_of(clause.arguments[0])
        if isinstance(clause, t.Problem):
            first = replace(clause.objectives[0], name=clause.objectives[0].name or name)
            return replace(clause, objectives=(first, *clause.objectives[1:]))
    return clause if isinstance(clause, t.Problem) else None


def grouped(lines: list[Line]) -> list[list[Line]]:
    """The lines of each problem in the text."""
    groups: list[list[Line]] = [[]]
    leader: tuple[Line, t.Problem] | None = None
    rows_first = constrained = False
    for line in lines:
        group = groups[-1]
        goal = next(filter(None, map(goal_of, line.clauses)), None)
        if goal and leader and _starts_anew(line, goal, leader, group, constrained):
            cut = len(group)
            while rows_first and group[cut - 1] is not leader[0] and not group[cut - 1].is_remark:
                cut -= 1
            while group[cut - 1].is_remark:
                cut -= 1
            groups[-1:] = [group[:cut], group[cut:]]
            leader, constrained = None, False
        if goal and not leader:
            leader, rows_first, constrained = (line, goal), constrained, False
        constrained |= any(
            isinstance(c, STATEMENTS) or c == t.Mark("st") for c in line.clauses if not goal_of(c)
        )
        constrained |= goal is not None and goal.closed
        groups[-1].append(line)
    return groups


def _starts_anew(
    line: Line,
    goal: t.Problem,
    leader: tuple[Line, t.Problem],
    group: list[Line],
    constrained: bool,
) -> bool:
    clause = next(clause for clause in line.clauses if goal_of(clause))
    used = t.names_in(*(c for earlier in group for c in earlier.clauses))
    if isinstance(clause, t.Relation):
        names = [objective.name for objective in leader[1].objectives]
        head = t.find(t.Sym, clause.left)[:1]
        is_used = bool(head) and head[0].name in used and clause.left not in names
        if is_used or (goal.objectives[0].name and _is_named(leader[1], line)):
            return False
    before = [
        *[clause for clause in group[-1].clauses[-1:] if isinstance(clause, t.Mark)],
        *line.clauses[: line.clauses.index(clause)],
    ]
    if any(
        c in (t.Mark("st"), t.Mark("where")) or "solves" in getattr(c, "text", "") for c in before
    ):
        return False
    if not constrained:
        return group[-1].is_remark and bool(group[-1].clauses) and not line.row.floor
    if line.row.floor and line.row.depth > leader[0].row.depth:
        return False
    own, leaders = t.names_in(*goal.decides), t.names_in(*leader[1].decides)
    return not (own and own <= t.names_in(*leader[1].objectives) and leaders - own)


def _is_named(problem: t.Problem, line: Line) -> bool:
    name = problem.objectives[0].name
    heads = t.find(t.Sym, name)[:1] if isinstance(name, t.Mul) else []
    return any(
        t.names_in(*heads) & t.names_in(goal.body) for goal in t.find(t.Objective, *line.clauses)
    )


def split(source: str) -> list[str]:
    """The text of each problem, with the macros that it may need."""
    if len(_GOAL_STEM.findall(source)) < 2:
        return [source]
    try:
        text = Text(Notes(source))
        groups = grouped([_lenient(text, row) for row in text.rows])
    except InputError:
        return [source]  # translating it reports the fault
    if len(groups) == 1:
        return [source]
    starts = [0, *(_start(group[0].row, source) for group in groups[1:]), len(source)]
    pieces = []
    for group, start, end, following in zip(
        groups, starts, starts[1:], [*groups[1:], groups[0]], strict=False
    ):
        if group[0].row.floor or following[0].row.floor:  # cut inside an environment
            start = len(source)
            piece = " \\\\\n".join(text.notes.source(extent(line.row.tokens)) for line in group)
        else:
            piece = source[start:end].strip()
        macros = [text.notes.source(Span(*span)) for span in text.macros if span.end <= start]
        pieces.append("\n".join([*macros, piece]))
    return pieces


def _lenient(text: Text, row: Row) -> Line:
    try:
        return text.line(row)
    except InputError:
        if row.tokens[0].kind == "sense":
            return Line(row, [t.Problem((t.Objective("min", t.ZERO),))])
        return Line(row, [t.Either(())])


def _start(row: Row, source: str) -> int:
    start = row.tokens[0].start if row.opening is None else row.opening
    line = source.rfind("\n", 0, start) + 1
    return (
        start if any(sign in source[line:start] for sign in ("=", "\\\\", "\\]", "\\end")) else line
    )
