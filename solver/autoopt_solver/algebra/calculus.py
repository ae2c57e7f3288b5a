"""Symbolic gradients, and the coefficients of quadratic expressions."""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from autoopt_solver.algebra.expression import Expr, branch, call, combine, constant, postorder


def gradient(root: Expr) -> dict[int, Expr]:
    """The partial derivative for each variable. At a kink it is that of one side."""
    incoming: dict[Expr, list[tuple[float, Expr]]] = defaultdict(list)
    incoming[root].append((1.0, constant(1)))
    partials = {}
    for node in reversed(postorder([root])):
        adjoint = combine(incoming[node])
        if node.op == "var":
            partials[node.data] = adjoint
        elif node.op == "sum":
            for weight, term in node.terms:
                incoming[term].append((weight, adjoint))
        else:
            for arg, slope in zip(node.args, _slopes(node), strict=True):
                incoming[arg].append((1.0, adjoint * slope))
    return partials


def _slopes(node: Expr) -> list[Expr]:
    a = node.args[0]
    zero, one = constant(0), constant(1)
    match node.op:
        case "mul":
            return [node.args[1], a]
        case "pow":
            return [node.data * a ** (node.data - 1)]
        case "exp":
            return [node]
        case "log":
            return [a**-1]
        case "sin":
            return [call("cos", a)]
        case "cos":
            return [-call("sin", a)]
        case "tan":
            return [1 + node**2]
        case "asin":
            return [(1 - a**2) ** -0.5]
        case "atan":
            return [(1 + a**2) ** -1]
        case "tanh":
            return [1 - node**2]
        case "erf":
            return [2 / math.sqrt(math.pi) * call("exp", -(a**2))]
        case "abs":
            return [branch(a, "<", -one, one)]
        case "max":
            return [branch(node - arg, "<=", one, zero) for arg in node.args]
        case "if":
            return [zero, branch(a, node.data, one, zero), branch(a, node.data, zero, one)]
    return [zero]


@dataclass(frozen=True)
class Quadratic:
    """offset + sum of linear[i] x_i + sum of products[i, j] x_i x_j, with i <= j."""

    offset: float
    linear: dict[int, float]
    products: dict[tuple[int, int], float]

    def hessian(self, indices: list[int]) -> np.ndarray:
        place = {index: k for k, index in enumerate(indices)}
        matrix = np.zeros((len(indices), len(indices)))
        for (i, j), weight in self.products.items():
            if i in place and j in place:
                matrix[place[i], place[j]] += weight
                matrix[place[j], place[i]] += weight
        return matrix


def quadratic(expr: Expr) -> Quadratic | None:
    """The coefficients of `expr`, if it is a polynomial of degree two at most."""
    offset = expr.offset
    linear: dict[int, float] = defaultdict(float)
    products: dict[tuple[int, int], float] = defaultdict(float)
    for weight, term in expr.terms:
        if term.op == "var":
            linear[term.data] += weight
            continue
        if not is_quadratic_term(term):
            return None
        left, right = term.args[0], term.args[-1]
        offset += weight * left.offset * right.offset
        for one, other in ((left, right), (right, left)):
            for p, x in one.terms:
                linear[x.data] += weight * p * other.offset
        for p, x in left.terms:
            for q, y in right.terms:
                products[min(x.data, y.data), max(x.data, y.data)] += weight * p * q
    return Quadratic(offset, dict(linear), dict(products))


def is_quadratic_term(term: Expr) -> bool:
    is_product = term.op == "mul" or (term.op == "pow" and term.data == 2)
    return is_product and all(arg.is_linear for arg in term.args)


def least_eigenvalue(matrix: np.ndarray) -> float:
    """Of the matrix scaled to a unit diagonal, so that the sign does not depend on units."""
    diagonal = np.diag(matrix)
    flat = diagonal == 0
    if (diagonal < 0).any() or matrix[flat].any():
        return -1.0
    scale = np.sqrt(np.where(flat, 1.0, diagonal))
    return float(np.linalg.eigvalsh(matrix / np.outer(scale, scale)).min(initial=1.0))
