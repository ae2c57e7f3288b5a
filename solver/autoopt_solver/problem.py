"""The single-level problem that every solver here takes, and the outcome that each returns."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from autoopt_solver.algebra.curvature import Curvature
from autoopt_solver.algebra.expression import (
    NONSMOOTH,
    Expr,
    constant,
    evaluate,
    postorder,
    substitute,
    total,
    variable,
)
from autoopt_solver.algebra.intervals import EVERYTHING, INF, Ranges, implied_box, ranges
from autoopt_solver.solution import TOLERANCE, Status


@dataclass(frozen=True)
class Row:
    """lower <= body <= upper, always or only while the binary variable `when` is 1."""

    body: Expr
    lower: float = -INF
    upper: float = INF
    when: int | None = None
    name: str | None = None
    """The user's constraint that this row stands for."""

    @property
    def sides(self) -> list[int]:
        """1 for an upper limit and -1 for a lower one: the curvature that keeps the row convex."""
        return [side for side, limit in ((1, self.upper), (-1, self.lower)) if abs(limit) < INF]

    @property
    def excesses(self) -> list[Expr]:
        """For each limit, an expression that is positive where the limit is broken."""
        return [self.body - self.upper if s > 0 else self.lower - self.body for s in self.sides]

    @property
    def variables(self) -> frozenset[int]:
        return self.body.variables if self.when is None else self.body.variables | {self.when}


def with_bodies(rows: Iterable[Row], bodies: Iterable[Expr]) -> tuple[Row, ...]:
    return tuple(replace(row, body=body) for row, body in zip(rows, bodies, strict=True))


def rows_at(rows: Iterable[Row], values: Mapping[int, float]) -> tuple[Row, ...]:
    """The rows with some variables replaced by numbers, less those that this switches off."""
    kept = [
        replace(row, when=None) if row.when in values else row
        for row in rows
        if row.when is None or values.get(row.when, 1) > 0.5
    ]
    return with_bodies(kept, substitute([row.body for row in kept], values))


def other_values(x: np.ndarray, indices: Iterable[int]) -> dict[int, float]:
    """The entries of `x` outside `indices`."""
    free = set(indices)
    return {index: value for index, value in enumerate(x.tolist()) if index not in free}


def excess(value: float, lower: float, upper: float, terms: float = 0.0) -> float:
    """How far `value` lies outside its limits, beyond the rounding of a number of its size.

    `terms` is the size of what was added up to give it. It counts in linear programs only, where a
    point is vast only if the data are: elsewhere a search could drift out to where anything goes.
    """
    if not math.isfinite(value):
        return INF
    return max(0.0, max(lower - value, value - upper) - 4 * math.ulp(value) - 1e-13 * terms)


