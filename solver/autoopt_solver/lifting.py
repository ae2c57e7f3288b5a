"""Exact smooth forms of abs, max, floor and piecewise terms, through added variables.

Where the problem itself pushes a maximum down, an epigraph variable is enough. Any other kink or
jump needs whole-numbered variables that choose a piece. The user's variables and rows keep their
positions, so values and prices need no mapping back.
"""

import math
from collections import defaultdict
from dataclasses import dataclass, replace

from autoopt_solver.algebra.expression import (
    NONSMOOTH,
    Expr,
    branch,
    constant,
    rewrite,
    total,
    variable,
    with_args,
)
from autoopt_solver.algebra.intervals import EVERYTHING, INF, domain, has_pole, sign, trend
from autoopt_solver.problem import Builder, Problem, Row, with_bodies

STRICT = 1e-5
"""What stands for "strictly less" in front of a solver whose own tolerance is 1e-6."""
_STRICT_INSIDE = 1e-7
"""An interior point stays inside its piece, so it can come closer to a jump."""


@dataclass(frozen=True)
class Lifted:
    problem: Problem
    definitions: tuple[Expr, ...] = ()
    """The value of each added variable, in terms of the original ones."""


def lift(problem: Problem, interior: bool = False) -> Lifted:
    """`interior` gives a form in which each choice of pieces leaves room for an interior point."""
    if problem.is_smooth:
        return Lifted(guarded(problem))
    lifter = _Lifter(problem, interior)
    objective = lifter.smooth(problem.objective, None)
    bodies = [lifter.smooth(row.body, row.when) for row in problem.rows]
    added = lifter.builder.rows[len(problem.rows) :]
    rows = (*with_bodies(problem.rows, bodies), *added)
    result = replace(lifter.builder.build(), objective=objective, rows=rows)
    return Lifted(guarded(result), tuple(lifter.definitions))


def guarded(problem: Problem) -> Problem:
    """The problem with each conditional row made defined everywhere while it is switched off."""

    def guard(row: Row) -> Row:
        if row.when is None or row.body.is_linear:
            return row
        switch = variable(row.when)

        def rule(node: Expr, args: list[Expr]) -> Expr:
            if domain(node) != EVERYTHING or has_pole(node):
                lo, hi = problem.ranges[node.args[0]]
                if lo <= 0 or hi > domain(node)[1]:
                    args = [switch * args[0] + 0.5 * (1 - switch)]
            return with_args(node, args)

        return replace(row, body=rewrite([row.body], rule)[0])

    if not problem.is_conditional:
        return problem
    return replace(problem, rows=tuple(guard(row) for row in problem.rows))


def with_big_m(problem: Problem, largest: float = 1e6) -> Problem:
    """Conditional rows as ordinary ones, wherever the bounds give a moderate constant for it."""
    if not problem.is_conditional:
        return problem
    box = problem.tightened
    rows: list[Row] = []
    for row in problem.rows:
        if row.when is None:
            rows.append(row)
            continue
        for side, over in zip(row.sides, row.excesses, strict=True):
            lo, hi = box.ranges[row.body]
            most = hi - row.upper if side > 0 else row.lower - lo
            if most > largest:
                rows.append(Row(over, upper=0, when=row.when))
            elif most > 0:
                rows.append(Row(over + most * variable(row.when), upper=most))
    return replace(problem, rows=tuple(rows))


def pressures(problem: Problem) -> dict[Expr, set[int]]:
    """For each node: 1 if a smaller value can help somewhere, and -1 if a larger one can."""
    pressures: dict[Expr, set[int]] = defaultdict(set)
    pressures[problem.objective].add(1)
    for row in problem.rows:
        pressures[row.body].update(row.sides)
    for node in reversed(problem.nodes):
        for position, arg in enumerate(node.args):
            direction = trend(node, position, problem.ranges)
            allowed = domain(node)
            lo, hi = problem.ranges[arg]
            # An overestimate could also bring an argument into its function's domain.
            if direction == 0 or lo < allowed[0] or hi > allowed[1]:
                pressures[arg].update((1, -1))
            else:
                pressures[arg].update(direction * side for side in pressures[node])
    return pressures


