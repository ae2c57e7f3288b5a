"""Spatial branch and bound on SCIP, in instalments of work so that a run can be repeated."""

import math
from typing import Any

import numpy as np
import pyscipopt

from autoopt_solver.algebra.expression import Expr
from autoopt_solver.algebra.intervals import INF
from autoopt_solver.problem import Problem, Row
from autoopt_solver.run import Run

_EVENTS = pyscipopt.SCIP_EVENTTYPE
_PARAMETERS = {
    "misc/catchctrlc": False,
    "limits/gap": 1e-6,
    "limits/absgap": 1e-7,
    "timing/statistictiming": False,
    # BOBD finds points sooner than this does, and SCIP reports no work while it runs.
    "heuristics/multistart/freq": -1,
    # This one can propagate unbounded variables for ever.
    "heuristics/locks/freq": -1,
}
_STALLED = 10.0
"""Seconds without any report of work, after which SCIP is taken to be stuck."""


def supports(problem: Problem) -> bool:
    return not any(node.op == "erf" for node in problem.nodes)


class Scip:
    """A search of a smooth problem that can be resumed."""

    def __init__(self, problem: Problem, run: Run, heuristics: bool = True) -> None:
        self._run = run
        self._model = model = pyscipopt.Model()
        model.hideOutput()
        model.setParams(_PARAMETERS | {"randomization/randomseedshift": run.options.seed % 2**30})
        if not heuristics:
            model.setHeuristics(pyscipopt.SCIP_PARAMSETTING.OFF)
        self._columns = [
            model.addVar(lb=_finite(lo), ub=_finite(hi), vtype=_kind(lo, hi, integer))
            for lo, hi, integer in zip(problem.lower, problem.upper, problem.integer, strict=True)
        ]
        self._twins: dict[Expr, Any] = {}
        for node in problem.nodes:
            self._twins[node] = self._twin(node, [self._twins[arg] for arg in node.args])
        for row in problem.rows:
            self._add(row)
        objective = self._twins[problem.objective]
        if not problem.objective.is_linear or problem.objective.is_constant:
            top = model.addVar(lb=None)
            model.addCons(objective - top <= 0)
            objective = top
        model.setObjective(objective)
        self._meter = _Meter(run, problem.nodes)
        model.includeEventhdlr(self._meter, "meter", "counts work and polls for a stop")
        self._cutoff = INF
        self.failed = False

    def advance(self, work: float, cutoff: float = INF) -> None:
        """Search on for about this much work, among the points better than `cutoff`."""
        model = self._model
        if self.failed or self.finished or self._run.halted():
            return
        self._run.report("scip")
        if cutoff < min(self._cutoff, self.value):
            self._cutoff = cutoff
            model.setObjlimit(cutoff)
        self._meter.limit = self._run.work + work
        _allow_time(model, self._run)
        try:
            model.optimize()
        except Exception:  # PySCIPOpt raises nothing narrower for SCIP's numerical failures.
            self.failed = True

    @property
    def finished(self) -> bool:
        ends = ("optimal", "gaplimit", "infeasible", "unbounded", "inforunbd")
        return not self.failed and self._model.getStatus() in ends

    @property
    def point(self) -> np.ndarray | None:
        if self._model.getStage() < pyscipopt.SCIP_STAGE.TRANSFORMED or not self._model.getNSols():
            return None
        best = self._model.getBestSol()
        return np.array([best[column] for column in self._columns])

    @property
    def value(self) -> float:
        return INF if self.point is None else self._model.getSolObjVal(self._model.getBestSol())

    @property
    def bound(self) -> float:
        """SCIP's lower bound: infinite if it has shown the problem infeasible."""
        status = self._model.getStatus()
        if self.failed or status in ("unknown", "unbounded", "inforunbd"):
            return -INF
        bound = INF if status == "infeasible" else self._model.getDualbound()
        return -INF if bound < -1e15 else min(bound, self._cutoff)

    def close(self) -> None:
        """The model and its event handler refer to each other, so nothing else frees them soon."""
        self._model.free()

    def _add(self, row: Row) -> None:
        model, body = self._model, self._twins[row.body]
        if not row.sides:
            return
        if row.when is None:
            model.addCons(pyscipopt.ExprCons(body, _finite(row.lower), _finite(row.upper)))
            return
        if not row.body.is_linear:
            value = model.addVar(lb=None)
            model.addCons(body - value == 0)
            body = value
        for side in row.sides:
            holds = body <= row.upper if side > 0 else -body <= -row.lower
            model.addConsIndicator(holds, self._columns[row.when])

    def _twin(self, node: Expr, args: list[Any]) -> Any:
        match node.op:
            case "var":
                return self._columns[node.data]
            case "sum":
                terms = (weight * arg for weight, arg in zip(node.data[1], args, strict=True))
                return pyscipopt.quicksum(terms) + node.offset
            case "mul" if all(arg.is_linear for arg in node.args):
                return args[0] * args[1]
            case "mul":
                return _unexpanded(args[0]) * _unexpanded(args[1])
            case "pow":
                return _unexpanded(args[0]) ** node.data
            case "tan":
                return pyscipopt.sin(args[0]) / pyscipopt.cos(args[0])
            case "tanh":
                return 1 - 2 / (pyscipopt.exp(2 * args[0]) + 1)
            case "asin" | "atan":
                angle = self._model.addVar(lb=-math.pi / 2, ub=math.pi / 2)
                side = args[0] if node.op == "asin" else args[0] * pyscipopt.cos(angle)
                self._model.addCons(pyscipopt.sin(angle) - side == 0)
                return angle
        return getattr(pyscipopt, node.op)(args[0])


