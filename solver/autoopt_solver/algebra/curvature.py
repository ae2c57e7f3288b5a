"""Proofs of convexity: composition rules, quadratic forms, norms and a few well-known patterns."""

import math

import numpy as np

from autoopt_solver.algebra.calculus import is_quadratic_term, least_eigenvalue, quadratic
from autoopt_solver.algebra.expression import Expr, combine
from autoopt_solver.algebra.intervals import Ranges, domain, sign, trend

_ROUNDING = -1e-11


class Curvature:
    """Curvature in the variables that are not `fixed`, for every value of those that are.

    `known` must hold the range of every node asked about. A `side` of 1 asks whether an expression
    is convex, and -1 whether it is concave. False means only that no proof was found.
    """

    def __init__(self, known: Ranges, fixed: frozenset[int] = frozenset()) -> None:
        self._known = known
        self._fixed = fixed
        self._proved: dict[tuple[Expr, int], bool] = {}

    def is_affine(self, expr: Expr) -> bool:
        if expr.op == "var" or expr.variables <= self._fixed:
            return True
        if expr.op == "mul" and not any(a.variables <= self._fixed for a in expr.args):
            return False
        return expr.op in ("sum", "mul") and all(self.is_affine(a) for a in expr.args)

    def bends(self, expr: Expr, side: int) -> bool:
        if expr.op == "var" or expr.variables <= self._fixed:
            return True
        if (expr, side) not in self._proved:
            self._proved[expr, side] = self._prove(expr, side)
        return self._proved[expr, side]

    def offenders(self, expr: Expr, side: int) -> list[Expr]:
        """The terms that keep `expr` from being shown convex (1) or concave (-1)."""
        wrong = [t for w, t in expr.terms if not self.bends(t, side if w > 0 else -side)]
        products = [t for t in wrong if is_quadratic_term(t)]
        if products:
            form = quadratic(combine((w, t) for w, t in expr.terms if is_quadratic_term(t)))
            assert form is not None
            indices = sorted({i for pair in form.products for i in pair} - self._fixed)
            if least_eigenvalue(side * form.hessian(indices)) >= _ROUNDING:
                return [t for t in wrong if not is_quadratic_term(t)]
        return wrong

    def _prove(self, node: Expr, side: int) -> bool:
        if node.op == "sum":
            return not self.offenders(node, side)
        if node.op == "mul":
            return self._product(node, side)
        if node.op == "max":
            return side > 0 and all(self.bends(a, 1) for a in node.args)
        inner = node.args[0]
        if side > 0 and (self._is_norm(node) or self._is_log_sum_exp(node)):
            return True
        if self._outer_side(node) != side:
            return False
        if self.is_affine(inner):
            return True
        direction = trend(node, 0, self._known)
        # Where the argument can leave the domain, what remains of the box must be convex too.
        convex_domain = self._known[inner][0] >= domain(node)[0] or side * direction < 0
        return direction != 0 and convex_domain and self.bends(inner, side * direction)

    def _outer_side(self, node: Expr) -> int:
        lo, hi = self._known[node.args[0]]
        half = sign((lo, hi))
        match node.op:
            case "exp" | "abs":
                return 1
            case "log":
                return -1
            case "atan" | "tanh" | "erf":
                return -half
            case "sin" | "cos" if hi - lo <= math.pi + 1e-12:
                return -sign(self._known[node])
            case "pow" if node.data % 1:
                return -1 if 0 < node.data < 1 else 1
            case "pow" if node.data % 2 == 0:
                return 1 if node.data > 0 or half else 0
            case "pow":
                return half
        return 0

    def _product(self, node: Expr, side: int) -> bool:
        for a, b in (node.args, node.args[::-1]):
            if a.variables <= self._fixed:
                factor = sign(self._known[a])
                return self.is_affine(b) or (factor != 0 and self.bends(b, side * factor))
            if side > 0 and b.op == "log" and self._is_entropy(a, b.args[0]):
                return True
            if side > 0 and b.op == "pow" and b.data == -1 and self._is_perspective(a, b.args[0]):
                return True
        if is_quadratic_term(node):
            form = quadratic(node)
            assert form is not None
            hessian = form.hessian(sorted(node.variables - self._fixed))
            return least_eigenvalue(side * hessian) >= _ROUNDING
        return side < 0 and self._geometric_degree(node) <= 1 + 1e-12

    def _is_entropy(self, factor: Expr, argument: Expr) -> bool:
        """x log(c x)."""
        scaled = argument.offset == 0 and len(argument.terms) == 1 and argument.terms[0][0] > 0
        same = argument is factor or (scaled and argument.terms[0][1] is factor)
        return same and self.is_affine(factor)

    def _is_perspective(self, top: Expr, bottom: Expr) -> bool:
        """A sum of squares over a positive concave function."""
        return self._known[bottom][0] >= 0 and self.bends(bottom, -1) and self._is_squares(top)

    def _geometric_degree(self, node: Expr) -> float:
        """The sum of the exponents in a product of roots of concave functions, or infinity."""
        if node.op == "mul":
            return sum(self._geometric_degree(a) for a in node.args)
        is_root = node.op == "pow" and 0 < node.data < 1 and self.bends(node.args[0], -1)
        return node.data if is_root else math.inf

    def _is_norm(self, node: Expr) -> bool:
        if node.op != "pow" or not 0 < node.data < 1:
            return False
        return self._is_squares(node.args[0]) if node.data == 0.5 else self._is_powers(node)

    def _is_powers(self, root: Expr) -> bool:
        """Whether a root is of a sum of non-negative convex functions, raised to its inverse."""
        inner = root.args[0]
        return inner.offset >= 0 and all(
            weight > 0
            and term.op == "pow"
            and math.isclose(term.data * root.data, 1)
            and self._is_magnitude(term.args[0], term.data)
            for weight, term in inner.terms
        )

    def _is_magnitude(self, base: Expr, exponent: float) -> bool:
        even = exponent % 2 == 0 and self.is_affine(base)
        return even or (self._known[base][0] >= 0 and self.bends(base, 1))

    def _is_squares(self, expr: Expr) -> bool:
        if self._is_powers(expr**0.5):
            return True
        form = quadratic(expr)
        if form is None:
            return False
        indices = sorted(expr.variables)
        edge = np.array([[form.linear.get(i, 0.0) for i in indices]])
        matrix = np.block([[form.hessian(indices), edge.T], [edge, np.array([[2 * form.offset]])]])
        return least_eigenvalue(matrix) >= _ROUNDING

    def _is_log_sum_exp(self, node: Expr) -> bool:
        inner = node.args[0]
        return (
            node.op == "log"
            and inner.offset >= 0
            and all(w > 0 and t.op == "exp" and self.bends(t.args[0], 1) for w, t in inner.terms)
        )
