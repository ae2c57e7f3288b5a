"""Named functions, sets and quantities, written out where they are used."""

from collections import defaultdict
from dataclasses import dataclass, replace

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.latex import latex
from autoopt.notation.limits import MAX_EXPANSION, MAX_NESTING
from autoopt.notation.meaning.indices import with_labels
from autoopt.notation.meaning.survey import Survey
from autoopt.notation.syntax.tokens import Notes
from autoopt.notation.syntax.vocabulary import VARIABLE_LETTERS
from autoopt.notation.tree import Node

_SETS = (t.Listed, t.Range, t.Builder, t.Interval, t.SetOp)


@dataclass
class _Definition:
    head: t.Sym
    parameters: tuple[Node, ...] | None  # None for a quantity or a set
    body: Node
    row: Node | None = None  # if it is worth a doubt that nothing uses it


def _fits(head: t.Sym, use: t.Sym) -> bool:
    return len(head.indices) == len(use.indices) and all(
        isinstance(formal, t.Index) or formal == actual
        for formal, actual in zip(head.indices, use.indices, strict=True)
    )


class Definitions:
    def __init__(self, survey: Survey, notes: Notes) -> None:
        self.survey, self.notes = survey, notes
        self.table: dict[str, list[_Definition]] = defaultdict(list)
        self.added = 0
        self.uses: dict[str, list[t.Sym]] = defaultdict(list)

    def applied(self, problem: t.Problem) -> t.Problem:
        for symbol in t.find(t.Sym, problem):
            self.uses[symbol.name].append(symbol)
        problem = self._collected(problem)
        if self.table:
            problem = t.mapped(problem, lambda child: self._expand(child, ()))
        for definition in (d for found in self.table.values() for d in found if d.row):
            self.notes.doubt(
                f"{latex(definition.head)} is defined, but never used.", definition.head.span
            )
        return problem

    def _collected(self, problem: t.Problem) -> t.Problem:
        objectives = [self._named(objective, problem) for objective in problem.objectives]
        rows = []
        for row in problem.constraints:
            if inner := t.find(t.Problem, row)[:1]:
                done = self._collected(inner[0])
                row = t.swapped(row, inner[0], done)
            scope, core = t.opened(row)
            if not isinstance(core, t.Relation) or not self._defines(core, objectives):
                is_link = isinstance(core, t.Relation) and core.operator == "names"
                rows.append(t.quantified(scope, replace(core, operator="=")) if is_link else row)  # type: ignore[call-arg]
        return replace(problem, objectives=tuple(objectives), constraints=tuple(rows))

    def _named(self, objective: t.Objective, problem: t.Problem) -> t.Objective:
        name = objective.name
        if isinstance(name, t.Apply) and t.Sym(name.function.name) not in t.find(
            t.Sym, objective.body
        ):
            self.table[name.function.name].append(
                _Definition(name.function, name.arguments, objective.body)
            )
        elif isinstance(name, t.Sym) and name not in t.find(t.Sym, objective.body):
            rows = [row for row in problem.constraints if name in t.find(t.Sym, row)]
            if rows and not t.find(t.Problem, objective.body):
                self.table[name.name].append(_Definition(name, None, objective.body))
                sides = [side for row in rows for side in t.children(t.opened(row)[1])]
                is_pinned = any(getattr(row, "operator", "") in ("=", ":=") for row in rows)
                if is_pinned or any(name in t.find(t.Sym, s) and s != name for s in sides):
                    message = f"{latex(name)} was read as the objective in the constraints too."
                    self.notes.doubt(message, name.span)
        return replace(objective, name=None)

    def _defines(self, row: t.Relation, objectives: list[t.Objective]) -> bool:
        left, right, survey = row.left, row.right, self.survey
        if row.operator not in ("=", ":=", "names"):
            return False
        unused = None if row.operator == "names" else row
        if isinstance(left, t.Apply) and left.function.name in survey.functions:
            earlier = any(d.head == left.function for d in self.table[left.function.name])
            if earlier or (row.operator != "names" and isinstance(right, t.Num)):
                return False
            self.table[left.function.name].append(
                _Definition(left.function, left.arguments, right, unused)
            )
            return True
        if (
            not isinstance(left, t.Sym)
            or left.name in survey.values
            or left.name in t.names_in(right)
        ):
            return isinstance(left, t.Sym) and _only_explains(left, right)
        uses = [use for use in self.uses[left.name] if use is not left]
        is_set = isinstance(right, _SETS) or (isinstance(right, t.Big) and right.operator == "set")
        if is_set:
            right = with_labels(right, survey)
        elif (
            left.name in survey.declared_names
            or not t.find(t.Sym, right) + t.find(t.Index, right)
            or (
                isinstance(right, t.Problem | t.Piecewise) and t.stem(left.name) in VARIABLE_LETTERS
            )
        ):
            return False
        elif not (len(uses) == 1 and any(objective.body == left for objective in objectives)):
            is_formula = not t.find(t.Sym, right)
            fitting = [use for use in uses if _fits(left, use)]
            is_constant = all(isinstance(i, t.Num | t.Label) for use in uses for i in use.indices)
            if t.stem(left.name) in VARIABLE_LETTERS or (row.operator == "=" and not is_formula):
                return False
            if (len(fitting) < len(uses) and not (is_constant and left.indices)) or (
                not fitting and unused
            ):
                return False
        if any(_fits(d.head, left) for d in self.table[left.name]):
            return False
        self.table[left.name].append(_Definition(left, None, right, unused))
        return True

    def _expand(self, node: Node, active: tuple[t.Sym, ...]) -> Node:
        if isinstance(node, t.Apply):
            use, arguments = node.function, tuple(self._expand(a, active) for a in node.arguments)
        elif isinstance(node, t.Sym) and self.table.get(node.name):
            use, arguments = node, None
        else:
            return t.mapped(node, lambda child: self._expand(child, active))
        candidates = self.table.get(use.name, [])
        if found := next((d for d in candidates if _fits(d.head, use)), None):
            return self._body(found, use, arguments, active)
        cases = [d for d in candidates if len(d.head.indices) == len(use.indices) == 1]
        if cases and arguments is not None and isinstance(use.indices[0], t.Index):
            values = tuple(self._body(d, d.head, arguments, active) for d in cases)
            tests = tuple((t.Relation(use.indices[0], "=", d.head.indices[0]),) for d in cases)
            return t.Piecewise(values, tests, span=node.span)
        return node if arguments is None else t.Apply(use, arguments, span=node.span)

    def _body(
        self,
        found: _Definition,
        use: t.Sym,
        arguments: tuple[Node, ...] | None,
        active: tuple[t.Sym, ...],
    ) -> Node:
        if found.head in active or len(active) > MAX_NESTING:
            raise InputError(f"{latex(found.head)} is defined in terms of itself.", use.span)
        found.row = None
        pairs = list(zip(found.head.indices, use.indices, strict=True))
        formals = found.parameters or ()
        if arguments is not None and len(arguments) == len(formals):
            pairs += zip(formals, arguments, strict=True)
        elif arguments and not t.names_in(*arguments) & t.names_in(*formals):
            raise InputError(f"{latex(use)} is defined with {len(formals)} arguments.", use.span)
        body = _substituted(self._expand(found.body, (*active, found.head)), dict(pairs))
        self.added += len(t.walk(body))
        if self.added > MAX_EXPANSION:
            raise InputError(
                f"The definitions expand past the limit of {MAX_EXPANSION:,} terms.", use.span
            )
        return body