def _allow_time(model: Any, run: Run) -> None:
    model.setParam("limits/time", model.getSolvingTime() + min(run.remaining, _STALLED))


def _unexpanded(expr: Any) -> Any:
    """PySCIPOpt would multiply polynomials out, which hides their convexity and can explode."""
    return pyscipopt.scip.buildGenExprObj(expr)


def _finite(limit: float) -> float | None:
    return float(limit) if abs(limit) < INF else None


def _kind(lower: float, upper: float, integer: bool) -> str:
    return "C" if not integer else "B" if lower >= 0 and upper <= 1 else "I"


class _Meter(pyscipopt.Eventhdlr):
    """Charges the run for SCIP's nodes, cuts and simplex iterations, and stops SCIP at a limit."""

    def __init__(self, run: Run, nodes: list[Expr]) -> None:
        self._run = run
        self._size = len(nodes)
        factors: dict[Expr, int] = {}
        for node in nodes:
            factors[node] = sum(map(factors.__getitem__, node.args)) if node.op == "mul" else 1
        # A cut for a product of up to 14 factors takes an LP over the corners of their box.
        longest = max(count for count in factors.values() if count <= 14)
        self._cut_cost = 8 + 0.15 * 2**longest
        self._iterations = self._cuts = self._events = 0
        self.limit = 0.0

    def eventinit(self) -> None:
        kinds = _EVENTS.NODESOLVED | _EVENTS.LPEVENT | _EVENTS.BESTSOLFOUND | _EVENTS.PRESOLVEROUND
        self.model.catchEvent(kinds | _EVENTS.ROWADDEDLP, self)

    def eventexec(self, event: Any) -> None:
        model, run, kind = self.model, self._run, event.getType()
        if kind == _EVENTS.ROWADDEDLP:
            self._cuts += 1
            if self._cuts % 32:
                return
            # SCIP can go on cutting one unbounded node for ever, each time more slowly.
            surplus = max(model.getNLPRows() - 200 - 20 * self._size, 0)
            run.work += 32 * (self._cut_cost + surplus)
        else:
            run.work += 35 + self._size
        self._events += 1
        if self._events % 16 == 0:
            _allow_time(model, run)
        stage = model.getStage()
        if stage == pyscipopt.SCIP_STAGE.SOLVING:
            iterations = model.getNLPIterations()
            run.work += (iterations - self._iterations) * (8 + 0.08 * self._size)
            self._iterations = iterations
            if kind == _EVENTS.BESTSOLFOUND:
                run.report("scip", model.getSolObjVal(model.getBestSol()))
        if stage != pyscipopt.SCIP_STAGE.INITSOLVE and (run.work > self.limit or run.halted()):
            model.interruptSolve()
