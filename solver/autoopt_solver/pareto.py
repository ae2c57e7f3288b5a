"""The trade-offs between several objectives: exact end points, and an even spread between them.

Each inner point minimises the largest shortfall from a target between the end points (Pascoletti
and Serafini), which also reaches the parts of a front that no weighted sum does. Unless the problem
is linear or convex, NSGA-II supplies the points from which those solves start.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement

import numpy as np

from autoopt_solver import router
from autoopt_solver.algebra.expression import Expr, evaluate, total
from autoopt_solver.problem import Builder, Outcome, Problem, Row, found, tidy
from autoopt_solver.run import Run

Solve = Callable[[Problem], Outcome]
_TIE_BREAK = 1e-4
"""The weight of the sum of the objectives, which rules out points that are only weakly optimal."""


@dataclass(frozen=True)
class Front:
    points: list[np.ndarray]
    method: str


def front(
    problem: Problem, objectives: list[Expr], run: Run, solve: Solve, plain: bool
) -> Front | Outcome:
    """The front, or the outcome that rules one out. `plain`: no followers and no robust rows."""
    ends: list[np.ndarray] = []
    method = ""
    for number, objective in enumerate(objectives, start=1):
        run.report("pareto")
        with run.muted():
            alone = solve(replace(problem, objective=objective))
        if alone.direction is not None:
            return replace(alone, message=f"Objective {number} improves without limit.")
        if alone.x is None and not ends:
            return alone
        ends.append(ends[0] if alone.x is None else alone.x[: problem.size])
        method = method or alone.method
    with run.muted():
        first = _Targets(problem, objectives, ends, run, solve, plain)
        ends = [first.undominated(end) for end in ends]
        targets = _Targets(problem, objectives, ends, run, solve, plain)
        pool = list(ends)
        if targets.needs_population:
            from autoopt_solver.backends.nsga import evolve

            pool += evolve(problem, objectives, ends, run)
            method = "nsga2+ipopt"
        inner = targets.spread(pool)
    return Front(targets.best_of(ends, inner), method)


class _Targets:
    """The problem of getting close to a target, with objectives scaled to the range of the ends."""

    def __init__(
        self,
        problem: Problem,
        objectives: list[Expr],
        ends: list[np.ndarray],
        run: Run,
        solve: Solve,
        plain: bool,
    ) -> None:
        self._problem, self._run, self._solve = problem, run, solve
        table = np.array([evaluate(objectives, end) for end in ends])
        ideal, span = table.min(axis=0), np.ptp(table, axis=0)
        span = np.where(span > 1e-7 * (1 + abs(ideal)), span, 1 + abs(ideal))
        self._scaled = [
            (f - lo) * (1 / s) for f, lo, s in zip(objectives, ideal, span, strict=True)
        ]
        self._corners = (table - ideal) / span
        builder = Builder(problem)
        shortfall = builder.variable()
        targets = [builder.variable() for _ in objectives]
        builder.rows += [
            Row(f - target - shortfall, upper=0)
            for f, target in zip(self._scaled, targets, strict=True)
        ]
        builder.objective = shortfall + _TIE_BREAK * total(self._scaled)
        self._family = builder.build()
        self._local = None
        self.needs_population = False
        if plain and router.linear_form(self._family) is None:
            from autoopt_solver.backends.compiled import Graph
            from autoopt_solver.local import LocalSolver

            box = self._family.tightened
            self._local = LocalSolver(box, run, Graph(), iterations=200)
            self.needs_population = not (box.is_convex and box.is_continuous)

    def _values(self, points: Sequence[np.ndarray]) -> np.ndarray:
        return np.array([evaluate(self._scaled, x) for x in points])

    def _nearest(self, target: np.ndarray, start: np.ndarray) -> np.ndarray | None:
        size = self._problem.size
        if self._run.halted():
            return None
        if self._local is None:
            held = dict(enumerate(target.tolist(), start=size + 1))
            x = self._solve(self._family.holding(held)).x
        else:
            shortfall = (self._values([start]) - target).max()
            free = np.arange(self._family.size) <= size
            x, _ = self._local.solve(np.concatenate([start, [shortfall], target]), free)
        point = found(self._problem, "", [x])
        rounded = tidy(self._problem, point).x
        if point.x is None or rounded is None:
            return None
        return (
            rounded if np.diff(self._values([point.x, rounded]), axis=0).max() < 1e-8 else point.x
        )

    def undominated(self, end: np.ndarray) -> np.ndarray:
        """The end point, or one that ties with it in its own objective and is better in others."""
        [values] = self._values([end])
        other = self._nearest(values, end)
        if other is None:
            return end
        change = self._values([other])[0] - values
        return other if change.max() < 1e-6 and change.min() < -5e-3 else end

    def spread(self, pool: list[np.ndarray]) -> list[np.ndarray]:
        count = len(self._corners)
        parts = 1
        while math.comb(parts + count, count - 1) <= self._run.options.front_size:
            parts += 1
        values, points = self._values(pool), []
        for picks in combinations_with_replacement(range(count), parts):
            if len(set(picks)) > 1:
                target = self._corners[list(picks)].mean(axis=0)
                best = int((values - target).max(axis=1).argmin())
                x = self._nearest(target, pool[best])
                points.append(pool[best] if x is None else x)
                pool.append(points[-1])
                values = np.vstack([values, self._values(pool[-1:])])
        # A local solve that ended above a member of the population is on a false front.
        own = values[len(values) - len(points) :]
        beaten = (values[None] < own[:, None] - 1e-5).all(axis=2).any(axis=1)
        return [x for x, lost in zip(points, beaten, strict=True) if not lost]

    def best_of(self, ends: list[np.ndarray], inner: list[np.ndarray]) -> list[np.ndarray]:
        """The distinct points that none dominates, in the order of the first objective."""
        points = [*ends, *inner]
        values = self._values(points)
        lead = values[:, None] - values[None]
        dominated = ((lead >= -1e-9).all(axis=2) & (lead > 1e-4).any(axis=2)).any(axis=1)
        repeated = np.tril((abs(lead) <= 1e-4).all(axis=2) & ~dominated, -1).any(axis=1)
        kept = np.flatnonzero(~dominated & ~repeated)
        return [points[k] for k in sorted(kept, key=lambda k: values[k].tolist())]
