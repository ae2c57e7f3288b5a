"""The default route on nonlinear problems: a status must claim no more than was shown."""

from math import e, pi

import _literature
import numpy as np
import pytest
from _models import FREE, POSITIVE, build, is_hit
from pyomo.core import Expr_if, atan, ceil, cos, exp, floor, log, maximize, sin, sqrt, tan, tanh
from pytest import approx

from autoopt_solver import ModelError, solve
from autoopt_solver.algebra.expression import combine, evaluate, variable
from autoopt_solver.algebra.growth import radii

CONVEX = {
    "disc": (lambda a, b: (a + b, [a**2 + b**2 <= 2]), FREE, -2),
    "entropy": (lambda a, b: (a * log(a) + b * log(b), [a + b == 1]), POSITIVE, -np.log(2)),
    "utility": (lambda a, b: (-(a**0.5) * b**0.5, [a + 4 * b <= 8]), POSITIVE, -2),
    "lot size": (lambda q: (200 / q + q / 2, []), POSITIVE, 20),
    "distances": (lambda a, b: (sqrt(a**2 + b**2) + abs(a - 3), [b >= 4]), FREE, 5),
    "softmax": (lambda a, b: (log(exp(a) + exp(b)), [a + b == 2]), FREE, 1 + np.log(2)),
}
NOT_CONVEX = {
    "circle": (lambda a, b: (a + b, [a**2 + b**2 == 2]), FREE, -2),
    "area": (lambda a, b: (-a * b, [2 * a + b <= 40]), POSITIVE, -200),
    "box": (lambda a, b, c: (-a * b * c, [a * b + b * c + a * c <= 12]), (0, 10), -8),
    "two wells": (lambda a: (a**4 - 8 * a**2, []), FREE, -16),
    "quartic": (lambda a, b: (a**4 + b**4 - 4 * a * b + 1, []), FREE, -1),
    "ratio": (lambda a, b: ((a + 1) / (b + 2), [b <= a]), (0, 4), 0.5),
    "tower": (lambda a: (a**a, []), (0.01, 3), e ** (-1 / e)),
    "steps": (lambda a: (ceil(a) ** 2 - 3 * a, []), (0, 5), -2),
    "jump": (lambda a: (Expr_if(a < 2, 5 + a**2, (a - 1) ** 2), []), (-4, 4), 1),
    "partly undefined": (lambda a: (sqrt(a**2 - 4) + a, []), (-3, 3), -2),
    "angles": (lambda a: (atan(a) ** 2 - tanh(a - 1) ** 2, [a >= 0]), (-1, 0), -(np.tanh(1) ** 2)),
    "tiny unit": (lambda a: (1e-9 * (a * sin(a)), []), (0, 12), -1.1040708e-8),
    "vast constant": (lambda a: (1e7 + a * sin(a), []), (0, 12), 1e7 - 11.040708),
}


@pytest.mark.parametrize("name", CONVEX)
def test_shown_convexity_makes_a_local_optimum_a_proof(name):
    function, bounds, best = CONVEX[name]
    solution = solve(build(function, bounds))
    assert (solution.status, solution.method) == ("optimal", "ipopt")
    assert solution.objective == approx(best, abs=1e-7)


@pytest.mark.parametrize("name", NOT_CONVEX)
def test_a_closed_gap_is_a_proof(name):
    function, bounds, best = NOT_CONVEX[name]
    solution = solve(build(function, bounds))
    assert solution.status == "optimal"
    assert solution.objective == approx(best, abs=1e-6 * min(1, abs(best)))
    assert solution.max_violation <= 1e-6


@pytest.mark.parametrize(
    "name",
    [
        *("g06", "g08", "g17", "g23", "g24", "hs15", "hs33", "hs71"),
        *("haverly2", "pressure_vessel", "synthes1", "reliability"),
    ],
)
def test_problems_from_the_literature_are_proved(name):
    make, best = _literature.PROBLEMS[name]
    solution = solve(make())
    assert solution.status == "optimal" and solution.objective == approx(best, rel=1e-6)


def test_a_polynomial_without_bounds_does_not_trap_scip():
    def function(a, b, top):
        return top, [_literature.camel(a, b)[0] <= top]

    solution = solve(build(function), time_limit=120)
    assert is_hit(solution.objective, -1.0316284) and solution.stopped is None


@pytest.mark.parametrize("seed", range(20))
def test_a_polynomial_is_large_beyond_its_radii(seed):
    rng = np.random.default_rng(seed)
    a, b = variable(0), variable(1)
    terms = [a, b, a * b, a**2 * b, a**3, (a - b) ** 2, (a * b) ** 2 * 0.1, b**2]
    expr = a**4 + (b + 2) ** 4 + combine(zip(rng.uniform(-5, 5, 8).tolist(), terms, strict=True))
    points = rng.normal(size=(400, 2)) * 10 ** rng.uniform(0, 2, (400, 1))
    values = np.array([evaluate([expr], point)[0] for point in points])
    limits = radii(expr, np.median(values))
    assert (abs(points[values <= np.median(values)]) <= [limits[0], limits[1]]).all()


@pytest.mark.parametrize(
    ("function", "bounds", "best"),
    [
        (lambda a, b: ((a - 2) ** 2 + b**2, [(1 - a) ** 3 - b >= 0]), POSITIVE, 1),
        (lambda a, b: (a, [b <= a**3, b >= 0]), (-1, 1), 0),
        (lambda a, b: (b, [(a - 1) ** 2 + b**2 <= 1, (a + 1) ** 2 + b**2 <= 1]), FREE, 0),
        (lambda a, b: (a + b, [(a**2 + b**2 - 2) ** 2 == 0]), (-3, 3), -2),
    ],
)
def test_a_flat_constraint_is_not_bent_for_a_better_value(function, bounds, best):
    assert solve(build(function, bounds)).objective == approx(best, abs=2e-6)


