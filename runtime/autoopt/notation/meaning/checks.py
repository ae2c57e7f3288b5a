"""Strict inequalities, likely slips, and signs that were probably meant."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.latex import latex
from autoopt.notation.meaning.domains import INTEGERS
from autoopt.notation.meaning.families import declared_in
from autoopt.notation.spelling import shown
from autoopt.notation.syntax.tokens import Notes
from autoopt.notation.syntax.vocabulary import VARIABLE_LETTERS
from autoopt.notation.tree import Node
from autoopt.transcript import Span, Suggestion

_MOST_DOUBTS = 50
_STRICT = re.compile(r"[<>](?!=)|\\[lg]t\b")
_CLOSING = re.compile(r"(?:\s|\\end\{\w+\*?\}|\\right\s*\.|\\[\])]|\$|```)*\Z")


def degree(node: Node, variables: set[str]) -> float:
    """Of a polynomial in the variables, and infinite for anything else."""
    match node:
        case t.Sym(name):
            return float(name in variables)
        case t.Num():
            return 0
        case t.Big("sum", _, inside) | t.Neg(inside) | t.Transpose(inside) | t.Objective(_, inside):
            return degree(inside, variables)
        case t.Pow(base, t.Num(power)) if power % 1 == 0 and power > 0:
            return degree(base, variables) * power
    inner = [degree(child, variables) for child in t.children(node)]
    if isinstance(node, t.Mul) or getattr(node, "function", "") == "each":
        return sum(inner)
    is_additive = isinstance(node, t.Add | t.Relation | t.ForAll | t.Matrix)
    is_entry = isinstance(node, t.Call) and node.function == "entry"
    if is_additive or is_entry or (isinstance(node, t.Div) and not inner[1]):
        return max(inner)
    return math.inf if any(inner) else 0


def with_commas_restored(problem: t.Problem, notes: Notes) -> t.Problem:
    """In an otherwise linear problem, "x y >= 0" is a list that has lost its commas."""

    def is_run(row: Node) -> bool:
        match row:
            case t.Relation(t.Mul(factors), ">=", t.Num(0)):
                letters = {t.stem(getattr(factor, "name", "")) for factor in factors}
                is_kin = len(letters) == 1 or letters <= VARIABLE_LETTERS
                return (
                    is_kin
                    and all(type(f) is t.Sym for f in factors)
                    and len({*factors}) == len(factors)
                )
        return False

    runs = [row for row in problem.constraints if is_run(row)]
    rest = [row for row in problem.constraints if not is_run(row)] if runs else []
    names = t.names_in(*runs)
    if not runs or any(degree(row, names) > 1 for row in (*problem.objectives, *rest)):
        return problem
    for run in t.find(t.Relation, *runs):
        factors = t.factors_of(run.left)
        product = r" \cdot ".join(map(latex, factors))
        notes.doubt(
            "This was read as a list whose commas are missing.", run.left.span, f"({product}) + 0"
        )
        rest += [replace(run, left=factor) for factor in factors]
    return replace(problem, constraints=tuple(rest))


class Strictness:
    """Solvers take only <=, >= and =. On whole numbers, < and != can be said exactly with these."""

    def __init__(self, problem: t.Problem, variables: set[str], notes: Notes) -> None:
        self.variables, self.notes = variables, notes
        domains = [r for r in t.find(t.Relation, problem) if r.operator == "in"]
        self.binary = {
            r.left.name for r in domains if isinstance(r.left, t.Sym) and r.right == t.BINARY
        }
        self.whole = self.binary | {
            r.left.name for r in domains if isinstance(r.left, t.Sym) and r.right == INTEGERS
        }

    def _is_whole(self, node: Node) -> bool:
        if isinstance(node, t.Sym):
            return node.name in self.whole
        if isinstance(node, t.Big):
            return self._is_whole(node.body)
        if isinstance(node, t.Add | t.Mul | t.Neg):
            return all(map(self._is_whole, t.children(node)))
        return t.whole_number(node) is not None

    def rows(self, row: Node) -> list[Node]:
        if not isinstance(row, t.Relation) or row.operator not in ("<", ">", "!="):
            return [row]
        if not t.names_in(row) & self.variables or t.find(t.Probability, row):
            return [row]
        left, sign, right = row.left, row.operator, row.right
        is_whole = self._is_whole(left) and self._is_whole(right)
        if sign == "!=":
            if not is_whole:
                raise InputError("Only whole numbers can be required to differ.", row.span)
            if isinstance(left, t.Sym) and left.name in self.binary and right in t.BINARY.items:
                return [replace(row, operator="=", right=t.Num(float(right == t.ZERO)))]
            options = (tuple(self.rows(replace(row, operator=strict))) for strict in "<>")
            return [t.Either(tuple(options), span=row.span)]
        if is_whole:
            step, number = (1 if sign == ">" else -1), t.whole_number(right)
            limit = (
                t.total([right, t.literal(step)]) if number is None else t.literal(number + step)
            )
            return [t.Relation(left, sign + "=", limit, span=row.span)]
        source = self.notes.source(row.span)
        repair = _STRICT.sub(lambda s: r" \le " if s[0] in ("<", "\\lt") else r" \ge ", source)
        message = f"A strict inequality may have no optimum, so {sign} was solved as {sign}=."
        self.notes.doubt(message, row.span, *[" ".join(repair.split())] * (repair != source))
        return [replace(row, operator=sign + "=")]


def _linked(problem: t.Problem, variables: set[str]) -> set[str]:
    """The variables that rows tie to those of the objective, or to any if it has none."""
    rows = [t.names_in(row) & variables for row in problem.constraints if not declared_in(row)]
    found = t.names_in(*problem.objectives) & variables or set().union(*rows)
    rows_of = defaultdict(list)
    for names in rows:
        for name in names:
            rows_of[name].append(names)
    waiting = list(found)
    while waiting:
        for names in rows_of[waiting.pop()]:
            waiting += names - found
            found |= names
            names.clear()
    return found


def doubt_slips(problem: t.Problem, variables: set[str], notes: Notes) -> None:
    """A variable that stands once, beside relatives that stand more often, may be one of those."""
    symbols = [
        s for s in t.find(t.Sym, *problem.objectives, *problem.constraints) if s.name in variables
    ]
    counts = Counter(symbol.name for symbol in symbols)
    declared = {s.name for s in map(declared_in, problem.constraints) if s}
    usual = [name for name in counts if counts[name] > 1]
    if not problem.constraints:
        return
    active, listed = _linked(problem, variables), t.names_in(*problem.decides)
    is_tidy = bool(usual) and set(usual) <= declared
    in_goal = t.names_in(*problem.objectives)
    for symbol in symbols:
        if len(notes.doubts) > _MOST_DOUBTS:
            break
        name = symbol.name
        is_idle = name not in active
        if name in listed or not (is_idle or (counts[name] == 1 and not symbol.indices)):
            continue
        listed.add(name)
        twins = [other for other in usual if other.casefold() == name.casefold()]
        is_odd = name in declared or (name not in in_goal and is_tidy)
        is_unbounded = name in in_goal and is_tidy and len(counts) == len(usual) + 1
        if twins or is_odd or is_unbounded or is_idle:
            kin = twins or sorted(
                usual, key=lambda other: (t.stem(other) != t.stem(name), counts[other])
            )
            fault = "appears only here" if counts[name] == 1 else "has no tie to the objective"
            notes.doubt(f"{shown(name)} {fault}. Is it a slip?", symbol.span, *kin[:2])


def doubt_repeats(problem: t.Problem, variables: set[str], notes: Notes) -> None:
    """In "3x_1 + 2x_1 <= 4", the second is more likely a slip for x_2."""
    for row in problem.constraints:
        terms = t.terms_of(row.left) if isinstance(row, t.Relation) else ()
        monomials = [t.factors_of(t.unsigned(term)) for term in terms]
        symbols = [m[-1] for m in monomials if all(isinstance(f, t.Num) for f in m[:-1])]
        for one, other in pairwise(symbols if len(symbols) == len(terms) else ()):
            is_numbered = isinstance(one, t.Sym) and one.name in variables and "_{" in one.name
            if is_numbered and one == other and len(notes.doubts) < _MOST_DOUBTS:
                notes.doubt(
                    f"{shown(latex(one))} stands twice in this row. Is it a slip?", other.span
                )


def suggest_signs(problem: t.Problem, variables: list[t.Sym], notes: Notes) -> None:
    """In a linear problem, variables of which nothing is said were probably meant non-negative."""
    names = {symbol.name for symbol in variables}
    rows = (*problem.objectives, *problem.constraints)
    if not problem.constraints or any(degree(row, names) > 1 for row in rows):
        return
    limited = set()
    for core in (t.opened(row)[1] for row in problem.constraints):
        if isinstance(core, t.Relation):
            small = {"<=": core.right, "<": core.right}.get(core.operator, core.left)
            is_upper = (
                core.operator[0] == "<" and isinstance(core.left, t.Sym) and core.right == t.ZERO
            )
            if core.right != INTEGERS:
                limited |= {getattr(core.left if is_upper else small, "name", "")}
                limited |= (
                    {getattr(t.unsigned(core.left), "name", "")}
                    if isinstance(core.left, t.Neg)
                    else set()
                )
    loose = [symbol for symbol in variables if symbol.name not in limited]
    if not loose or len(loose) > 50:
        return
    end = len(notes.text) - len(_closing(notes.text))
    is_tex = "\\" in notes.text
    subjects = ", ".join(latex(t.Sym(s.name)) if is_tex else shown(s.name) for s in loose)
    row = rf" \\ {subjects} \ge 0" if is_tex else f"\n{subjects} >= 0"
    if "%" in notes.text[:end].rsplit("\n", 1)[-1]:
        row = f"\n{row}"
    said = ", ".join(shown(symbol.name) for symbol in loose)
    message = f"{said} may be negative, as written. Add non-negativity if that was meant."
    notes.suggestions.append(Suggestion(message, Span(end, end), row))


def _closing(text: str) -> str:
    found = _CLOSING.search(text[-200:])
    return found[0] if found else ""
