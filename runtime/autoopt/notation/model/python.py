"""Expressions and sets as Python. Of the user's text, only made-up names and quoted labels pass."""

import builtins
import keyword
import math
import re
import unicodedata
from collections.abc import Hashable, Iterable

from pyomo.core import ConcreteModel

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.meaning.ranks import key_of
from autoopt.notation.model.helpers import HELPERS, IMPORTS
from autoopt.notation.tree import Node

_RESERVED = {*keyword.kwlist, *dir(builtins), *HELPERS, *IMPORTS, *dir(ConcreteModel)}
_RESERVED |= {"model", "pyo", "solutions", "statistics", "config", "doc", "objective", "within"}
_RESERVED |= {"decides", "for_all", "at_least", "normal", "probability", "result", "variable"}
_RESERVED |= {"Disjunction", "solve", "solution", "point", "value"}
_MARKS = {"+": "_plus", "-": "_minus", "*": "_star", "'": "_prime"}
_PYOMO = frozenset(
    ("sin", "cos", "tan", "sinh", "cosh", "tanh", "asin", "acos", "atan", "asinh", "acosh", "atanh")
) | {"exp", "log", "log10", "sqrt", "floor", "ceil"}
_RECIPROCALS = {"cot": "tan", "sec": "cos", "csc": "sin"}
_LONG = 50  # Python's compiler recurses on a chain of operators
SUM, PRODUCT, UNARY, POWER, ATOM = range(5)


def number(value: float) -> str:
    if math.isinf(value):
        return "math.inf" if value > 0 else "-math.inf"
    return repr(int(value)) if value % 1 == 0 and abs(value) < 1e15 else repr(value)


class Names:
    def __init__(self) -> None:
        self._given: dict[Hashable, str] = {}
        self._taken = set(_RESERVED)

    def of(self, thing: Hashable, wish: str) -> str:
        if thing not in self._given:
            name = base = _identifier(wish)
            suffix = 1
            while name in self._taken:
                name, suffix = f"{base}_{suffix if suffix > 1 else ''}", suffix + 1
            self._taken.add(name)
            self._given[thing] = name
        return self._given[thing]


def _identifier(latex: str) -> str:
    text = re.sub(r"\\(bar|hat|tilde|underline|check|dot)\{(.*?)\}", r"\2_\1", latex)
    text = re.sub(r"\\math(it|cal|normal)", "", text)
    text = "".join(_MARKS.get(letter, letter) for letter in unicodedata.normalize("NFKD", text))
    text = "_".join(re.findall(r"[A-Za-z0-9]+", re.sub("[\u0300-\u036f]", "", text)))
    return text if text[:1].isalpha() else f"v{text}"


