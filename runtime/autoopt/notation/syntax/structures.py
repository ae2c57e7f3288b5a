"""Operands that hold scopes or statements: sums, nested problems, cases and matrices."""

from collections.abc import Sequence
from dataclasses import replace

from autoopt.notation import tree as t
from autoopt.notation.syntax.sets import Sets, letters_of, scope_of
from autoopt.notation.syntax.tokens import Token, closing, has
from autoopt.notation.syntax.vocabulary import OPERAND_STARTS
from autoopt.notation.tree import Node

_BRACKETS = ("(", "[", "\\{", "{")


def subscript_letters(*roots: Node) -> set[str]:
    """The letters that may be running indices, since they stand in a script or like x(i)."""
    places: list[Node] = []
    for node in t.walk(*roots):
        if isinstance(node, t.Sym):
            places += node.indices
        elif isinstance(node, t.Pow) and isinstance(node.base, t.Sym) and node.base.name != "e":
            places.append(node.exponent)
        elif isinstance(node, t.Call) and node.function == "entry":
            places += node.arguments[1:]
        elif isinstance(node, t.Big):
            places += node.scope.conditions
        elif isinstance(node, t.Group):
            places += [item for item in node.items if letters_of(item) in _CUSTOMARY]
    return t.names_in(*places)


_CUSTOMARY = [(letter,) for letter in "ijk"]


