"""Ipopt with exact derivatives: CasADi's bundled copy, or the system's through cyipopt."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import casadi
import numpy as np

from autoopt_solver.options import ModelError
from autoopt_solver.run import Run

_OPTIONS: dict[str, Any] = {
    "print_level": 0,
    "sb": "yes",
    "option_file_name": "",
    "tol": 1e-9,
    "constr_viol_tol": 1e-8,
    "acceptable_tol": 1e-7,
    "acceptable_constr_viol_tol": 1e-7,
    "acceptable_iter": 4,
    # Optima sit at 0 under fractional powers, where a relaxed bound would leave the domain.
    "bound_relax_factor": 0.0,
    # The defaults push a starting point so far inside that it leaves its basin.
    "bound_push": 1e-4,
    "bound_frac": 1e-4,
    "slack_bound_push": 1e-2,
    "slack_bound_frac": 1e-2,
    "mu_init": 0.1,
    # On small systems these steps of MUMPS and Ipopt cost more than the factorization.
    "mumps_permuting_scaling": 0,
    "mumps_scaling": 0,
    "mumps_mem_percent": 20,
    "min_refinement_steps": 0,
    # AMF, and never METIS, which the installers may not redistribute.
    "mumps_pivot_order": 2,
}
_POLLED = 4000
"""Above this many instructions a solve lasts long enough to be worth interrupting."""


@dataclass(frozen=True, eq=False)
class Limits:
    lower: np.ndarray
    upper: np.ndarray
    row_lower: np.ndarray
    row_upper: np.ndarray


_Solve = Callable[[np.ndarray, Limits], tuple[np.ndarray, bool, int]]


class Ipopt:
    """One compiled problem, solved from many starts and within changing limits."""

    def __init__(self, x: Any, objective: Any, rows: Any, run: Run, iterations: int) -> None:
        objective, rows = casadi.densify(objective), casadi.densify(rows)
        instructions = casadi.Function("size", [x], [objective, rows]).n_instructions()
        self.iteration_cost = 170 + 1.8 * (x.numel() + rows.numel()) + 0.08 * instructions
        self._run = run
        options = _OPTIONS | {"max_iter": iterations}
        if run.options.ipopt == "cyipopt":
            self._solve = _through_cyipopt(x, objective, rows, options, run)
        else:
            self._poll = _Poll(run) if instructions > _POLLED else None
            self._solve = _through_casadi(x, objective, rows, options, self._poll)

    def __call__(self, start: np.ndarray, limits: Limits) -> tuple[np.ndarray, bool]:
        """The last iterate, and whether it satisfies the conditions for a local optimum."""
        x, converged, iterations = self._solve(start, limits)
        self._run.work += (iterations + 4) * self.iteration_cost
        return x, converged


class _Poll(casadi.Callback):
    """Ends a solve when the run is halted. It asks for none of the iterate."""

    def __init__(self, run: Run) -> None:
        super().__init__()
        self._run = run
        self.construct("poll", {})

    def get_n_in(self) -> int:
        return casadi.nlpsol_n_out()

    def get_sparsity_in(self, _: int) -> Any:
        return casadi.Sparsity(0, 0)

    def eval(self, _: list[Any]) -> list[int]:
        return [int(self._run.halted())]


def _through_casadi(x: Any, f: Any, g: Any, options: dict[str, Any], poll: Any) -> _Solve:
    settings = {
        "ipopt": options,
        "print_time": False,
        "show_eval_warnings": False,
        "calc_lam_p": False,
        "no_nlp_grad": True,
        "inputs_check": False,
    }
    if poll is not None:
        settings["iteration_callback"] = poll
    solver = casadi.nlpsol("local", "ipopt", {"x": x, "f": f, "g": g}, settings)
    buffer, trigger = solver.buffer()

    def solve(start: np.ndarray, limits: Limits) -> tuple[np.ndarray, bool, int]:
        arguments = {
            "x0": start,
            "lbx": limits.lower,
            "ubx": limits.upper,
            "lbg": limits.row_lower,
            "ubg": limits.row_upper,
        }
        result = start.copy()
        for name, array in arguments.items():
            buffer.set_arg(solver.index_in(name), array.data)
        buffer.set_res(solver.index_out("x"), result.data)
        trigger()
        stats = buffer.stats()
        # The count is left unset when Ipopt stops before its first iteration.
        iterations = len(stats.get("iterations", {}).get("obj", ()))
        return result, stats["success"], iterations

    return solve


class _Callbacks:
    """The problem in the form that cyipopt asks for."""

    def __init__(self, x: Any, f: Any, g: Any, run: Run) -> None:
        weight, duals = casadi.SX.sym("weight"), casadi.SX.sym("duals", g.numel())
        jacobian = casadi.jacobian(g, x)
        hessian = casadi.tril(casadi.hessian(weight * f + casadi.dot(duals, g), x)[0])

        def compiled(inputs: list[Any], output: Any) -> Callable[..., np.ndarray]:
            function = casadi.Function("callback", inputs, [output])
            return lambda *args: np.array(function(*args).nonzeros())

        value = compiled([x], f)
        self.objective = lambda point: value(point)[0]
        self.gradient = compiled([x], casadi.densify(casadi.gradient(f, x)))
        self.constraints = compiled([x], g)
        self.jacobian = compiled([x], jacobian)
        self.hessian = compiled([x, duals, weight], hessian)
        self.jacobianstructure = jacobian.sparsity().get_triplet
        self.hessianstructure = hessian.sparsity().get_triplet
        self.iterations = 0
        self._run = run

    def intermediate(self, _mode: int, iteration: int, *_: float) -> bool:
        self.iterations = iteration
        return not self._run.halted()


def _through_cyipopt(x: Any, f: Any, g: Any, options: dict[str, Any], run: Run) -> _Solve:
    try:
        import cyipopt
    except ImportError as error:
        raise ModelError("cyipopt is not installed: install the extra `cyipopt`.") from error
    callbacks = _Callbacks(x, f, g, run)

    def solve(start: np.ndarray, limits: Limits) -> tuple[np.ndarray, bool, int]:
        box = limits.lower, limits.upper, limits.row_lower, limits.row_upper
        problem = cyipopt.Problem(len(start), len(limits.row_lower), callbacks, *box)
        for name, value in (options | {"check_derivatives_for_naninf": "yes"}).items():
            problem.add_option(name, value)
        result, info = problem.solve(start)
        return result, info["status"] in (0, 1), callbacks.iterations

    return solve
