"""Text to problems as written: rows are sorted into objectives, constraints and followers."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.syntax.clauses import Clauses, lacks_relation, without_labels
from autoopt.notation.syntax.keywords import with_keywords
from autoopt.notation.syntax.layout import Row, rows_of
from autoopt.notation.syntax.lexer import Lexer
from autoopt.notation.syntax.numbers import with_numbers
from autoopt.notation.syntax.quantifiers import STATEMENTS, attached
from autoopt.notation.spelling import shown
from autoopt.notation.syntax.sets import letters_of
from autoopt.notation.syntax.tokens import CELL, Notes, Token, closing, extent, has
from autoopt.notation.syntax.vocabulary import ANSWER_WORDS, OPERAND_ENDS, WEIGHTY, fold
from autoopt.notation.syntax.words import with_names
from autoopt.notation.tree import Node
from autoopt.transcript import Span


_GOAL_STEM = re.compile(r"m[iíaá][nx]|massim|мин|макс|ιστοπο|[最极]|\\(?:inf|sup|def|new)", re.I)


@dataclass
class Line:
    row: Row
    clauses: list[Node]

    @property
    def is_remark(self) -> bool:
        return all(isinstance(clause, t.Mark) for clause in self.clauses)


class Text:
    """The rows of a text, and the means to parse each."""

    def __init__(self, notes: Notes, known: Collection[str] = ()) -> None:
        lexer = Lexer(notes.text)
        tokens = with_numbers(with_names(with_keywords(lexer.run()), known, notes), notes)
        self.notes, self.macros = notes, lexer.scanner.definitions
        self.indices = _index_letters(tokens)
        self.rows = rows_of(tokens, notes)

    def line(self, row: Row) -> Line:
        tokens = without_labels(row.tokens)
        if not tokens:
            return Line(row, [])
        is_formal = any(token.kind in ("rel", "sense", "domain", "forall") for token in tokens)
        words = [token.text for token in tokens if token.kind == "text"]
        is_prose = words or all(token.outside or token.upright for token in tokens)
        if not is_formal and words and _has_arithmetic(tokens):
            return Line(
                row, [t.Mark("text", " ".join(words)), t.Mark("unread", span=extent(tokens))]
            )
        if not is_formal and (is_prose or _is_heading(tokens)):
            keywords = [t.Mark(k.kind, span=k.span) for k in tokens if k.kind in ("st", "where")]
            if not (is_prose and words) and keywords:
                return Line(row, [*keywords])
            return Line(row, [t.Mark("text", " ".join(words), span=extent(tokens)), *keywords])
        clauses = Clauses(tokens, self.notes, self.indices).row()
        return Line(row, attached(clauses, self.indices))


def _has_arithmetic(tokens: list[Token]) -> bool:
    kinds = {token.kind for token in tokens if not token.upright}
    return "name" in kinds and not kinds.isdisjoint(("+", "*", "frac", "big", "fn"))


def _is_heading(tokens: list[Token]) -> bool:
    """Such as "(P)", "3." or "Model A:"."""
    if len(tokens) < 8 and tokens[0].kind == "(" and tokens[-1].kind == ")":
        return not has(tokens[1:-1], "+", "-")
    is_number = len(tokens) == 2 and tokens[1].kind in (".", ")")
    is_title = all(token.worded or token.kind in ("num", ":", ".", "-") for token in tokens)
    return is_number or tokens[-1].kind == ":" or (is_title and tokens[0].worded)


def _index_letters(tokens: list[Token]) -> frozenset[str]:
    letters = set()
    for position, token in enumerate(tokens[:-1]):
        before = tokens[position - 1].kind
        is_script = token.kind == "_" and before not in ("sense", "arg", "chance", "big")
        if is_script or (token.kind == "[" and not token.gap and before == "name"):
            start = position + is_script
            end = closing(tokens[start : start + 40], 0) + start
            while end + 1 < len(tokens) and tokens[end + 1].run:
                end += 1
            letters |= {part.text for part in tokens[start : end + 1] if part.kind == "name"}
        elif token.text in ("i", "j", "k") and before in ("(", ",", "^", "{", ":", "forall"):
            letters.add(token.text)
        elif before == "{" and position > 1 and tokens[position - 2].kind == "^":
            letters |= {token.text} & set("kst")
    return frozenset(letters | {f"{letter}'" for letter in letters})


def _goal(clause: Node) -> t.Problem | None:
    """The problem that a clause states, also as "z = min ..." or "x in argmin ..."."""
    if isinstance(clause, t.Relation) and clause.operator in ("=", "in", ":=", "names"):
        name, clause = clause.left, clause.right
        if isinstance(clause, t.Call) and clause.function == "arg":
            return _goal(clause.arguments[0])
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
        goal = next(filter(None, map(_goal, line.clauses)), None)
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
            isinstance(c, STATEMENTS) or c == t.Mark("st") for c in line.clauses if not _goal(c)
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
    clause = next(clause for clause in line.clauses if _goal(clause))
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


@dataclass
class _Level:
    """A problem whose rows are still being collected, in the clause that holds it."""

    holder: Node
    problem: t.Problem
    depth: int
    is_enclosed: bool
    rows: list[Node] = field(default_factory=list)

    def takes(self, statement: Node) -> bool:
        decides = t.names_in(*self.problem.decides)
        if isinstance(self.holder, t.Relation) and self.holder.operator == "in":
            decides = decides or t.names_in(self.holder.left)
        return self.is_enclosed or not decides or bool(decides & t.names_in(statement))

    def closed(self) -> Node:
        whole = replace(self.problem, constraints=(*self.problem.constraints, *self.rows))
        return t.swapped(self.holder, self.problem, whole)


class Assembly:
    """Collects the lines of one problem."""

    def __init__(self, notes: Notes, indices: frozenset[str]) -> None:
        self.notes, self.indices = notes, indices
        self.objectives: list[t.Objective] = []
        self.decides: list[Node] = []
        self.constraints: list[Node] = []
        self.levels: list[_Level] = []
        self.hints: list[t.Mark] = []  # words such as "integer" that have no subject
        self.mentioned: list[Node] = []  # the y of "where y solves"
        self.depth = 0
        self.defining = self.begun = self.answering = False

    def problem(self, lines: list[Line]) -> t.Problem:
        goals = [goal for line in lines for goal in map(_goal, line.clauses) if goal]
        self.used = t.names_in(*(o.body for goal in goals for o in goal.objectives))
        for line in lines:
            while self.levels and self.depth < self.levels[-1].depth > line.row.floor:
                self._close()
            self._line(line)
        while self.levels:
            self._close()
        for row in [] if self.objectives else self.constraints:
            match row:
                case t.Relation(t.Sym(_, (index,)), "=" | ":=", body) if sense := _spelled(index):
                    self.objectives.append(t.Objective(sense, body, span=row.span))
                    self.constraints.remove(row)
                    break
        if not self.objectives:
            span = self.constraints[0].span if self.constraints else None
            remedy = 'Start one with "min" or "max"; "min 0" finds any feasible point.'
            raise InputError(f"There is no objective. {remedy}", span)
        stated = t.find(t.Relation, *self.constraints)
        for hint in self.hints:
            if hint.text != "free" and not any(r.operator == "in" for r in stated):
                quoted = self.notes.quote(hint.span)
                self.notes.doubt(f"{quoted} was not applied: it names no variable.", hint.span)
        return t.Problem(tuple(self.objectives), tuple(self.decides), tuple(self.constraints))

    def _line(self, line: Line) -> None:
        is_prose = any(isinstance(c, t.Mark) and c.kind == "text" for c in line.clauses)
        mentioned = self.mentioned
        for place, clause in enumerate(line.clauses):
            if isinstance(clause, t.Mark):
                self._mark(clause, line, place)
            elif isinstance(clause, t.Scope):
                rows = self.levels[-1].rows if self.levels else self.constraints
                self._quantify_last(rows, clause)
            elif isinstance(clause, t.Problem):
                self._goal(clause, line, mentioned)
            elif isinstance(clause, (*STATEMENTS, t.Dots)):
                self._statement(clause, line)
            elif is_prose or (not self.objectives and t.is_letter(clause)):
                self.mentioned = mentioned = [clause]
                self._mention(clause, line, place)
            else:
                raise lacks_relation(clause, self.notes)

    def _mention(self, clause: Node, line: Line, place: int) -> None:
        """A sentence may name symbols. Any other mathematics in it must not get lost."""
        before = line.clauses[place - 1]
        match clause:
            case t.Group((low, high)) if isinstance(before, t.Mark) and "interval" in fold(
                before.text
            ):
                domain = t.Interval(low, high)
                self._add(t.Relation(t.EVERY_VARIABLE, "in", domain, span=clause.span))
            case _ if t.holds(clause, t.Add, t.Div, t.Big, t.Call) or isinstance(clause, t.Group):
                if self.objectives and (t.holds(clause, t.Add) or not t.names_in(clause)):
                    self._mark(t.Mark("unread", span=clause.span), line, place)

    def _quantify_last(self, rows: list[Node], quantifier: t.Scope) -> None:
        """A quantifier on a row of its own belongs to the statements before it."""
        start = len(rows)
        letters = t.names_in(*quantifier.conditions) & self.indices
        while (
            start
            and not isinstance(rows[start - 1], t.ForAll)
            and letters & t.names_in(rows[start - 1])
        ):
            start -= 1
        start = min(start, len(rows) - 1)
        quantified = attached([*rows[start:], *quantifier.conditions], self.indices)
        if not rows or quantified == rows[start:]:
            self.notes.doubt("This range belongs to no statement.", quantifier.span)
        elif rows:
            rows[start:] = quantified

    def _mark(self, mark: t.Mark, line: Line, place: int) -> None:
        if mark.kind in ("st", "where"):
            self.defining = mark.kind == "where"
            self.begun |= mark.kind == "st"
            self.answering = False
        elif mark.kind == "domain":
            self.hints.append(mark)
        elif mark.kind == "unread":
            self.notes.doubt(f"{self.notes.quote(mark.span)} is not part of the model.", mark.span)
        elif mark.kind == "if":
            raise InputError('Write a condition as "if ... then ...".', mark.span)
        elif mark.kind == "text" and self.objectives and mark.span.end:
            words = set(fold(self.notes.source(mark.span)).split()) | set(fold(mark.text).split())
            self.answering |= bool(words & ANSWER_WORDS) and bool(self.constraints)
            tokens = line.row.tokens
            at = next((n for n, token in enumerate(tokens) if token.start == mark.span.start), 0)
            follows = at > 0 and tokens[at - 1].kind in OPERAND_ENDS and tokens[at].gap < CELL
            touches = follows and isinstance(line.clauses[place - 1], (*STATEMENTS, t.Problem))
            is_unit = tokens[at - 1].kind == "num" and isinstance(
                line.clauses[place - 1], STATEMENTS
            )
            is_attached = touches and not is_unit and not tokens[at].outside
            if (words & WEIGHTY and not self.answering) or is_attached:
                message = f"The words {self.notes.quote(mark.span)} are not part of the model."
                self.notes.doubt(message, mark.span)

    def _goal(self, goal: t.Problem, line: Line, mentioned: list[Node]) -> None:
        if self.objectives and (self.begun or self.defining):
            follower = replace(goal, decides=goal.decides or tuple(mentioned))
            self._open(follower, follower, line)
            return
        while self.levels:
            self._close()
        self.depth, self.defining = line.row.depth, False
        self.objectives += goal.objectives
        self.decides += goal.decides
        self.constraints += goal.constraints

    def _statement(self, statement: Node, line: Line) -> None:
        goal = _goal(statement)
        name = goal and goal.objectives[0].name
        if goal and not self.objectives and not (isinstance(name, t.Mul) and self._is_used(name)):
            self._goal(goal, line, [])
            return
        if self.answering:
            message = f"{self.notes.quote(statement.span)} was taken for a remark on the answer."
            self.notes.doubt(message, statement.span)
            return
        self.begun |= bool(self.objectives)
        scope, core = t.opened(statement)
        if isinstance(core, t.Relation) and core.operator == "=":
            if self.defining or not self.objectives:
                statement = t.quantified(scope, replace(core, operator=":=", span=statement.span))
        if goal and not goal.closed:
            self._open(statement, t.find(t.Problem, statement)[0], line)
        else:
            self._add(statement)

    def _is_used(self, name: Node) -> bool:
        return t.find(t.Sym, name)[0].name in self.used

    def _add(self, statement: Node) -> None:
        level = next((level for level in reversed(self.levels) if level.takes(statement)), None)
        (level.rows if level else self.constraints).append(statement)

    def _open(self, holder: Node, problem: t.Problem, line: Line) -> None:
        self.defining = False
        while self.levels and not t.names_in(*problem.decides) & t.names_in(
            *self.levels[-1].problem.objectives
        ):
            self._close()
        self.levels.append(_Level(holder, problem, line.row.depth, line.row.depth > self.depth))
        if problem.closed:
            self._close()

    def _close(self) -> None:
        statement = self.levels.pop().closed()
        (self.levels[-1].rows if self.levels else self.constraints).append(statement)


def _spelled(index: Node) -> str:
    """The "max" of "Z_{max} = ...", which some write for an objective."""
    word = shown(getattr(index, "text", "") or "".join(letters_of(index))).lower()
    return word if word in ("min", "max") else ""


def read_problem(notes: Notes, known: Collection[str] = ()) -> t.Problem:
    text = Text(notes, known)
    lines, *others = grouped([text.line(row) for row in text.rows])
    if others:
        span = extent(next(line for line in others[0] if not line.is_remark).row.tokens)
        raise InputError("A second problem starts here. Give one at a time.", span)
    return Assembly(notes, text.indices).problem(lines)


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


def is_row(latex: str) -> bool:
    """Whether this parses as an objective, statements, a keyword, or a part of a wrapped row."""
    try:
        text = Text(Notes(latex))
        return bool(text.rows) and all(_is_row(text, row) for row in text.rows)
    except (InputError, RecursionError):
        return False


def _is_row(text: Text, row: Row) -> bool:
    tokens = row.tokens
    is_wrapped = tokens[0].kind in ("+", "-", "*", "rel", "to") or tokens[-1].kind in (
        "+",
        "-",
        "*",
    )
    if tokens[0].kind in ("*", "rel", "to"):
        tokens.insert(0, tokens[0].but("name", "x"))
    if tokens[-1].kind in ("+", "-", "*", "sense") or tokens[-1].text == "=":
        if len(tokens) < 3 or tokens[-2].kind != "to":
            tokens.append(tokens[-1].but("name", "x"))
    clauses = text.line(row).clauses
    formal = [c for c in clauses if not isinstance(c, t.Mark) or c.kind in ("st", "where")]
    parts = (*STATEMENTS, t.Problem, t.Scope, t.Mark, t.Dots)
    return bool(formal) and (is_wrapped or all(isinstance(clause, parts) for clause in formal))
