"""Several objectives, several levels, uncertain data and alternatives."""

import itertools
from math import pi
from statistics import NormalDist

import _bilevel
import numpy as np
import pytest
from _models import FREE, POSITIVE, build, finish
from pyomo.core import (
    Binary,
    Block,
    BooleanVar,
    ConcreteModel,
    Constraint,
    LogicalConstraint,
    SOSConstraint,
    Var,
    exactly,
    log,
    maximize,
    sin,
    sqrt,
)
from pyomo.gdp import Disjunction
from pyomo.mpec import Complementarity, complements
from pytest import approx

from autoopt_solver import ModelError, solve


def front_of(model, **options):
    solution = solve(model, **options)
    assert solution.status == "pareto" and solution.max_violation <= 1e-6
    return np.array([point.objectives for point in solution.front])


def test_a_linear_front_runs_between_exact_ends():
    model = build(
        lambda a, b: ((a, b), [a + 2 * b <= 8, 2 * a + b <= 10]), POSITIVE, sense=maximize
    )
    front = front_of(model)
    assert front[0] == approx([5, 0]) and front[-1] == approx([0, 4]) and len(front) >= 30
    assert np.maximum(front @ [1, 2] - 8, front @ [2, 1] - 10) == approx(0, abs=1e-7)


def test_an_end_of_the_front_is_not_dominated():
    front = front_of(build(lambda a, b: ((a, b), [a + b >= 1]), (0, 5)), front_size=5)
    assert front == approx(np.linspace([0, 1], [1, 0], 5), abs=1e-6)


def test_a_concave_front_is_filled_in():
    def zdt2(*x):
        g = 1 + 9 * sum(x[1:]) / 5
        return (x[0], g * (1 - (x[0] / g) ** 2)), []

    front = front_of(build(zdt2, [(0, 1)] * 6))
    assert front[:, 1] == approx(1 - front[:, 0] ** 2, abs=1e-5)
    assert np.diff(front[:, 0]).max() < 0.08 and front[[0, -1], 0] == approx([0, 1], abs=1e-6)


def test_a_broken_front_has_all_its_pieces_and_nothing_between():
    def zdt3(*x):
        g = 1 + 9 * sum(x[1:]) / 3
        return (x[0], g * (1 - sqrt(x[0] / g) - x[0] / g * sin(10 * pi * x[0]))), []

    first = front_of(build(zdt3, [(0, 1)] * 4))[:, 0]
    pieces = [(0, 0.0831), (0.1822, 0.2578), (0.4093, 0.4539), (0.6183, 0.6526), (0.8233, 0.8519)]
    counts = [((first >= lo - 1e-3) & (first <= hi + 1e-3)).sum() for lo, hi in pieces]
    assert min(counts) >= 2 and sum(counts) == len(first)


def test_three_objectives_lie_on_their_sphere():
    model = build(lambda a, b, c: ((a, b, c), [a**2 + b**2 + c**2 <= 1]))
    front = front_of(model)
    assert np.linalg.norm(front, axis=1) == approx(1) and front.min(axis=0) == approx([-1] * 3)


def test_an_integer_front_is_complete():
    first, second, weights = [6, 1, 4, 3, 7], [1, 7, 3, 5, 2], [3, 4, 2, 3, 5]

    def function(*x):
        return (np.dot(first, x), np.dot(second, x)), [np.dot(weights, x) <= 9]

    picks = [x for x in itertools.product((0, 1), repeat=5) if function(*x)[1][0]]
    pairs = {function(*x)[0] for x in picks}
    best = {p for p in pairs if not any(q != p and q[0] >= p[0] and q[1] >= p[1] for q in pairs)}
    front = front_of(build(function, [(0, 1)] * 5, range(5), maximize))
    assert set(map(tuple, front.tolist())) == best


def test_several_objectives_can_be_infeasible_or_unbounded():
    assert solve(build(lambda a: ((a, -a), [a >= 2]), (0, 1))).status == "infeasible"
    solution = solve(build(lambda a: ((a, -a), []), POSITIVE))
    assert solution.status == "unbounded" and "Objective 2" in solution.message


@pytest.mark.parametrize("name", sorted(set(_bilevel.PROBLEMS) - {"smd4"}))
def test_the_leader_gets_the_optimistic_optimum(name):
    make, best = _bilevel.PROBLEMS[name]
    solution = solve(make())
    assert solution.objective == approx(best, rel=1e-5, abs=1e-5)
    assert solution.status == ("feasible" if name == "quadratic_region" else "optimal")


@pytest.mark.parametrize("seed", range(12))
def test_random_integer_games_agree_with_enumeration(seed):
    c = np.random.default_rng(seed).integers(-4, 5, 9).tolist()

    def parts(x, y):
        follower = c[2] * x * y + c[3] * y + c[4] * y**2
        return c[0] * x + c[1] * y + y, c[7] * x + y - 5, follower, (2 + abs(c[5])) * y + c[6] * x

    def function(x, y):
        leader, own_row, follower, row = parts(x, y)
        return leader, [own_row <= 0, ([y], follower, [row <= 9])]

    values = []
    for x in range(6):
        options = [p for p in (parts(x, y) for y in range(6)) if p[3] <= 9]
        values += [p[0] for p in options if p[2] == min(q[2] for q in options) and p[1] <= 0]
    solution = solve(build(function, (0, 5), whole=(0, 1)))
    assert solution.objective == min(values, default=None)
    assert solution.status == ("optimal" if values else "infeasible")