class _Lifter:
    def __init__(self, problem: Problem, interior: bool) -> None:
        self.builder = Builder(problem)
        self.definitions: list[Expr] = []
        self._problem = problem
        self._interior = interior
        self._strict = _STRICT_INSIDE if interior else STRICT
        self._pressures = pressures(problem)
        # There a bound on an epigraph variable is of no use, and could take a row's price.
        self._becomes_lp = problem.is_convex and all(
            node.op in ("var", "sum", "abs", "max") for node in problem.nodes
        )
        self._done: dict[tuple[Expr, int | None], Expr] = {}

    def smooth(self, node: Expr, when: int | None) -> Expr:
        """The smooth equal of `node` while the switch `when` is on."""
        if not node.args:
            return node
        if (node, when) not in self._done:
            self._done[node, when] = self._replace(node, when)
        return self._done[node, when]

    def _replace(self, node: Expr, when: int | None) -> Expr:
        if node.op == "if":
            return self._piecewise(node, when)
        args = [self.smooth(arg, when) for arg in node.args]
        if node.op not in NONSMOOTH:
            return with_args(node, args)
        if node.op == "floor":
            whole = self._variable(node, *self._problem.ranges[node], integer=True)
            self.builder.rows.append(Row(args[0] - whole, 0, 1 - self._strict, when))
            return whole
        if node.op == "max":
            return self._maximum(node, list(node.args), args, when)
        if side := sign(self._problem.ranges[node.args[0]]):
            return side * args[0]
        return self._maximum(node, [node.args[0], -node.args[0]], [args[0], -args[0]], when)

    def _variable(self, definition: Expr, lo: float, hi: float, integer: bool = False) -> Expr:
        self.definitions.append(definition)
        return self.builder.variable(lo, hi, integer)

    def _choose(self, tests: list[tuple[Expr, str]], when: int | None) -> list[int]:
        """Switches for the first of the tests that holds, and a last one for none of them."""
        switches: list[Expr] = []
        remaining = constant(1)
        if when is not None:
            added = when - self._problem.size
            remaining = self.definitions[added] if added >= 0 else variable(when)
        for test, relation in tests:
            switches.append(
                self._variable(branch(test, relation, remaining, constant(0)), 0, 1, True)
            )
            remaining = branch(test, relation, constant(0), remaining)
        switches.append(self._variable(remaining, 0, 1, True))
        on = constant(1) if when is None else variable(when)
        self.builder.rows.append(Row(total(switches) - on, 0, 0))
        return [switch.data for switch in switches]

    def _maximum(self, node: Expr, old: list[Expr], new: list[Expr], when: int | None) -> Expr:
        lo, hi = self._problem.ranges[node]
        exact = -1 in self._pressures[node]
        top = self._variable(node, *(EVERYTHING if self._becomes_lp else (lo, hi)))
        gaps = [top - arg for arg in new]
        if exact:
            switches = self._choose([(node - arg, "<=") for arg in old[:-1]], when)
            for k, switch in enumerate(switches):
                self.builder.rows.append(Row(gaps[k], 0 if self._interior else -INF, 0, switch))
                if self._interior:
                    gaps[k] += variable(switch)
        self.builder.rows += [Row(gap, lower=0, when=when) for gap in gaps]
        return top

    def _piecewise(self, node: Expr, when: int | None) -> Expr:
        test, then, otherwise = node.args
        gap = self._strict
        if node.data == "==":
            tests = [(test, "=="), (test, "<")]
            pieces = [(then, 0.0, 0.0), (otherwise, -INF, -gap), (otherwise, gap, INF)]
        else:
            tests = [(test, node.data)]
            below, above = (-gap, 0.0) if node.data == "<" else (0.0, gap)
            pieces = [(then, -INF, below), (otherwise, above, INF)]
        position = self.smooth(test, when)
        value = self._variable(node, *self._problem.ranges[node])
        for switch, (piece, lo, hi) in zip(self._choose(tests, when), pieces, strict=True):
            if math.isnan(piece.offset):
                self.builder.rows.append(Row(variable(switch), upper=0))
            else:
                self.builder.rows.append(Row(position, lo, hi, switch))
                self.builder.rows.append(Row(self.smooth(piece, switch) - value, 0, 0, switch))
        return value
