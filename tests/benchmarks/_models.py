"""Short ways to write Pyomo models, for the solver's tests and benchmarks."""

import inspect
from functools import partial

from pyomo.core import (
    Binary,
    Block,
    ConcreteModel,
    ConstraintList,
    Integers,
    Objective,
    ObjectiveList,
    Var,
    minimize,
)

FREE, POSITIVE = (None, None), (0, None)


def variables(model, name, bounds):
    """A list of new variables, one for each pair of bounds."""
    count = range(1, len(bounds) + 1)
    model.add_component(name, Var(count, bounds=lambda _, i: bounds[i - 1]))
    return list(model.component(name).values())


def finish(block, objective, rows, sense=minimize):
    """Add the objective, or a tuple of them, and the rows `rows[1]`, `rows[2]`, ...

    A row that is a tuple of variables, an objective and rows is a follower.
    """
    if isinstance(objective, tuple):
        block.objectives = ObjectiveList(sense=sense)
        for one in objective:
            block.objectives.add(one, sense=sense)
    else:
        block.objective = Objective(expr=objective, sense=sense)
    block.rows = ConstraintList()
    for number, row in enumerate(rows):
        if isinstance(row, tuple):
            follower = Block()
            block.add_component(f"follower{number}", follower)
            follower.decides = list(row[0])
            finish(follower, *row[1:])
        else:
            block.rows.add(row)
    return block


def build(function, bounds=FREE, whole=(), sense=minimize):
    """The model of a function from the variables `x[1]`, `x[2]`, ... to the objective and rows.

    `bounds` is a list of pairs, or one pair for all. `whole` holds positions, counted from 0.
    """
    if isinstance(bounds, tuple):
        bounds = [bounds] * len(inspect.signature(function).parameters)
    model = ConcreteModel()
    x = variables(model, "x", bounds)
    for index in whole:
        x[index].domain = Binary if bounds[index] == (0, 1) else Integers
    return finish(model, *function(*x), sense)


def problem_of(collection, best, bounds, whole=()):
    """A decorator that enters a function for `build` in a collection, with its best value."""

    def enter(function):
        collection[function.__name__] = (partial(build, function, bounds, whole), best)
        return function

    return enter


def is_hit(objective, best):
    return objective is not None and objective <= best + 1e-4 * max(1, abs(best))
