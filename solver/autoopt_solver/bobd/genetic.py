"""The steady-state genetic algorithm: sampling, ranking, breeding and replacement."""

from dataclasses import dataclass

import numpy as np

from autoopt_solver.bobd.settings import Settings
from autoopt_solver.problem import Problem

_CROSSOVER_INDEX = 5.0
_MUTATION_INDEX = 15.0


@dataclass(frozen=True, eq=False)
class Box:
    """The finite part of a problem's box in which points are drawn."""

    lower: np.ndarray
    upper: np.ndarray
    integer: np.ndarray

    @classmethod
    def around(cls, problem: Problem, reach: float, centre: np.ndarray | None = None) -> "Box":
        """A missing bound is put `reach` beyond the origin, the other bound and `centre`."""
        anchor = np.clip(0.0, problem.lower, problem.upper)
        far = anchor if centre is None else np.clip(2 * centre, -1e9, 1e9)
        lower = np.where(np.isinf(problem.lower), np.minimum(anchor, far) - reach, problem.lower)
        upper = np.where(np.isinf(problem.upper), np.maximum(anchor, far) + reach, problem.upper)
        return cls(np.where(problem.integer, np.floor(lower), lower),
                   np.where(problem.integer, np.ceil(upper), upper), problem.integer)  # fmt: skip

    @property
    def width(self) -> np.ndarray:
        """A whole number owns the unit around it, so the end values get their full share."""
        return self.upper - self.lower + self.integer

    def snap(self, points: np.ndarray) -> np.ndarray:
        return np.where(self.integer, points.round(), points).clip(self.lower, self.upper)

    def sample(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """A Latin hypercube. In very wide ranges, a part of it is drawn towards zero."""
        strata = rng.random((count, len(self.lower))).argsort(axis=0)
        points = (
            self.lower - self.integer / 2 + self.width * (strata + rng.random(strata.shape)) / count
        )
        anchor = np.clip(0.0, self.lower, self.upper)
        decades = np.log10((self.width / np.maximum(abs(anchor), 10)).clip(1))
        shrink = 10 ** (-decades * rng.random((count, 1)) * (rng.random((count, 1)) < 0.3))
        return self.snap(anchor + (points - anchor) * shrink)

    def near(self, centre: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
        """Neighbours at every scale, each moved in a few variables or in all."""
        shape = (count, len(centre))
        scale = np.maximum(self.width * 10 ** rng.uniform(-4, -0.5, (count, 1)), self.integer)
        moved = rng.random(shape) < rng.uniform(0, 1, (count, 1)) ** 2 + 1 / len(centre)
        return self.snap(centre + moved * scale * rng.standard_normal(shape))

    def along(
        self, centre: np.ndarray, axis: int, count: int, rng: np.random.Generator
    ) -> np.ndarray:
        """Copies of `centre` with one variable at its bounds and on a randomly shifted grid."""
        shares = ((np.arange(count) - 1 + rng.random()) / (count - 2)).clip(0, 1)
        values = self.lower[axis] + shares * (self.upper[axis] - self.lower[axis])
        values = np.unique(values.round() if self.integer[axis] else values)
        points = np.tile(centre, (len(values), 1))
        points[:, axis] = values
        return points


@dataclass(frozen=True, eq=False)
class Population:
    """Members in order of merit: the feasible by value, then the others by violation."""

    points: np.ndarray
    values: np.ndarray
    violations: np.ndarray
    """Zero for a member that is feasible within the search's tolerance."""

    @classmethod
    def ranked(cls, points: np.ndarray, values: np.ndarray, violations: np.ndarray) -> "Population":
        order = np.lexsort((values, violations))
        return cls(points[order], values[order], violations[order])

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, which: slice | np.ndarray) -> "Population":
        return Population(self.points[which], self.values[which], self.violations[which])

    def joined(self, other: "Population", size: int) -> "Population":
        """The best `size` of both. Copies are dropped, or one member would soon fill the ranks."""
        both = Population.ranked(
            np.concatenate([other.points, self.points]),
            np.concatenate([other.values, self.values]),
            np.concatenate([other.violations, self.violations]),
        )
        fresh = np.ones(len(both), dtype=bool)
        fresh[1:] = (both.points[1:] != both.points[:-1]).any(axis=1)
        return both[np.flatnonzero(fresh)[:size]]

    def excused(self) -> "Population":
        """The members in order of value, as if all were feasible."""
        return Population.ranked(self.points, self.values, np.zeros(len(self)))

    def valleys(self, axis: int, home: float) -> "Population":
        """Of members along one axis, those that outrank both neighbours, apart from near `home`."""
        ranks = self.points[:, axis].argsort()
        padded = np.concatenate([[len(self)], ranks, [len(self)]])
        lowest = (ranks < padded[:-2]) & (ranks < padded[2:])
        after = int((self.points[:, axis] < home).sum())
        lowest[max(after - 1, 0) : after + 1] = False
        return self[np.sort(ranks[lowest])]

    def beats(self, other: "Population", share: float) -> bool:
        """Whether the best member here is better than theirs by more than this share."""
        if other.violations[0] > 0:
            return bool(self.violations[0] < other.violations[0] * (1 - 100 * share))
        gain = other.values[0] - self.values[0]
        return bool(self.violations[0] == 0 and gain > share * (abs(other.values[0]) + 0.01))


def breed(
    population: Population,
    genes: np.ndarray,
    count: int,
    box: Box,
    settings: Settings,
    rng: np.random.Generator,
) -> np.ndarray:
    """Offspring that differ from their first parent in the variables `genes`."""
    # The ranks are sorted, so the lower of two drawn positions wins a binary tournament.
    drawn = rng.integers(len(population), size=(3, 2, count))
    first, second = drawn[:2].min(axis=1)
    children = population.points[first]
    pool = population.points[:, genes]
    own = Box(box.lower[genes], box.upper[genes], box.integer[genes])
    mother, father = pool[first], pool[second]
    chance = rng.random((5, *mother.shape))
    crossed = (rng.random((count, 1)) < settings.crossover) & (chance[0] < 0.5 + 0.5 / len(genes))
    child = np.where(crossed, simulated_binary(mother, father, rng), mother)
    if settings.jumps:
        # The difference of two members points along a narrow valley, which no axis does.
        stride = rng.uniform(0.3, 1, (count, 1)) * (father - pool[drawn[2, 0]])
        child = np.where(rng.random((count, 1)) < 0.3, mother + stride, child)
    rate = settings.mutation or min(1 / len(genes), 0.5)
    step = polynomial(chance[1]) * own.width
    if settings.jumps:
        step *= 10 ** (-3 * chance[3] ** 3)
    step = np.where(own.integer, np.sign(step) * np.maximum(abs(step), 1), step)
    mutated = chance[2] < rate
    child = np.where(mutated, child + step, child)
    if settings.jumps:
        # Half of these fresh values fall outside the box and are cut back to a bound.
        fresh = own.lower + own.width * (2 * rng.random(child.shape) - 0.5)
        child = np.where(mutated & (chance[4] < 0.3), fresh, child)
    children[:, genes] = own.snap(child)
    return children


def simulated_binary(
    mother: np.ndarray, father: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Deb and Agrawal's crossover: one of the two children, at random for each variable."""
    chance, side = rng.random((2, *mother.shape))
    spread = np.where(chance <= 0.5, 2 * chance, 0.5 / (1 - chance)) ** (1 / (_CROSSOVER_INDEX + 1))
    return (mother + father) / 2 + np.sign(side - 0.5) * spread * (mother - father) / 2


def polynomial(chance: np.ndarray) -> np.ndarray:
    """Deb's mutation step, as a share of the range, for uniform random numbers."""
    tail = 2 * np.minimum(chance, 1 - chance)
    return np.sign(chance - 0.5) * (1 - tail ** (1 / (_MUTATION_INDEX + 1)))
