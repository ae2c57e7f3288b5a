"""The small Pyomo dialect that the language model writes: its GBNF grammar, and its LaTeX.

A model's text is only ever parsed. Every node is looked up in the lists below, so an import, an
attribute, a string or an unknown call is refused, and nothing is evaluated.
"""

import ast
import json
import re
from collections.abc import Iterable
from decimal import Decimal

from autoopt.errors import InputError

DOMAINS = {
    "Reals": r"\mathbb{R}",
    "NonNegativeReals": r"\mathbb{R}_+",
    "Integers": r"\mathbb{Z}",
    "NonNegativeIntegers": r"\mathbb{N}",
    "Binary": r"\{0, 1\}",
}
FUNCTIONS = {
    "abs": r"\left|{}\right|",
    "sqrt": r"\sqrt{{{}}}",
    "plus": "{}^+",
    "minus": "{}^-",
    **{name: rf"\{name}({{}})" for name in ("exp", "log", "ln", "sin", "cos", "tan")},
}
SENSES = {"minimize": r"\min", "maximize": r"\max"}
KEYWORDS = {*DOMAINS, *FUNCTIONS, *SENSES, "sum", "norm", "RangeSet", "for", "in"}

_RELATIONS = {ast.LtE: r"\le", ast.GtE: r"\ge", ast.Eq: "=", ast.Lt: "<", ast.Gt: ">"}
_GREEK = re.compile(
    "alpha|beta|[Gg]amma|[Dd]elta|(?:var)?epsilon|zeta|eta|[Tt]heta|kappa|[Ll]ambda|mu|nu|[Xx]i"
    "|[Pp]i|rho|[Ss]igma|tau|[Pp]hi|varphi|chi|[Pp]si|[Oo]mega|ell"
)
_NAME = re.compile(r"([A-Za-z]+)(?:(\d+)|_([A-Za-z0-9]+)|_)?")
_SUM, _PRODUCT, _POWER, _ATOM = range(4)

_GBNF = r"""
root ::= objective ("\n" objective)* ("\n" row)*
objective ::= ("minimize" | "maximize") "(" sum ")"
row ::= sum test (relation sum)? each* | symbol ("," (symbol | "..."))+ test
test ::= relation sum | " in " (domain | values)
relation ::= "<=" | ">=" | "==" | "<" | ">"
each ::= " for " [A-Za-z] " in " ("RangeSet(" sum "," sum ")" | values | name | "...")
values ::= "{" sum ("," sum)* "}"
sum ::= "-"? product ([-+] (product | "..."))*
product ::= power ([*/] power)*
power ::= atom ("**" "-"? atom)?
atom ::= number | symbol ".T"? | "(" sum ")" | call | "[" list ("," list)* "]"
list ::= "[" sum ("," sum)* "]"
call ::= "sum(" sum each+ ")" | "norm(" sum "," [12] ")" | function "(" sum ")"
symbol ::= name ("[" index ("," index)* "]")? | ("plus(" | "minus(") name ")"
index ::= [A-Za-z] ([-+] [0-9])? | [0-9]{1,3}
"""
_ANY_NAME = '[A-Za-z]{1,24} ([0-9]{1,3} | "_" [A-Za-z0-9]{1,24})?'


def grammar(numbers: Iterable[str], names: Iterable[str] = ()) -> str:
    """The dialect in GBNF, with no numbers but these and, if any are given, no other names."""
    choices = {"domain": DOMAINS, "function": FUNCTIONS, "number": {*numbers} or "0", "name": names}
    rules = {rule: " | ".join(map(json.dumps, sorted(words))) for rule, words in choices.items()}
    return _GBNF + "".join(f"{rule} ::= {body or _ANY_NAME}\n" for rule, body in rules.items())


def to_latex(code: str) -> str:
    """The formulation in `code`, one statement a line, in notation that the grammar reads."""
    objectives, rows = [], []
    for line in filter(None, map(str.strip, code.splitlines())):
        try:
            # Brackets make a list of "x,y>=0" and a comprehension of "x[i]>=0 for i in I".
            source = "[" + re.sub(r"\blambda\b", "lambda_", line) + "]"
            if not re.fullmatch(r"[-+*/<>=,.\w ()\[\]{}]*", line, re.ASCII):
                raise ValueError(line)
            match ast.parse(source, mode="eval").body:
                case ast.List([ast.Call(ast.Name(sense), [body], [])]) if sense in SENSES:
                    objectives.append(rf"{SENSES[sense]} \quad & {_latex(body)}")
                case ast.List([*names, ast.Compare() as row]):
                    rows.append(", ".join([*map(_latex, names), _relation(row)]))
                case ast.ListComp(ast.Compare() as row, ranges):
                    written = ", ".join(map(_range, ranges))
                    rows.append(rf"{_relation(row)} \quad \forall {written}")
                case _:
                    raise ValueError(line)
        except (SyntaxError, ValueError, KeyError, RecursionError, MemoryError) as error:
            raise InputError(f"its line {line[:60]!r} is outside the dialect") from error
    if not objectives:
        raise InputError("it has no objective")
    rows = [(r"\text{s.t.} \quad & " if i == 0 else "& ") + row for i, row in enumerate(rows)]
    return "\\begin{aligned}\n" + " \\\\\n".join(objectives + rows) + "\n\\end{aligned}"