class Python:
    def __init__(self, variables: frozenset[str], sets: set[str]) -> None:
        self.variables, self.sets = variables, sets
        self.names = Names()
        self.owners: dict[str, str] = {}  # the block of each variable that is not the model's
        self.declared: dict[Node, str] = {}  # the index sets that are components of the model
        self.tables: dict[str, str] = {}  # matrices in the text, and those derived from data

    def varies(self, *nodes: Node) -> bool:
        return any(isinstance(n, t.Sym) and n.name in self.variables for n in t.walk(*nodes))

    def datum(self, name: str) -> str:
        return self.names.of(("datum", name), name)

    def index(self, name: str) -> str:
        return self.names.of(("index", name), name)

    def component(self, symbol: t.Sym) -> str:
        name = self.names.of(("variable", key_of(symbol)), symbol.name)
        return f"{self.owners.get(symbol.name, 'model')}.{name}"

    def code(self, node: Node, level: int = SUM) -> str:
        text, own = self._code(node)
        return text if own >= level else f"({text})"

    def _list(self, nodes: Iterable[Node]) -> str:
        return ", ".join(map(self.code, nodes))

    def _code(self, node: Node) -> tuple[str, int]:
        match node:
            case t.Sym(name, indices):
                head = self.component(node) if name in self.variables else self.datum(name)
                return head + (f"[{self._list(indices)}]" if indices else ""), ATOM
            case t.Num(value):
                return number(value), ATOM
            case t.Index(name):
                return self.index(name), ATOM
            case t.Label(text):
                return ascii(text), ATOM
            case t.Add(terms) if len(terms) > _LONG:
                return f"sum([{self._list(terms)}])", ATOM
            case t.Add((first, *rest)):
                return self.code(first) + "".join(map(self._term, rest)), SUM
            case t.Neg(operand):
                return f"-{self.code(operand, PRODUCT)}", PRODUCT
            case t.Mul(factors) if len(factors) > _LONG:
                return f"math.prod([{self._list(factors)}], start=1.0)", ATOM
            case t.Mul((first, *rest)):
                return " * ".join(
                    [self.code(first, PRODUCT), *(self.code(f, UNARY) for f in rest)]
                ), PRODUCT
            case t.Div(top, bottom):
                return f"{self.code(top, PRODUCT)} / {self.code(bottom, UNARY)}", PRODUCT
            case t.Pow(base, exponent):
                is_small = t.whole_number(exponent) in range(5) and not t.children(base)
                if is_small or self.varies(node):
                    return f"{self.code(base, ATOM)} ** {self.code(exponent, POWER)}", POWER
                return f"math.pow({self._list((base, exponent))})", ATOM  # never a huge integer
            case t.Big():
                return self._big(node), ATOM
            case t.Call():
                return self._call(node)
            case t.Piecewise(values, conditions):
                return self._cases(list(zip(values, conditions, strict=True))), ATOM
            case t.Matrix(rows):
                return f"({self._list(cell for row in rows for cell in row)})", ATOM
            case t.Apply(function, arguments):
                return f"{self.datum(function.name)}({self._arguments(function, arguments)})", ATOM
        raise InputError("This cannot stand in an expression.", node.span)

    def _arguments(self, function: t.Sym, arguments: tuple[Node, ...]) -> str:
        return self._list((*function.indices, *arguments))

    def _term(self, term: Node) -> str:
        if isinstance(term, t.Neg):
            return f" - {self.code(term.operand, PRODUCT)}"
        return f" + {self.code(term, PRODUCT)}"

    def _big(self, node: t.Big) -> str:
        scope, body = node.scope, node.body
        while isinstance(body, t.Big) and body.operator == node.operator and not scope.conditions:
            if set(t.bound_names(scope)) & set(t.bound_names(body.scope)):
                break
            scope, body = (
                t.Scope(scope.binders + body.scope.binders, body.scope.conditions),
                body.body,
            )
        loops = " ".join(self.loops(scope))
        if node.operator == "prod":
            return f"math.prod(({self.code(body)} {loops}), start=1.0)"
        function = {"sum": "sum", "set": "members"}.get(node.operator) or self._extreme(
            node.operator, body
        )
        return f"{function}({self.code(body)} {loops})"

    def _extreme(self, sense: str, *parts: Node) -> str:
        return {"max": "largest", "min": "smallest"}[sense] if self.varies(*parts) else sense

    def key(self, names: Iterable[str]) -> str:
        return ", ".join(map(self.index, names))

    def loops(self, scope: t.Scope) -> list[str]:
        lines = [
            f"for {self.key(binder.names)} in {self.members(binder.domain or t.Dots())}"
            for binder in scope.binders
        ]
        tests = " and ".join(map(self.test, scope.conditions))
        return [*lines, f"if {tests}"] if tests else lines

    def members(self, node: Node) -> str:
        if node in self.declared:
            return self.declared[node]
        match node:
            case t.Range(start, stop, step):
                return f"between({self._list((start, stop))}{f', {step}' * (step != 1)})"
            case t.Listed(items):
                return f"[{self._list(items)}]"
            case t.Sym():
                return f"members({self.code(node)})"
            case t.Call("axis", (t.Label(name), t.Num(position), _)):
                return f"axis({self.datum(name)}, {int(position)})"
            case t.Call("outcomes", (t.Label(name),)):
                return f"list({self.chances(name)})"
            case t.Big("set"):
                return self._big(node)
            case t.SetOp(kind, left, right):
                one, other = self.members(left), self.members(right)
                return {
                    "union": f"members([*{one}, *{other}])",
                    "meet": f"[item for item in {one} if item in {other}]",
                    "minus": f"[item for item in {one} if item not in {other}]",
                    "times": f"[(one, other) for one in {one} for other in {other}]",
                }[kind]
        raise InputError("An index must run over a finite set.", node.span)

    def chances(self, name: str) -> str:
        return self.names.of(("chances", name), f"{name}_chance")

    def test(self, node: Node) -> str:
        match node:
            case t.Either(options):
                return "(" + " or ".join(" and ".join(map(self.test, o)) for o in options) + ")"
            case t.Relation(left, "in" | "notin" as sign, right):
                return f"{self.code(left)} {sign.replace('not', 'not ')} {self.members(right)}"
            case t.Relation(left, sign, right) if sign in t.FLIPPED:
                return f"{self.code(left)} {'==' if sign == '=' else sign} {self.code(right)}"
        raise InputError("This cannot be a condition.", node.span)

    def _cases(self, cases: list[tuple[Node, tuple[Node, ...]]]) -> str:
        if not cases:
            return "math.nan"
        (value, conditions), otherwise = cases[0], self._cases(cases[1:])
        return self._branch(conditions, self.code(value), otherwise)

    def _branch(self, conditions: tuple[Node, ...], then: str, otherwise: str) -> str:
        if len(then) + len(otherwise) > 200_000:
            raise InputError(
                "This function has too many cases.", conditions[0].span if conditions else None
            )
        for condition in reversed(conditions):
            match condition:
                case _ if not self.varies(condition):
                    then = f"({then} if {self.test(condition)} else {otherwise})"
                case t.Either(options):
                    rest = otherwise
                    for option in reversed(options):
                        rest = self._branch(option, then, rest)
                    then = rest
                case t.Relation(left, "in", t.Interval(low, high, (above, below))):
                    ends = t.Relation(left, above, low), t.Relation(left, below, high)
                    then = self._branch(ends, then, otherwise)
                case t.Relation(left, "!=", right):
                    then = self._branch((t.Relation(left, "=", right),), otherwise, then)
                case t.Relation(_, sign) if sign in t.FLIPPED:
                    then = f"pyo.Expr_if({self.test(condition)}, {then}, {otherwise})"
                case _:
                    raise InputError("This condition must be a comparison.", condition.span)
        return then

    def _table(self, code: str) -> str:
        return self.tables.setdefault(code, self.names.of(("table", code), "matrix"))

    def _call(self, node: t.Call) -> tuple[str, int]:
        name, arguments, varies = node.function, node.arguments, self.varies(node)
        if rewritten := _in_plainer_terms(node):
            return self._code(rewritten)
        match name, arguments:
            case "pi", _:
                return "math.pi", ATOM
            case "chance", (t.Label(symbol), index):
                return f"{self.chances(symbol)}[{self.code(index)}]", ATOM
            case "entry", (t.Matrix(rows), *places):
                cells = ", ".join(f"[{self._list(row)}]" for row in rows)
                table = (
                    f"indexed([{cells}], None, None)" if places[1:] else f"indexed({cells}, None)"
                )
                is_fixed = not t.names_in(arguments[0]) and not t.free_indices(arguments[0])
                return f"{self._table(table) if is_fixed else table}[{self._list(places)}]", ATOM
            case "matrix_power", (t.Sym(matrix, places), exponent) if not varies:
                table = self._table(f"matrix_power({self.datum(matrix)}, {self.code(exponent)})")
                return f"{table}[{self._list(places)}]", ATOM
            case "abs", (t.Sym(members),) if members in self.sets:
                return f"len({self.members(arguments[0])})", ATOM
            case "abs", _:
                function = "abs"
            case "min" | "max", _:
                return f"{self._extreme(name, node)}([{self._list(arguments)}])", ATOM
            case "mod", (left, right) if not varies:
                return f"{self.code(left, ATOM)} % {self.code(right, ATOM)}", PRODUCT
            case "probit", _ if not varies:
                function = "NormalDist().inv_cdf"
            case "gamma", _ if not varies:
                function = "math.gamma"
            case _ if name in _PYOMO or name == "erf":
                function = (
                    f"math.{name}" if not varies else "erf" if name == "erf" else f"pyo.{name}"
                )
            case _:
                raise InputError(
                    "This function is supported only for numbers, not variables.", node.span
                )
        return f"{function}({self._list(arguments)})", ATOM


