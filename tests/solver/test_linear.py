"""Linear, integer and quadratic programs, and the reports that follow their solution."""

import itertools
import math
import subprocess
import sys
from operator import mul

import numpy as np
import pytest
from _models import FREE, POSITIVE, build
from pyomo.core import maximize, minimize
from pyomo.core.expr.numeric_expr import MaxExpression, MinExpression
from pytest import approx
from scipy.optimize import linprog

from autoopt_solver import Conflict, solve


def wyndor(profit=3, hours=18):
    return build(
        lambda a, b: (profit * a + 5 * b, [a <= 4, 2 * b <= 12, 3 * a + 2 * b <= hours]),
        POSITIVE,
        sense=maximize,
    )


def random_program(seed, shift=None, cost=None):
    """Four variables and four rows of every kind, with small whole data, so often degenerate."""
    rng = np.random.default_rng(seed)
    a, b, c = rng.integers(-2, 6, (4, 4)), rng.integers(-3, 20, 4), rng.integers(-5, 6, 4)
    b, c = b + (0 if shift is None else shift), c + (0 if cost is None else cost)
    a[:, 0] += a[:, 0] == 0
    kinds = rng.choice(["<", "<", "<", ">", "="], 4)
    bounds = [[POSITIVE, POSITIVE, (-2, 6), FREE][k] for k in rng.integers(4, size=4)]
    sense = [minimize, maximize][seed % 2]

    def function(*x):
        sides = [(sum(map(mul, row, x)), limit) for row, limit in zip(a.tolist(), b, strict=True)]
        rows = [
            {"<": left <= right, ">": left >= right, "=": left == right}[kind]
            for (left, right), kind in zip(sides, kinds, strict=True)
        ]
        return sum(map(mul, c.tolist(), x)), rows

    sign = np.where(kinds == ">", -1, 1)
    loose = kinds != "="
    arrays = (a * sign[:, None])[loose], (b * sign)[loose], a[~loose], b[~loose]
    reference = linprog(int(sense) * c, *arrays, bounds, options={"presolve": False})
    return build(function, bounds, sense=sense), reference, int(sense)


def test_the_report_of_a_textbook_program():
    solution = solve(wyndor())
    assert (solution.status, solution.method, solution.objective) == ("optimal", "highs", 36)
    assert solution.values == {"x[1]": 2, "x[2]": 6}
    assert solution.unique
    rows = [
        (r.slack, r.binding, r.shadow_price, r.allowable_increase, r.allowable_decrease)
        for r in solution.sensitivity.rows.values()
    ]
    assert rows == [(2, False, 0, math.inf, 2), (0, True, 1.5, 6, 6), (0, True, 1, 6, 6)]
    columns = [
        (v.cost, v.reduced_cost, v.allowable_increase, v.allowable_decrease)
        for v in solution.sensitivity.variables.values()
    ]
    assert columns == [approx((3, 0, 4.5, 3)), approx((5, 0, math.inf, 3))]


def test_a_bound_has_a_price_and_a_range_like_a_row():
    model = build(lambda a, b: (-3 * a - 5 * b, [3 * a + 2 * b <= 18]), [(0, 4), (0, 6)])
    first, second = solve(model).sensitivity.variables.values()
    assert (first.bound_range, second.reduced_cost, second.bound_range) == (None, -3, (3, 9))


def test_the_model_is_left_unchanged():
    model = wyndor()
    before = list(model.component_objects())
    solve(model)
    assert model.x[1].value is None and list(model.component_objects()) == before


@pytest.mark.parametrize("seed", range(80))
def test_random_programs_get_the_right_verdict_and_true_reports(seed):
    model, reference, sense = random_program(seed)
    solution = solve(model)
    assert solution.status == {0: "optimal", 2: "infeasible", 3: "unbounded"}[reference.status]
    if solution.status == "optimal":
        assert solution.objective == approx(sense * reference.fun, abs=1e-8)
        check_ranges(seed, solution)
        check_bound_ranges(model, solution)
    elif solution.status == "unbounded":
        check_ray(model, solution.ray, sense)
    else:
        check_conflict(model, solution.conflict)


