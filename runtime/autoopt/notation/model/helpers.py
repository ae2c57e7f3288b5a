"""The functions that a script defines for itself, each only if it needs it."""

HELPERS = {
    "indexed": '''
def indexed(values, *sets):
    """Nested lists as a dictionary by index. A list counts from 1, or else follows its set."""
    if not sets:
        return {(): values}
    if isinstance(values, dict):
        entries = values.items()
    else:
        keys = range(1, len(values) + 1)
        if sets[0] is not None and len(sets[0]) == len(keys) and set(sets[0]) != set(keys):
            keys = sets[0]
        entries = zip(keys, values)
    if len(sets) == 1:
        return dict(entries)
    table = {}
    for key, inner in entries:
        head = key if isinstance(key, tuple) else (key,)
        for tail, value in indexed(inner, *sets[len(head) :]).items():
            table[head + (tail if isinstance(tail, tuple) else (tail,))] = value
    return table
''',
    "axis": '''
def axis(table, position):
    """The values that one index of a table takes."""
    return list(dict.fromkeys(key[position] if isinstance(key, tuple) else key for key in table))
''',
    "members": '''
def members(values):
    """The members of a set, with pairs as tuples."""
    return list(dict.fromkeys(tuple(item) if isinstance(item, list) else item for item in values))
''',
    "between": '''
def between(first, last, step=1):
    """The whole numbers from first to last, both included."""
    return range(math.ceil(first), math.floor(last) + (1 if step > 0 else -1), step)
''',
    "holds": '''
def holds(relation):
    """A relation as a constraint, also where no variable is left in it."""
    if isinstance(relation, bool):
        return pyo.Constraint.Skip if relation else pyo.Constraint.Infeasible
    return relation
''',
    "largest": """
def largest(terms):
    terms = list(terms)
    return max(terms) if all(map(pyo.is_constant, terms)) else MaxExpression(tuple(terms))
""",
    "smallest": """
def smallest(terms):
    terms = list(terms)
    return min(terms) if all(map(pyo.is_constant, terms)) else MinExpression(tuple(terms))
""",
    "erf": """
def erf(x):
    return UnaryFunctionExpression((x,), "erf", math.erf)
""",
    "matrix_power": """
def matrix_power(table, exponent):
    rows = axis(table, 0)
    matrix = numpy.array([[table[i, j] for j in rows] for i in rows], dtype=float)
    if exponent % 1 == 0:
        power = numpy.linalg.matrix_power(matrix, int(exponent))
    else:
        values, vectors = numpy.linalg.eigh(matrix)
        if not numpy.allclose(matrix, matrix.T) or values.min() < -1e-9 * abs(values).max():
            raise ValueError("Only a positive semidefinite matrix has a root.")
        power = vectors * values.clip(0) ** exponent @ vectors.T
    return indexed(power.tolist(), rows, rows)
""",
}

IMPORTS = {
    "math": "import math",
    "NormalDist": "from statistics import NormalDist",
    "numpy": "import numpy",
    "MaxExpression": "from pyomo.core.expr.numeric_expr import MaxExpression",
    "MinExpression": "from pyomo.core.expr.numeric_expr import MinExpression",
    "UnaryFunctionExpression": "from pyomo.core.expr.numeric_expr import UnaryFunctionExpression",
    "Disjunct": "from pyomo.gdp import Disjunct, Disjunction",
}

SOLVE_LINEAR = """
if __name__ == "__main__":
    result = pyo.SolverFactory("highs").solve(model, load_solutions=False)
    print("status:", result.solver.termination_condition)
    if pyo.check_optimal_termination(result):
        model.solutions.load_from(result)
        print("objective:", pyo.value(model.objective, exception=False))
        for variable in model.component_data_objects(pyo.Var):
            print(variable.name, "=", variable.value)
"""

SOLVE_ANY = """
if __name__ == "__main__":
    # A local solver may stop short of the optimum. AutoOpt's takes any Pyomo model.
    from autoopt_solver import solve

    solution = solve(model)
    print("status:", solution.status)
    print("objective:", solution.objective)
    for name, value in solution.values.items():
        print(name, "=", value)
    for point in solution.front:
        print(point.objectives, point.values)
"""