def _in_plainer_terms(node: t.Call) -> Node | None:
    def call(name: str, *arguments: Node) -> Node:
        return t.Call(name, arguments, span=node.span)

    match node.function, node.arguments:
        case "cot", (inside,):
            return t.Div(call("cos", inside), call("sin", inside))
        case "sec" | "csc", (inside,):
            return t.Div(t.ONE, call(_RECIPROCALS[node.function], inside))
        case "log2", (inside,):
            return t.Div(call("log", inside), call("log", t.Num(2)))
        case "root", (inside, degree):
            is_odd = (t.whole_number(degree) or 0) % 2
            root = t.Pow(call("abs", inside) if is_odd else inside, t.Div(t.ONE, degree))
            return (
                t.Piecewise((root, t.Neg(root)), ((t.Relation(inside, ">=", t.ZERO),), ()))
                if is_odd
                else root
            )
        case "sign", (inside,):
            tests = tuple((t.Relation(inside, sign, t.ZERO),) for sign in "><")
            return t.Piecewise((t.ONE, t.Neg(t.ONE), t.ZERO), (*tests, ()))
        case "Phi", (inside,):
            return t.Div(
                t.Add((t.ONE, call("erf", t.Div(inside, call("sqrt", t.Num(2)))))), t.Num(2)
            )
        case "factorial", (inside,):
            return call("gamma", t.Add((inside, t.ONE)))
        case "each", factors:
            return t.Mul(factors)
        case "diagonal", (inside, _):
            return inside
    return None
