"""Options, stopping, refusals, the check of a point, and the Pyomo plug-in."""

import math
import signal

import _literature
import _tp
import numpy as np
import pytest
from _models import POSITIVE, build, is_hit
from pyomo.core import (
    AbstractModel,
    ExternalFunction,
    Param,
    Suffix,
    maximize,
    value,
)
from pyomo.opt import SolverFactory, TerminationCondition, check_optimal_termination
from pytest import approx

import autoopt_solver.plugin  # noqa: F401
from autoopt_solver import ModelError, router, solve
from autoopt_solver.problem import Outcome


def hard_knapsacks():
    weights = np.random.default_rng(0).integers(100, size=(5, 45)).tolist()

    def function(*x):
        rows = [np.dot(row, x[:45]) + x[45 + k] == sum(row) // 2 for k, row in enumerate(weights)]
        return sum(x[45:]), rows

    return build(function, [(0, 1)] * 45 + [POSITIVE] * 5, whole=range(45))


def test_progress_improves_in_the_sense_written():
    model = _tp.instance("TP8-0")
    model.objective.expr, model.objective.sense = -model.objective.expr, maximize
    events = []
    solution = solve(model, method="bobd", progress=events.append)
    values = [event.objective for event in events if event.objective is not None]
    assert values == sorted(values) and values[-1] == approx(solution.objective)
    assert events[-1].generation > 0 and len(events[-1].upper + events[-1].lower) == 13


@pytest.mark.parametrize(
    ("make", "method"),
    [
        (hard_knapsacks, "auto"),
        (_literature.PROBLEMS["g02"][0], "bobd"),
        (_literature.PROBLEMS["g18"][0], "auto"),
        (_literature.PROBLEMS["g18"][0], "scip"),
    ],
)
def test_control_c_returns_the_best_point_so_far(make, method):
    seen = []

    def press(event):
        if event.objective is not None and not seen:
            seen.append(event.objective)
            signal.raise_signal(signal.SIGINT)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        solution = solve(make(), method=method, progress=press)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, before)
    assert (solution.status, solution.stopped) == ("feasible", "interrupted")
    assert solution.objective <= seen[0] + 1e-5


def test_a_time_limit_ends_a_search_that_would_take_hours():
    solution = solve(hard_knapsacks(), time_limit=0.5)
    assert solution.stopped == "time_limit" and "time limit" in solution.message
    assert solution.status in ("feasible", "no_solution_found")


@pytest.mark.parametrize("name", ["g17", "hs64", "step"])
def test_a_stop_before_the_start_claims_nothing_false(name):
    make, best = _literature.PROBLEMS[name]
    solution = solve(make(), stop=lambda: True)
    assert solution.status in ("feasible", "no_solution_found") or is_hit(solution.objective, best)


def test_the_default_route_is_repeatable():
    make, _ = _literature.PROBLEMS["hs93"]
    one, other = solve(make(), seed=5), solve(make(), seed=5)
    assert (one.values, one.bound) == (other.values, other.bound)


def test_an_error_in_a_callback_reaches_the_caller():
    def fail(event):
        if event.stage == "scip" and event.objective is not None:
            raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        solve(_literature.PROBLEMS["g18"][0](), method="scip", progress=fail)


@pytest.mark.parametrize(
    ("point", "claimed", "status"),
    [
        ([0.5, 1], 1.5, "no_solution_found"),
        ([2, 0.5], 2.5, "no_solution_found"),
        ([3, 1], 2, "feasible"),
    ],
)
def test_the_check_overrules_a_solver(monkeypatch, point, claimed, status):
    lie = Outcome("optimal", "highs", np.array(point, dtype=float), claimed, claimed)
    monkeypatch.setattr(router, "optimise", lambda *_, **__: lie)
    model = build(lambda a, b: (a + b, [a + b >= 2]), (0, 5), whole=(1,))
    assert solve(model, analyse=False).status == status


def test_fixed_variables_parameters_and_inactive_rows_count_as_in_pyomo():
    model = build(lambda a, b: (a, [a >= 100]))
    model.rows[1].deactivate()
    model.p = Param(initialize=3, mutable=True)
    model.rows.add(model.x[1] >= model.p * model.x[2])
    model.x[2].fix(2)
    assert solve(model).values == {"x[1]": 6, "x[2]": 2}


def test_a_model_without_an_objective_asks_for_any_feasible_point():
    model = build(lambda a, b: (a, [a**2 == 2, b == a + 1]), POSITIVE)
    model.objective.deactivate()
    assert solve(model).values == approx({"x[1]": 2**0.5, "x[2]": 1 + 2**0.5})


def unset_parameter():
    model = build(lambda a: (a, []))
    model.p = Param(mutable=True)
    model.rows.add(model.p * model.x[1] >= 1)
    return model


def external():
    model = build(lambda a: (a, []))
    model.f = ExternalFunction(math.gamma)
    model.rows.add(model.f(model.x[1]) >= 1)
    return model


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: "min x", "Expected a Pyomo model"),
        (AbstractModel, "abstract"),
        (unset_parameter, "no real value"),
        (external, "does not support"),
        (lambda: build(lambda a: (math.inf * a, [])), "infinite number"),
        (lambda: build(lambda a, b: (a, [1e18 * a >= b])), "too large"),
    ],
)
def test_a_model_that_cannot_be_solved_is_refused_with_the_cause(make, cause):
    with pytest.raises(ModelError, match=cause):
        solve(make())


@pytest.mark.parametrize(
    "options",
    [{"method": "best"}, {"seed": -1}, {"time_limit": 0}, {"preset": "fast"}, {"ipopt": "mine"}],
)
def test_a_wrong_option_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        solve(build(lambda a: (a, [])), **options)


def test_bobd_is_a_pyomo_solver():
    model = _tp.instance("TP6-0")
    results = SolverFactory("bobd").solve(model, options={"seed": 2})
    assert results.solver.termination_condition == TerminationCondition.feasible
    assert value(model.objective) == approx(-310) == results.autoopt.objective


def test_the_plug_in_fills_a_dual_suffix():
    model = build(lambda a: (3 * a, [a >= 2]))
    model.dual = Suffix(direction=Suffix.IMPORT)
    assert check_optimal_termination(SolverFactory("autoopt").solve(model))
    assert (model.x[1].value, model.dual[model.rows[1]]) == (2, 3)


@pytest.mark.parametrize(("name", "method"), [("hs64", "auto"), ("hs71", "ipopt"), ("g08", "bobd")])
def test_cyipopt_agrees_with_the_bundled_ipopt(name, method):
    pytest.importorskip("cyipopt")
    make, best = _literature.PROBLEMS[name]
    system, bundled = (solve(make(), method=method, ipopt=kind) for kind in ("cyipopt", "casadi"))
    assert system.status == bundled.status
    assert system.objective == approx(bundled.objective) == approx(best)