def _only_explains(left: t.Sym, right: Node) -> bool:
    """Whether the row is "x = (x_1, x_2)", which says nothing new."""
    right = right.operand if isinstance(right, t.Transpose) else right
    if not isinstance(right, t.Matrix):
        return right == left
    cells = [cell for row in right.rows for cell in row]
    return cells == [t.Sym(left.name, (t.Num(n),)) for n in range(1, len(cells) + 1)]


def _substituted(body: Node, values: dict[Node, Node]) -> Node:
    """The body with arguments for parameters. A vector's entries follow the vector."""
    values = {formal: actual for formal, actual in values.items() if formal != actual}
    if not values:
        return body
    incoming = {name for actual in values.values() for name in t.free_indices(actual)}

    def visit(node: Node) -> Node:
        if isinstance(node, t.Sym | t.Index) and node in values:
            return values[node]
        if isinstance(node, t.Big) and (clashes := incoming & set(t.bound_names(node.scope))):
            node = _renamed(node, {name: f"{name}'" for name in clashes})
        node = t.mapped(node, visit)
        if isinstance(node, t.Sym) and (vector := values.get(t.Sym(node.name))):
            if isinstance(vector, t.Sym):
                return t.Sym(vector.name, vector.indices + node.indices, span=node.span)
            return t.Call("entry", (vector, *node.indices), span=node.span)
        return node

    return visit(body)


def _renamed(node: Node, names: dict[str, str]) -> Node:
    def change(part: Node) -> Node:
        if isinstance(part, t.Binder):
            return replace(part, names=tuple(names.get(name, name) for name in part.names))
        return t.Index(names.get(part.name, part.name)) if isinstance(part, t.Index) else part

    return t.rewritten(node, change)
