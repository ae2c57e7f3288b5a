"""The feasible region and the contours of a model in two variables, traced on a grid."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, islice
from typing import Any

import numpy as np
from contourpy import contour_generator
from pyomo.core import Block, Constraint, Objective, Var
from pyomo.gdp import Disjunct

from autoopt.notation import Translation
from autoopt.result import Result, Row
from autoopt_desktop.geometry import Point
from autoopt_desktop.messages import Line, Region
from autoopt_desktop.tasks.surfaces import UnplottableError, evaluate

_SIDE = 181
_MOST_LIMITS = 80
_MOST_LATTICE = 2500
_CONTOURS = 9
_FAR = 1e30


@dataclass(frozen=True)
class _Limit:
    """`excess` is at most zero, or for an equation exactly zero."""

    excess: Any
    row: Row | None
    is_equation: bool = False


def region_of(translation: Translation, result: Result) -> Region | None:
    """None unless the model has just two variables, and rows that mean what they seem to."""
    model = translation.model
    variables = list(islice(model.component_data_objects(Var), 3))
    if len(variables) != 2 or any(model.component_data_objects((Block, Disjunct))):
        return None
    limits = list(islice(_limits(translation, variables), _MOST_LIMITS + 1))
    named = [translation.variable(variable.name) for variable in variables]
    names = tuple(variable.name for variable in named if variable)
    if len(limits) > _MOST_LIMITS or len(names) != 2:
        return None
    objective = next(model.component_data_objects(Objective, active=True), None)
    solved = all(name in result.variables for name in names)
    point = np.array([result.variables[name] for name in names]) if solved else None
    try:
        with np.errstate(all="ignore"):
            return _Plane(variables, limits).region(names, objective, point, result)
    except (UnplottableError, RecursionError):
        return None


def _limits(translation: Translation, variables: list[Any]) -> Iterator[_Limit]:
    def row(statement: Any) -> Row | None:
        return statement and Row(statement.latex, statement.span)

    for constraint in translation.model.component_data_objects(Constraint, active=True):
        stated = row(translation.row(constraint.name))
        if constraint.ub is not None:
            yield _Limit(constraint.body - constraint.ub, stated, constraint.equality)
        if constraint.lb is not None and not constraint.equality:
            yield _Limit(constraint.lb - constraint.body, stated)
    for variable in variables:
        if variable.lb is not None:
            yield _Limit(variable.lb - variable, row(translation.bound(variable.name, "lower")))
        if variable.ub is not None:
            yield _Limit(variable - variable.ub, row(translation.bound(variable.name, "upper")))


class _Plane:
    def __init__(self, variables: list[Any], limits: list[_Limit]) -> None:
        self._variables, self._limits = variables, limits

    def region(
        self, names: tuple[str, str], objective: Any, point: np.ndarray | None, result: Result
    ) -> Region:
        low, high = self._view(point)
        x, y = _grid(low, high, _SIDE)

        def trace(values: np.ndarray, level: float, hidden: Any = False) -> list[Line]:
            surface = np.ma.masked_where(hidden | ~np.isfinite(values), values)
            lines = contour_generator(x, y, surface).lines(level)
            return [_thinned(line, high - low) for line in lines]

        def fill(values: np.ndarray) -> list[Line]:
            filled = contour_generator(x, y, values, fill_type="OuterOffset").filled(-2 * _FAR, 0)
            return [
                _thinned(ring, high - low)
                for points, offsets in zip(*filled, strict=True)
                for ring in np.split(points, offsets[1:-1])
            ]

        excesses = [self._on(limit.excess, x, y) for limit in self._limits]
        pairs = list(zip(self._limits, excesses, strict=True))
        equations = [excess for limit, excess in pairs if limit.is_equation]
        worst = _worst([excess for limit, excess in pairs if not limit.is_equation], x)
        whole = [variable.is_integer() for variable in self._variables]
        areas: list[Line] = []
        curves: list[Line] = []
        if not equations:
            areas = fill(worst)
            if sum(whole) == 1 and (high - low)[axis := whole.index(True)] < 60:
                for level in range(math.ceil(low[axis]), math.floor(high[axis]) + 1):
                    curves += trace((x, y)[axis], level, worst > 0)
        elif len(equations) == 1 and not any(whole):
            curves = trace(equations[0], 0, worst > 0)

        contours: list[Line] = []
        through: list[Line] = []
        if objective is not None and not result.conflict:
            heights = self._on(objective.expr, x, y)
            if (finite := heights[np.isfinite(heights)]).size:
                # Quantiles spread the lines evenly over the picture, however steep the function.
                for height in set(np.quantile(finite, np.linspace(0.04, 0.96, _CONTOURS))):
                    contours += trace(heights, height)
                if point is not None and np.isfinite(best := self._on(objective.expr, *point)):
                    through = trace(heights, float(best))
        return Region(
            names,
            (float(low[0]), float(low[1])),
            (float(high[0]), float(high[1])),
            areas,
            curves,
            self._lattice(low, high) if all(whole) else [],
            [(limit.row, trace(excess, 0)) for limit, excess in pairs if limit.row],
            contours,
            through,
            None if point is None else (float(point[0]), float(point[1])),
            [
                fill(_worst([excess], x))
                for limit, excess in pairs
                if limit.row in result.conflict and not limit.is_equation
            ],
            None if equations else _arrow(x, y, worst, [result.ray.get(name, 0) for name in names]),
        )

    def _on(self, expression: Any, x: Any, y: Any) -> np.ndarray:
        grids = dict(zip(map(id, self._variables), (x, y), strict=True))
        return np.broadcast_to(evaluate(expression, grids), np.shape(x)).astype(float)

    def _holds(self, x: Any, y: Any, slack: Any = 1e-7) -> np.ndarray:
        holds = np.ones(np.shape(x), bool)
        for limit in self._limits:
            excess = self._on(limit.excess, x, y)
            holds &= (abs(excess) if limit.is_equation else excess) <= slack
        return holds

    def _lattice(self, low: np.ndarray, high: np.ndarray) -> Line:
        if np.prod(high - low + 1) > _MOST_LATTICE:
            return []
        x, y = np.meshgrid(*(np.arange(np.ceil(a), b) for a, b in zip(low, high, strict=True)))
        holds = self._holds(x, y)
        return list(zip(x[holds].tolist(), y[holds].tolist(), strict=True))

    def _view(self, point: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
        """Corners that take in the solution, and the region as far as it has features."""
        centre = np.zeros(2) if point is None else point
        is_linear = all(limit.excess.polynomial_degree() in (0, 1) for limit in self._limits)
        corners = self._corners(with_axes=False)
        slack = 1e-6 * (1 + abs(corners).max(axis=1))
        feasible = corners[self._holds(corners[:, 0], corners[:, 1], slack)]
        if not is_linear:
            features = self._extent(centre)
        else:
            features = self._corners(with_axes=True) if point is None else feasible
        points = np.vstack([features, centre])
        low, high = points.min(axis=0), points.max(axis=0)
        size = high - low
        reach = size.max() or max(abs(centre).max(), 1.0) * 2
        flat = size <= 1e-6 * reach
        low, high = low - flat * reach / 2, high + flat * reach / 2
        # The origin is a landmark, where showing it costs little.
        low = np.where((low > 0) & (low < 2 * (high - low)), 0, low)
        return low - 0.1 * (high - low), high + 0.22 * (high - low)

    def _corners(self, with_axes: bool) -> np.ndarray:
        """Where the straight edges cross each other."""
        probes = np.array([0.0, 1.0, 0.0]), np.array([0.0, 0.0, 1.0])
        edges = [
            self._on(limit.excess, *probes)
            for limit in self._limits
            if limit.excess.polynomial_degree() == 1
        ]
        edges += probes if with_axes else ()
        corners = []
        for first, second in combinations(edges, 2):
            slopes = np.array([first[1:] - first[0], second[1:] - second[0]])
            if abs(np.linalg.det(slopes)) > 1e-9 * np.prod(np.linalg.norm(slopes, axis=1)):
                corners.append(np.linalg.solve(slopes, [-first[0], -second[0]]))
        return np.reshape(corners, (-1, 2))

    def _extent(self, centre: np.ndarray) -> np.ndarray:
        """Points of the region, from the nearest of ever wider looks that sees all of it."""
        radius = max(abs(centre).max(), 1.0)
        near = np.array([centre - 1.5 * radius, centre + 1.5 * radius])
        for width in radius * 2.0 ** np.arange(-5, 12):
            x, y = _grid(centre - width, centre + width, 61)
            inside = np.ones(x.shape, bool)
            for limit in self._limits:
                excess = self._on(limit.excess, x, y)
                step = np.hypot(*np.gradient(excess))
                inside &= abs(excess) <= step if limit.is_equation else excess <= 0
            points = np.column_stack([x[inside], y[inside]])
            if len(points) > 3 and inside.sum() == inside[1:-1, 1:-1].sum():
                return points
            if len(points) > 3 and width <= 2 * radius:
                near = points
        return near


def _grid(low: np.ndarray, high: np.ndarray, side: int) -> list[np.ndarray]:
    return list(np.meshgrid(*np.linspace(low, high, side).T))


def _arrow(x: Any, y: Any, worst: np.ndarray, ray: list[float]) -> tuple[Point, Point] | None:
    """From the middle of the region in view, a quarter of the way across the view."""
    if not (any(ray) and (inside := worst <= 0).any()):
        return None
    points = np.column_stack([x[inside], y[inside]])
    start = points[abs(points - points.mean(axis=0)).sum(axis=1).argmin()]
    end = start + np.divide(ray, 4 * np.hypot(ray[0] / np.ptp(x), ray[1] / np.ptp(y)))
    return (float(start[0]), float(start[1])), (float(end[0]), float(end[1]))


def _worst(excesses: list[np.ndarray], like: np.ndarray) -> np.ndarray:
    """The largest excess, each measured in grid steps so that corners come out sharp."""
    worst = np.full(like.shape, -_FAR)
    for excess in excesses:
        slope = np.hypot(*np.gradient(excess))
        steps = np.where(slope > 0, excess / slope, np.where(excess <= 0, -_FAR, _FAR))
        worst = np.maximum(worst, np.nan_to_num(steps, nan=_FAR, posinf=_FAR, neginf=-_FAR))
    return worst


def _thinned(line: Any, size: np.ndarray) -> Line:
    """Without the points at which the line goes straight on."""
    line = line[np.r_[True, abs(np.diff(line / size, axis=0)).max(axis=1) > 1e-9]]
    if len(line) > 2:
        steps = np.diff(line / size, axis=0)
        turns = np.diff(np.arctan2(steps[:, 1], steps[:, 0]))
        line = line[np.r_[True, abs(turns) > 1e-5, True]]
    return list(map(tuple, line.tolist()))
