"""Expectations as sums over outcomes, and problems inside expressions as parts of the model."""

from dataclasses import dataclass, replace

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.meaning.families import declared_in
from autoopt.notation.spelling import shown
from autoopt.notation.tree import Node

WORST_CASE = t.Sym("\\mathit{worst\\_case}")


@dataclass(frozen=True)
class Chance(Node):
    """The events hold with a probability of at least `level`, over the outcomes in `scope`."""

    scope: t.Scope
    events: tuple[Node, ...]
    level: Node
    normal: tuple[Node, ...] = ()  # in place of outcomes: a symbol, its mean and its variance


def outcomes(name: str) -> t.Call:
    return t.Call("outcomes", (t.Label(name),))


def weight(scope: t.Scope) -> list[Node]:
    return [t.Call("chance", (t.Label(name), t.Index(name))) for name in t.bound_names(scope)]


class Scenarios:
    """Each random symbol gets the index of its outcome, which has the symbol's own name."""

    def __init__(self, random: set[str], laws: dict[str, t.Apply]) -> None:
        self.random, self.laws = random, laws

    def lowered(self, node: Node) -> Node:
        return t.rewritten(node, self._change) if self.random or self.laws else self._certain(node)

    def _certain(self, root: Node) -> Node:
        for node in t.walk(root):
            if isinstance(node, t.Probability) or (
                isinstance(node, t.Call) and node.function == "E"
            ):
                raise InputError(
                    "Nothing here is random. Give a symbol's values and probabilities.", node.span
                )
        return root

    def _scope(self, *parts: Node) -> t.Scope:
        names = dict.fromkeys(n for part in parts for n in t.free_indices(part) if n in self.random)
        return t.Scope(tuple(t.Binder((name,), outcomes(name)) for name in names))

    def _change(self, node: Node) -> Node:
        match node:
            case t.Sym(name, indices) if name in self.random:
                return t.Sym(name, (t.Index(name), *indices), span=node.span)
            case t.Binder((name,)) if name in self.random:
                return replace(node, domain=outcomes(name))
            case t.Call("E", (body, *_)):
                if t.names_in(body) & set(self.laws):
                    raise InputError("An expectation needs values and probabilities.", node.span)
                scope = self._scope(body)
                return (
                    t.Big("sum", scope, t.product(*weight(scope), body), span=node.span)
                    if scope.binders
                    else body
                )
            case t.Relation(t.Probability(events), sign, level):
                return self._chance(events, sign, level, node)
            case t.Relation(level, sign, t.Probability(events)) if sign in t.FLIPPED:
                return self._chance(events, t.FLIPPED[sign], level, node)
        return node

    def _chance(self, events: tuple[Node, ...], sign: str, level: Node, row: Node) -> Node:
        if sign not in (">=", ">"):
            raise InputError(
                "A probability needs a lower limit, or one event and an upper.", row.span
            )
        normal = [symbol for symbol in t.find(t.Sym, *events) if symbol.name in self.laws]
        if not normal:
            return Chance(self._scope(*events), events, level, span=row.span)
        if len(t.names_in(*normal)) > 1 or len(events) > 1:
            raise InputError("A normal chance constraint takes one event and one symbol.", row.span)
        law = (t.Sym(normal[0].name), *self.laws[normal[0].name].arguments)
        return Chance(t.Scope(), events, level, law, span=row.span)