def _relation(row: ast.Compare) -> str:
    parts = [_latex(row.left)]
    for sign, side in zip(row.ops, row.comparators, strict=True):
        is_member = isinstance(sign, ast.In)
        parts += [r"\in", _set(side)] if is_member else [_RELATIONS[type(sign)], _latex(side)]
    return " ".join(parts)


def _set(node: ast.expr) -> str:
    match node:
        case ast.Set(members):
            return rf"\{{{', '.join(map(_latex, members))}\}}"
        case ast.Name(name):
            return DOMAINS.get(name) or _name(name)
    raise ValueError(node)


def _range(each: ast.comprehension, below_sum: bool = False) -> str:
    match each:
        case ast.comprehension(ast.Name(name), values, [], 0):
            index = _name(name)
        case _:
            raise ValueError(each)
    match values:
        case ast.Call(ast.Name("RangeSet"), [first, last], []):
            between = "}^{" if below_sum else r", \dots, "
            return f"{index} = {_latex(first)}{between}{_latex(last)}"
        case ast.Constant(value) if value is ...:
            return index
    return rf"{index} \in {_set(values)}"


def _name(name: str, *indices: str) -> str:
    if not (parts := _NAME.fullmatch(name)) or name in KEYWORDS:
        raise ValueError(name)
    base, mark = parts[1], parts[2] or parts[3]
    if len(base) > 1:
        base = f"\\{base}" if _GREEK.fullmatch(base) else rf"\mathit{{{base}}}"
    if mark and mark.isalpha() and len(mark) > 2:
        mark = rf"\text{{{mark}}}"
    marks = ",".join([mark, *indices] if mark else indices)
    return f"{base}_{{{marks}}}" if marks else base


def _latex(node: ast.expr, binding: int = _SUM) -> str:
    """`node` in LaTeX, in parentheses if it binds less tightly than its place needs."""
    text, strength = _expression(node)
    return f"({text})" if strength < binding else text


def _expression(node: ast.expr) -> tuple[str, int]:
    match node:
        case ast.Constant(value) if value is ...:
            return r"\dots", _ATOM
        case ast.Constant(int() | float() as value) if not isinstance(value, bool):
            if not (number := Decimal(repr(value))).is_finite():
                raise ValueError(value)
            return f"{number:f}", _ATOM
        case ast.Name(name):
            return _name(name), _ATOM
        case ast.Subscript(ast.Name(name), index):
            indices = index.elts if isinstance(index, ast.Tuple) else [index]
            return _name(name, *map(_latex, indices)), _ATOM
        case ast.Attribute(matrix, "T"):
            return rf"{_latex(matrix, _ATOM)}^\top", _POWER
        case ast.List(rows) if rows and all(isinstance(row, ast.List) for row in rows):
            cells = (" & ".join(map(_latex, row.elts)) for row in rows if isinstance(row, ast.List))
            return r"\begin{bmatrix} " + r" \\ ".join(cells) + r" \end{bmatrix}", _ATOM
        case ast.UnaryOp(ast.USub(), operand):
            return f"-{_latex(operand, _PRODUCT)}", _SUM
        case ast.BinOp(left, operator, right):
            return _operation(left, operator, right)
        case ast.Call(ast.Name("sum"), [ast.GeneratorExp(body, ranges)], []):
            signs = "".join(rf"\sum_{{{_range(each, below_sum=True)}}} " for each in ranges)
            return signs + _latex(body, _SUM if _is_sum(body) else _PRODUCT), _SUM
        case ast.Call(ast.Name("norm"), [body, ast.Constant(1 | 2 as order)], []):
            return rf"\|{_latex(body)}\|_{order:d}", _ATOM
        case ast.Call(ast.Name(name), [argument], []):
            strength = _ATOM if name in ("abs", "sqrt") else _POWER
            return FUNCTIONS[name].format(_latex(argument)), strength
    raise ValueError(node)


def _is_sum(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "sum"


def _operation(left: ast.expr, operator: ast.operator, right: ast.expr) -> tuple[str, int]:
    match operator:
        case ast.Add() | ast.Sub():
            sign = "+" if isinstance(operator, ast.Add) else "-"
            return (
                f"{_latex(left)} {sign} {_latex(right, _SUM if _is_sum(right) else _PRODUCT)}",
                _SUM,
            )
        case ast.Mult() | ast.Div() if isinstance(left, ast.UnaryOp):
            # Python reads -2*x as (-2)*x; the sign goes in front of the whole product.
            if not isinstance(left.op, ast.USub):
                raise ValueError(left)
            return f"-{_operation(left.operand, operator, right)[0]}", _SUM
        case ast.Mult():
            first, second = _latex(left, _PRODUCT), _latex(right, _PRODUCT)
            # Side by side, two numbers would merge and a name would seem to call a bracket.
            needs_dot = second[0].isdigit() or second.startswith(r"\frac")
            needs_dot |= second[0] == "(" and not isinstance(left, ast.Constant)
            return first + (r" \cdot " if needs_dot else " ") + second, _PRODUCT
        case ast.Div():
            return rf"\frac{{{_latex(left)}}}{{{_latex(right)}}}", _POWER
        case ast.Pow():
            return f"{_latex(left, _ATOM)}^{{{_latex(right)}}}", _POWER
    raise ValueError(operator)