def test_a_row_of_the_leader_does_not_restrain_the_follower():
    solution = solve(build(lambda x, y: (x, [y <= 1, ([y], -y, [y <= 2 + x])]), POSITIVE))
    assert solution.status == "infeasible"


def test_a_follower_needs_one_objective():
    with pytest.raises(ModelError, match="exactly one objective"):
        solve(build(lambda x, y: (x, [([y], (y, -y), [])]), (0, 1)))


def uncertain(model, bounds, rows, within=None):
    model.robust = block = Block()
    block.u = Var([0, 1], bounds=bounds)
    block.for_all = [block.u]
    finish(block, (), rows(*model.x.values(), *block.u.values()))
    if within:
        block.within = Block()
        block.within.row = Constraint(expr=within(*block.u.values()))
    return model


@pytest.mark.parametrize(
    ("bounds", "within", "best"),
    [
        ((-1, 1), None, -12 / 3),
        ((-1, 1), lambda u, v: abs(u) + abs(v) <= 1, -12 / 2.5),
        (FREE, lambda u, v: u**2 + v**2 <= 1, -12 / (2 + 0.5**0.5)),
    ],
)
def test_a_robust_row_holds_for_its_whole_set(bounds, within, best):
    model = build(lambda a, b: (-a - b, []), POSITIVE)
    uncertain(model, bounds, lambda a, b, u, v: [(2 + u) * a + (2 + v) * b <= 12], within)
    solution = solve(model)
    assert (solution.status, solution.objective) == ("optimal", approx(best, rel=1e-5))
    assert list(solution.values) == ["x[1]", "x[2]"]


def test_a_worst_case_objective():
    model = build(lambda a, top: (top, []))
    uncertain(model, (-1, 3), lambda a, top, u, _: [(a - u) ** 2 <= top])
    assert solve(model).values == approx({"x[1]": 1, "x[2]": 4}, abs=1e-4)


def test_an_empty_set_of_data_is_refused():
    model = build(lambda a: (a, []))
    uncertain(model, (0, 1), lambda a, u, v: [a >= u], lambda u, v: u + v >= 3)
    with pytest.raises(ModelError, match="empty"):
        solve(model)


def test_a_newsvendor_orders_the_critical_fractile():
    model = build(lambda order: (-2 * order, []), POSITIVE, sense=maximize)
    model.day = Block([10, 20, 30])
    for (demand, day), probability in zip(model.day.items(), (0.3, 0.4, 0.3), strict=True):
        day.probability, day.sold = probability, Var(bounds=(0, demand))
        finish(day, 5 * day.sold, [day.sold <= model.x[1]], maximize)
    solution = solve(model)
    assert (solution.values["x[1]"], solution.objective) == (20, approx(45))


def test_a_chance_constraint_over_scenarios_drops_the_dearest():
    model = build(lambda stock: (stock, []), POSITIVE)
    model.chance = Block()
    model.chance.at_least, model.chance.day = 0.75, Block([10, 20, 30, 40])
    for demand, day in model.chance.day.items():
        day.probability, day.served = 0.25, Constraint(expr=model.x[1] >= demand)
    solution = solve(model)
    assert (solution.status, solution.objective) == ("optimal", approx(30))


def test_a_normal_chance_constraint_keeps_its_quantile():
    model = build(lambda a: (-a, []), POSITIVE)
    model.chance = block = Block()
    block.use = Var()
    block.at_least, block.normal = 0.95, ([block.use], [2], [[0.25]])
    block.row = Constraint(expr=block.use * model.x[1] <= 10)
    solution = solve(model)
    assert solution.status == "optimal"
    assert solution.objective == approx(-10 / (2 + 0.5 * NormalDist().inv_cdf(0.95)))


@pytest.mark.parametrize("bounds", [(0, 20), POSITIVE])
def test_two_jobs_cannot_overlap(bounds):
    model = build(lambda a, b, end: (end + a, [end >= a + 3, end >= b + 5]), bounds)
    a, b, _ = model.x.values()
    model.order = Disjunction(expr=[[a + 3 <= b], [b + 5 <= a]])
    solution = solve(model)
    assert (solution.status, solution.values) == ("optimal", {"x[1]": 0, "x[2]": 3, "x[3]": 8})


def test_an_alternative_may_be_undefined_where_it_is_not_chosen():
    model = build(lambda a: (a**2, []), (-3, 9))
    model.choice = Disjunction(expr=[[log(model.x[1]) >= 1], [model.x[1] <= -1]])
    solution = solve(model)
    assert (solution.status, solution.objective) == ("optimal", approx(1))


def test_special_ordered_sets_and_complementarity():
    model = build(lambda a, b, c: (-a - 3 * b - 2.5 * c, []), (0, 1))
    model.neighbours = SOSConstraint(var=model.x, sos=2)
    assert solve(model).objective == -5.5
    model.pair = Complementarity(expr=complements(model.x[2] >= 0, model.x[3] >= 0))
    assert solve(model).objective == -4


def test_logic_goes_through_pyomo():
    model = ConcreteModel()
    model.on, model.y = BooleanVar(range(3)), Var(range(3), domain=Binary)
    for k in range(3):
        model.on[k].associate_binary_var(model.y[k])
    model.two = LogicalConstraint(expr=exactly(2, *model.on.values()))
    model.needs = LogicalConstraint(expr=model.on[0].implies(model.on[2]))
    finish(model, model.y[0] + 2 * model.y[1] + 4 * model.y[2], [])
    assert solve(model).objective == 5
