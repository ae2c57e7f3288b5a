"""How far from the origin a polynomial can still be small, so that a proof needs only a box."""

import math
from collections import Counter, defaultdict

import numpy as np
from numpy.polynomial import Polynomial

from autoopt_solver.algebra.expression import Expr, postorder

_Monomials = dict[tuple[int, ...], float]
"""The coefficient of each product of variables, given by its sorted indices."""
_MOST_TERMS = 2000
_HIGHEST_POWER = 12


def radii(expr: Expr, level: float) -> dict[int, float]:
    """For each variable, a size beyond which `expr` exceeds `level`. Empty if none is found.

    By the inequality of means, a product of d factors is no larger in size than the mean of their
    d-th powers. That puts a sum of polynomials, one in the size of each variable, under `expr`.
    """
    monomials = _expanded(expr)
    if monomials is None:
        return {}
    level -= monomials.pop((), 0.0)
    weights = {index: np.zeros(1 + max(map(len, monomials), default=0)) for index in expr.variables}
    for factors, weight in monomials.items():
        powers, degree = Counter(factors), len(factors)
        if weight < 0 or any(power % 2 for power in powers.values()):
            for index, power in powers.items():
                weights[index][degree] -= abs(weight) * power / degree
        elif len(powers) == 1:
            weights[factors[0]][degree] += weight
    floors = {index: Polynomial(row).trim() for index, row in weights.items()}
    if any(floor.coef[-1] <= 0 for floor in floors.values()):
        return {}
    least = {
        index: min(floor(np.append(np.abs(floor.deriv().roots()), 0.0)))
        for index, floor in floors.items()
    }
    room = level - sum(least.values())
    return {
        index: 1.01 * np.abs((floor - least[index] - room).roots()).max() + 1e-6
        for index, floor in floors.items()
    }


def _expanded(expr: Expr) -> _Monomials | None:
    done: dict[Expr, _Monomials] = {}
    for node in postorder([expr]):
        parts = [done[arg] for arg in node.args]
        result: _Monomials = defaultdict(float)
        if node.op == "var":
            result[node.data,] = 1.0
        elif node.op == "sum":
            result[()] = node.offset
            for weight, part in zip(node.data[1], parts, strict=True):
                for factors, coefficient in part.items():
                    result[factors] += weight * coefficient
        elif node.op == "mul" or (node.op == "pow" and node.data in range(_HIGHEST_POWER + 1)):
            result[()] = 1.0
            for part in parts if node.op == "mul" else parts * int(node.data):
                if len(result) * len(part) > _MOST_TERMS:
                    return None
                result = _product(result, part)
        else:
            return None
        done[node] = result
    return done[expr] if all(map(math.isfinite, done[expr].values())) else None


def _product(left: _Monomials, right: _Monomials) -> _Monomials:
    result: _Monomials = defaultdict(float)
    for a, p in left.items():
        for b, q in right.items():
            result[tuple(sorted(a + b))] += p * q
    return result
