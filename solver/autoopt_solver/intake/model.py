"""A Pyomo model as a problem, with its objectives, followers and robust rows.

docs/solver.md describes the attributes of a Block that give it a meaning.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import Any

import numpy as np
from pyomo.core import (
    Block,
    BooleanVar,
    Constraint,
    LogicalConstraint,
    Objective,
    SOSConstraint,
    Var,
)

from autoopt_solver.algebra.calculus import gradient
from autoopt_solver.algebra.expression import Expr, combine, constant, postorder, substitute, total
from autoopt_solver.algebra.intervals import INF, ranges
from autoopt_solver.intake.expressions import Translator
from autoopt_solver.options import ModelError
from autoopt_solver.problem import Builder, Problem, Row


@dataclass
class Level:
    """One decision maker: the leader, or a follower, who minimises over `decides`."""

    decides: list[int] = field(default_factory=list)
    objectives: list[Expr] = field(default_factory=list)
    senses: list[float] = field(default_factory=list)
    expected: list[Expr] = field(default_factory=list)
    """The objectives of its scenarios, weighted."""
    rows: list[Row] = field(default_factory=list)
    followers: list["Level"] = field(default_factory=list)

    @property
    def controlled(self) -> list[int]:
        """Its own variables and those of all the levels below."""
        return self.decides + [i for follower in self.followers for i in follower.controlled]

    @property
    def all_rows(self) -> list[Row]:
        return self.rows + [row for follower in self.followers for row in follower.all_rows]


@dataclass(frozen=True)
class Robust:
    """Rows that must hold for all values of the variables `uncertain` that satisfy `within`."""

    uncertain: list[int]
    within: list[Row]
    rows: list[Row]


class Model:
    """`problem` holds the leader's rows and first objective, turned to be minimised."""

    def __init__(self, source: Any) -> None:
        if not isinstance(source, Block) and getattr(source, "ctype", None) is not Block:
            raise ModelError(f"Expected a Pyomo model, not {type(source).__name__}.")
        if not source.parent_component().is_constructed():
            raise ModelError("The model is abstract: call create_instance() on it first.")
        self.source = _without_logic(source)
        self.variables: dict[int, Any] = {}
        """The Pyomo variable of each column that has one."""
        self.hidden: set[int] = set()
        """The columns that are not decisions of the user's: indicators and uncertain data."""
        self.robust: list[Robust] = []
        self.leader = Level()
        self._columns: dict[int, Expr] = {}
        self._builder = Builder()
        self._translate = Translator(self._column)
        for var in self.source.component_data_objects(Var, active=True, descend_into=Block):
            self._column(var)
        self._read(self.source, self.leader, None)
        _finish(self.leader)
        self._builder.rows = self.leader.rows
        self._builder.objective = self.leader.objectives[0]
        self.problem: Problem = self._builder.build()
        self.names = {i: var.name for i, var in self.variables.items() if i not in self.hidden}
        self._refuse_undefined_numbers()

    @property
    def loses_points(self) -> bool:
        """Whether a negative base may have a whole, variable exponent. We miss such points."""
        problem = self.problem
        return any(
            not base.is_constant
            and problem.integer[sorted(exponent.variables)].all()
            and ranges([base], problem.lower, problem.upper)[base][0] <= 0
            for base, exponent in self._translate.variable_powers
        )

    def _column(self, var: Any) -> Expr:
        if id(var) not in self._columns:
            lower, upper = (var.value, var.value) if var.fixed else var.bounds
            integer = not var.is_continuous() and not var.fixed
            if integer and not var.is_integer():
                raise ModelError(f"The domain of {var.name} is neither an interval nor integers.")
            if any(bound is not None and math.isnan(bound) for bound in (lower, upper)):
                raise ModelError(f"A bound of {var.name} is not a number.")
            column = self._columns[id(var)] = self._builder.variable(
                -INF if lower is None else lower,
                INF if upper is None else upper,
                integer,
                math.nan if var.value is None else var.value,
            )
            self.variables[column.data] = var
        return self._columns[id(var)]

    def _indices(self, variables: Any) -> list[int]:
        return [self._column(var).data for var in members(variables)]

    def _rows(self, block: Any, when: int | None = None, descend: bool = False) -> list[Row]:
        rows = []
        for constraint in active(block, Constraint, descend):
            lower, body, upper = limits(constraint)
            rows.append(Row(self._translate(body), lower, upper, when, constraint.name))
        return rows

    def _read(self, block: Any, level: Level, when: int | None) -> None:
        level.rows += self._rows(block, when)
        for objective in active(block, Objective):
            expr = self._translate(objective.expr)
            if hasattr(block, "probability"):
                level.expected.append(float(block.probability) * int(objective.sense) * expr)
                level.senses = level.senses or [float(objective.sense)]
            else:
                level.senses[len(level.objectives) :] = [float(objective.sense)]
                level.objectives.append(int(objective.sense) * expr)
        for sos in active(block, SOSConstraint):
            self._special_ordered_set(sos, level, when)
        for kind in block.collect_ctypes(active=True, descend_into=False):
            if kind.__name__ in ("ContinuousSet", "DerivativeVar", "Integral", "Arc"):
                _require_expansion(block, kind)
        for disjunct in active(block, "Disjunct"):
            self._read(disjunct, level, self._indicator(disjunct, level))
        for disjunction in active(block, "Disjunction"):
            chosen = total(self._column(d.binary_indicator_var) for d in disjunction.disjuncts)
            level.rows.append(Row(chosen, 1, 1 if disjunction.xor else INF, when, disjunction.name))
        for pair in active(block, "Complementarity"):
            self._complementarity(pair, level, when)
        for child in active(block, Block):
            self._read_child(child, level, when)

    def _read_child(self, block: Any, level: Level, when: int | None) -> None:
        special = [key for key in ("decides", "for_all", "at_least") if is_marked(block, key)]
        if not special:
            self._read(block, level, when)
        elif when is not None:
            raise ModelError("A disjunct cannot hold a follower, a robust or a chance constraint.")
        elif special == ["at_least"]:
            self._chance(block, level)
        elif special == ["decides"]:
            follower = Level(self._indices(block.decides))
            self._read(block, follower, None)
            if len(follower.objectives) > 1 or not follower.senses:
                raise ModelError("A follower needs exactly one objective.")
            _finish(follower)
            below = {i for inner in follower.followers for i in inner.controlled}
            follower.decides = [i for i in follower.decides if i not in below]
            level.followers.append(follower)
        elif level is self.leader:
            uncertain = self._indices(block.for_all)
            self.hidden.update(uncertain)
            within = self._rows(block.within, descend=True) if hasattr(block, "within") else []
            self.robust.append(Robust(uncertain, within, self._rows(block)))
        else:
            raise ModelError("A follower cannot have a robust constraint.")

    def _indicator(self, disjunct: Any, level: Level) -> int:
        index = self._column(disjunct.binary_indicator_var).data
        self.hidden.add(index)
        inner = disjunct.component_data_objects(Var, active=True, descend_into=Block)
        for var in inner:
            self._column(var)
        level.decides.append(index)
        return index

    def _either(self, options: list[list[Row]], name: str, level: Level, when: int | None) -> None:
        switches = [self._switch(level) for _ in options]
        level.rows.append(Row(total(switches), 1, INF, when, name))
        for switch, rows in zip(switches, options, strict=True):
            level.rows += [Row(r.body, r.lower, r.upper, switch.data) for r in rows]

    def _switch(self, level: Level) -> Expr:
        switch = self._builder.variable(0, 1, integer=True)
        level.decides.append(switch.data)
        return switch

    def _special_ordered_set(self, sos: Any, level: Level, when: int | None) -> None:
        options = [
            [Row(self._translate(var), 0, 0) for var in zeros] for zeros in sos_zero_sets(sos)
        ]
        self._either(options, sos.name, level, when)

    def _complementarity(self, pair: Any, level: Level, when: int | None) -> None:
        options = [
            [Row(self._translate(body), lower, upper) for lower, body, upper in rows]
            for rows in complementarity_cases(pair)
        ]
        self._either(options, pair.name, level, when)

    def _chance(self, block: Any, level: Level) -> None:
        required = float(block.at_least)
        if not 0 <= required <= 1:
            raise ModelError(f"A probability must lie between 0 and 1, and {required:g} does not.")
        if is_marked(block, "normal"):
            level.rows += [self._normal_row(block, row) for row in self._rows(block)]
            return
        held = []
        for scenario in active(block, Block):
            switch = self._switch(level)
            self._read(scenario, level, switch.data)
            held.append((float(scenario.probability), switch))
        level.rows.append(Row(combine(held), required - 1e-9, INF, name=block.name))

    def _normal_row(self, block: Any, row: Row) -> Row:
        """a(x) + b(x)'xi within its limit with probability p, as mean +- quantile * deviation."""
        variables, means, covariance = block.normal
        random = self._indices(variables)
        self.hidden.update(random)
        partials = gradient(row.body)
        slopes = [partials.get(i, constant(0)) for i in random]
        if len(row.sides) != 1 or any(slope.variables & set(random) for slope in slopes):
            raise ModelError(
                "A normal chance constraint must be one inequality, linear in its data."
            )
        if not 0 < block.at_least < 1:
            raise ModelError("A normal chance constraint needs a probability inside (0, 1).")
        spreads, axes = np.linalg.eigh(np.array(covariance, dtype=float))
        if spreads.min() < -1e-9 * spreads.max():
            raise ModelError("A covariance matrix must be positive semidefinite.")
        factors = axes * np.sqrt(spreads.clip(0))
        variance = total(combine(zip(f.tolist(), slopes, strict=True)) ** 2 for f in factors.T)
        [mean] = substitute([row.body], dict(zip(random, map(float, means), strict=True)))
        safety = row.sides[0] * NormalDist().inv_cdf(block.at_least) * variance**0.5
        return Row(mean + safety, row.lower, row.upper, name=row.name)

    def _refuse_undefined_numbers(self) -> None:
        roots = [*self.leader.objectives, *(row.body for row in self.leader.all_rows)]
        nodes = postorder([root for root in roots if not root.is_linear])
        # A bare NaN in a branch marks where a piecewise function is undefined.
        inner = [n for n in nodes if n.args]
        for node in roots + inner:
            if node.op == "sum" and not math.isfinite(node.offset + sum(node.data[1])):
                raise ModelError("The model has an undefined or infinite number, such as 1/0.")


