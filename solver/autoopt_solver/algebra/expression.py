"""Immutable expression graphs over numbered variables.

Equal expressions are one object, so shared subexpressions are evaluated and compiled once, and a
node can key a dictionary by identity. The constructors below keep sums flat and fold constants.

| op | args | data |
| --- | --- | --- |
| `var` | | the index |
| `sum` | the terms | (constant, coefficients); a constant is a sum of no terms |
| `mul` | two factors | |
| `pow` | the base | the exponent |
| `max` | two or more | |
| `if` | test, then, else | the test's relation to zero: `<`, `<=` or `==` |
| a key of FUNCTIONS | one | |
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any
from weakref import WeakValueDictionary

FLOOR_NUDGE = 1e-12
"""Dividing by a constant becomes multiplying by its inverse, and 49 * (1 / 49) is just under 1."""

FUNCTIONS: dict[str, Callable[[float], float]] = {
    "exp": math.exp,
    "log": math.log,
    "sin": math.sin,
    "cos": math.cos,
    "tan": math.tan,
    "asin": math.asin,
    "atan": math.atan,
    "tanh": math.tanh,
    "erf": math.erf,
    "abs": abs,
    "floor": lambda a: float(math.floor(a + FLOOR_NUDGE)),
}
JUMPS = frozenset({"floor", "if"})
NONSMOOTH = JUMPS | {"abs", "max"}


class Expr:
    __slots__ = ("__weakref__", "args", "data", "op", "variables")

    def __init__(self, op: str, args: tuple["Expr", ...], data: Any) -> None:
        self.op = op
        self.args = args
        self.data = data
        self.variables: frozenset[int] = (
            frozenset((data,)) if op == "var" else frozenset().union(*[a.variables for a in args])
        )

    @property
    def is_constant(self) -> bool:
        return self.op == "sum" and not self.args

    @property
    def is_linear(self) -> bool:
        return self.op == "var" or (self.op == "sum" and all(a.op == "var" for a in self.args))

    @property
    def offset(self) -> float:
        return self.data[0] if self.op == "sum" else 0.0

    @property
    def terms(self) -> list[tuple[float, "Expr"]]:
        """The coefficients and terms that, with `offset`, add up to this expression."""
        if self.op == "sum":
            return list(zip(self.data[1], self.args, strict=True))
        return [(1.0, self)]

    def __add__(self, other: "Expr | float") -> "Expr":
        return combine([(1.0, self), (1.0, as_expr(other))])

    def __sub__(self, other: "Expr | float") -> "Expr":
        return combine([(1.0, self), (-1.0, as_expr(other))])

    def __rsub__(self, other: float) -> "Expr":
        return combine([(-1.0, self)], other)

    def __neg__(self) -> "Expr":
        return combine([(-1.0, self)])

    def __mul__(self, other: "Expr | float") -> "Expr":
        return multiply(self, as_expr(other))

    def __pow__(self, exponent: float) -> "Expr":
        if exponent == 1:
            return self
        return constant(1) if exponent == 0 else _folded("pow", (self,), float(exponent))

    __radd__ = __add__
    __rmul__ = __mul__


_nodes: WeakValueDictionary[tuple[Any, ...], Expr] = WeakValueDictionary()


def _node(op: str, args: tuple[Expr, ...], data: Any = None) -> Expr:
    key = (op, args, data)
    node = _nodes.get(key)
    if node is None:
        node = _nodes[key] = Expr(op, args, data)
    return node


def _folded(op: str, args: tuple[Expr, ...], data: Any = None) -> Expr:
    if all(a.is_constant for a in args):
        return constant(_compute(op, [a.offset for a in args], data))
    return _node(op, args, data)


@cache
def variable(index: int) -> Expr:
    return Expr("var", (), int(index))


def constant(value: float) -> Expr:
    return _node("sum", (), (float(value), ()))


def as_expr(value: Expr | float) -> Expr:
    return value if isinstance(value, Expr) else constant(value)


def combine(terms: Iterable[tuple[float, Expr]], offset: float = 0.0) -> Expr:
    """The weighted sum of `terms`, plus `offset`."""
    weights: dict[Expr, float] = {}
    for weight, term in terms:
        if term.op == "sum":
            offset += weight * term.data[0]
            for inner_weight, inner in zip(term.data[1], term.args, strict=True):
                weights[inner] = weights.get(inner, 0.0) + weight * inner_weight
        else:
            weights[term] = weights.get(term, 0.0) + weight
    kept = {term: float(weight) for term, weight in weights.items() if weight != 0}
    if offset == 0 and list(kept.values()) == [1]:
        return next(iter(kept))
    return _node("sum", tuple(kept), (float(offset), tuple(kept.values())))


def total(terms: Iterable[Expr]) -> Expr:
    return combine((1.0, term) for term in terms)


def multiply(left: Expr, right: Expr) -> Expr:
    if left.is_constant:
        return combine([(left.offset, right)])
    if right.is_constant:
        return combine([(right.offset, left)])
    (p, a), (q, b) = _scale_and_core(left), _scale_and_core(right)
    return combine([(p * q, a**2 if a is b else _node("mul", (a, b)))])


def _scale_and_core(expr: Expr) -> tuple[float, Expr]:
    return expr.terms[0] if len(expr.args) == 1 and expr.offset == 0 else (1.0, expr)


def call(function: str, argument: Expr) -> Expr:
    return _folded(function, (argument,))


def maximum(arguments: Iterable[Expr]) -> Expr:
    distinct = tuple(dict.fromkeys(arguments))
    return distinct[0] if len(distinct) == 1 else _folded("max", distinct)


def branch(test: Expr, relation: str, then: Expr, otherwise: Expr) -> Expr:
    """`then` where `test relation 0` holds, and `otherwise` elsewhere."""
    if test.is_constant:
        return then if _holds(test.offset, relation) else otherwise
    return _node("if", (test, then, otherwise), relation)


def postorder(roots: Iterable[Expr]) -> list[Expr]:
    """Every node once, arguments before their users."""
    done: dict[Expr, None] = {}
    for root in roots:
        stack = [(root, iter(root.args))]
        while stack and root not in done:
            node, pending = stack[-1]
            for arg in pending:
                if arg not in done:
                    if arg.args:
                        stack.append((arg, iter(arg.args)))
                        break
                    done[arg] = None
            else:
                done[node] = None
                stack.pop()
    return list(done)


def with_args(node: Expr, args: Sequence[Expr]) -> Expr:
    """The operation of `node` on other arguments."""
    if tuple(args) == node.args:
        return node
    match node.op:
        case "sum":
            return combine(zip(node.data[1], args, strict=True), node.offset)
        case "mul":
            return multiply(*args)
        case "max":
            return maximum(args)
        case "if":
            return branch(args[0], node.data, args[1], args[2])
    return _folded(node.op, tuple(args), node.data)


def rewrite(roots: Sequence[Expr], rule: Callable[[Expr, list[Expr]], Expr]) -> list[Expr]:
    """Rebuild from the leaves up; `rule` gets each old node and its new arguments."""
    new: dict[Expr, Expr] = {}
    for node in postorder(roots):
        new[node] = rule(node, [new[a] for a in node.args])
    return [new[root] for root in roots]


def substitute(roots: Sequence[Expr], values: Mapping[int, Expr | float]) -> list[Expr]:
    def rule(node: Expr, args: list[Expr]) -> Expr:
        if node.op == "var" and node.data in values:
            return as_expr(values[node.data])
        return with_args(node, args)

    return rewrite(roots, rule)


def evaluate(roots: Sequence[Expr], point: Iterable[float]) -> list[float]:
    """The values at `point`; NaN where an expression is undefined."""
    x = [float(v) for v in point]
    values: dict[Expr, float] = {}
    for node in postorder(roots):
        if node.op == "var":
            values[node] = x[node.data]
        else:
            values[node] = _compute(node.op, [values[a] for a in node.args], node.data)
    return [values[root] for root in roots]


def _holds(test: float, relation: str) -> bool:
    return test < 0 if relation == "<" else test <= 0 if relation == "<=" else test == 0


def _compute(op: str, args: list[float], data: Any) -> float:
    try:
        match op:
            case "sum":
                return sum(map(float.__mul__, data[1], args)) + data[0]
            case "mul":
                return args[0] * args[1]
            case "pow":
                return math.pow(args[0], data)
            case "max":
                return math.nan if any(map(math.isnan, args)) else max(args)
            case "if":
                return args[0] if math.isnan(args[0]) else args[1 if _holds(args[0], data) else 2]
        return FUNCTIONS[op](args[0])
    except (ValueError, OverflowError):
        return math.nan
