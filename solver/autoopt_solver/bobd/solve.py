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


def solve(
    problem: Problem,
    run: Run,
    settings: Settings,
    starts: Sequence[np.ndarray] = (),
    effort: float = 1.0,
    work: float = math.inf,
) -> Outcome:
    """The best point found, with no claim of optimality. `starts` are polished first."""
    method = "ga" if settings.split == "none" else "bobd"
    run.report(method)
    rng = np.random.default_rng(run.options.seed)
    box = problem.tightened
    parts = _parts(box) if settings.restarts else []
    groups = [part.variables for part in parts] or [list(range(box.size))]
    upper, p_values = np.zeros(box.size, dtype=bool), np.full(box.size, np.nan)
    searches: list[Search] = []

    def report(current: Search) -> None:
        if run.options.progress is not None:
            feasible = all(search.best.violations[0] == 0 for search in searches)
            value = sum(s.best.values[0] for s in searches) + (box.objective.offset if parts else 0)
            upper[groups[searches.index(current)]] = current.upper
            run.report(
                method,
                float(value) if feasible else math.inf,
                generation=sum(search.generation for search in searches),
                upper=tuple(np.flatnonzero(upper).tolist()),
            )

    for own in [part.subproblem(box) for part in parts] or [box]:
        searches.append(Search(own, settings, run, rng, report))
    x, other = np.zeros(box.size), np.zeros(box.size)
    for group, search in zip(groups, searches, strict=True):
        own_starts = [start[group] for start in starts] if parts else starts
        search.search(own_starts, effort, work / len(searches))
        x[group], other[group] = _two_best(search)
        upper[group], p_values[group] = search.upper, search.p_values
    outcome = found(problem, method, [x])
    outcome = replace(outcome, alternative=other if (other != x).any() else None)
    return outcome if method == "ga" else replace(outcome, upper_level=upper, p_values=p_values)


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