def _finish(level: Level) -> None:
    level.objectives = level.objectives or [constant(0)]
    level.senses = level.senses or [1.0]
    level.objectives[0] = total([level.objectives[0], *level.expected])


def _without_logic(source: Any) -> Any:
    """The model itself, or a copy in which Pyomo has turned logic into linear constraints."""
    if not {LogicalConstraint, BooleanVar} & source.collect_ctypes(active=True):
        return source
    from pyomo.core.plugins.transform.logical_to_linear import LogicalToLinear

    return LogicalToLinear().create_using(source)


def _require_expansion(block: Any, kind: type) -> None:
    for component in block.component_objects(kind, active=True, descend_into=False):
        if kind.__name__ != "ContinuousSet" or not component.get_discretization_info():
            raise ModelError(f"Discretize or expand {component.name} before solving the model.")


def is_marked(block: Any, attribute: str) -> bool:
    """Whether the block has this plain attribute, as opposed to a component of that name."""
    return hasattr(block, attribute) and block.component(attribute) is None


def active(block: Any, kind: type | str, descend: bool = False) -> Iterator[Any]:
    """Active components of a kind. Naming the kind spares the import of its Pyomo extension."""
    if isinstance(kind, str):
        present = block.collect_ctypes(descend_into=False)
        for ctype in [ctype for ctype in present if ctype.__name__ == kind]:
            yield from active(block, ctype)
    else:
        yield from block.component_data_objects(kind, active=True, descend_into=descend)


