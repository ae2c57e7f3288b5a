"""Vector and matrix notation as sums over entries. The new indices have no range yet."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.latex import latex
from autoopt.notation.meaning.ranks import Ranks, is_outer
from autoopt.notation.meaning.scenarios import Chance
from autoopt.notation.meaning.survey import Values
from autoopt.notation.spelling import shown
from autoopt.notation.syntax.tokens import Notes
from autoopt.notation.tree import Node

Places = tuple[Node, ...]
RANK_WORDS = ("a number", "a vector", "a matrix", "an array")


class ShapeError(InputError):
    """Vectors and matrices do not fit together."""


def _over(places: Places, span: t.Span) -> t.Scope:
    return t.Scope(tuple(t.Binder((latex(place),), span=span) for place in places))


class Entries:
    def __init__(self, ranks: Ranks, values: Values, notes: Notes) -> None:
        self.rank, self.values, self.notes = ranks.rank, values, notes
        self.letters: Iterator[str] = iter(())

    def statement(self, node: Node) -> Node:
        taken = {index.name for index in t.find(t.Index, node)} | t.names_in(node)
        letters = chain("ijklpq", (f"i_{{{number}}}" for number in count(1)))
        self.letters = (letter for letter in letters if letter not in taken)
        return self._row(node)

    def _fresh(self, amount: int) -> Places:
        return tuple(t.Index(next(self.letters)) for _ in range(amount))

    def _row(self, node: Node) -> Node:
        match node:
            case t.Relation(left, sign, right):
                places = self._fresh(self.rank(node))
                self._check_sides(node)
                right = right if sign == "in" else self.at(right, places)
                row = t.Relation(self.at(left, places), sign, right, span=node.span)
                return t.quantified(_over(places, node.span), row)
            case t.ForAll(scope, body):
                return t.quantified(scope, replace(self._row(body), span=node.span))
            case t.Objective(_, body):
                if self.rank(body):
                    raise self._mismatch("The objective must be one number", body)
                return replace(node, body=self.at(body, ()))
            case t.Problem(objectives, _, rows):
                goals = tuple(map(self._row, objectives))
                return replace(node, objectives=goals, constraints=tuple(map(self._row, rows)))  # type: ignore[arg-type]
            case t.Robust(_, within, body):
                return replace(node, within=tuple(map(self._row, within)), body=self._row(body))
            case Chance(_, events, _, normal):
                law = tuple(self.at(part, self._law_places(part, normal[0])) for part in normal)
                return replace(node, events=tuple(map(self._row, events)), normal=law)
        return t.mapped(node, self._row)

    def _law_places(self, part: Node, symbol: Node) -> Places:
        return (t.Index("\\iota"), t.Index("\\kappa"))[: self.rank(part)]

    def _check_sides(self, row: t.Relation) -> None:
        source = self.notes.source(row.span)
        if self.rank(row) == 2 and any(sign in source for sign in ("\\succ", "\\prec", "⪰", "⪯")):
            raise InputError("Semidefinite constraints are not supported.", row.span)
        for side, other in ((row.left, row.right), (row.right, row.left)):
            is_product = isinstance(side, t.Mul) and sum(map(self.rank, side.factors)) == 2
            is_product |= isinstance(side, t.Big | t.Add) and t.names_in(other) <= self.given(other)
            if is_product and not self.rank(side) and self.rank(other):
                raise self._mismatch("One side of this is a number and the other a vector", row)

    def given(self, node: Node) -> set[str]:
        return {name for name in t.names_in(node) if name in self.values}

    def _mismatch(self, problem: str, node: Node) -> InputError:
        symbols = {symbol.name: symbol for symbol in t.find(t.Sym, node)}
        found = [
            f"{shown(name)} is {RANK_WORDS[min(self.rank(symbol) + len(symbol.indices), 3)]}"
            for name, symbol in symbols.items()
            if name in self.values or self.rank(symbol)
        ]
        return ShapeError(
            f"{problem}: {', '.join(found[:6])}." if found else f"{problem}.", node.span
        )

    def at(self, node: Node, places: Places) -> Node:
        """The entry at these places. A number is the same at all of them."""
        rank = self.rank(node)
        if not rank:
            places = ()
        elif rank != len(places):
            raise self._mismatch("The shapes here do not fit", node)
        match node:
            case t.Sym(name, indices):
                return t.Sym(name, indices + places, span=node.span) if places else node
            case t.Transpose(operand):
                if not rank and t.names_in(operand):
                    raise self._mismatch("Only a vector or a matrix can be transposed", node)
                return self.at(operand, places[::-1])
            case t.Mul(factors):
                return self._product(factors, places, node.span)
            case t.Matrix(rows):
                if any(self.rank(cell) for row in rows for cell in row):
                    raise InputError("A matrix of blocks is not supported.", node.span)
                cells = t.mapped(node, lambda cell: self.at(cell, ()))
                return _entry(cells, places)
            case t.Pow(t.Call("norm", (inside, t.Num(order))), t.Num(power)) if order == power > 0:
                return self._sum_of_powers(inside, t.Num(power))
            case t.Pow(t.Call("norm", (inside, t.Label("F"))), t.Num(2)):
                return self._sum_of_powers(inside, t.Num(2))
            case t.Pow(base, exponent) if self.rank(base) == 2:
                if not isinstance(base, t.Sym) or base.indices:
                    raise InputError("Only a matrix of the data can have a power.", node.span)
                return t.Call("matrix_power", (self.at(base, places), exponent), span=node.span)
            case t.Big(operator, t.Scope(()), body):
                return self._reduced(operator, body)
            case t.Big(_, _, body):
                return replace(node, body=self.at(body, places))
            case t.Piecewise(values):
                return replace(node, values=tuple(self.at(value, places) for value in values))
            case t.Apply():
                return node
            case t.Call():
                return self._call(node, places)
        return t.mapped(node, lambda child: self.at(child, places))

    def _reduced(self, operator: str, inside: Node, *around: str) -> Node:
        places = self._fresh(self.rank(inside))
        body = self.at(inside, places)
        for function in around:
            body = t.Call(function, (body,), span=inside.span)
        return (
            t.Big(operator, _over(places, inside.span), body, span=inside.span) if places else body
        )

    def _sum_of_powers(self, inside: Node, power: Node) -> Node:
        is_even = (t.whole_number(power) or 1) % 2 == 0
        big = self._reduced("sum", inside, *() if is_even else ("abs",))
        if not self.rank(inside):
            return t.Pow(big, power)
        assert isinstance(big, t.Big)
        return replace(big, body=t.Pow(big.body, power))

    def _call(self, node: t.Call, places: Places) -> Node:
        match node.function, node.arguments:
            case "ones", _:
                return t.ONE
            case "norm", (inside, order):
                return self._norm(inside, order, node)
            case "inner", (one, other):
                inner = self._fresh(max(self.rank(one), self.rank(other)))
                body = t.product(self.at(one, inner), self.at(other, inner))
                return t.Big("sum", _over(inner, node.span), body) if inner else body
            case "trace", (inside,):
                inner = self._fresh(1)
                return t.Big("sum", _over(inner, node.span), self.at(inside, inner * 2))
            case "diag", (inside,) if len(places) == 1:
                return self.at(inside, places * 2)
            case "diag", (inside,):
                same = (t.Relation(places[0], "=", places[1]),)
                entry = t.Call(
                    "diagonal", (self.at(inside, places[:1]), self.at(inside, places[1:]))
                )
                return t.Piecewise((entry, t.ZERO), (same, ()))
            case "entry", (inside, *indices):
                return self.at(inside, tuple(indices))
            case "min" | "max", (inside,):
                return self._reduced(node.function, inside)
        return t.mapped(node, lambda child: self.at(child, places))

    def _norm(self, inside: Node, order: Node, node: Node) -> Node:
        if order == t.ZERO or (self.rank(inside) == 2 and order != t.Label("F")):
            raise InputError("Of such norms, only the Frobenius norm is supported.", node.span)
        if isinstance(order, t.Label) and order.text != "F":
            raise InputError("Write this weighted norm as a quadratic form.", node.span)
        if order in (t.ONE, t.Num(math.inf)) or not self.rank(inside):
            return self._reduced("sum" if order == t.ONE else "max", inside, "abs")
        if order in (t.Num(2), t.Label("F")):
            return t.Call("sqrt", (self._sum_of_powers(inside, t.Num(2)),), span=node.span)
        return t.Pow(self._sum_of_powers(inside, order), t.Div(t.ONE, order), span=node.span)

    def _product(self, factors: tuple[Node, ...], places: Places, span: t.Span) -> Node:
        """Neighbouring tensors share an index, and each run that closes up is summed."""
        runs: list[list[tuple[Node, list[object]]]] = [[]]
        scalars: list[Node] = []
        unshared: list[object] = []
        for factor in factors:
            if not (rank := self.rank(factor)):
                scalars.append(self.at(factor, ()))
                continue
            slots = [object() for _ in range(rank)]
            is_shared = unshared and not (
                len(unshared) == rank == 1 and is_outer(runs[-1][-1][0], factor)
            )
            if is_shared:
                slots[0] = unshared.pop()
            unshared += slots[1:] if is_shared else slots
            runs[-1].append((factor, slots))
            if not unshared:
                runs.append([])
        named: dict[object, Node] = dict(zip(unshared, places, strict=True))
        for run in filter(None, runs):
            shared = list(dict.fromkeys(s for _, slots in run for s in slots if s not in named))
            inner = self._fresh(len(shared))
            named |= zip(shared, inner, strict=True)
            parts = [self.at(factor, tuple(named[slot] for slot in slots)) for factor, slots in run]
            body = t.product(*[part for part in parts if part != t.ONE] or [t.ONE])
            scalars.append(t.Big("sum", _over(inner, span), body, span=span) if inner else body)
        return replace(t.product(*[s for s in scalars if s != t.ONE] or [t.ONE]), span=span)


def _entry(matrix: t.Matrix, places: Places) -> Node:
    cells = [cell for row in matrix.rows for cell in row]
    if not places:
        return cells[0]
    if len(places) == 1:
        matrix = t.Matrix((tuple(cells),), span=matrix.span)
    return t.Call("entry", (matrix, *places), span=matrix.span)
