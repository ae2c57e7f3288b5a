"""Problems with followers, solved for the leader's optimistic optimum.

A master problem relaxes the followers' optimality to their KKT conditions, where those are
necessary, and is cut by each better response found. If that does not close the gap, a genetic
algorithm searches the leader's variables. Every point is checked by solving each follower anew.
"""

from dataclasses import replace

import numpy as np

from autoopt_solver import router
from autoopt_solver.algebra.calculus import gradient
from autoopt_solver.algebra.curvature import Curvature
from autoopt_solver.algebra.expression import (
    Expr,
    constant,
    evaluate,
    postorder,
    substitute,
    total,
    variable,
)
from autoopt_solver.algebra.intervals import INF
from autoopt_solver.bobd.genetic import Box, Population, breed
from autoopt_solver.bobd.settings import TUNED
from autoopt_solver.intake.model import Level
from autoopt_solver.lifting import STRICT, lift
from autoopt_solver.options import Method
from autoopt_solver.problem import (
    Builder,
    Outcome,
    Problem,
    Row,
    bounded,
    found,
    other_values,
    rows_at,
)
from autoopt_solver.run import Run
from autoopt_solver.solution import TOLERANCE

_CUTS = 25
_CUTTING_WORK = 5_000_000.0
_INNER_EFFORT = 0.05
_POPULATION, _GENERATIONS, _REFINEMENTS = 12, 6, 40


def optimise(
    problem: Problem, followers: list[Level], run: Run, method: Method = "auto"
) -> Outcome:
    """Minimise over `problem`, which holds the leader's rows, with every follower at an optimum."""
    if not followers:
        return router.optimise(problem, run, method, effort=_INNER_EFFORT)
    run.report("bilevel")
    game = _Game(problem, followers, run)
    with run.muted():
        outcome = game.by_relaxation(method)
        if not outcome.is_verdict and game.needs_search and not run.halted():
            outcome = bounded(game.by_search(), outcome.bound)
    if not game.responses_proved and outcome.x is not None:
        message = "The follower's answer is the best found for it, and is not proved optimal."
        return replace(outcome, status="feasible", direction=None, message=message)
    return outcome


