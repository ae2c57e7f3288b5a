"""The independent check: a point is put into the Pyomo model as written, with Pyomo's arithmetic.

Nothing here uses the translated expressions, so a fault in them or in a solver cannot pass.
"""

import math
from statistics import NormalDist
from typing import Any

import numpy as np
from pyomo.core import Block, Constraint, Objective, SOSConstraint
from pyomo.core.expr.numeric_expr import Expr_ifExpression, NegationExpression, SumExpression
from pyomo.core.expr.numvalue import native_types, value

from autoopt_solver.intake.model import (
    Model,
    active,
    complementarity_cases,
    is_marked,
    limits,
    members,
    sos_zero_sets,
)
from autoopt_solver.problem import excess
from autoopt_solver.solution import TOLERANCE


class Check:
    """The objectives, the activity of each ordinary constraint and the largest violation.

    The optimality of followers and the worst case of robust rows take solves of their own, and
    are established by `bilevel` and `robust`.
    """

    def __init__(self, model: Model, x: np.ndarray) -> None:
        point = x.tolist()
        self._values = {id(var): point[i] for i, var in model.variables.items()}
        self._is_linear = model.problem.is_linear
        self.objectives: list[float] = []
        self.activities: dict[str, tuple[float, float, float]] = {}
        """Each constraint's lower limit, value and upper limit."""
        self._expected: list[float] = []
        self.violation = max(
            self._block(model.source, leading=True),
            *(self._variable(model.variables[i]) for i in model.names),
            0.0,
        )
        self.objectives = self.objectives or [0.0]
        self.objectives[0] += model.leader.senses[0] * sum(self._expected)
        if not all(map(math.isfinite, self.objectives)):
            self.violation = math.inf

    def _variable(self, var: Any) -> float:
        x = self._values[id(var)]
        lower, upper = var.bounds
        outside = excess(
            x, -math.inf if lower is None else lower, math.inf if upper is None else upper
        )
        return outside if var.is_continuous() else max(outside, abs(x - round(x)))

    def _block(self, block: Any, leading: bool, record: bool = True) -> float:
        if is_marked(block, "for_all"):
            return 0.0
        if is_marked(block, "at_least"):
            return self._normal(block) if is_marked(block, "normal") else self._scenarios(block)
        leading = leading and not is_marked(block, "decides")
        for objective in active(block, Objective) if leading else ():
            number = self._number(objective.expr)
            if hasattr(block, "probability"):
                self._expected.append(float(block.probability) * int(objective.sense) * number)
            else:
                self.objectives.append(number)
        violations = [0.0]
        for constraint in active(block, Constraint):
            lower, body, upper = limits(constraint)
            activity = self._number(body)
            over = excess(activity, lower, upper)
            if over > 0 and self._is_linear:
                over = excess(activity, lower, upper, self._size(body))
            violations.append(over)
            if record:
                self.activities[constraint.name] = (lower, activity, upper)
        for sos in active(block, SOSConstraint):
            cases = [[(0.0, var, 0.0) for var in zeros] for zeros in sos_zero_sets(sos)]
            violations.append(self._best_case(cases))
        for pair in active(block, "Complementarity"):
            violations.append(self._best_case(complementarity_cases(pair)))
        for disjunction in active(block, "Disjunction"):
            count = sum(self._number(d.binary_indicator_var) for d in disjunction.disjuncts)
            violations.append(excess(count, 1, 1 if disjunction.xor else math.inf))
        chosen = [d for d in active(block, "Disjunct") if self._number(d.binary_indicator_var)]
        violations += [self._block(b, leading, record) for b in [*chosen, *active(block, Block)]]
        return max(violations)

    def _best_case(self, cases: list[list[tuple[float, Any, float]]]) -> float:
        return min(
            max((excess(self._number(body), lo, hi) for lo, body, hi in case), default=0.0)
            for case in cases
        )

    def _scenarios(self, block: Any) -> float:
        """The least tolerance under which enough of the scenarios hold."""
        missing, worst = float(block.at_least), 0.0
        for violation, probability in sorted(
            (self._block(s, False, record=False), s.probability) for s in active(block, Block)
        ):
            if missing > TOLERANCE:
                missing, worst = missing - probability, violation
        return worst if missing <= TOLERANCE else math.inf

    def _normal(self, block: Any) -> float:
        variables, means, covariance = block.normal
        keys = [id(var) for var in members(variables)]
        centre = np.array(means, dtype=float)
        worst = 0.0
        for constraint in active(block, Constraint):
            lower, body, upper = limits(constraint)
            probes = []
            for data in [centre, *(centre + np.eye(len(keys)))]:
                self._values.update(zip(keys, data.tolist(), strict=True))
                probes.append(self._number(body))
            slopes = np.array(probes[1:]) - probes[0]
            deviation = math.sqrt(max(slopes @ np.array(covariance) @ slopes, 0.0))
            safety = NormalDist().inv_cdf(block.at_least) * deviation
            worst = max(worst, excess(probes[0], lower + safety, upper - safety))
        return worst

    def _size(self, expr: Any) -> float:
        """The sum of the sizes of the terms."""
        if isinstance(expr, SumExpression | NegationExpression):
            return sum(map(self._size, expr.args))
        return abs(self._number(expr))

    def _number(self, expr: Any) -> float:
        try:
            return float(self._evaluate(expr))
        except (ArithmeticError, ValueError, TypeError):
            return math.nan

    def _evaluate(self, node: Any) -> Any:
        if type(node) in native_types:
            return node
        if node.is_variable_type():
            return node.value if node.fixed else self._values[id(node)]
        if not node.is_expression_type():
            return value(node)
        if isinstance(node, Expr_ifExpression):
            return self._evaluate(node.args[1 if self._evaluate(node.args[0]) else 2])
        result = node._apply_operation([self._evaluate(arg) for arg in node.args])
        if isinstance(result, complex):
            raise ValueError("a fractional power of a negative number")
        return result
