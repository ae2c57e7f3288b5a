"""Which symbols are vectors or matrices: from the data, the declarations, and how they are used."""

import itertools
from collections.abc import Iterable

from autoopt.notation import tree as t
from autoopt.notation.meaning.scenarios import Chance
from autoopt.notation.meaning.survey import Values
from autoopt.notation.tree import Node

Key = tuple[str, int]
_REDUCING = ("norm", "inner", "trace", "entry", "outcomes", "chance")


def key_of(symbol: t.Sym) -> Key:
    return symbol.name, len(symbol.indices)


def _is_capital(node: Node) -> bool:
    while isinstance(node, t.Transpose | t.Pow):
        node = t.children(node)[0]
    return isinstance(node, t.Sym) and t.stem(node.name).lstrip("\\")[:1].isupper()


def is_outer(left: Node, right: Node) -> bool:
    """Whether two vectors are written as a column and then a row."""
    is_row = isinstance(right, t.Transpose) and not isinstance(right.operand, t.Matrix)
    return is_row and not isinstance(left, t.Transpose | t.Matrix)


class Ranks:
    def __init__(
        self,
        roots: list[Node],
        values: Values,
        declared: dict[str, int],
        sets: set[str],
        variables: set[str],
        capitals: bool = True,
    ) -> None:
        """`declared` gives the full rank of symbols such as that of x in R^n."""
        self.extra: dict[Key, int] = {}  # the dimensions that are not written as indices
        self.scalars: set[Key] = set()  # not to be made vectors merely by their company
        self.variables = variables
        self.capitals = capitals  # the usual guess at capitals, or else the other
        nodes = list(t.walk(*roots))
        symbols = [node for node in nodes if isinstance(node, t.Sym)]
        for goal in t.find(t.Objective, *roots):
            self._pin(
                t.terms_of(goal.body)
            )  # even against "x, y in R^2", which is said of the pair
        for symbol in symbols:
            name, arity = key_of(symbol)
            if name in sets:
                self.extra[name, arity] = 0
            elif name in values:
                self.extra[name, arity] = max(values.rank(name) - arity, 0)
            elif declared.get(name, 0) >= max(arity, 1) and (name, arity) not in self.scalars:
                self.extra[name, arity] = declared[name] - arity
        self._seed_matrices(nodes)
        if self.extra or any(
            t.holds(root, t.Index, t.Transpose, t.Matrix, t.Call) for root in roots
        ):
            self._seed(nodes, symbols)
        self.changed = self.is_needed = any(self.extra.values()) or any(map(_shows_vectors, nodes))
        while self.changed:
            self.changed = False
            for step in (self._infer, self._spread):  # what is certain comes before what is likely
                for node in () if self.changed else nodes:
                    step(node)

    def _seed(self, nodes: list[Node], symbols: list[t.Sym]) -> None:
        indexed = {s.name: len(s.indices) for s in symbols if s.indices}
        loose = {key_of(s) for s in symbols if not s.indices and s.name in indexed}
        for node in nodes:
            if isinstance(node, t.Relation) and node.operator == "in":
                self._pin([node.left] * (node.right == t.Numbers("R")))
            elif isinstance(node, t.Relation):
                sides = t.terms_of(node.left) + t.terms_of(node.right)
                if any(map(_is_reduced, sides)) and len(sides) < 20:
                    self._pin(sides)

            elif isinstance(node, t.Add) and any(map(_is_reduced, node.terms)):
                self._pin(node.terms)
        in_terms = {
            key_of(term)
            for node in nodes
            if isinstance(node, t.Add)
            for term in map(t.unsigned, node.terms)
            if isinstance(term, t.Sym)
        }
        beside = {
            key_of(side)
            for node in nodes
            if isinstance(node, t.Relation) and t.find(t.Index, node)
            for side in (node.left, node.right)
            if isinstance(side, t.Sym)
        }
        in_sums = {key_of(s) for n in nodes if isinstance(n, t.Big) for s in t.find(t.Sym, n)}
        for key in loose - in_terms - beside - in_sums - set(self.extra):
            if not any(
                isinstance(n, t.Objective) and t.unsigned(n.body) == t.Sym(key[0]) for n in nodes
            ):
                self.extra[key] = indexed[key[0]]

    def _seed_matrices(self, nodes: list[Node]) -> None:
        """The A of "Ax <= b", where nothing is transposed."""
        for node in nodes:
            match node:
                case t.Relation(t.Mul((t.Sym(matrix, ()), t.Sym(vector, ()))), _, t.Sym(_, ())):
                    is_given = matrix not in self.variables
                    if is_given and matrix[0] in "ABDEFGHW" and vector.islower():
                        self.extra.setdefault((matrix, 0), 2)

    def _pin(self, terms: Iterable[Node]) -> None:
        for term in map(t.unsigned, terms):
            factors = [factor for factor in t.factors_of(term) if not isinstance(factor, t.Num)]
            match factors:
                case [t.Sym() as symbol] | [t.Pow(t.Sym() as symbol, t.Num())]:
                    self.scalars.add(key_of(symbol))

    def rank(self, node: Node) -> int:
        match node:
            case t.Sym():
                return self.extra.get(key_of(node), 0)
            case t.Num() | t.Index() | t.Label() | t.Apply() | t.Probability():
                return 0
            case t.Matrix(rows):
                return (len(rows) > 1) + (len(rows[0]) > 1)
            case t.Mul(factors):
                return self._product_rank(factors)
            case t.Call("ones"):
                return 1
            case t.Call("diag", (inside,)):
                return 3 - max(self.rank(inside), 1)
            case t.Call(name, arguments) if name in _REDUCING or (
                name in ("min", "max") and not arguments[1:]
            ):
                return 0
            case t.Big(_, scope, body):
                return self.rank(body) if scope.binders else 0
            case t.Piecewise(values):
                return max(map(self.rank, values))
            case t.Relation(left, "in"):
                return self.rank(left)
        return max(map(self.rank, t.children(node)), default=0)

    def _product_rank(self, factors: Iterable[Node]) -> int:
        rank, last = 0, t.ZERO
        for factor in factors:
            if own := self.rank(factor):
                outer = rank == own == 1 and is_outer(last, factor)
                rank, last = rank + own - 2 * bool(rank and not outer), factor  # type: ignore[assignment]
        return rank

    def _is_open(self, node: Node) -> bool:
        return isinstance(node, t.Sym) and key_of(node) not in self.extra

    def _push(self, node: Node, rank: int, firmly: bool = True) -> None:
        """Let the node have this rank, if it has none and its symbols allow it."""
        if self.rank(node):
            return
        match node:
            case t.Sym() if self._is_open(node) and (firmly or key_of(node) not in self.scalars):
                self.extra[key_of(node)], self.changed = rank, True
            case t.Add(terms):
                for term in terms:
                    self._push(term, rank, firmly and term is terms[0])
            case t.Neg(inside) | t.Transpose(inside) | t.Div(inside) | t.Call("each", (inside, _)):
                self._push(inside, rank, firmly)
            case t.Mul(factors) if not any(map(self.rank, factors)):
                self._push(factors[-1], rank, firmly)

    def _infer(self, node: Node) -> None:
        match node:
            case t.Transpose(operand) if not _is_capital(operand):
                self._push(operand, 1)
            case t.Call("norm", (inside, order)):
                self._push(inside, 2 if order == t.Label("F") else 1)
            case t.Call("inner", (one, other)):
                for part in (one, other):
                    self._push(part, max(self.rank(one), self.rank(other), 1))
            case t.Call("trace", (inside,)):
                for factor in t.factors_of(inside):
                    self._push(factor, 2)
            case t.Call("entry", (inside, *indices)):
                self._push(inside, len(indices))
            case t.Call("diag" | "min" | "max", (inside,)) | t.Big(_, t.Scope(()), inside):
                self._push(inside, 1)
            case t.Mul(factors):
                self._product([f for f in factors if not isinstance(f, t.Num | t.Div)])

    def _spread(self, node: Node) -> None:
        match node:
            case t.Add() | t.Relation() | t.Call("each") if rank := self.rank(node):
                for part in t.children(node)[
                    : 1 if getattr(node, "operator", "") == "in" else None
                ]:
                    self._push(part, rank, False)
            case t.Objective(_, body):
                for term in map(t.unsigned, t.terms_of(body)):
                    if self.rank(term) == 1 and isinstance(term, t.Mul):
                        bare = [f for f in term.factors if t.is_letter(f) and self._is_open(f)]
                        self._push(bare[-1] if bare else t.ZERO, 1)
            case Chance(normal=(symbol, mean, spread)) if self.rank(symbol):
                self._push(mean, 1)
                self._push(spread, 2)

    def _product(self, factors: list[Node]) -> None:
        for place, (left, right) in enumerate(itertools.pairwise(factors)):
            is_last = place == len(factors) - 2
            if isinstance(left, t.Transpose) and _is_capital(left):
                self._push(left, 2 if self.capitals and not (_is_capital(right) and is_last) else 1)
            opened = self._product_rank(factors[: place + 1])
            is_row = any(isinstance(f, t.Transpose | t.Matrix) for f in factors[: place + 1])
            if opened == 2 or (opened and is_row):
                is_matrix = _is_capital(right) and not (
                    self.capitals and is_last and t.names_in(right) <= {*"XYZWU"}
                )
                self._push(right, 2 if is_matrix else 1)
            elif opened and t.is_letter(left) and isinstance(right, t.Sym):
                self._push(right, 1, False)  # a number would stand before the vector
            elif (
                self.rank(right)
                and _is_capital(left)
                and not isinstance(right, t.Transpose)
                and right != t.Call("ones", ())
                and left != t.Sym("M")
            ):
                self._push(left.base if isinstance(left, t.Pow) else left, 2)


def _shows_vectors(node: Node) -> bool:
    if isinstance(node, t.Call):
        is_of_entries = node.function in ("min", "max") and not node.arguments[1:]
        return is_of_entries or node.function in ("norm", "inner", "trace", "entry", "diag", "ones")
    return isinstance(node, t.Transpose | t.Matrix) or (
        isinstance(node, t.Big) and not node.scope.binders
    )


def _is_reduced(term: Node) -> bool:
    """Whether a term is surely one number, as a norm or c^T x is."""
    factors = t.factors_of(t.unsigned(term))
    if any(isinstance(f, t.Transpose) and not _is_capital(f) for f in factors[:-1]):
        return True
    last = factors[-1].base if isinstance(factors[-1], t.Pow) else factors[-1]
    return isinstance(last, t.Call) and last.function in ("norm", "inner")