@dataclass(frozen=True, eq=False)
class Problem:
    """Minimise `objective` over a box, subject to `rows`."""

    lower: np.ndarray
    upper: np.ndarray
    integer: np.ndarray
    start: np.ndarray
    """NaN where the user gave no starting value."""
    objective: Expr
    rows: tuple[Row, ...]

    @property
    def size(self) -> int:
        return len(self.lower)

    @property
    def expressions(self) -> list[Expr]:
        return [self.objective, *(row.body for row in self.rows)]

    @cached_property
    def nodes(self) -> list[Expr]:
        return postorder(self.expressions)

    @cached_property
    def ranges(self) -> Ranges:
        return ranges(self.expressions, self.lower, self.upper)

    @cached_property
    def has_linear_rows(self) -> bool:
        return all(row.body.is_linear for row in self.rows)

    @property
    def is_linear(self) -> bool:
        return self.objective.is_linear and self.has_linear_rows

    @property
    def is_smooth(self) -> bool:
        return self.is_linear or not any(node.op in NONSMOOTH for node in self.nodes)

    @property
    def is_conditional(self) -> bool:
        return any(row.when is not None for row in self.rows)

    @property
    def is_continuous(self) -> bool:
        return not self.integer.any()

    @cached_property
    def is_convex(self) -> bool:
        """Whether convexity has been shown, integrality aside."""
        curvature = Curvature(self.ranges)
        return curvature.bends(self.objective, 1) and all(
            curvature.bends(row.body, side) for row in self.rows for side in row.sides
        )

    @cached_property
    def tightened(self) -> "Problem":
        """The same feasible set in a smaller box."""
        limits = [(r.body, (r.lower, r.upper)) for r in self.rows if r.when is None]
        limits.append((self.objective, EVERYTHING))
        lower, upper = self.lower, self.upper
        for _ in range(4 if self.size else 0):
            lo, hi = np.array(implied_box(limits, lower.tolist(), upper.tolist())).T
            with np.errstate(invalid="ignore"):
                lo = np.where(self.integer, np.ceil(lo - TOLERANCE), lo - 1e-12 * abs(lo))
                hi = np.where(self.integer, np.floor(hi + TOLERANCE), hi + 1e-12 * abs(hi))
                step = 0.02 * np.nan_to_num(upper - lower, posinf=0.0)
            # Slight gains would only put a bound on top of a row, and vast bounds upset solvers.
            raised = (lo > lower + step) & (abs(lo) < 1e12)
            lowered = (hi < upper - step) & (abs(hi) < 1e12)
            if not (lo <= hi).all() or not (raised.any() or lowered.any()):
                break
            lower, upper = np.where(raised, lo, lower), np.where(lowered, hi, upper)
        return replace(self, lower=lower, upper=upper)

    def assess(self, x: np.ndarray) -> tuple[float, float]:
        """The objective and the largest violation, which is infinite where either is undefined."""
        value, *bodies = evaluate(self.expressions, x)
        if not math.isfinite(value) or not np.isfinite(x).all():
            return INF, INF
        worst = max(
            np.maximum(self.lower - x, x - self.upper).max(initial=0.0),
            abs(x - np.round(x))[self.integer].max(initial=0.0),
        )
        for row, body in zip(self.rows, bodies, strict=True):
            if row.when is None or x[row.when] > 0.5:
                over = excess(body, row.lower, row.upper)
                if over > 0 and self.is_linear:
                    terms = sum(abs(weight * x[term.data]) for weight, term in row.body.terms)
                    over = excess(body, row.lower, row.upper, terms)
                worst = max(worst, over)
        return value, float(worst)

    def clip(self, x: np.ndarray) -> np.ndarray:
        """The nearest point of the box with whole values where they are required."""
        return np.clip(np.where(self.integer, np.round(x), x), self.lower, self.upper) + 0.0

    def extended(self, rows: Iterable[Row]) -> "Problem":
        return replace(self, rows=(*self.rows, *rows))

    def holding(self, values: Mapping[int, float]) -> "Problem":
        """The problem with these variables replaced by numbers. Their columns stay, pinned."""
        lower, upper, integer = self.lower.copy(), self.upper.copy(), self.integer.copy()
        held = list(values)
        lower[held] = upper[held] = list(values.values())
        integer[held] = False
        [objective] = substitute([self.objective], values)
        return Problem(lower, upper, integer, self.start, objective, rows_at(self.rows, values))

    def renumbered(self, kept: Sequence[int]) -> "Problem":
        """The problem in the variables `kept`, which must include all that occur in it."""
        place = {old: new for new, old in enumerate(kept)}
        objective, *bodies = substitute(self.expressions, {i: variable(place[i]) for i in kept})
        rows = [
            row if row.when is None else replace(row, when=place[row.when]) for row in self.rows
        ]
        at = list(kept)
        box = self.lower[at], self.upper[at], self.integer[at], self.start[at]
        return Problem(*box, objective, with_bodies(rows, bodies))


