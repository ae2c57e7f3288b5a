"""The values of constant expressions and index sets, where the text and the data settle them."""

import itertools
import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.limits import MAX_TERMS
from autoopt.notation.meaning.survey import Values
from autoopt.notation.tree import Node

Where = Mapping[str, Any]
_TESTS: dict[str, Callable[[Any, Any], Any]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
    "!=": operator.ne,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "pi": lambda: math.pi,
    "abs": lambda value: len(value) if isinstance(value, Sequence) else abs(value),
    "mod": operator.mod,
    "min": min,
    "max": max,
}


class UnknownError(Exception):
    """The value depends on a variable, or on data that is missing."""


def value_of(node: Node, values: Values, where: Where) -> Any:
    try:
        return _value(node, values, where)
    except (OverflowError, ZeroDivisionError, ValueError) as error:
        raise undefined(error, node.span) from None
    except (TypeError, KeyError, IndexError):
        raise UnknownError from None


def undefined(error: Exception, span: t.Span | None) -> InputError:
    if isinstance(error, OverflowError):
        return InputError("A number here is larger than the limit of 1e308.", span)
    if isinstance(error, ZeroDivisionError):
        return InputError("There is a division by zero here.", span)
    return InputError("A value here is undefined, like the root of a negative number.", span)


def _value(node: Node, values: Values, where: Where) -> Any:
    def of(part: Node) -> Any:
        return _value(part, values, where)

    match node:
        case t.Num(number):
            return int(number) if number < 2**53 and number % 1 == 0 else number
        case t.Label(text):
            return text
        case t.Index(name):
            return where[name]
        case t.Sym(name, indices) if name in values:
            entry = values.get(name)
            for key in map(of, indices):
                entry = entry[key] if isinstance(entry, dict) else entry[key - 1]
            return entry
        case t.Neg(operand):
            return -of(operand)
        case t.Add(terms):
            return sum(map(of, terms))
        case t.Mul(factors):
            return math.prod(float(of(factor)) for factor in factors)
        case t.Div(top, bottom):
            return of(top) / of(bottom)
        case t.Pow(base, exponent):
            return math.pow(of(base), of(exponent))
        case t.Call(name, arguments) if name in _FUNCTIONS or hasattr(math, name):
            if name != "factorial":
                return _FUNCTIONS.get(name, getattr(math, name, None))(*map(of, arguments))  # type: ignore[misc]
        case t.Transpose(t.Matrix(rows)):
            return of(t.Matrix(tuple(zip(*rows, strict=True))))
        case t.Matrix(rows):
            cells = [[of(cell) for cell in row] for row in rows]
            return cells if cells[1:] and cells[0][1:] else [cell for row in cells for cell in row]
        case t.Listed(items):
            return [tuple(v) if isinstance(v, list) else v for v in map(of, items)]
        case t.Range(start, stop, step):
            return range(math.ceil(of(start)), math.floor(of(stop)) + (1 if step > 0 else -1), step)
        case t.Big("set", scope, body) if (
            cases := cases_of(scope, values, MAX_TERMS // 50)
        ) is not None:
            return list(dict.fromkeys(_value(body, values, case) for case in cases))
        case t.SetOp(kind, left, right):
            return _combined(kind, of(left), of(right))
        case t.Relation(left, sign, right) if sign in _TESTS:
            return _TESTS[sign](of(left), of(right))
    raise UnknownError


def size_of(members: Any) -> int:
    if isinstance(members, range):  # len() fails past 2**63
        return max(0, -((members.start - members.stop) // members.step))
    return len(members)


def _combined(kind: str, left: Sequence[Any], right: Sequence[Any]) -> Sequence[Any]:
    size = size_of(left) * size_of(right) if kind == "times" else size_of(left) + size_of(right)
    if size > MAX_TERMS // 5:
        return range(size)  # only its size is looked at before it is refused
    if kind == "times":
        return list(itertools.product(left, right))
    if kind == "union":
        return list(dict.fromkeys([*left, *right]))
    others = set(right)
    return [member for member in left if (member in others) == (kind == "meet")]


def cases_of(scope: t.Scope, values: Values, most: int) -> list[dict[str, Any]] | None:
    """The values of the indices in each case, or None if these are not known or are too many."""
    budget = itertools.count()

    def cases(binders: Sequence[t.Binder], where: dict[str, Any]) -> Iterator[dict[str, Any]]:
        if not binders:
            if all(value_of(condition, values, where) for condition in scope.conditions):
                yield where
            return
        if binders[0].domain is None:
            raise UnknownError
        for member in value_of(binders[0].domain, values, where):
            parts = member if isinstance(member, tuple) else (member,)
            if next(budget) > most or len(parts) != len(binders[0].names):
                raise UnknownError
            yield from cases(binders[1:], where | dict(zip(binders[0].names, parts, strict=True)))

    try:
        return list(cases(scope.binders, {}))
    except (UnknownError, TypeError):
        return None
