"""A smallest set of requirements that cannot hold together."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from math import comb

import numpy as np

from autoopt_solver import router
from autoopt_solver.algebra.expression import constant
from autoopt_solver.algebra.intervals import INF
from autoopt_solver.backends import highs
from autoopt_solver.problem import Problem
from autoopt_solver.run import Run
from autoopt_solver.solution import Conflict

_Item = tuple[str, str]
"""A field of Conflict, and a name."""
_SOLVES = {"linear": 1500, "integer": 200, "nonlinear": 60}
_NODES = 300
_COEFFICIENTS = 2_000_000
"""The search gives up after this many solves, or after loading this many coefficients in all."""


def find_conflict(
    problem: Problem, names: dict[int, str], run: Run, known: bool = True
) -> Conflict | None:
    """An irreducible conflict; in a small linear problem, also one with the fewest rows.

    `known` says that `problem` itself was proved infeasible, and not just an extension of it.
    """
    if problem.is_linear and not problem.is_continuous and not problem.is_conditional:
        relaxed = replace(problem, integer=np.zeros_like(problem.integer), objective=constant(0))
        problem = relaxed if highs.solve(relaxed, run).status == "infeasible" else problem
    search = _Search(problem, names, run)
    rows = [("rows", name) for name in dict.fromkeys(r.name for r in problem.rows) if name]
    others = [
        (kind, name)
        for kind, present in (
            ("lower_bounds", problem.lower > -INF),
            ("upper_bounds", problem.upper < INF),
            ("integers", problem.integer),
        )
        for index, name in names.items()
        if present[index]
    ]
    if not known and not search.conflicts(rows + others):
        return None
    needed = search.reduce(others, rows, changed=True)
    if problem.is_linear:
        needed = search.fewer(others, rows, len(needed)) or needed
    needed += search.reduce(needed, others, changed=True)
    if search.exhausted:
        return None
    kinds = ("rows", "lower_bounds", "upper_bounds", "integers")
    return Conflict(*(tuple(name for kind, name in needed if kind == k) for k in kinds))


class _Search:
    def __init__(self, problem: Problem, names: dict[int, str], run: Run) -> None:
        self._problem = replace(problem, objective=constant(0))
        self._names = names
        self._run = run
        kind = "linear" if problem.is_continuous else "integer"
        size = problem.size + sum(len(row.variables) for row in problem.rows)
        allowed = _SOLVES[kind if problem.has_linear_rows else "nonlinear"]
        self._solves = min(allowed, _COEFFICIENTS // max(size, 1))
        self.exhausted = False

    def conflicts(self, items: Sequence[_Item]) -> bool:
        self._solves -= 1
        self.exhausted = self._solves < 0 or self._run.halted()
        if self.exhausted:
            return True
        kept = set(items)

        def dropped(kind: str) -> np.ndarray:
            mask = np.zeros(self._problem.size, dtype=bool)
            mask[[i for i, name in self._names.items() if (kind, name) not in kept]] = True
            return mask

        part = replace(
            self._problem,
            lower=np.where(dropped("lower_bounds"), -INF, self._problem.lower),
            upper=np.where(dropped("upper_bounds"), INF, self._problem.upper),
            integer=self._problem.integer & ~dropped("integers"),
            rows=tuple(r for r in self._problem.rows if r.name is None or ("rows", r.name) in kept),
        )
        if not part.is_continuous and (form := router.linear_form(part)) is not None:
            # Without their bounds, whole numbers can be branched on for ever.
            return highs.solve(form, self._run, nodes=_NODES).status == "infeasible"
        return router.optimise(part, self._run, effort=0.05).status == "infeasible"

    def reduce(self, kept: list[_Item], items: list[_Item], changed: bool) -> list[_Item]:
        """Junker's QuickXplain: an irreducible part of `items` that conflicts with `kept`."""
        if changed and self.conflicts(kept):
            return []
        if len(items) <= 1:
            return items
        first, second = items[: len(items) // 2], items[len(items) // 2 :]
        second = self.reduce(kept + first, second, changed=True)
        return self.reduce(kept + second, first, changed=bool(second)) + second

    def fewer(self, kept: list[_Item], rows: list[_Item], count: int) -> list[_Item] | None:
        """A conflict of fewer than `count` rows, if all such sets can be tried."""
        if sum(comb(len(rows), size) for size in range(1, count)) > self._solves // 3:
            return None
        subsets = (list(s) for size in range(1, count) for s in combinations(rows, size))
        return next((subset for subset in subsets if self.conflicts(kept + subset)), None)
