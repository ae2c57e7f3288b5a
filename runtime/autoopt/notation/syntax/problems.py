"""Text to problems as written: rows are sorted into objectives, constraints and followers."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.spelling import shown
from autoopt.notation.syntax.logic import lacks_relation
from autoopt.notation.syntax.quantifiers import STATEMENTS, attached
from autoopt.notation.syntax.sets import letters_of
from autoopt.notation.syntax.splitting import goal_of, grouped
from autoopt.notation.syntax.text import Line, Text, words_in
from autoopt.notation.syntax.tokens import CELL, Notes, extent
from autoopt.notation.syntax.vocabulary import (
    ANSWER_WORDS,
    DESCRIBING,
    OPERAND_ENDS,
    START_WORDS,
    WEIGHTY,
    fold,
)
from autoopt.notation.tree import Node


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
        goals = [goal for line in lines for goal in map(goal_of, line.clauses) if goal]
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
        is_prose = any(map(_is_text, line.clauses))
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
        remark = next(filter(_is_text, line.clauses), None)
        if (
            remark
            and remark.span.start > clause.span.start
            and (self.objectives or self.constraints)
        ):
            span = t.join(clause.span, remark.span)
            if not words_in(span, self.notes) & DESCRIBING:
                self._mark(t.Mark("unread", span=span), line, place)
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
            words = words_in(mark.span, self.notes) | set(fold(mark.text).split())
            leads = not any(isinstance(clause, STATEMENTS) for clause in line.clauses[:place])
            self.answering |= bool(words & ANSWER_WORDS and self.constraints) and leads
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
        goal = goal_of(statement)
        name = goal and goal.objectives[0].name
        if goal and not self.objectives and not (isinstance(name, t.Mul) and self._is_used(name)):
            self._goal(goal, line, [])
            return
        if self.answering:
            message = f"{self.notes.quote(statement.span)} was taken for a remark on the answer."
            self.notes.doubt(message, statement.span)
            return
        remarks = (words_in(clause.span, self.notes) for clause in filter(_is_text, line.clauses))
        is_point = getattr(statement, "operator", "") == "=" and t.holds(statement, t.Group)
        if is_point and any(words & START_WORDS for words in remarks):
            message = (
                f"{self.notes.quote(statement.span)} was taken for a starting point, and left out."
            )
            self.notes.doubt(message, statement.span)
            return
        self.begun |= bool(self.objectives)
        scope, core = t.opened(statement)
        if (
            isinstance(core, t.Relation)
            and core.operator == "="
            and (self.defining or not self.objectives)
        ):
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


def _is_text(clause: Node) -> bool:
    return isinstance(clause, t.Mark) and clause.kind == "text"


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