class Builder:
    """Collects variables and rows, from nothing or on top of a problem."""

    def __init__(self, base: Problem | None = None) -> None:
        self.columns: list[tuple[float, float, bool, float]] = []
        self.rows: list[Row] = []
        self.objective = constant(0)
        if base is not None:
            self.columns += zip(base.lower, base.upper, base.integer, base.start, strict=True)
            self.rows += base.rows
            self.objective = base.objective

    def variable(
        self, lower: float = -INF, upper: float = INF, integer: bool = False, start: float = np.nan
    ) -> Expr:
        if integer:
            lower, upper = np.ceil(lower - 1e-9), np.floor(upper + 1e-9)
        self.columns.append((lower, upper, integer, start))
        return variable(len(self.columns) - 1)

    def either(self, alternatives: Sequence[Row]) -> None:
        """Require at least one of the rows."""
        switches = [self.variable(0, 1, integer=True) for _ in alternatives]
        self.rows.append(Row(total(switches), 1, 1))
        self.rows += [replace(r, when=s.data) for s, r in zip(switches, alternatives, strict=True)]

    def build(self) -> Problem:
        lower, upper, integer, start = np.array(self.columns, dtype=float).reshape(-1, 4).T.copy()
        return Problem(lower, upper, integer > 0, start, self.objective, tuple(self.rows))


@dataclass(frozen=True, eq=False)
class Prices:
    """Derivatives of the least objective, and for a linear program the ranges of their basis."""

    rows: np.ndarray
    columns: np.ndarray
    row_ranges: np.ndarray | None = None
    """For each row, the least and greatest value of its active limit."""
    cost_ranges: np.ndarray | None = None
    bound_ranges: np.ndarray | None = None
    """Like `row_ranges`, for the bound at which a variable rests. Both are NaN where none does."""


@dataclass(frozen=True, eq=False)
class Outcome:
    """What a solver found. `x`, if present, is feasible and `value` is its objective."""

    status: Status
    method: str
    x: np.ndarray | None = None
    value: float = INF
    bound: float = -INF
    message: str = ""
    violation: float = 0.0
    """Of what takes a solve to check: a follower's optimality, or a robust row's worst case."""
    prices: Prices | None = None
    direction: np.ndarray | None = None
    """For an unbounded problem, the ray from `x`."""
    alternative: np.ndarray | None = None
    """Another point that is just as good."""
    upper_level: np.ndarray | None = None
    """BOBD's last split, as a mask, with LR-VCM's p-values (NaN where untested)."""
    p_values: np.ndarray | None = None

    @property
    def is_verdict(self) -> bool:
        return self.status in ("optimal", "infeasible", "unbounded")


def found(problem: Problem, method: str, candidates: Iterable[np.ndarray | None]) -> Outcome:
    """The best of the candidates that are feasible, with no claim about its optimality."""
    best = Outcome("no_solution_found", method)
    lowest = INF
    for candidate in candidates:
        if candidate is not None:
            x = problem.clip(candidate[: problem.size])
            value, violation = problem.assess(x)
            # A point must not win merely by using up more of the tolerance.
            merit = value + 100 * violation * max(1.0, abs(value))
            if violation <= TOLERANCE and merit < lowest:
                best, lowest = Outcome("feasible", method, x, value), merit
    return best


def tidy(problem: Problem, outcome: Outcome) -> Outcome:
    """Prefer round numbers that are as good. They read better, and land exactly on cusps."""
    if outcome.x is None:
        return outcome
    allowed = max(problem.assess(outcome.x)[1], 1e-10)
    for digits in (1, 3, 5, 7):
        rounded = outcome.x.round(digits)
        near = abs(rounded - outcome.x) <= 10.0 ** -(digits + 1)
        x = problem.clip(np.where(near, rounded, outcome.x))
        if (x != outcome.x).any():
            value, violation = problem.assess(x)
            if violation <= allowed and value <= outcome.value + 1e-12 * (1 + abs(value)):
                return replace(outcome, x=x, value=value)
    return outcome


def margin(value: float) -> float:
    """The gap below which a bound proves a value optimal. Solvers' tolerances leave about this."""
    return 2e-6 + 2e-5 * abs(value)


def bounded(outcome: Outcome, bound: float) -> Outcome:
    """The outcome with a lower bound, which either proves it, or is refuted by it, or stands."""
    if outcome.x is None:
        return replace(outcome, bound=bound)
    if outcome.value < bound - margin(outcome.value):
        return replace(outcome, status="feasible", bound=-INF)
    if outcome.value <= bound + margin(outcome.value):
        return replace(outcome, status="optimal", bound=min(bound, outcome.value))
    return replace(outcome, status="feasible", bound=bound)
