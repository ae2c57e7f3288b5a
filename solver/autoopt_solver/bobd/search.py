"""BOBD on one connected problem: populations are restarted, larger, until they agree."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property

import casadi
import numpy as np

from autoopt_solver.backends.compiled import Batch, Graph
from autoopt_solver.bobd.classify import Trials
from autoopt_solver.bobd.genetic import Box, Population, breed
from autoopt_solver.bobd.lower import LowerLevel
from autoopt_solver.bobd.settings import Settings
from autoopt_solver.bobd.structure import choices, structural_split
from autoopt_solver.local import LocalSolver
from autoopt_solver.problem import Problem
from autoopt_solver.run import Run
from autoopt_solver.solution import TOLERANCE

_REACHES = (10.0, 100.0, 3.0, 1000.0, 30.0, 1e4)
"""How far the rounds, in turn, look where a bound is missing."""
_FIRST_ROUND = 12_000.0
_GROWTH = 1.5
_PATIENCE = 300_000.0
"""The work spent after the last gain, if the rounds do not agree sooner."""
_AGREEMENTS = 3
_SAME = 1e-5
_NOTABLE = 1e-4
_GENERATION = 330.0
_VALLEYS = 3


class Search:
    def __init__(
        self,
        problem: Problem,
        settings: Settings,
        run: Run,
        rng: np.random.Generator,
        report: Callable[[], None],
    ) -> None:
        self.problem = problem
        self._settings = settings
        self._run = run
        self._rng = rng
        self._report = report
        self._graph = graph = Graph()
        broken = graph.violations(problem.rows)
        # The logarithm keeps one badly scaled row from drowning the others.
        totals = [casadi.mmax(casadi.vertcat(broken, 0)), casadi.sum1(casadi.log1p(broken))]
        outputs = casadi.vertcat(graph.column([problem.objective]), *totals)
        self._measure = Batch(graph.inputs(range(problem.size)), outputs, run)
        self._choices = choices(problem)
        self._levels: dict[bytes, LowerLevel] = {}
        self._box = Box.around(problem, _REACHES[0])
        self._seed_split = self._first_split()
        self.upper = self._seed_split
        self._trials = Trials(np.flatnonzero(self._seed_split & ~problem.integer))
        self.p_values = np.full(problem.size, np.nan)
        self.generation = 0
        self.best = self._judge(self._box.snap((self._box.lower + self._box.upper)[None] / 2))
        self.optima: list[np.ndarray] = []
        """The feasible points worth a last look: the best local optimum of each polish."""
        self._deadline = math.inf
        self._rounds = 0
        self._polished = False
        """Whether the best member is a local optimum already."""

    def _first_split(self) -> np.ndarray:
        problem = self.problem
        if self._settings.split in ("none", "learned"):
            return np.ones(problem.size, dtype=bool)
        if self._settings.split == "random":
            return problem.integer | (self._rng.random(problem.size) < 0.5)
        return structural_split(problem)

    @cached_property
    def _local(self) -> LocalSolver:
        return LocalSolver(self.problem, self._run, self._graph)

    @property
    def _lower(self) -> LowerLevel:
        key = self.upper.tobytes()
        if key not in self._levels:
            self._levels[key] = LowerLevel(
                self.problem, self.upper, self._graph, lambda: self._local, self._run
            )
        return self._levels[key]

    def _done(self) -> bool:
        """Out of work, or at the least value that the objective's range allows."""
        floor = self.problem.ranges[self.problem.objective][0]
        attained = self.best.values[0] - floor <= 1e-9 * (1 + abs(self.best.values[0]))
        solved = self.best.violations[0] == 0 and (attained or self.best.values[0] < -1e19)
        return bool(solved) or self._run.work > self._deadline or self._run.halted()

    def search(self, starts: Sequence[np.ndarray], effort: float, work: float) -> None:
        """`effort` scales the patience, and `work` is a limit that holds whatever happens."""
        run = self._run
        began = gained = run.work
        self._deadline = began + work
        for start in starts:
            self._polish(start)
        if not self._settings.restarts:
            self._round(0, math.inf, nearby=False)
            return
        # A large problem gets nearly the same number of local solves as a small one.
        unit = max(1.0, self._local.cost / 8000)
        dimension = int(self._seed_split.sum())
        budget = unit * _FIRST_ROUND * (1 + dimension / 8)
        patience = effort * unit**0.5 * _PATIENCE * (1 + min(dimension / 8, 3) ** 2)
        if self._rounds == 0:
            self._follow_trend()
        agreements = number = last_gain = 0
        needed = _AGREEMENTS + (effort > 1)
        while not self._done() and agreements < needed:
            before = self.best
            nearby = number % 3 == 2 and agreements < 2
            result = self._round(number, budget * _GROWTH**number, nearby)
            if self.best.beats(before, _SAME) or number == 0 or agreements == needed - 1:
                self._sweep(2 * budget * _GROWTH ** min(number, 3))
            if self.best.beats(before, _SAME):
                agreements, gained, last_gain = 0, run.work, number
            if not nearby and result.violations[0] == 0 and not self.best.beats(result, _SAME):
                agreements += 1
            number += 1
            stalled = number > last_gain + 3 and run.work - gained > max(patience, gained - began)
            if stalled or run.work - began > 8 * patience:
                break

    def _round(self, number: int, budget: float, nearby: bool) -> Population:
        """One population, from its sample to the polish of its best member."""
        settings, run = self._settings, self._run
        began = run.work
        self._rounds += 1
        centre = self.best.points[0] if nearby or number % 2 else None
        self._box = Box.around(self.problem, _REACHES[number % len(_REACHES)], centre)
        self.upper = self._seed_split
        largest = int((20 + 2 * self.upper.sum()) * 1.3**number)
        size = settings.population or self._affordable(budget / 6, 5, min(largest, 400))
        if not self.upper.any():
            size = 1
        points = self._box.sample(size, self._rng)
        if nearby:
            points = self._box.near(self.best.points[0], size, self._rng)
        if settings.split == "learned":
            self._classify(self._judge(points), size)
        sample = self._evaluate(points)
        # A learned split often needs Ipopt for each member, so every other round goes without.
        learning = settings.split == "learned" or (settings.split == "refined" and number % 2 == 1)
        population = self._evolve(sample, size, began + budget, learning) if size > 1 else sample
        result = population[:1]
        if self.best.beats(result, 1e-9) or not self._polished:
            result = result.joined(self._polish(population.points[0]), 1)
        if settings.restarts and size > 1 and (number == 0 or self.best.beats(result, _SAME)):
            # The population may have crowded into one basin, and fresh starts cost little.
            for point in points[: 1 + int(budget / 4 / self._local.cost)]:
                result = result.joined(self._polish(point, fresh=True), 1)
        return result

    def _sweep(self, budget: float) -> None:
        """Move the best member over the range of each upper variable in turn, while it gains.

        Breeding seldom lands one variable in a narrow basin while it leaves the others in theirs.
        """
        self.upper = self._seed_split
        axes = np.flatnonzero(self.upper)
        count = self._affordable(max(budget / max(len(axes), 1), 3 * self._local.cost), 6, 64)
        gained, kept = len(axes) > 0, _VALLEYS + len(axes) // 3
        while gained:
            before = self.best
            valleys = lures = before[:0]
            for axis in self._rng.permutation(axes):
                if self._done():
                    return
                start = self.best.points[0]
                line = self._evaluate(self._box.along(start, axis, count, self._rng))
                valleys = valleys.joined(line.valleys(axis, start[axis]), kept)
                # Where a row forbids a better value, the other variables may be able to make room.
                excused = line.excused().valleys(axis, start[axis])[:2]
                lures = lures.joined(excused[excused.values < before.values[0]], kept)
            moved = self.best.beats(before, _SAME)
            for point in self.best.points if moved else [*valleys.points, *lures.points]:
                self._polish(point)
            gained = self.best.beats(before, _NOTABLE)

    def _affordable(self, work: float, least: int, most: int) -> int:
        return int(np.clip(work / (self._lower.cost + self._measure.cost), least, most))

    def _evolve(self, sample: Population, size: int, deadline: float, learning: bool) -> Population:
        settings = self._settings
        population = record = sample
        idle = 0
        stall = settings.stall + (self._seed_split.sum() if settings.restarts else 0)
        while idle < stall and self._run.work < deadline and not self._done():
            # Variables that LR-VCM sent down are still bred, as starting points of the solver.
            bred = (
                self.upper if settings.split == "learned" and self.upper.any() else self._seed_split
            )
            share = (deadline - self._run.work) / 8
            count = settings.offspring or self._affordable(share, 1, size)
            children = breed(
                population, np.flatnonzero(bred), count, self._box, settings, self._rng
            )
            population = population.joined(self._evaluate(children), size)
            self._run.work += _GENERATION + 0.05 * children.size
            self.generation += 1
            idle += 1
            if population.beats(record, _NOTABLE):
                record, idle = population, 0
            if learning and self.generation % settings.reclassify == 0:
                population = population.joined(self._classify(sample, settings.trials), size)
            self._report()
        return population

    def _classify(self, sample: Population, count: int) -> Population:
        """Add trials on members of the first sample, fit LR-VCM again, and return their results."""
        trials, tested = self._trials, self._trials.tested
        results = sample[:1]
        # Beyond this many trials the verdict hardly moves.
        enough = len(trials) >= 8 * (len(tested) + 1) and self._settings.restarts
        for _ in range(0 if enough or not len(tested) else count):
            if self._done():
                break
            member = sample[self._rng.integers(len(sample), size=1)]
            choice = self._rng.random(len(tested)) < 0.5
            free = ~self._seed_split
            free[tested] = choice
            after = member
            if choice.any():
                point = self._local.solve(member.points[0], free)[0][None, : self.problem.size]
                after = self._keep(self._judge(point))
            trials.add(choice, member, after)
            results = results.joined(after, count)
        if (p_values := trials.p_values()) is not None:
            self.p_values[tested] = p_values
            self.upper = self._seed_split & ~(self.p_values < self._settings.significance)
        return results

    def _follow_trend(self) -> None:
        """Start from the optimum of the objective without its ripples."""
        if self._local.has_ripples and not self._done():
            point = self._local.solve(self.best.points[0], trend=True)[0][None, : self.problem.size]
            self._polish(self._evaluate(point).points[0])

    def _polish(self, point: np.ndarray, fresh: bool = False) -> Population:
        """Solve in all variables, with a fine scan of the one-variable blocks in between.

        A `fresh` point has nothing to lose, so it may leave its basin and its whole values.
        """
        problem = self.problem
        result = self._keep(self._judge(problem.clip(point[None, : problem.size])))
        if not self._settings.polish or self._run.halted() or (self.optima and self._done()):
            return result
        if fresh and not problem.is_continuous:
            fractional = self._local.solve(point, relax=True)[0][: problem.size]
            point = problem.clip(
                fractional + problem.integer * self._rng.uniform(-0.4, 0.4, len(point))
            )
        for _ in range(4):
            points, converged = self._local.polish(point, roam=fresh)
            polished = self._judge(np.array(points))
            advanced = polished.beats(self.best, _SAME / 10)
            result = self._keep(result.joined(polished, 1))
            if not self.best.beats(polished, 1e-8):
                self._polished = True
                self.optima += list(polished.points[polished.violations == 0])
            if self._done():
                break
            scanned = self._rescanned(result)
            if scanned.beats(result, _SAME):
                result = self._keep(scanned)
            elif converged or not advanced:
                break
            point, fresh = result.points[0], False
        return result

    def _rescanned(self, member: Population) -> Population:
        scan = self._lower.scan
        if scan is None or self.best.beats(member, 0.1):
            return member
        points = member.points.copy()
        scan(points, self._box, 65 if self.upper.any() else 1025)
        return self._judge(points)

    def _evaluate(self, points: np.ndarray) -> Population:
        for group in self._choices:
            # Breeding would almost never satisfy many such equations by chance.
            votes = points[:, group] + self._rng.random((len(points), len(group)))
            points[:, group] = votes == votes.max(axis=1, keepdims=True)
        return self._keep(self._judge(self.problem.clip(self._lower(points, self._box))))

    def _judge(self, points: np.ndarray) -> Population:
        values, worst, total = self._measure(points).T
        defined = np.isfinite(values + total)
        violations = np.where(worst <= self._settings.tolerance, 0.0, total)
        return Population.ranked(
            points, np.where(defined, values, np.inf), np.where(defined, violations, np.inf)
        )

    def _keep(self, members: Population) -> Population:
        if members.beats(self.best, 0):
            self._polished &= not members.beats(self.best, 1e-8)
            self.best = members[:1]
            if self._settings.tolerance > TOLERANCE and members.violations[0] == 0:
                # A looser tolerance lets later members outrank the ones that are truly feasible.
                self.optima.append(members.points[0])
            self._report()
        return members