def members(variables: Any) -> list[Any]:
    return [v for var in variables for v in (var.values() if var.is_indexed() else [var])]


def limits(constraint: Any) -> tuple[float, Any, float]:
    try:
        lower, body, upper = constraint.to_bounded_expression(evaluate_bounds=True)
    except ValueError as error:
        raise ModelError(f"The limits of {constraint.name} are not finite numbers.") from error
    return -INF if lower is None else float(lower), body, INF if upper is None else float(upper)


def sos_zero_sets(sos: Any) -> list[list[Any]]:
    """For each run of neighbours that may be non-zero, the variables outside it."""
    ordered = [var for var, _ in sorted(sos.get_items(), key=lambda item: item[1])]
    starts = range(max(len(ordered) - sos.level, 0) + 1)
    return [ordered[:k] + ordered[k + sos.level :] for k in starts]


def complementarity_cases(pair: Any) -> list[list[tuple[float, Any, float]]]:
    """The ways to satisfy an mpec.Complementarity, each a list of (lower, body, upper)."""
    from pyomo.core.expr import relational_expr, value

    def side(expr: Any) -> tuple[float, Any, float]:
        if isinstance(expr, relational_expr.RangedExpression):
            return value(expr.args[0]), expr.args[1], value(expr.args[2])
        if isinstance(expr, relational_expr.InequalityExpression):
            return 0.0, expr.args[1] - expr.args[0], INF
        if isinstance(expr, relational_expr.EqualityExpression):
            return 0.0, expr.args[1] - expr.args[0], 0.0
        return -INF, expr, INF

    # The side with more limits is the box; the other's sign says which face of it is active.
    (lo, box, hi), (_, other, _) = sorted(
        map(side, pair._args), key=lambda s: math.isinf(s[0]) + math.isinf(s[2])
    )
    cases = [[(lo, box, hi), (0.0, other, 0.0)]]
    if lo > -INF:
        cases.append([(lo, box, lo), (0.0, other, INF)])
    if hi < INF:
        cases.append([(hi, box, hi), (-INF, other, 0.0)])
    return cases
