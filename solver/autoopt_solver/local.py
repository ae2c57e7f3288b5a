"""Local solves of any problem on Ipopt: in some of its variables, and on one smooth piece."""

import math

import numpy as np

from autoopt_solver.algebra.expression import Expr, call, rewrite, total, with_args
from autoopt_solver.algebra.intervals import INF
from autoopt_solver.backends.compiled import Batch, Graph
from autoopt_solver.backends.ipopt import Ipopt, Limits
from autoopt_solver.lifting import lift, pressures
from autoopt_solver.problem import Builder, Problem, Row
from autoopt_solver.run import Run

_FIRM = 100.0


class LocalSolver:
    """Compiled once. Whole-numbered variables and the choice of pieces stay as in the start."""

    def __init__(self, problem: Problem, run: Run, graph: Graph, iterations: int = 60) -> None:
        self.problem = problem
        lifted = lift(problem, interior=True)
        self.smooth = lifted.problem
        full, self.has_ripples = _with_dials(lifted.problem)
        self._full = full
        self._complete = Batch(
            graph.inputs(range(problem.size)), graph.column(lifted.definitions), run
        )
        self._ipopt = Ipopt(
            graph.inputs(range(full.size)),
            graph.column([full.objective]),
            graph.column([row.body for row in full.rows]),
            run,
            iterations,
        )
        self.cost = 25 * self._ipopt.iteration_cost
        """The work of a typical solve."""
        pushed = pressures(self.smooth)
        roots = [
            n for n in self.smooth.nodes if n.op == "pow" and 0 < n.data < 1 and 1 in pushed[n]
        ]
        self._cusps = np.zeros(self.smooth.size, dtype=bool)
        self._cusps[[n.args[0].data for n in roots if n.args[0].op == "var"]] = True
        self._limits = RowLimits(full.rows)
        pairs = [(k, i) for k, row in enumerate(full.rows) for i in row.body.variables]
        self._row_of, self._column_of = np.array(pairs, dtype=int).reshape(-1, 2).T

    def completed(self, x: np.ndarray) -> np.ndarray:
        """`x` with the values of the smooth form's added variables, unless it has them already."""
        if len(x) == self.smooth.size:
            return x
        return np.concatenate([x, np.nan_to_num(self._complete(x[None])[0])])

    def solve(
        self,
        x: np.ndarray,
        free: np.ndarray | None = None,
        relax: bool = False,
        trend: bool = False,
        roam: bool = True,
    ) -> tuple[np.ndarray, bool]:
        """A point of the smooth form, and whether Ipopt converged there.

        `relax` lets the user's integers be fractional, and `trend` leaves out the ripples.
        Without `roam` the objective outweighs the barrier, which keeps `x` in its basin.
        """
        full, size = self._full, self.problem.size
        start = np.append(self.completed(x), [0.0 if trend else 1.0, 1.0 if roam else _FIRM])
        start[:-2] = np.clip(start[:-2], self.smooth.lower, self.smooth.upper)
        moving = ~full.integer
        moving[:size] |= relax
        moving[self._limits.switches] = moving[-2:] = False
        if free is not None:
            moving[: len(free)] &= free
        moving &= full.lower < full.upper
        if not moving.any():
            return start[:-2], True
        [row_lower], [row_upper] = self._limits(start[None])
        # A row that no moving variable can mend would only make Ipopt fail.
        reach = np.bincount(self._row_of, moving[self._column_of], len(row_lower))
        row_lower[reach == 0], row_upper[reach == 0] = -INF, INF
        # Ipopt refuses more equations than unknowns, and ignores the objective at equally many.
        equations = row_lower == row_upper
        if equations.sum() >= moving.sum() + (free is not None):
            row_lower, row_upper = row_lower - 1e-9 * equations, row_upper + 1e-9 * equations
        box = np.where(moving, full.lower, start), np.where(moving, full.upper, start)
        result, converged = self._ipopt(start, Limits(*box, row_lower, row_upper))
        return np.where(np.isfinite(result), result, start).clip(*box)[:-2], converged

    def polish(self, x: np.ndarray, roam: bool = False) -> tuple[list[np.ndarray], bool]:
        """Local optima from `x`, and whether Ipopt converged.

        A costly root holds its variable at 0 with an infinite slope, on which Ipopt cannot
        converge, so a variable that starts there or gets there is kept there.
        """
        start = self.completed(x)
        held = self._cusps & (start < 1e-9)
        free = ~held if held.any() else None
        point, converged = self.solve(np.where(held, 0.0, start), free, roam=roam)
        points = [point, self.on_bounds(point, 1e-7)]
        if not converged:
            arrived = self._cusps & (point < 1e-4)
            free = ~arrived if (arrived != held).any() else None
            if free is not None or held.any():
                point, converged = self.solve(
                    np.where(arrived & ~held, 0.0, point), free, roam=roam
                )
                points += [point, self.on_bounds(point, 1e-7)]
        return [point[: self.problem.size] for point in points], converged

    def on_bounds(self, point: np.ndarray, distance: float) -> np.ndarray:
        lower, upper = self.smooth.lower, self.smooth.upper
        near = distance * np.maximum(1, abs(point))
        return np.where(point - lower < near, lower, np.where(upper - point < near, upper, point))


class RowLimits:
    """The limits of rows at given points: a conditional row that is switched off has none."""

    def __init__(self, rows: tuple[Row, ...]) -> None:
        self._lower = np.array([row.lower for row in rows], dtype=float)
        self._upper = np.array([row.upper for row in rows], dtype=float)
        self._conditional = np.array([row.when is not None for row in rows], dtype=bool)
        self.switches = np.array([row.when for row in rows if row.when is not None], dtype=int)

    def __call__(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        off = np.zeros((len(points), len(self._lower)), dtype=bool)
        off[:, self._conditional] = points[:, self.switches] < 0.5
        return np.where(off, -INF, self._lower), np.where(off, INF, self._upper)


def _with_dials(problem: Problem) -> tuple[Problem, bool]:
    """The problem with two more variables: the height of the objective's ripples, and its weight.

    Ripples are waves of many periods. At height 0 what remains is the trend beneath them.
    """
    builder = Builder(problem)
    amplitude, weight = builder.variable(0, 1), builder.variable(1, _FIRM)

    def rule(node: Expr, args: list[Expr]) -> Expr:
        new = with_args(node, args)
        if node.op in ("sin", "cos"):
            lo, hi = problem.ranges[node.args[0]]
            if hi - lo > 4 * math.pi:
                return new * amplitude
        return new

    [objective] = rewrite([problem.objective], rule)
    builder.objective = weight * objective
    builder.rows = [_in_logarithms(row, problem) for row in problem.rows]
    return builder.build(), objective is not problem.objective


def _in_logarithms(row: Row, problem: Problem) -> Row:
    """A floor under a long product, as one under a sum, which a Newton step can follow."""
    if len(row.body.terms) != 1:
        return row
    [(weight, product)] = row.body.terms
    least, most = sorted((limit - row.body.offset) / weight for limit in (row.lower, row.upper))
    factors = [product]
    while any(factor.op == "mul" for factor in factors):
        factors = [part for f in factors for part in (f.args if f.op == "mul" else [f])]
    if len(factors) < 5 or least <= 0 or any(problem.ranges[f][0] < 0 for f in factors):
        return row
    return Row(total(call("log", f) for f in factors), math.log(least), math.log(most), row.when)