def check_ranges(seed, solution):
    """Inside its range, a change moves the optimum at the stated rate."""
    report = solution.sensitivity
    for unit, row, (name, column) in zip(
        np.eye(4), report.rows.values(), report.variables.items(), strict=True
    ):
        for key, entry, rate in (
            ("shift", row, row.shadow_price),
            ("cost", column, solution.values[name]),
        ):
            for step in (min(entry.allowable_increase, 50), -min(entry.allowable_decrease, 50)):
                _, moved, sense = random_program(seed, **{key: 0.99 * step * unit})
                expected = solution.objective + 0.99 * step * rate
                assert sense * moved.fun == approx(expected, abs=1e-6)


def check_bound_ranges(model, solution):
    for name, column in solution.sensitivity.variables.items():
        for end in column.bound_range or ():
            value, changed = solution.values[name], model.clone()
            step, var = 0.99 * np.clip(end - value, -50, 50), changed.find_component(name)
            (var.setlb if value == var.lb else var.setub)(value + step)
            expected = solution.objective + step * column.reduced_cost
            assert solve(changed, analyse=False).objective == approx(expected, abs=1e-6)


def check_ray(model, ray, sense):
    values = []
    for length in (0, 1000):
        for var in model.x.values():
            value = ray.origin[var.name] + length * ray.direction.get(var.name, 0)
            var.set_value(value, skip_validation=True)
            assert (var.lb is None or value >= var.lb) and (var.ub is None or value <= var.ub)
        assert all(row.slack() >= -1e-6 for row in model.rows.values())
        values.append(sense * model.objective())
    assert values[1] < values[0] - 1e-3


def check_conflict(model, conflict):
    def status(rows, lower, upper):
        part = model.clone()
        for row in part.rows.values():
            if row.name not in rows:
                row.deactivate()
        for var in part.x.values():
            var.bounds = (
                var.lb if var.name in lower else None,
                var.ub if var.name in upper else None,
            )
        return solve(part, analyse=False).status

    groups = [set(conflict.rows), set(conflict.lower_bounds), set(conflict.upper_bounds)]
    assert status(*groups) == "infeasible"
    for group in groups:
        for name in group:
            assert status(*(g - {name} if g is group else g for g in groups)) != "infeasible"


@pytest.mark.parametrize("seed", range(25))
def test_random_integer_programs_with_kinks_agree_with_enumeration(seed):
    rng = np.random.default_rng(seed)
    data = rng.integers(-4, 5, (5, 4)).tolist()
    signs = rng.choice([-1, 1], 2).tolist()

    def parts(x, largest, least):
        p, q, r, s, t = (sum(map(mul, row, x)) + row[3] for row in data)
        return signs[0] * abs(p) + signs[1] * largest((q, r)) + t, least((s, q)) + abs(t)

    def function(*x):
        objective, body = parts(x, MaxExpression, MinExpression)
        return objective, [body <= 3]

    table = [parts(x, max, min) for x in itertools.product(range(-3, 4), repeat=3)]
    values = [value for value, body in table if body <= 3]
    solution = solve(build(function, [(-3, 3)] * 3, whole=range(3)))
    assert (solution.method, solution.objective) == ("highs", min(values, default=None))
    assert solution.status == ("optimal" if values else "infeasible")
    if values and solution.unique is not None:
        assert solution.unique == (values.count(min(values)) == 1)


def test_a_tie_comes_with_another_optimum():
    solution = solve(wyndor(profit=7.5))
    other = solution.alternative
    assert solution.unique is False and other != solution.values
    assert 7.5 * other["x[1]"] + 5 * other["x[2]"] == approx(solution.objective)


def test_the_conflict_has_the_fewest_rows():
    def function(a, b, c):
        return a, [a <= b, b <= c, c <= a - 1, a + b >= 9, a + b <= 7]

    assert solve(build(function)).conflict == Conflict(rows=("rows[4]", "rows[5]"))


def test_integrality_can_be_part_of_a_conflict():
    solution = solve(build(lambda a, b: (a + b, [2 * a == 1, b <= 3]), (0, 9), whole=(0, 1)))
    assert solution.conflict == Conflict(rows=("rows[1]",), integers=("x[1]",))


