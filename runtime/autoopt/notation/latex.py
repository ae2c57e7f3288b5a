"""The tree as LaTeX, in a normal form that the grammar reads back."""

from collections.abc import Iterable
from decimal import Decimal

from autoopt.notation import tree as t
from autoopt.notation.tree import Node

SIGNS = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne", "in": r"\in", "notin": r"\notin", "sim": r"\sim"}
_SET_SIGNS = {"union": r"\cup", "meet": r"\cap", "minus": r"\setminus", "times": r"\times"}
_FUNCTIONS = {"log": r"\ln", "log10": r"\log_{10}", "log2": r"\log_{2}", "Phi": r"\Phi"}
_FUNCTIONS |= {"probit": r"\Phi^{-1}"} | {
    f"a{name}": rf"\arc{name}" for name in ("sin", "cos", "tan")
}
_FUNCTIONS |= {
    name: f"\\{name}"
    for name in ("sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "exp")
}
_ENCLOSED = {
    "abs": (r"\left|", r"\right|"),
    "floor": (r"\lfloor ", r" \rfloor"),
    "ceil": (r"\lceil ", r" \rceil"),
    "inner": (r"\langle ", r" \rangle"),
    "sqrt": (r"\sqrt{", "}"),
    "min": (r"\min\{", r"\}"),
    "max": (r"\max\{", r"\}"),
}


def numeral(value: float) -> str:
    if value == float("inf"):
        return r"\infty"
    return format(Decimal(repr(value + 0.0)).normalize(), "f")


def latex(node: Node) -> str:
    match node:
        case t.Sym(name, indices):
            return subscripted(name, [_tight(index) for index in indices])
        case t.Num(value):
            return numeral(value)
        case t.Index(text) | t.Label(text):
            return text
        case t.Add(terms):
            signed = (latex(term) for term in terms)
            rest = (f"- {term[1:]}" if term[0] == "-" else f"+ {term}" for term in signed)
            return " ".join([next(signed), *rest])
        case t.Neg(operand):
            return "-" + _enclosed(operand, (t.Add, t.Neg))
        case t.Mul(factors):
            return _product(factors)
        case t.Div(top, bottom):
            return rf"\frac{{{latex(top)}}}{{{latex(bottom)}}}"
        case t.Pow(base, exponent):
            return f"{_base(base)}^{{{latex(exponent)}}}"
        case t.Transpose(operand):
            return rf"{_base(operand)}^{{\top}}"
        case t.Call():
            return _call(node)
        case t.Apply(function, arguments):
            return f"{latex(function)}({_list(arguments)})"
        case t.Matrix(rows):
            cells = r" \\ ".join(_list(row, " & ") for row in rows)
            return rf"\begin{{bmatrix}} {cells} \end{{bmatrix}}"
        case t.Big(operator, scope, body):
            return rf"\{operator}{_limits(scope, operator)} {_enclosed(body, (t.Add, t.Neg))}"
        case t.Piecewise(values, conditions):
            cases = (
                f"{latex(value)} & "
                + (rf"\text{{if }} {_list(when)}" if when else r"\text{otherwise}")
                for value, when in zip(values, conditions, strict=True)
            )
            return r"\begin{cases} " + r" \\ ".join(cases) + r" \end{cases}"
        case t.Probability(events):
            return rf"\mathbb{{P}}({_list(events, '; ')})"
    return _statement(node)


def subscripted(name: str, indices: list[str]) -> str:
    if not indices:
        return name
    if name.endswith("}") and "_{" in name:
        return f"{name[:-1]},{','.join(indices)}}}"
    return f"{name}_{{{','.join(indices)}}}"


def _tight(node: Node) -> str:
    return latex(node).replace(" + ", "+").replace(" - ", "-")


def _list(nodes: Iterable[Node], between: str = ", ") -> str:
    return between.join(map(latex, nodes))


def _enclosed(node: Node, kinds: tuple[type, ...]) -> str:
    return f"({latex(node)})" if isinstance(node, kinds) else latex(node)


def _base(node: Node) -> str:
    is_whole = isinstance(node, t.Num | t.Index | t.Matrix | t.Apply)
    if isinstance(node, t.Sym):
        is_whole = "^" not in node.name
    elif isinstance(node, t.Call):
        is_whole = node.function in ("pi", "norm", "abs", "ones")
    return latex(node) if is_whole else f"({latex(node)})"


def _product(factors: tuple[Node, ...]) -> str:
    text = ""
    for place, factor in enumerate(factors):
        is_last = place == len(factors) - 1
        part = _enclosed(factor, (t.Add, t.Neg) if is_last else (t.Add, t.Neg, t.Big, t.Problem))
        before = factors[place - 1]
        if not place:
            pass
        elif (
            (isinstance(before, t.Num) and isinstance(factor, t.Div))
            or part[0].isdigit()
            or (part[0] == "(" and isinstance(before, t.Sym | t.Index))
        ):
            text += r" \cdot "
        elif not isinstance(before, t.Num):
            text += " "
        text += part
    return text


def _call(node: t.Call) -> str:
    name, arguments = node.function, node.arguments
    match name, arguments:
        case "pi", _:
            return r"\pi"
        case "exp", (t.Num(1),):
            return "e"
        case "ones", _:
            return r"\mathbf{1}"
        case "norm", (inside, order):
            return rf"\left\|{latex(inside)}\right\|_{{{latex(order)}}}"
        case "root", (inside, degree):
            return rf"\sqrt[{latex(degree)}]{{{latex(inside)}}}"
        case "entry", (inside, *indices):
            return subscripted(f"({latex(inside)})", list(map(_tight, indices)))
        case "E", (inside, *_):
            return rf"\mathbb{{E}}[{latex(inside)}]"
        case "each", (left, right):
            return rf"({_base(left)} \odot {_base(right)})"
        case "mod", (left, right):
            return rf"({_base(left)} \bmod {_base(right)})"
        case "factorial", (inside,):
            return f"{_base(inside)}!"
        case "arg", (problem,):
            return rf"\arg{latex(problem)}"
    if name in _ENCLOSED:
        return _list(arguments).join(_ENCLOSED[name])
    return _FUNCTIONS.get(name, rf"\operatorname{{{name}}}") + f"({_list(arguments)})"


def _binder(binder: t.Binder) -> str:
    names = binder.names[0] if len(binder.names) == 1 else f"({', '.join(binder.names)})"
    return names if binder.domain is None else rf"{names} \in {latex(binder.domain)}"


def _scope(scope: t.Scope) -> str:
    conditions = f" : {_list(scope.conditions)}" if scope.conditions else ""
    return ", ".join(map(_binder, scope.binders)) + conditions


def _limits(scope: t.Scope, operator: str) -> str:
    match scope:
        case t.Scope((t.Binder((name,), t.Range(start, stop, 1)),), ()) if operator in (
            "sum",
            "prod",
        ):
            return f"_{{{name}={_tight(start)}}}^{{{_tight(stop)}}}"
    return f"_{{{_scope(scope)}}}" if scope.binders else ""


def _statement(node: Node) -> str:
    match node:
        case t.Relation(left, operator, right):
            return f"{latex(left)} {SIGNS.get(operator, operator)} {latex(right)}"
        case t.ForAll(scope, body):
            return rf"{latex(body)}, \quad \forall {_scope(scope)}"
        case t.Either(options):
            return r" \lor ".join(f"({_list(option, '; ')})" for option in options)
        case t.Robust(uncertain, within, body):
            conditions = f" : {_list(within, '; ')}" if within else ""
            return rf"{latex(body)}, \quad \forall {_list(uncertain)}{conditions}"
        case t.Objective(sense, body):
            return rf"\{sense} {latex(body)}"
        case t.Problem((objective, *_), decides, constraints):
            under = f"_{{{_list(decides)}}}" if decides else ""
            rest = f" : {_list(constraints, '; ')}" if constraints else ""
            return rf"\{objective.sense}{under} \{{{latex(objective.body)}{rest}\}}"
    return _set(node)


def _set(node: Node) -> str:
    match node:
        case t.Range(start, stop, step):
            first = t.whole_number(start)
            if first is not None and t.whole_number(stop) == first + step:
                return rf"\{{{_list((start, stop))}\}}"
            second = f"{first + step}, " if step != 1 and first is not None else ""
            return rf"\{{{latex(start)}, {second}\dots, {latex(stop)}\}}"
        case t.Listed(items):
            return rf"\{{{_list(items)}\}}"
        case t.Interval(low, high, relations):
            return "[("[relations[0] == ">"] + _list((low, high)) + "])"[relations[1] == "<"]
        case t.Numbers(kind, sign):
            return rf"\mathbb{{{kind}}}" + (f"_{{{SIGNS.get(sign, sign)} 0}}" if sign else "")
        case t.Space(base, sizes):
            return f"{latex(base)}^{{" + _list(sizes, r" \times ") + "}"
        case t.SetOp(operator, left, right):
            return f"{latex(left)} {_SET_SIGNS[operator]} {latex(right)}"
        case t.Builder(element, conditions):
            return rf"\{{{latex(element)} : {_list(conditions, '; ')}\}}"
    return r"\dots"