class Structures(Sets):
    def structure(self) -> Node:
        first = self.take()
        if first.kind == "big":
            return self._big(first)
        if first.kind == "chance":
            return self._chance(first)
        if first.kind in ("cases", "matrix"):
            return self._cases(first) if first.kind == "cases" else self._matrix(first)
        if first.kind == "arg":
            sense = first if first.text else self.accept("sense")
            if sense is None:
                raise self.unexpected()
            return t.Call("arg", (self.problem(sense),), span=self.since(first))
        return self._extreme(first)

    def under(self) -> list[Node]:
        """What is written under an operator, after the "_"."""
        opener = self.accept("{", "(")
        if not opener:
            return list(self.subscript())
        self.separator()
        clauses = self.clauses_inside()
        self.close(opener)
        return clauses

    def clauses_inside(self) -> list[Node]:
        raise NotImplementedError

    def _big(self, first: Token) -> Node:
        clauses: list[Node] = []
        upper = None
        while mark := self.accept("_", "^"):
            if mark.kind == "_":
                clauses = self.under()
            else:
                upper = self.argument() if self.kind == "{" else self._atom()
        if (
            not clauses
            and self.kind in _BRACKETS
            and first.worded
            and (typed := self._typed_sum(first))
        ):
            return typed
        if len(clauses) == 1 and isinstance(clauses[0], t.Num) and upper:
            scope = t.Scope((t.Binder((), t.Range(clauses[0], upper)),))
        else:
            scope = scope_of(clauses, upper)
        self.skip("filler")
        self.token.gap = 0
        negative = self.accept("-")
        body = self.term(("big",) if first.text == "prod" else ())
        body = t.Neg(body, span=body.span) if negative else body
        return t.Big(first.text, scope, body, span=self.since(first))

    def _typed_sum(self, first: Token) -> Node | None:
        """sum(c[i]*x[i] for i in I), or sum{i in I} c[i]*x[i]."""
        inside = self.tokens[self.position + 1 : closing(self.tokens, self.position)]
        if not has(inside, "rel"):
            return None
        opener = self.take()
        body = self.inner() if has(inside, "forall") else None
        clauses = self.clauses_inside()
        self.close(opener)
        return t.Big(first.text, scope_of(clauses), body or self.term(), span=self.since(first))

    def _extreme(self, first: Token) -> Node:
        """A min or max inside an expression: of a list, over indices, or over variables."""
        if self.kind in _BRACKETS:
            opener = self.take()
            inside = self.tokens[self.position : closing(self.tokens, self.position - 1)]
            if self.separator() is None and (has(inside, ",", ";") or opener.kind == "("):
                items = self.items()
                self.close(opener)
                return t.Call(first.text, items, span=self.since(first))
            self.position -= 1
        clauses = self.under() if self.accept("_") else []
        if self._runs_over_indices(clauses):
            return t.Big(first.text, scope_of(clauses), self.term(), span=self.since(first))
        problem = self.problem(first, clauses, whole=False)
        if problem.closed and not clauses and self._runs_over_indices(problem.constraints[:1]):
            body = problem.objectives[0].body
            return t.Big(first.text, scope_of(problem.constraints), body, span=problem.span)
        return problem

    def _runs_over_indices(self, clauses: Sequence[Node]) -> bool:
        letters = {name for clause in clauses for name in _subject(clause)}
        return any(name.islower() for name in letters & self.indices)

    def problem(self, sense: Token, clauses: Sequence[Node] = (), whole: bool = True) -> t.Problem:
        """An objective after its keyword, with what stands under that or in braces with it."""
        clauses = self.under() if self.accept("_") else list(clauses)
        self.skip(":", "filler", "text", "aside", ".")
        self.token.gap = 0
        start, opener = self.position, self.accept(*_BRACKETS)
        conditions: list[Node] | None = None
        if opener and self.separator() is not None:
            objectives = self.objectives(sense)
            self.accept(":")
            conditions = self.statements()
            self.close(opener)
        elif opener and has(self.tokens[self.position :], "rel"):
            objectives = self.objectives(sense)
            self.close(opener)
        else:
            self.position = start
            objectives = self.objectives(sense) if whole else [self._objective(sense, False)]
        if self.accept("over"):
            clauses += [] if self.relation_ahead() else self.items()
        problem = decided(objectives, clauses)
        constraints = (*problem.constraints, *(conditions or ()))
        closed = conditions is not None
        return replace(problem, constraints=constraints, closed=closed, span=self.since(sense))

    def objectives(self, sense: Token) -> list[t.Objective]:
        found = [self._objective(sense)]
        while self.kind in (",", ";", "and") and self._is_further_objective(found[0]):
            comma = self.take()
            if self.kind == self.tokens[self.position - 2].kind == "num":
                self.notes.doubt("This comma was taken to part two objectives.", comma.span, ".")
            found.append(self._objective(sense))
        match found:
            case [t.Objective(body=t.Group(items) | t.Transpose(t.Group(items)))] if items[1:]:
                return [t.Objective(sense.text, item, span=item.span) for item in items]
            case [t.Objective(body=t.Matrix(rows))]:
                return [t.Objective(sense.text, c, span=c.span) for row in rows for c in row]
        return found

    def _is_further_objective(self, first: t.Objective) -> bool:
        self.position += 1
        ahead = list(self.clause_ahead())
        following = self.tokens[self.position + len(ahead)]
        self.position -= 1
        signs = [token.text for token in ahead if token.kind in ("rel", "domain", "sense")]
        if not ahead or ahead[0].kind not in (*OPERAND_STARTS, "-"):
            return False
        names = t.find(t.Sym, first.name) if first.name else []
        if signs == ["="] and names and names[0].indices:
            return ahead[0].text == names[0].name
        is_listed = following.kind in (",", "and") and len(ahead) < 4
        return not signs and not is_listed

    def _objective(self, sense: Token, named: bool = True) -> t.Objective:
        outer, self.left = self.left, None if named else self.left
        sides = [self.expression()]
        while named and (self.token.text in ("=", ":=") or self._is_label(sides[-1])):
            self.take()
            self.token.gap = 0
            sides.append(self.expression())
        self.left = outer
        return self.named(sense, sides, self.since(sense))

    def named(self, sense: Token, sides: list[Node], span: t.Span) -> t.Objective:
        """The objective that these sides of an equation state. One of them may be its name."""
        name, body = sides[0], sides[-1]
        if len(sides) == 1:
            return t.Objective(sense.text, body, span=span)
        if isinstance(name, t.Add) and t.is_letter(body):
            name, body = body, name
        elif isinstance(name, t.Add) and not t.names_in(body) and t.is_letter(name.terms[0]):
            rest = [t.Neg(term, span=term.span) for term in name.terms[1:]]  # z - 3x - 2y = 0
            name, body = name.terms[0], t.total([body] * (body != t.ZERO) + rest)
            self.notes.doubt("This equation was solved for its first symbol.", span)
        elif isinstance(name, t.Add):
            self.notes.doubt(
                "Only the last side of this equation was taken as the objective.", span
            )
        return t.Objective(sense.text, body, name, span=span)

    def _is_label(self, body: Node) -> bool:
        is_name = isinstance(body, t.Sym) or [*map(type, t.factors_of(body))] == [t.Sym, t.Group]
        if self.kind != ":" or not is_name or self.peek().kind == "end":
            return False
        self.position += 1
        is_statement = self.relation_ahead()
        self.position -= 1
        return not is_statement

    def _chance(self, first: Token) -> Node:
        over = self.under() if self.accept("_") else []
        if first.text == "E":
            body = self._atom() if self.kind in _BRACKETS else self.term()
            symbols = [node.left if isinstance(node, t.Relation) else node for node in over]
            return t.Call("E", (body, *symbols), span=self.since(first))
        opener = self.accept(*_BRACKETS)
        if opener is None:
            raise self.unexpected()
        events = self.statements()
        self.close(opener)
        if first.text == "1":
            return t.Piecewise((t.ONE, t.ZERO), (tuple(events), ()), span=self.since(first))
        return t.Probability(tuple(events), span=self.since(first))

    def _matrix(self, first: Token) -> Node:
        rows: list[list[Node]] = [[]]
        while True:
            rows[-1].append(self.inner())
            if self.accept("row"):
                rows.append([])
            elif not self.accept("&", ",") and self.kind not in OPERAND_STARTS:
                break
        self.close(first)
        return self.matrix(rows, first)

    def _cases(self, first: Token) -> Node:
        values: list[Node] = []
        conditions: list[tuple[Node, ...]] = []
        while self.kind not in ("close", "end"):
            self.skip("&")
            values.append(self.inner())
            self.skip("&", ",", ";", ":", "if", "forall", "where")
            start = self.position
            while self.kind not in ("row", "close", "end"):
                self.skip_group()
            cell = self.tokens[start : self.position]
            if has(cell, "text"):
                conditions.append((t.Mark("text"),))
            elif has(cell, "else") or not cell:
                conditions.append(())
            else:
                self.position = start
                conditions.append(tuple(self.statements()))
            self.accept("row")
        self.close(first)
        return t.Piecewise(tuple(values), tuple(conditions), span=self.since(first))


def _subject(clause: Node) -> tuple[str, ...]:
    if isinstance(clause, t.Relation):
        return letters_of(clause.left) or letters_of(clause.right)
    return letters_of(clause)


def decided(objectives: list[t.Objective], clauses: list[Node]) -> t.Problem:
    """The problem whose operator has these clauses under it."""
    decides: list[Node] = []
    constraints = []
    for clause in clauses:
        if isinstance(clause, t.Relation):
            constraints.append(clause)
            sides = [clause.left, clause.right][:: -1 if isinstance(clause.left, t.Num) else 1]
            subject = t.unsigned(sides[0])
            if isinstance(subject, t.Sym | t.Group | t.Listed):
                decides += t.find(t.Sym, subject)[: 1 if isinstance(subject, t.Sym) else None]
        elif isinstance(clause, t.Group | t.Listed):
            decides += [item for item in clause.items if item != t.Dots()]
        elif not isinstance(clause, t.Mark | t.Dots):
            decides.append(clause)
    return t.Problem(tuple(objectives), tuple(dict.fromkeys(decides)), tuple(constraints))
