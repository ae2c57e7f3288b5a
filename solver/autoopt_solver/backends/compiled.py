"""Expressions compiled by CasADi, to be evaluated for many points at once."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import casadi
import numpy as np

from autoopt_solver.algebra.expression import FLOOR_NUDGE, Expr, postorder, variable
from autoopt_solver.problem import Row
from autoopt_solver.run import Run

_CUSP = 1e-100
"""Added under a fractional power, so that a variable held at 0 has a finite slope."""


class Graph:
    """The CasADi twin of each expression, built once however many functions use it."""

    def __init__(self) -> None:
        self._twins: dict[Expr, Any] = {}

    def inputs(self, indices: Iterable[int]) -> Any:
        return self.column([variable(i) for i in indices])

    def column(self, exprs: Sequence[Expr]) -> Any:
        for node in postorder(e for e in exprs if e not in self._twins):
            if node not in self._twins:
                self._twins[node] = _twin(node, [self._twins[arg] for arg in node.args])
        return casadi.vcat([self._twins[expr] for expr in exprs]) if exprs else casadi.SX(0, 1)

    def violations(self, rows: Sequence[Row]) -> Any:
        """How far each row is broken; NaN where it is undefined."""
        bodies = self.column([row.body for row in rows])
        if not rows:
            return bodies
        lower = casadi.DM([row.lower for row in rows])
        upper = casadi.DM([row.upper for row in rows])
        # Comparisons, because fmax would swallow a NaN.
        broken = casadi.if_else(bodies <= upper, 0, bodies - upper)
        broken += casadi.if_else(bodies < lower, lower - bodies, 0)
        for k, row in enumerate(rows):
            if row.when is not None:
                broken[k] = casadi.if_else(self.inputs([row.when]) > 0.5, broken[k], 0)
        return broken


def _twin(node: Expr, args: list[Any]) -> Any:
    match node.op:
        case "var":
            return casadi.SX.sym(f"x{node.data}")
        case "sum" if len(args) > 2:
            return casadi.dot(casadi.SX(node.data[1]), casadi.vcat(args)) + node.offset
        case "sum":
            parts = [a if w == 1 else a * w for w, a in zip(node.data[1], args, strict=True)]
            if not parts:
                return casadi.SX(node.offset)
            result = sum(parts[1:], parts[0])
            return result + node.offset if node.offset else result
        case "mul":
            return args[0] * args[1]
        case "pow":
            return (
                args[0] + _CUSP if node.data % 1 and 0 < node.data < 2 else args[0]
            ) ** node.data
        case "abs":
            return casadi.fabs(args[0])
        case "floor":
            return casadi.floor(args[0] + FLOOR_NUDGE)
        case "max":
            column = casadi.vcat(args)
            return casadi.if_else(casadi.sum1(column) <= math.inf, casadi.mmax(column), math.nan)
        case "if":
            test = args[0]
            holds = test < 0 if node.data == "<" else test <= 0 if node.data == "<=" else test == 0
            return casadi.if_else(holds, args[1], args[2])
    return getattr(casadi, node.op)(args[0])


class Batch:
    """A function from the rows of one array to the rows of another, which charges for its work."""

    def __init__(self, inputs: Any, outputs: Any, run: Run) -> None:
        self._function = casadi.Function("batch", [inputs], [casadi.densify(outputs)])
        self._width = outputs.numel()
        self._buffers: dict[int, tuple[Any, Any]] = {}
        self._run = run
        self.cost = 0.008 * self._function.n_instructions()
        """The work of one point."""

    def __call__(self, points: np.ndarray) -> np.ndarray:
        count = len(points)
        if count not in self._buffers:
            self._buffers[count] = self._function.map(count).buffer()
        # Buffers spare the conversion to CasADi's matrices, which costs more than most functions.
        buffer, trigger = self._buffers[count]
        points = np.ascontiguousarray(points, dtype=float)
        values = np.empty((count, self._width))
        if values.size:
            buffer.set_arg(0, points.reshape(-1).data)
            buffer.set_res(0, values.reshape(-1).data)
            trigger()
        self._run.work += 15 + count * self.cost
        return values
