"""Pyomo expressions as expression graphs."""

import math
from collections.abc import Callable
from functools import reduce
from typing import Any

from pyomo.core.expr import numeric_expr, relational_expr
from pyomo.core.expr.numvalue import native_types, value

from autoopt_solver.algebra.expression import (
    FUNCTIONS,
    Expr,
    branch,
    call,
    combine,
    constant,
    maximum,
    multiply,
)
from autoopt_solver.options import ModelError

_DERIVED: dict[str, Callable[[Expr], Expr]] = {
    "sqrt": lambda a: a**0.5,
    "log10": lambda a: call("log", a) * (1 / math.log(10)),
    "ceil": lambda a: -call("floor", -a),
    "acos": lambda a: math.pi / 2 - call("asin", a),
    "sinh": lambda a: 0.5 * (call("exp", a) - call("exp", -a)),
    "cosh": lambda a: 0.5 * (call("exp", a) + call("exp", -a)),
    "asinh": lambda a: call("log", a + (a**2 + 1) ** 0.5),
    "acosh": lambda a: call("log", a + (a**2 - 1) ** 0.5),
    "atanh": lambda a: 0.5 * (call("log", 1 + a) - call("log", 1 - a)),
}


class Translator:
    def __init__(self, column: Callable[[Any], Expr]) -> None:
        self._column = column
        self.variable_powers: list[tuple[Expr, Expr]] = []
        """Each a**b that became exp(b log a), which loses the points where a is negative."""

    def __call__(self, node: Any) -> Expr:
        if type(node) in native_types:
            return _number(node)
        if node.is_variable_type():
            return _number(node.value) if node.fixed else self._column(node)
        if not node.is_potentially_variable():
            return _number(value(node, exception=False))
        if node.is_named_expression_type():
            return self(node.expr)
        if isinstance(node, numeric_expr.SumExpression):
            return combine([self._term(arg) for arg in node.args])
        if isinstance(node, numeric_expr.Expr_ifExpression):
            return self._branch(node.args[0], self(node.args[1]), self(node.args[2]))
        return self._operation(node, [self(arg) for arg in node.args])

    def _term(self, node: Any) -> tuple[float, Expr]:
        if type(node) is numeric_expr.MonomialTermExpression and type(node.args[0]) in native_types:
            return node.args[0], self(node.args[1])
        return 1.0, self(node)

    def _operation(self, node: Any, args: list[Expr]) -> Expr:
        if isinstance(node, numeric_expr.ProductExpression):
            return reduce(multiply, args)
        if isinstance(node, numeric_expr.NegationExpression):
            return -args[0]
        if isinstance(node, numeric_expr.DivisionExpression):
            return args[0] * args[1] ** -1
        if isinstance(node, numeric_expr.PowExpression):
            return self._power(*args)
        if isinstance(node, numeric_expr.MaxExpression):
            return maximum(args)
        if isinstance(node, numeric_expr.MinExpression):
            return -maximum(-arg for arg in args)
        name = node.getname()
        if isinstance(node, numeric_expr.UnaryFunctionExpression):
            if name in FUNCTIONS:
                return call(name, args[0])
            if name in _DERIVED:
                return _DERIVED[name](args[0])
        raise ModelError(f"The solver does not support the function '{name}'.")

    def _power(self, base: Expr, exponent: Expr) -> Expr:
        if exponent.is_constant:
            return base**exponent.offset
        self.variable_powers.append((base, exponent))
        if base.is_constant and base.offset < 0:
            # Real only at whole exponents, where the cosine supplies the sign.
            return call("cos", math.pi * exponent) * call("exp", exponent * math.log(-base.offset))
        return call("exp", exponent * call("log", base))

    def _branch(self, test: Any, then: Expr, otherwise: Expr) -> Expr:
        if isinstance(test, relational_expr.RangedExpression):
            low, middle, high = (self(arg) for arg in test.args)
            first, second = ("<" if strict else "<=" for strict in test.strict)
            inner = branch(middle - high, second, then, otherwise)
            return branch(low - middle, first, inner, otherwise)
        if isinstance(test, relational_expr.InequalityExpression):
            relation = "<" if test.strict else "<="
        elif isinstance(test, relational_expr.EqualityExpression):
            relation = "=="
        else:
            return branch(self(test), "==", otherwise, then)
        return branch(self(test.args[0]) - self(test.args[1]), relation, then, otherwise)


def _number(number: Any) -> Expr:
    if number is None or isinstance(number, complex | str):
        raise ModelError("A parameter or a fixed variable of the model has no real value.")
    return constant(number)
