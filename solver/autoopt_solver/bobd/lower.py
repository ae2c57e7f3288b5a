"""The lower level: for given upper values, each block goes to the cheapest solver that fits it.

No solve fails. Where the lower level is infeasible it returns a point of small violation, which
the genetic algorithm then ranks by that violation.
"""

from collections.abc import Callable

import casadi
import numpy as np

from autoopt_solver.algebra.curvature import Curvature
from autoopt_solver.backends import highs
from autoopt_solver.backends.compiled import Batch, Graph
from autoopt_solver.bobd.genetic import Box
from autoopt_solver.bobd.structure import Block, blocks, merged
from autoopt_solver.local import LocalSolver, RowLimits
from autoopt_solver.problem import Problem
from autoopt_solver.run import Run


class LowerLevel:
    def __init__(
        self,
        problem: Problem,
        upper: np.ndarray,
        graph: Graph,
        local: Callable[[], LocalSolver],
        run: Run,
    ) -> None:
        self.upper = upper
        self._local = local
        self._run = run
        fixed = frozenset(np.flatnonzero(upper).tolist())
        curvature = Curvature(problem.ranges, fixed)
        parts = blocks(problem, fixed)
        linear = [p for p in parts if not p.is_scalar and p.is_affine(curvature)]
        scalars = [p for p in parts if p.is_scalar]
        self._linear = _Linear(problem, merged(linear), graph, run) if linear else None
        self.scan = _Scan(problem, scalars, graph, run) if scalars else None
        self._nonlinear = ~upper
        self._nonlinear[merged(linear + scalars).variables] = False
        self.cost = sum(part.cost for part in (self._linear, self.scan) if part is not None)
        """The work for one member."""
        if self._nonlinear.any():
            self.cost += local().cost

    def __call__(self, points: np.ndarray, box: Box) -> np.ndarray:
        points = points.copy()
        if self._linear is not None:
            self._linear(points)
        if self.scan is not None:
            self.scan(points, box)
        if self._nonlinear.any():
            for point in points:
                if not self._run.halted():
                    point[:] = self._local().solve(point, self._nonlinear)[0][: len(point)]
        return points