@pytest.mark.parametrize(
    ("function", "bounds"),
    [
        (lambda a: (a**3, []), FREE),
        (lambda a, b: (a * b, []), FREE),
        (lambda a, b: (a**2 - b**2, [a + b >= 1]), FREE),
        (lambda a: (-log(a), []), POSITIVE),
        (lambda a: (-sqrt(a), []), POSITIVE),
        (lambda a, b: (-exp(a) + b, [b >= 0]), FREE),
        (lambda a, b: (-a - b, [a * b >= 1]), POSITIVE),
        (lambda a, b: (a**3 + b**3 - 3 * a * b, []), FREE),
        (lambda a, b, c: (a * b * c, [a + b + c == 3]), FREE),
    ],
)
def test_an_unbounded_problem_comes_with_its_ray(function, bounds):
    solution = solve(build(function, bounds))
    assert solution.status == "unbounded" and solution.objective is None
    assert solution.ray.direction


@pytest.mark.parametrize(
    ("function", "bounds"),
    [
        (lambda a: (exp(-a), []), FREE),
        (lambda a: (1 / a, [a >= 1]), FREE),
        (lambda a, b: (a, [a * b >= 1]), POSITIVE),
        (lambda a: (log(a), []), (0, 1)),
        (lambda a: (1 / a, []), (-1, 1)),
        (lambda a: (tan(a), []), (0, 3)),
        (lambda a, b: ((a * b - 1) ** 2 + a**2, []), FREE),
    ],
)
def test_a_value_that_is_never_reached_is_not_optimal(function, bounds):
    solution = solve(build(function, bounds))
    assert solution.status in ("feasible", "unbounded")
    assert "limit" in solution.message or "no optimum" in solution.message


@pytest.mark.parametrize(
    "function",
    [
        lambda a, b: (-a, [a**2 <= b]),
        lambda r, h: (r**2 + r * h, [r**2 * h == 100]),
    ],
)
def test_a_problem_can_be_unbounded_along_a_curve(function):
    solution = solve(build(function))
    assert (solution.status, solution.ray) == ("unbounded", None)


def test_a_distant_optimum_is_no_escape():
    solution = solve(build(lambda a, b: (1e-12 * a**2 - a + b, [a * b == 1]), (1e-15, None)))
    assert solution.objective == approx(-2.5e11)


def test_infeasibility_needs_a_proof():
    model = build(lambda a, b: (a, [a**2 + b**2 <= 1, a <= 5, a * b >= 3]), (-9, 9))
    proved = solve(model)
    assert proved.status == "infeasible" and proved.conflict.rows == ("rows[1]", "rows[3]")
    assert solve(model, method="ipopt").status == "no_solution_found"


def test_a_local_solver_claims_nothing_on_a_problem_that_is_not_convex():
    solution = solve(build(lambda a: (a * sin(a), []), (0, 12)), method="ipopt")
    assert solution.status == "feasible" and solution.bound <= -11.04


def test_multipliers_are_in_the_sense_written():
    solution = solve(build(lambda a, b: (a * b, [2 * a + b <= 40]), POSITIVE, sense=maximize))
    assert solution.values == {"x[1]": 10, "x[2]": 20}
    assert solution.sensitivity.rows["rows[1]"].shadow_price == approx(10)


def test_a_mirrored_optimum_is_not_called_unique():
    assert solve(build(lambda a, b: (a * b, [a**2 + b**2 <= 2]))).unique is not True


@pytest.mark.parametrize("seed", range(30))
def test_no_grid_point_beats_a_proof(seed):
    rng = np.random.default_rng(seed)
    names = ("sin", "cos", "exp", "floor", "log", "sqrt")
    symbolic = dict(zip(names, (sin, cos, exp, floor, log, sqrt), strict=True))
    weights, kinds = rng.uniform(-2, 2, (5, 4)).round(1).tolist(), rng.integers(11, size=5)

    def parts(a, b, f):
        terms = []
        for (w, p, q, r), kind in zip(weights, kinds, strict=True):
            t = p * a + q * b + r
            options = [f["sin"](pi * t), f["cos"](t) * a, f["exp"](t / 3), f["floor"](t + 0.013)]
            options += [f["log"](t**2 + 1), f["sqrt"](t + 3), abs(t), t**2, t**3 / 9, t * b, t]
            terms.append(w * options[kind])
        return sum(terms[:3]) + a / 7, terms[3] + terms[4] + b

    with np.errstate(invalid="ignore"):
        grid = np.meshgrid(*[np.linspace(-2, 2, 301)] * 2)
        values, bodies = parts(*grid, {name: getattr(np, name) for name in names})
    best = np.nanmin(values[bodies <= 1], initial=np.inf)

    def function(a, b):
        objective, body = parts(a, b, symbolic)
        return objective, [body <= 1]

    solution = solve(build(function, (-2, 2)))
    assert best == np.inf or solution.objective <= best + 1e-4


@pytest.mark.parametrize(
    ("method", "whole", "cause"), [("highs", (), "use the method auto"), ("ipopt", (0,), "whole")]
)
def test_a_method_that_does_not_fit_says_so(method, whole, cause):
    with pytest.raises(ModelError, match=cause):
        solve(build(lambda a: (sin(a), []), (0, 9), whole), method=method)


def test_scip_can_be_asked_for_alone():
    make, best = _literature.PROBLEMS["haverly1"]
    solution = solve(make(), method="scip")
    assert (solution.status, solution.method) == ("optimal", "scip")
    assert solution.objective == approx(best)
