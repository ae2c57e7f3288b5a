"""BOBD on its own: its parts, the paper's problems, and the kinds of problem that it must bear."""

import _literature
import _tp
import numpy as np
import pytest
from _models import build, is_hit
from pyomo.core import log, sin, sqrt
from pytest import approx

from autoopt_solver import solve
from autoopt_solver.bobd.classify import one_sided_p_values
from autoopt_solver.bobd.genetic import polynomial, simulated_binary
from autoopt_solver.bobd.settings import Settings


@pytest.mark.parametrize("name", [name for name in _tp.BEST if not name.endswith("-50")])
def test_the_papers_problems_are_hit(name):
    solution = solve(_tp.instance(name), method="bobd")
    assert is_hit(solution.objective, _tp.BEST[name]) and solution.max_violation <= 1e-6
    assert (solution.status, solution.method) == ("feasible", "bobd")


@pytest.mark.parametrize(
    "name",
    [
        *("pressure_vessel", "two_reactors"),  # whole numbers
        *("hs56", "haverly3"),  # missing bounds
        *("crescent", "bukin6"),  # kinks
        *("step", "g17"),  # jumps
        *("g08", "g14"),  # undefined at some bounds
        *("schwefel", "griewank"),  # many basins
    ],
)
def test_awkward_kinds_of_problem_are_hit(name):
    make, best = _literature.PROBLEMS[name]
    assert is_hit(solve(make(), method="bobd").objective, best)


def test_a_function_that_is_undefined_nearly_everywhere():
    model = build(lambda a, b: (a - log(0.04 - (a - 7) ** 2 - b**2) + sqrt(b**2 + 1), []), (-9, 9))
    assert solve(model, method="bobd").values == approx({"x[1]": 6.9802, "x[2]": 0}, abs=1e-3)


def test_a_lower_level_that_is_infeasible_for_most_upper_values():
    def function(u, a, b):
        return a + 2 * b + u / 100, [a + b >= 2, a + b <= 3000 * (sin(u) - 0.999), a <= b]

    assert solve(build(function, (0, 20)), method="bobd").objective == approx(3.01545, abs=1e-5)


def test_a_failed_search_is_not_called_infeasible():
    model = build(lambda a, b: (a, [sin(a) * sin(b) >= 0.9, a + b <= 1]), (0, 3))
    assert solve(model, method="bobd").status == "no_solution_found"


def test_a_seed_reproduces_a_run():
    def trace(seed):
        events = []
        solution = solve(_tp.instance("TP5-0"), method="bobd", seed=seed, progress=events.append)
        return [(event.generation, event.objective) for event in events], solution.values

    assert trace(3) == trace(3) != trace(4)


def test_the_structure_leaves_a_small_upper_level():
    settings = Settings(split="structural")
    split = solve(_tp.instance("TP8-20"), method="bobd", preset=settings).split
    assert split.upper == ("x[1]", "x[2]", "x[3]", "x[4]")


def test_the_papers_settings_learn_a_split():
    def function(u, a, b):
        return sin(9 * u) / 50 + a**2 - 6 * a + (b - a) ** 2 / 100, []

    solution = solve(build(function, (-9, 9)), method="bobd", preset="paper")
    assert solution.objective == approx(-9.02)
    assert solution.split.p_values["x[2]"] < 0.001 and "x[2]" in solution.split.lower


def test_the_plain_genetic_algorithm_comes_close():
    solution = solve(build(lambda a, b: (a * sin(a) + b**2, []), (-2, 12)), method="ga")
    assert (solution.method, solution.split) == ("ga", None)
    assert solution.objective == approx(-11.0407, abs=1e-3)


def test_p_values_single_out_the_feature_that_decides():
    features = np.random.default_rng(0).random((60, 4)) < 0.5
    p_values = one_sided_p_values(features.astype(float), features[:, 2])
    assert p_values[2] < 1e-3 and np.delete(p_values, 2).min() > 0.05


def test_p_values_are_calibrated_when_nothing_matters():
    rng = np.random.default_rng(1)
    draws = [one_sided_p_values(rng.integers(2, size=(150, 4)), rng.random(150) < 0.4)
             for _ in range(300)]  # fmt: skip
    assert np.mean(np.array(draws) < 0.05) == approx(0.05, abs=0.02)


def test_the_operators_have_debs_distributions():
    rng = np.random.default_rng(0)
    children = simulated_binary(np.zeros(40_000), np.ones(40_000), rng)
    spread = abs(2 * children - 1)
    assert children.mean() == approx(0.5, abs=0.01)
    assert [np.mean(spread < s) for s in (0.8, 1)] == approx([0.5 * 0.8**6, 0.5], abs=0.01)
    assert np.mean(abs(polynomial(rng.random(40_000))) > 0.1) == approx(0.9**16, abs=0.01)