class _Game:
    def __init__(self, problem: Problem, followers: list[Level], run: Run) -> None:
        self._shared = problem.extended(row for level in followers for row in level.all_rows)
        self._followers = followers
        self._run = run
        controlled = {index for level in followers for index in level.controlled}
        self._linking = sorted(frozenset().union(*map(_variables, followers)) - controlled)
        self._responses: dict[tuple[float, ...], Outcome] = {}
        self._best = Outcome("no_solution_found", "bilevel")
        self.responses_proved = True
        self.needs_search = True

    def by_relaxation(self, method: Method) -> Outcome:
        master = Builder(self._shared)
        kinds = [_add_conditions(master, level, self._run) for level in self._followers]
        is_relaxation = "doubtful" not in kinds
        self.needs_search = any(kind != "exact" for kind in kinds)
        bound, deadline = -INF, self._run.work + _CUTTING_WORK
        for _ in range(_CUTS):
            relaxed = router.optimise(master.build(), self._run, method)
            name = f"bilevel+{relaxed.method}"
            if is_relaxation:
                bound = max(bound, INF if relaxed.status == "infeasible" else relaxed.bound)
            if relaxed.x is None:
                break
            x = relaxed.x[: self._shared.size]
            if relaxed.direction is not None:
                if self.needs_search or self._gap(x) > TOLERANCE:
                    break
                return replace(relaxed, method=name, x=x, direction=relaxed.direction[: len(x)])
            if "necessary" not in kinds and "none" not in kinds:
                self._consider(x)
            if not bounded(self._best, relaxed.value).is_verdict:
                self._settle(x)
            if bounded(self._best, relaxed.value).is_verdict or self._run.halted():
                self.needs_search &= not is_relaxation and len(self._linking) < 4
                break
            cuts = sum(self._add_cut(master, level, x) for level in self._followers)
            if not cuts or self._run.work > deadline:
                break
        if self._best.x is None and bound == INF:
            return Outcome("infeasible", name)
        return replace(bounded(self._best, bound), method=name)

    def _respond(self, level: Level, x: np.ndarray) -> Outcome:
        """The follower's own optimum, with everything that it does not control as in `x`."""
        seen = sorted(_variables(level) - set(level.controlled))
        key = (id(level), *x[seen].tolist())
        if key not in self._responses:
            held = other_values(x, level.controlled)
            own = _own(self._shared, level)
            below = [_holding(inner, held) for inner in level.followers]
            self._responses[key] = optimise(own.holding(held), below, self._run)
        return self._responses[key]

    def _gap(self, x: np.ndarray) -> float:
        """How much better, relatively, any follower at any level could do than it does at `x`."""
        worst, levels = 0.0, list(self._followers)
        for level in levels:
            best = self._respond(level, x)
            if best.x is None or best.direction is not None:
                return INF
            [value] = evaluate(level.objectives, x)
            worst = max(worst, (value - best.value) / max(1.0, abs(best.value)))
            levels += level.followers
        return worst

    def _consider(self, x: np.ndarray) -> float:
        """The leader's value if `x` is feasible for everyone, and otherwise infinity."""
        point = found(self._shared, "bilevel+ga", [x])
        if point.x is None or (gap := self._gap(point.x)) > TOLERANCE:
            return INF
        if point.value < self._best.value:
            self._best = replace(point, violation=gap)
            responses = [self._respond(level, point.x) for level in self._followers]
            self.responses_proved = all(response.is_verdict for response in responses)
        return point.value

    def _settle(self, x: np.ndarray) -> float:
        """Let the followers answer the leader's values in `x`, breaking ties in its favour."""
        x, caps = x.copy(), []
        for level in self._followers:
            best = self._respond(level, x)
            if best.x is None or best.direction is not None:
                return INF
            x[level.controlled] = best.x[level.controlled]
            caps.append(Row(level.objectives[0], upper=best.value + 1e-9 * abs(best.value)))
        held = {index: x[index] for index in self._linking}
        below = [_holding(inner, held) for level in self._followers for inner in level.followers]
        ties = self._shared.extended(caps).holding(held)
        favoured = optimise(ties, below, self._run).x
        if favoured is None:
            return self._consider(x)
        if not all(cap.body.is_linear for cap in ties.rows[-len(caps) :]):
            # Around a curved optimum, a tolerance on the value is its square root on the point.
            controlled = [index for level in self._followers for index in level.controlled]
            if np.allclose(favoured[controlled], x[controlled], rtol=1e-2, atol=1e-2):
                held |= {index: x[index] for index in controlled}
                favoured = router.optimise(self._shared.holding(held), self._run).x
            else:
                favoured = self._sharpened(favoured)
        return min(self._consider(point) for point in (x, favoured) if point is not None)

    def _sharpened(self, x: np.ndarray) -> np.ndarray:
        """`x` with each plain follower moved to the local optimum next to it."""
        for level in self._followers:
            own = _own(replace(self._shared, start=x), level).holding(
                other_values(x, level.controlled)
            )
            if own.is_continuous and not level.followers:
                local = router.optimise(own, self._run, "ipopt").x
                x = x if local is None else local
        return x

    def _add_cut(self, master: Builder, level: Level, x: np.ndarray) -> bool:
        """The follower does as well as by its best response at `x`, wherever that is open."""
        best = self._respond(level, x)
        if (
            best.x is None
            or level.followers
            or evaluate(level.objectives, x)[0] <= best.value + 1e-8
        ):
            return False
        response = {index: best.x[index] for index in level.controlled}
        rows = [row for row in rows_at(level.rows, response) if row.body.variables]
        if any(row.when is not None for row in rows):
            return False
        [rival] = substitute(level.objectives, response)
        closed = [Row(over, lower=STRICT) for row in rows for over in row.excesses]
        master.either([Row(level.objectives[0] - rival, upper=0), *closed])
        return True

    def by_search(self) -> Outcome:
        """A genetic algorithm on the variables that the followers see, then a pattern search."""
        rng = np.random.default_rng(self._run.options.seed)
        box = Box.around(self._shared.tightened, 10.0, self._best.x)
        genes = np.array(self._linking, dtype=int)

        def judge(points: np.ndarray) -> Population:
            values = np.array([INF if self._run.halted() else self._settle(x) for x in points])
            return Population.ranked(points, values, np.isinf(values).astype(float))

        known = self._best.value
        population = judge(box.sample(_POPULATION if len(genes) else 1, rng))
        if self._best.x is not None:
            population = population.joined(judge(self._best.x[None]), _POPULATION)
        for _ in range(_GENERATIONS * min(len(genes), 4)):
            children = breed(population, genes, _POPULATION // 2, box, TUNED, rng)
            population = population.joined(judge(children), _POPULATION)
        step = box.width / 16
        axes = np.eye(len(step))[genes]
        refinements = _REFINEMENTS if self._best.value < known else _REFINEMENTS // 8
        for _ in range(refinements if len(genes) and self._best.x is not None else 0):
            moves = np.concatenate([axes, -axes]) * np.maximum(step, box.integer)
            neighbours = judge(box.snap(population.points[0] + moves))
            step = step if neighbours.beats(population, 1e-9) else step / 3
            population = population.joined(neighbours, 1)
            if (step <= 1e-7 * box.width).all():
                break
        return self._best


def _own(problem: Problem, level: Level) -> Problem:
    return replace(problem, objective=level.objectives[0], rows=tuple(level.rows))


def _variables(level: Level) -> frozenset[int]:
    inner = (*(row.variables for row in level.rows), *map(_variables, level.followers))
    return level.objectives[0].variables.union(*inner)


def _holding(level: Level, values: dict[int, float]) -> Level:
    return replace(
        level,
        objectives=substitute(level.objectives, values),
        rows=list(rows_at(level.rows, values)),
        followers=[_holding(inner, values) for inner in level.followers],
    )


def _add_conditions(master: Builder, level: Level, run: Run) -> str:
    """Add a follower's KKT conditions, and say what they are worth.

    `exact`: they describe its optima. `necessary`: every optimum satisfies them. `doubtful`: they
    suffice, but an optimum may have no multipliers. `none`: nothing was added for this follower.
    """
    if level.followers:
        kinds = [_add_conditions(master, inner, run) for inner in level.followers]
        return "doubtful" if "doubtful" in kinds else "none"
    whole = master.build()
    # The rows may fix the signs of the leader's variables. The follower's own bounds must stay.
    lower, upper = whole.tightened.lower.copy(), whole.tightened.upper.copy()
    lower[level.decides], upper[level.decides] = (
        whole.lower[level.decides],
        whole.upper[level.decides],
    )
    own = lift(_own(replace(whole, lower=lower, upper=upper), level)).problem
    decides = [*level.decides, *range(whole.size, own.size)]
    if own.integer[decides].any() or own.is_conditional:
        return "none"
    fixed = frozenset(range(own.size)) - set(decides)
    curvature = Curvature(own.ranges, fixed)
    rows = [row for row in own.rows if row.body.variables - fixed]
    convex = curvature.bends(own.objective, 1) and all(
        curvature.bends(row.body, side) for row in rows for side in row.sides
    )
    cusps = [n for n in postorder([own.objective]) if n.op == "pow" and 0 < n.data < 1]
    curved = [row for row in rows if not curvature.is_affine(row.body)]
    regular = all(n.variables <= fixed or own.ranges[n.args[0]][0] > 0 for n in cusps) and (
        not curved
        or (
            all(curvature.bends(row.body, side) for row in curved for side in row.sides)
            and all(row.variables.isdisjoint(fixed) for row in rows)
            and _has_interior(replace(own, rows=tuple(rows)), curved, run)
        )
    )
    if not convex and not regular:
        return "none"
    master.columns += Builder(own).columns[whole.size :]
    master.rows += own.rows if own.size > whole.size else ()
    lagrangian = [own.objective]
    for row in [*rows, *(Row(variable(i), own.lower[i], own.upper[i]) for i in decides)]:
        lagrangian += _priced(master, row)
    slopes = gradient(total(lagrangian))
    master.rows += [Row(slopes[index], 0, 0) for index in decides if index in slopes]
    return "doubtful" if not regular else "exact" if convex else "necessary"


def _has_interior(problem: Problem, curved: list[Row], run: Run) -> bool:
    """Slater's condition, under which every optimum over convex rows has multipliers."""
    inside = problem.extended(Row(over, upper=-1e-3) for row in curved for over in row.excesses)
    any_point = replace(inside, objective=constant(0))
    return router.optimise(any_point, run, effort=_INNER_EFFORT).x is not None


def _priced(master: Builder, row: Row) -> list[Expr]:
    """The row's terms of the Lagrangian. An inequality's multiplier is zero unless it binds."""
    if row.lower == row.upper:
        return [master.variable() * row.body]
    terms = []
    for over in row.excesses:
        price = master.variable(0)
        master.either([Row(price, upper=0), Row(over, lower=0)])
        terms.append(price * over)
    return terms
