"""Independent blocks of a problem, and the split that its structure suggests."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from autoopt_solver.algebra.curvature import Curvature
from autoopt_solver.algebra.expression import JUMPS, Expr, combine
from autoopt_solver.problem import Problem, Row

_FEW_INTEGERS = 8
"""More whole-numbered variables than this, in a linear block, are left to branch and bound."""


@dataclass
class Block:
    """Variables that share no row and no term of the objective with any others that are free."""

    variables: list[int] = field(default_factory=list)
    terms: list[tuple[float, Expr]] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)

    @property
    def objective(self) -> Expr:
        return combine(self.terms)

    def is_affine(self, curvature: Curvature) -> bool:
        exprs = [*(term for _, term in self.terms), *(row.body for row in self.rows)]
        return all(map(curvature.is_affine, exprs))

    @property
    def is_scalar(self) -> bool:
        """Whether a scan along one axis solves it. A scan cannot land on an equation."""
        return len(self.variables) == 1 and all(row.lower < row.upper for row in self.rows)

    def offenders(self, curvature: Curvature) -> list[Expr]:
        rows = [t for r in self.rows for side in r.sides for t in curvature.offenders(r.body, side)]
        return curvature.offenders(self.objective, 1) + rows

    def subproblem(self, problem: Problem) -> Problem:
        part = replace(problem, objective=self.objective, rows=tuple(self.rows))
        return part.renumbered(self.variables)


def merged(blocks: Iterable[Block]) -> Block:
    whole = Block()
    for block in blocks:
        whole.variables += block.variables
        whole.terms += block.terms
        whole.rows += block.rows
    return whole


def blocks(problem: Problem, fixed: frozenset[int] = frozenset()) -> list[Block]:
    parent = list(range(problem.size))

    def root(index: int) -> int:
        while parent[index] != index:
            parent[index] = index = parent[parent[index]]
        return index

    terms = [(term[1].variables - fixed, term) for term in problem.objective.terms]
    rows = [(row.variables - fixed, row) for row in problem.rows]
    for linked, _ in (*terms, *rows):
        roots = {root(index) for index in linked}
        least = min(roots, default=0)
        for other in roots:
            parent[other] = least
    found: dict[int, Block] = defaultdict(Block)
    for index in range(problem.size):
        if index not in fixed:
            found[root(index)].variables.append(index)
    for linked, term in terms:
        if linked:
            found[root(min(linked))].terms.append(term)
    for linked, row in rows:
        if linked:
            found[root(min(linked))].rows.append(row)
    return list(found.values())


def structural_split(problem: Problem) -> np.ndarray:
    """A small upper level whose values leave only linear, convex or one-variable blocks."""
    upper = frozenset(row.when for row in problem.rows if row.when is not None)
    for step in range(problem.size + 1):
        curvature = Curvature(problem.ranges, upper)
        parts = blocks(problem, upper)
        # Long chains would take one pass for each variable, so later passes take several.
        count = 1 << max(step // 3 - 2, 0)
        moved = [i for part in parts for i in _culprits(problem, part, curvature, upper)[:count]]
        if not moved:
            break
        upper |= set(moved)
    scalars = [part for part in parts if part.is_scalar]
    if len(upper) > 4 * len(scalars):
        # A scan multiplies the cost of a member, which a dimension or two do not repay.
        upper |= set(merged(scalars).variables)
    mask = np.zeros(problem.size, dtype=bool)
    mask[list(upper - _dependents(problem, upper))] = True
    return mask


def _culprits(
    problem: Problem, block: Block, curvature: Curvature, upper: frozenset[int]
) -> list[int]:
    """The variables that make a block hard, worst first. None if it is easy."""
    if block.is_scalar:
        return []
    blame: dict[int, float] = defaultdict(float)
    for term in block.offenders(curvature):
        for index in term.variables - upper:
            blame[index] += 1
    if not blame:
        integers = [i for i in block.variables if problem.integer[i]]
        return [] if len(integers) > _FEW_INTEGERS and block.is_affine(curvature) else integers
    # Fixing a hub frees all the offenders around it, so their neighbours share the blame.
    links = [term.variables - upper for _, term in block.terms]
    links += [row.variables - upper for row in block.rows]
    degree = Counter(index for link in links for index in link)
    score = defaultdict(float, blame)
    for link in links:
        if len(link) > 1:
            share = 0.9 * sum(1 / degree[i] for i in sorted(link) if i in blame) / (len(link) - 1)
            for index in link:
                score[index] += share - (0.9 / degree[index] / (len(link) - 1)) * (index in blame)
    return sorted(block.variables, key=lambda i: (-round(score[i], 9), -degree[i], i))


def _dependents(problem: Problem, upper: frozenset[int]) -> set[int]:
    """The upper variables that must go down for each equation to have a variable to solve for."""
    equations: dict[int, list[int]] = defaultdict(list)
    for k, row in enumerate(problem.rows):
        if row.lower == row.upper:
            for index in row.body.variables:
                equations[index].append(k)
    waves = [n for n in problem.nodes if n.op in ("sin", "cos", "tan") or n.op in JUMPS]
    roughness = Counter(index for node in waves for index in node.variables)
    candidates = [i for i in equations if not problem.integer[i]]
    solver_of: dict[int, int] = {}
    for index in sorted(candidates, key=lambda i: (i in upper, roughness[i], len(equations[i]), i)):
        _augment(index, equations, solver_of)
    return set(solver_of.values()) & upper


def _augment(start: int, equations: dict[int, list[int]], solver_of: dict[int, int]) -> None:
    """Match one more variable to an equation, moving the matched ones aside if need be."""
    reached_by: dict[int, tuple[int, int | None]] = {}
    queue: deque[tuple[int, int | None]] = deque([(start, None)])
    while queue:
        index, held = queue.popleft()
        for equation in equations[index]:
            if equation in reached_by:
                continue
            reached_by[equation] = (index, held)
            if equation not in solver_of:
                step: int | None = equation
                while step is not None:
                    solver_of[step], step = reached_by[step]
                return
            queue.append((solver_of[equation], equation))


def choices(problem: Problem) -> list[list[int]]:
    """Groups of binaries of which exactly one must be 1."""
    binary = problem.integer & (problem.lower >= 0) & (problem.upper <= 1)
    return [
        sorted(row.variables)
        for row in problem.rows
        if row.when is None
        and row.lower == row.upper == 1 + row.body.offset
        and len(row.variables) > 1
        and all(w == 1 and term.op == "var" and binary[term.data] for w, term in row.body.terms)
    ]