@pytest.mark.parametrize("third", [770, 32.5])
def test_the_search_for_a_conflict_ends_among_whole_numbers_without_bounds(third):
    def function(a, b, c):
        rows = [2 * a + 0.2 * b == 3, 0.21 * a + 0.99 * b + c == 35, 4 * a + 0.83 * b + c == third]
        return a + b, [*rows, a <= 0.45 * (a + b)]

    solution = solve(build(function, POSITIVE, whole=range(3)), time_limit=120)
    assert (solution.status, solution.stopped) == ("infeasible", None) and solution.conflict.rows


def test_an_equation_without_whole_solutions_is_not_branched_on_for_ever():
    model = build(lambda a, b: (b, [0.21 * a + 0.99 * b == 35, a <= b]), whole=(0, 1))
    solution = solve(model, time_limit=120, analyse=False)
    assert (solution.status, solution.stopped) == ("infeasible", None)


def test_an_integer_ray_moves_in_whole_steps():
    model = build(lambda a, b: (-a, [2 * a == 3 * b]), POSITIVE, whole=(0, 1))
    assert solve(model).ray.direction == {"x[1]": 3, "x[2]": 2}


def test_a_convex_quadratic_program_has_prices():
    solution = solve(build(lambda a, b: (a**2 + a * b + b**2, [a + b >= 2])))
    assert (solution.status, solution.method, solution.unique) == ("optimal", "highs", True)
    assert solution.objective == approx(3)
    assert solution.sensitivity.rows["rows[1]"].shadow_price == approx(3)


def test_a_flat_quadratic_can_be_unbounded():
    assert solve(build(lambda a, b: ((a - b) ** 2 - a, []))).status == "unbounded"


def test_prices_come_back_through_an_absolute_value():
    solution = solve(build(lambda a, b: (abs(a - 1) + 3 * abs(b), [a + b >= 5, a <= 2])))
    prices = [row.shadow_price for row in solution.sensitivity.rows.values()]
    assert (solution.objective, prices) == (approx(10), approx([3, -2]))


@pytest.mark.parametrize("unit", [1e-10, 1e-6, 1e9])
@pytest.mark.parametrize("whole", [(), (0, 1)])
def test_the_unit_of_the_objective_does_not_matter(unit, whole):
    def function(a, b):
        return unit * (-3 * a - 5 * b), [a <= 4, 2 * b <= 12, 3 * a + 2 * b <= 18]

    solution = solve(build(function, POSITIVE, whole))
    assert (solution.status, solution.values) == ("optimal", {"x[1]": 2, "x[2]": 6})
    assert solution.unique
    if not whole:
        assert solution.sensitivity.rows["rows[3]"].shadow_price == approx(-unit, 1e-9, 0)


@pytest.mark.parametrize("seed", range(12))
def test_sums_of_billions_are_not_rejected_for_their_rounding(seed):
    a, b, c, d, w = np.random.default_rng(seed).uniform(0.1, 9, (5, 5)).round(2).tolist()

    def best(size):
        def function(*x):
            rows = [np.dot(a[:3], x[:3]) == a[3] * x[3] + x[4], np.dot(b[:2], x[:2]) == b[2] * x[2]]
            return -np.dot(w, x), [*rows, np.dot(c, x) <= 3 * size, np.dot(d, x) <= 4 * size]

        solution = solve(build(function, [POSITIVE] * 5))
        assert (solution.status, solution.method) == ("optimal", "highs")
        return solution.objective / size

    assert best(10.0 ** (10 + seed % 3)) == approx(best(1))


def test_a_linear_program_imports_no_other_solver():
    program = """
import sys
from pyomo.core import ConcreteModel, Constraint, Objective, Var
from autoopt_solver import solve
model = ConcreteModel()
model.x = Var()
model.cost, model.row = Objective(expr=model.x), Constraint(expr=model.x >= 2)
assert solve(model).objective == 2
print({"casadi", "pyscipopt", "scipy", "pymoo", "pyomo.environ"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
