"""BOBD on any problem: its independent parts are searched one by one."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from autoopt_solver.algebra.curvature import Curvature
from autoopt_solver.bobd.search import Search
from autoopt_solver.bobd.settings import Settings
from autoopt_solver.bobd.structure import Block, blocks, merged
from autoopt_solver.problem import Outcome, Problem, found
from autoopt_solver.run import Run


class Bobd:
    """A search that can be resumed, so that a problem is analysed and compiled only once."""

    def __init__(self, problem: Problem, run: Run, settings: Settings) -> None:
        self._problem, self._run = problem, run
        self._method = "ga" if settings.split == "none" else "bobd"
        run.report(self._method)
        rng = np.random.default_rng(run.options.seed)
        box = problem.tightened
        parts = _parts(box) if settings.restarts else []
        self._groups = [part.variables for part in parts] or [list(range(box.size))]
        self._offset = box.objective.offset if parts else 0.0
        self._searches = [
            Search(own, settings, run, rng, self._report)
            for own in [part.subproblem(box) for part in parts] or [box]
        ]

    def search(
        self, starts: Sequence[np.ndarray] = (), effort: float = 1.0, work: float = math.inf
    ) -> Outcome:
        """The best point so far, with no claim of optimality. `starts` are polished first."""
        searches = self._searches
        for group, search in zip(self._groups, searches, strict=True):
            # The values of added variables fit the whole problem only.
            own = [start[group] for start in starts] if len(searches) > 1 else starts
            search.search(own, effort, work / len(searches))
        x, other = map(self._assembled, zip(*map(_two_best, searches), strict=True))
        outcome = found(self._problem, self._method, [x])
        outcome = replace(outcome, alternative=other if (other != x).any() else None)
        if self._method == "ga":
            return outcome
        upper = self._assembled([search.upper for search in searches])
        p_values = self._assembled([search.p_values for search in searches])
        return replace(outcome, upper_level=upper, p_values=p_values)

    def _assembled(self, pieces: Sequence[np.ndarray]) -> np.ndarray:
        whole = np.empty(self._problem.size, dtype=pieces[0].dtype)
        whole[np.concatenate(self._groups)] = np.concatenate(pieces)
        return whole

    def _report(self) -> None:
        if self._run.options.progress is None:
            return
        searches = self._searches
        feasible = all(search.best.violations[0] == 0 for search in searches)
        value = sum(search.best.values[0] for search in searches) + self._offset
        upper = self._assembled([search.upper for search in searches])
        self._run.report(
            self._method,
            float(value) if feasible else math.inf,
            generation=sum(search.generation for search in searches),
            upper=tuple(np.flatnonzero(upper).tolist()),
        )


def _parts(problem: Problem) -> list[Block]:
    """Each hard independent block, and all the easy ones together. None if that is the whole."""
    curvature = Curvature(problem.ranges)
    parts = blocks(problem)
    if len(parts) == 1:
        return []
    hard = [
        not part.is_scalar
        and (problem.integer[part.variables].any() or bool(part.offenders(curvature)))
        for part in parts
    ]
    easy = merged(part for part, is_hard in zip(parts, hard, strict=True) if not is_hard)
    parts = [part for part, is_hard in zip(parts, hard, strict=True) if is_hard]
    parts += [easy] if easy.variables else []
    return parts if len(parts) > 1 else []


def _two_best(search: Search) -> tuple[np.ndarray, np.ndarray]:
    """The best point, and a distant one that is just as good, or else the same again."""
    problem = search.problem
    best = found(problem, "", [*reversed(search.optima[-12:]), search.best.points[0]])
    if best.x is None:
        best = found(problem, "", search.optima)
    if best.x is None:
        return search.best.points[0], search.best.points[0]
    distant = [x for x in search.optima[-12:] if (abs(x - best.x) > 0.05 * (1 + abs(x))).any()]
    rival = found(problem, "", distant)
    tied = rival.x is not None and rival.value <= best.value + 1e-9 * abs(best.value) + 1e-14
    return best.x, rival.x if tied and rival.x is not None else best.x
