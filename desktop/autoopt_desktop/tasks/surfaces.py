"""A Pyomo expression in two variables, evaluated on whole arrays of points."""

import functools
import math
import operator
from typing import Any

import numpy as np
from pyomo.core import expr, value

_FUNCTIONS: dict[str, Any] = {
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan": np.arctan,
    "asinh": np.arcsinh,
    "acosh": np.arccosh,
    "atanh": np.arctanh,
    "erf": np.vectorize(math.erf),
}
_FOLDS = (
    (expr.SumExpression, operator.add),
    (expr.ProductExpression, operator.mul),
    (expr.DivisionExpression, operator.truediv),
    (expr.PowExpression, operator.pow),
    (expr.numeric_expr.MaxExpression, np.maximum),
    (expr.numeric_expr.MinExpression, np.minimum),
    (expr.EqualityExpression, operator.eq),
)


class UnplottableError(Exception):
    """The expression has a part that is not known here."""


def evaluate(node: Any, grids: dict[int, np.ndarray]) -> Any:
    """`grids` holds the values of each variable by its id. What is undefined gives NaN."""
    if id(node) in grids:
        return grids[id(node)]
    if not expr.is_potentially_variable(node):
        return np.float64(value(node))
    if not node.is_expression_type():
        raise UnplottableError
    args = [evaluate(arg, grids) for arg in node.args]
    for kind, operation in _FOLDS:
        if isinstance(node, kind):
            return functools.reduce(operation, args)
    if node.is_named_expression_type():
        return args[0]
    if isinstance(node, expr.NegationExpression):
        return -args[0]
    if isinstance(node, expr.Expr_ifExpression):
        return np.where(*args)
    if isinstance(node, expr.InequalityExpression):
        return _below(args[0], args[1], node.strict)
    if isinstance(node, expr.RangedExpression):
        return _below(args[0], args[1], node.strict[0]) & _below(args[1], args[2], node.strict[1])
    if isinstance(node, expr.UnaryFunctionExpression):
        name = node.getname()
        if function := _FUNCTIONS.get(name) or getattr(np, name, None):
            return function(args[0])
    raise UnplottableError


def _below(left: Any, right: Any, strict: bool) -> Any:
    return left < right if strict else left <= right