class Nesting:
    """Takes optimal values out of expressions. `rows` gathers what they leave behind."""

    def __init__(self, variables: set[str]) -> None:
        self.variables = variables
        self.rows: list[Node] = []
        self.staged: set[str] = set()

    def objective(self, objective: t.Objective, alone: bool) -> t.Objective:
        body = objective.body
        if alone and isinstance(body, t.Problem) and self._is_worst_case(body, objective.sense):
            self.variables.add(WORST_CASE.name)
            sign = "<=" if objective.sense == "min" else ">="
            self.rows.append(self.row(t.Relation(body, sign, WORST_CASE, span=objective.span)))
            return replace(objective, body=WORST_CASE)
        return replace(objective, body=self._lifted(body, objective.sense, t.Scope()))

    def _is_worst_case(self, problem: t.Problem, favoured: str) -> bool:
        others = self.variables - t.names_in(*problem.decides)
        is_plain = len(t.find(t.Problem, problem)) == 1 and bool(problem.decides)
        is_whole = any(
            r.operator == "in" and r.right != t.Numbers("R")
            for r in t.find(t.Relation, *problem.constraints)
        )
        is_opposed = problem.objectives[0].sense != favoured
        return (
            is_opposed
            and is_plain
            and not is_whole
            and not others & t.names_in(*problem.constraints)
        )

    def row(self, row: Node) -> Node:
        scope, core = t.opened(row)
        match core:
            case t.Problem():
                core = self._follower(core, ())
            case t.Relation(left, _, t.Call("arg", (t.Problem() as problem,))):
                core = self._follower(problem, tuple(t.find(t.Sym, left)))
            case t.Relation(t.Problem() as problem, "<=" | ">=" as sign, limit) if (
                self._is_worst_case(problem, "min" if sign == "<=" else "max")
            ):
                body = t.Relation(problem.objectives[0].body, sign, limit, span=row.span)
                uncertain = tuple(t.find(t.Sym, *problem.decides))
                core = t.Robust(uncertain, problem.constraints, body, span=row.span)
            case t.Relation(left, sign, right):
                senses = {"<=": ("min", "max"), ">=": ("max", "min")}.get(sign, ("", ""))
                sides = self._lifted(left, senses[0], scope), self._lifted(right, senses[1], scope)
                core = t.Relation(sides[0], sign, sides[1], span=core.span)
        return t.quantified(scope, core)

    def _decides(self, problem: t.Problem) -> tuple[Node, ...]:
        declared = [symbol for symbol in map(declared_in, problem.constraints) if symbol]
        decides = problem.decides or tuple(s for s in declared if s.name in self.variables)
        if not t.names_in(*decides) & self.variables:
            sense = problem.objectives[0].sense
            raise InputError(f"Write under this {sense} which variables it decides.", problem.span)
        return decides

    def _follower(self, problem: t.Problem, named: tuple[Node, ...]) -> t.Problem:
        problem = replace(problem, decides=problem.decides or named)
        inner = Nesting(self.variables)
        objectives = tuple(inner.objective(objective, False) for objective in problem.objectives)
        rows = [inner.row(row) for row in problem.constraints]
        return t.Problem(
            objectives, self._decides(problem), (*rows, *inner.rows), span=problem.span
        )

    def _lifted(self, node: Node, favoured: str, scope: t.Scope) -> Node:
        """`favoured` is the sense in which this part is pushed, or "" if that is not known."""
        match node:
            case t.Problem():
                return self._value(node, favoured, scope)
            case t.Add():
                return t.mapped(node, lambda term: self._lifted(term, favoured, scope))
            case t.Neg():
                opposite = {"min": "max", "max": "min"}.get(favoured, "")
                return t.mapped(node, lambda operand: self._lifted(operand, opposite, scope))
            case t.Big("sum", inner, body):
                wider = t.Scope(scope.binders + inner.binders, scope.conditions + inner.conditions)
                return replace(node, body=self._lifted(body, favoured, wider))
            case t.Mul(factors) if all(map(_is_weight, factors[:-1])):
                return replace(
                    node, factors=(*factors[:-1], self._lifted(factors[-1], favoured, scope))
                )
        return t.mapped(node, lambda child: self._lifted(child, "", scope))

    def _value(self, problem: t.Problem, favoured: str, scope: t.Scope) -> Node:
        names = t.names_in(*self._decides(problem)) & self.variables
        if again := names & self.staged:
            raise InputError(f"{shown(min(again))} is decided by two inner problems.", problem.span)
        self.staged |= names
        if problem.objectives[0].sense != favoured:
            if scope.binders:
                raise InputError(
                    "An inner problem of this sense cannot stand in a sum.", problem.span
                )
            self.rows.append(follower := self._follower(problem, ()))
            return follower.objectives[0].body
        stage = tuple(map(t.Index, t.bound_names(scope)))

        def staged(node: Node) -> Node:
            if not isinstance(node, t.Sym) or node.name not in names:
                return node
            return replace(
                node, indices=(*(i for i in stage if i not in node.indices), *node.indices)
            )

        problem = t.rewritten(problem, staged)
        self.rows += [self.row(t.quantified(scope, row)) for row in problem.constraints]
        return self._lifted(problem.objectives[0].body, favoured, scope)


def _is_weight(node: Node) -> bool:
    """Whether a factor is surely not negative: a number, or a probability."""
    if isinstance(node, t.Sym):
        return t.stem(node.name) in ("p", "\\pi") and bool(node.indices)
    is_chance = isinstance(node, t.Call) and node.function == "chance"
    return is_chance or isinstance(node, t.Num) or (isinstance(node, t.Div) and node.top == t.ONE)