class _Scan:
    """Global search in every one-variable block at once: a grid, and finer ones around its best."""

    GRID, ZOOM, ZOOMS = 13, 6, 7

    def __init__(self, problem: Problem, parts: list[Block], graph: Graph, run: Run) -> None:
        self._indices = np.array([part.variables[0] for part in parts])
        self._integer = problem.integer[self._indices]
        self._run = run
        owner = [k for k, part in enumerate(parts) for _ in part.rows]
        sums = casadi.DM(
            casadi.Sparsity.triplet(len(parts), len(owner), owner, range(len(owner))), 1
        )
        broken = casadi.mtimes(sums, graph.violations(merged(parts).rows))
        values = graph.column([part.objective for part in parts])
        # One number ranks every feasible value ahead of every violation.
        scores = casadi.if_else(broken <= 1e-10, values, 1e200 * broken)
        self._scores = Batch(graph.inputs(range(problem.size)), scores, run)
        evaluations = self.GRID + self.ZOOM * self.ZOOMS
        self.cost = evaluations * (self._scores.cost + 0.012 * problem.size)

    def __call__(self, points: np.ndarray, box: Box, grid: int = GRID, zooms: int = ZOOMS) -> None:
        lower, upper = box.lower[self._indices], box.upper[self._indices]
        best = points[:, self._indices]
        _, lowest = self._best_of(points, best[:, None])
        step = (upper - lower) / (grid - 1)
        trials = np.broadcast_to(
            lower + step * np.arange(grid)[:, None], (len(points), grid, len(step))
        )
        half = self.ZOOM // 2
        offsets = np.array([k for k in range(-half, half + 1) if k])[:, None]
        for _ in range(zooms + 1):
            values, scores = self._best_of(points, np.where(self._integer, trials.round(), trials))
            best, lowest = np.where(scores < lowest, values, best), np.minimum(scores, lowest)
            step = step / (half + 1)
            trials = (best[:, None] + offsets * step).clip(lower, upper)
        points[:, self._indices] = best

    def _best_of(self, points: np.ndarray, trials: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """`trials` is members by tries by blocks."""
        full = np.repeat(points[:, None], trials.shape[1], axis=1)
        full[:, :, self._indices] = trials
        scores = self._scores(full.reshape(-1, points.shape[1])).reshape(trials.shape)
        scores[~np.isfinite(scores)] = np.inf
        self._run.work += 45 + 0.012 * full.size
        member, block = np.arange(len(points))[:, None], np.arange(len(self._indices))
        choice = scores.argmin(axis=1)
        return trials[member, choice, block], scores[member, choice, block]


class _Linear:
    """The linear blocks of many members as one elastic program: a call costs more than a solve."""

    PENALTY = 1e4
    FAR = 1e9

    def __init__(self, problem: Problem, block: Block, graph: Graph, run: Run) -> None:
        self._indices = block.variables
        self._run = run
        self._limits = RowLimits(tuple(block.rows))
        # An unbounded member would spoil the solve for all the others.
        self._lower = np.minimum(problem.lower.clip(-self.FAR), problem.upper)[block.variables]
        self._upper = np.maximum(problem.upper.clip(None, self.FAR), problem.lower)[block.variables]
        self._integer = problem.integer[block.variables]
        own = graph.inputs(block.variables)
        bodies = graph.column([row.body for row in block.rows])
        transposed = casadi.jacobian(bodies, own).T
        cost = casadi.densify(casadi.gradient(graph.column([block.objective]), own))
        data = casadi.vertcat(cost, bodies, casadi.vec(transposed.nz[:]))
        self._data = Batch(graph.inputs(range(problem.size)), data, run)
        # Each row gains two columns of its own, for its excess and its shortfall.
        size, count = len(block.variables), len(block.rows)
        columns, rows = transposed.sparsity().get_triplet()
        self._row_of = np.array(rows, dtype=int)
        rows = np.concatenate([self._row_of, np.repeat(np.arange(count), 2)])
        self._order = np.argsort(rows, kind="stable")
        self._columns = np.concatenate([columns, size + np.arange(2 * count)])[self._order]
        self._lengths = np.bincount(rows, minlength=count)
        self._highs = highs.new_solver()
        self._highs.setOptionValue("presolve", "off")
        self._highs.setOptionValue("mip_max_nodes", 50)
        self.cost = 10_000.0 if self._integer.any() else 8 + 1.2 * len(rows)

    def __call__(self, points: np.ndarray) -> None:
        chunk = 1 if self._integer.any() else 32
        for first in range(0, len(points), chunk):
            if not self._run.halted():
                self._solve(points[first : first + chunk])

    def _solve(self, points: np.ndarray) -> None:
        members, size, count = len(points), len(self._indices), len(self._lengths)
        origin = points.copy()
        origin[:, self._indices] = 0
        data = self._data(origin)
        data[~(abs(data) < 1e14)] = 0
        cost, offsets, entries = (
            data[:, :size],
            data[:, size : size + count],
            data[:, size + count :],
        )
        scale = np.full((members, count), 1e-6)
        np.maximum.at(scale.T, self._row_of, abs(entries).T)
        row_lower, row_upper = ((limit - offsets) / scale for limit in self._limits(points))

        def stacked(own: np.ndarray, elastic: np.ndarray | float) -> np.ndarray:
            whole = np.empty((members, own.shape[-1] + 2 * count))
            whole[:, : own.shape[-1]], whole[:, own.shape[-1] :] = own, elastic
            return whole

        values = stacked(entries / scale[:, self._row_of], np.tile([1.0, -1.0], count))
        program = highs.Matrices(
            stacked(cost / (abs(cost).max(axis=1, keepdims=True) + 1e-300), self.PENALTY).ravel(),
            stacked(self._lower, 0.0).ravel(),
            stacked(self._upper, np.inf).ravel(),
            row_lower.ravel(),
            row_upper.ravel(),
            np.concatenate([[0], np.tile(self._lengths, members).cumsum()]),
            (self._columns + (size + 2 * count) * np.arange(members)[:, None]).ravel(),
            values[:, self._order].ravel(),
            stacked(self._integer, 0.0).ravel(),
        )
        self._run.work += 400 + members * self.cost
        if highs.load(self._highs, program):
            self._highs.run()
            solution = self._highs.getSolution()
            if solution.value_valid:
                points[:, self._indices] = np.reshape(solution.col_value, (members, -1))[:, :size]
