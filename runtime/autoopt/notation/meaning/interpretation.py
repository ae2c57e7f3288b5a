"""The problem as written, step by step to what it means. It is still in the author's symbols."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.latex import latex
from autoopt.notation.meaning import idioms
from autoopt.notation.meaning.checks import Strictness, with_commas_restored
from autoopt.notation.meaning.definitions import Definitions
from autoopt.notation.meaning.domains import REALS, Domains
from autoopt.notation.meaning.ellipses import spelled_out
from autoopt.notation.meaning.evaluation import UnknownError, value_of
from autoopt.notation.meaning.families import Families
from autoopt.notation.meaning.indices import Indices
from autoopt.notation.meaning.marks import Marks
from autoopt.notation.meaning.parameters import set_names
from autoopt.notation.meaning.roles import Roles, is_assignment
from autoopt.notation.meaning.survey import CUSTOMARY_INDICES, Survey, Values, extents
from autoopt.notation.syntax.tokens import Notes
from autoopt.notation.tree import Node


class Interpretation:
    def __init__(
        self, problem: t.Problem, values: Values, roles: Mapping[str, str], notes: Notes
    ) -> None:
        self.values, self.notes = values, notes
        self.assignments: list[Node] = []
        self.assigned: set[str] = set()
        self.laws: dict[str, t.Apply] = {}
        self.start: dict[t.Sym, float] = {}
        problem, places = idioms.with_points_apart(problem)
        survey = Survey(problem, values)
        _accept_indexed_keys(problem, survey)
        problem = self._resolved(problem, survey)
        domains = Domains()
        problem, starts = self._without_asides(t.each_row(problem, domains.rows))
        problem = with_commas_restored(problem, notes)
        families = Families(problem, values)
        problem = idioms.with_inner_rows(families.explicit(problem))
        spaces = {families.folded(symbol): sizes for symbol, sizes in domains.sizes.items()}
        self.sizes = {s.name: sizes for s, sizes in spaces.items() if isinstance(s, t.Sym)}
        self.written = {s.name: len(s.indices) for s in spaces if isinstance(s, t.Sym)}
        names = t.names_in(problem) | {index.name for index in t.find(t.Index, problem)}
        self.random = {
            n
            for n in names
            if values.is_random(n)
            or n in survey.random
            or (n.split("_{")[0] in survey.random and n not in values)
        } - set(self.laws)
        sizes = t.names_in(*(size for sizes in self.sizes.values() for size in sizes))
        self.size_names = sizes
        laws = t.names_in(*self.laws.values())
        self.variables = Roles(problem, values, notes).variables(
            roles, self.random | sizes | laws | places
        )
        self.variables |= set(self.laws) | _uncertain(problem, values)
        problem = self._with_values(problem)
        problem = t.each_row(problem, lambda row: self._about_variables(row, problem))
        self.problem = t.each_row(problem, Strictness(problem, self.variables, notes).rows)
        _align_with_pairs(self.problem, values)
        for row in starts:
            self._start_at(row)

    def _resolved(self, problem: t.Problem, survey: Survey) -> t.Problem:
        """With the meaning of brackets, scripts, ellipses and defined names settled."""
        problem = t.mapped(idioms.with_subscript_lists(problem), Marks(survey).read)
        problem = t.mapped(problem, Indices(problem, survey, self.notes).statement)
        if survey.has_dots:
            [problem] = spelled_out([problem])  # type: ignore[assignment]
            problem = replace(problem, decides=tuple(d for d in problem.decides if d != t.Dots()))
            for dots in t.find(t.Dots, problem)[:1]:
                raise InputError("The pattern around this ellipsis is not clear.", dots.span)
        problem = Definitions(survey, self.notes).applied(idioms.with_set_equations(problem))
        problem = idioms.without_dummies(problem)
        both = set_names(problem) & {
            name for name in survey.uses if name in survey.sizes or _is_count(self.values.get(name))
        }
        counted = {
            s.name for c in t.find(t.Call, problem) if c.function == "abs" for s in t.find(t.Sym, c)
        }

        def as_range(node: Node) -> Node:
            if (
                isinstance(node, t.Binder)
                and isinstance(node.domain, t.Sym)
                and node.domain.name in both - counted
            ):
                return replace(node, domain=t.Range(t.ONE, node.domain))
            return node

        return t.rewritten(problem, as_range) if both else problem

    def _without_asides(self, problem: t.Problem) -> tuple[t.Problem, list[t.Relation]]:
        """Without distributions and starting points, which are no constraints."""
        rows, starts = [], []
        for row in problem.constraints:
            match row:
                case t.Relation(
                    t.Sym(name, ()), "sim", t.Apply(t.Sym("N" | "\\mathcal{N}"), (_, _)) as law
                ):
                    self.laws[name] = law
                case t.Relation(_, "sim"):
                    if not t.is_letter(row.right):
                        raise InputError(
                            "Only the normal distribution N(mean, variance) is known.", row.span
                        )
                case t.Relation(t.Sym() as left, "=" | ":=", t.Matrix() | t.Transpose()) if (
                    left.indices == (t.ZERO,) or left.name.endswith("^{0}")
                ) and t.find(t.Sym, problem).count(left) == 1:
                    starts.append(row)
                case _:
                    rows.append(row)
        return replace(problem, constraints=tuple(rows)), starts

    def _start_at(self, row: t.Relation) -> None:
        letter = t.stem(t.find(t.Sym, row)[0].name)
        names = sorted(
            (name for name in self.variables if t.stem(name) == letter), key=lambda n: (len(n), n)
        )
        point = self._value(row.right)
        symbols = [t.Sym(name) for name in (names if len(names) > 1 else sorted(self.variables))]
        if point is None or len(point) != len(symbols):
            self.notes.doubt(
                "This starting point does not fit the variables, and is not used.", row.span
            )
        else:
            self.start |= zip(symbols, point, strict=True)

    def _value(self, node: Node) -> Any:
        try:
            return value_of(node, self.values, {})
        except UnknownError:
            return None

    def _with_values(self, problem: t.Problem) -> t.Problem:
        """With rows such as "M = 1000" moved into the data."""
        rows: list[Node] = []
        entries: dict[str, dict[Any, Any]] = {}
        for row in problem.constraints:
            if (
                is_assignment(row)
                and isinstance(row, t.Relation)
                and isinstance(left := row.left, t.Sym)
            ):
                is_open = left.name not in self.variables and left.name not in self.values
                if is_open and (value := self._value(row.right)) is not None:
                    key = tuple(map(self._value, left.indices))
                    if key:
                        entries.setdefault(left.name, {})[key if key[1:] else key[0]] = value
                    else:
                        self.values.set(left.name, value)
                    self.assigned.add(left.name)
                    self.assignments.append(replace(row, operator="="))
                    continue
            rows.append(row)
        for name, table in entries.items():
            self.values.set(name, table)
        used = t.names_in(*problem.objectives, *rows, *self.laws.values())
        used |= t.names_in(*(size for sizes in self.sizes.values() for size in sizes))
        for row in self.assignments:
            if (symbol := t.find(t.Sym, row)[0]).name not in used:
                self.notes.doubt(f"{latex(symbol)} is given a value, but never used.", row.span)
        return replace(problem, constraints=tuple(rows))

    def _about_variables(self, row: Node, problem: t.Problem) -> list[Node]:
        """With variables on the left of bounds, and "all variables" written out."""
        if isinstance(row, t.Either):
            return [idioms.with_fixed_options(row, self.variables)]
        if not isinstance(row, t.Relation):
            return [row]
        if row.operator in (":=", "names"):
            return [replace(row, operator="=")]
        if row.left == t.EVERY_VARIABLE:
            symbols = t.find(t.Sym, *problem.objectives, *problem.constraints)
            arities = {s.name: len(s.indices) for s in symbols if s.name in self.variables}
            return [
                replace(row, left=t.Sym(name, tuple(map(t.Index, "ijklmn"[:arity])), span=row.span))
                for name, arity in arities.items()
            ]
        is_constant = not t.names_in(row.left) & self.variables
        if is_constant and row.operator == "in" and not isinstance(row.right, t.Call | t.Sym):
            return [replace(row, right=REALS)] * isinstance(
                row.left, t.Sym
            )  # it describes the data
        if (
            is_constant
            and row.operator in t.FLIPPED
            and isinstance(row.right, t.Sym)
            and row.right.name in self.variables
        ):
            return [t.Relation(row.right, t.FLIPPED[row.operator], row.left, span=row.span)]
        return [row]


def _accept_indexed_keys(problem: t.Problem, survey: Survey) -> None:
    """The data may name c as "c_{ij}"."""
    values = survey.values
    for symbol in t.find(t.Sym, problem) if values.keys else ():
        letters = t.names_in(*symbol.indices)
        if letters and letters <= CUSTOMARY_INDICES | {"t"} and symbol.name not in values:
            written = f"{symbol.name}_{''.join(sorted(letters))}"
            if written in values and values.rank(written):
                values.rename(written, symbol.name)


def _is_count(value: Any) -> bool:
    return isinstance(value, int | float)


def _align_with_pairs(problem: t.Problem, values: Values) -> None:
    """A flat list for c_{ij} has one value for each pair of the set that is as long."""
    if not values.keys:
        return
    sets = [values.get(name) for name in set_names(problem) if values.rank(name) == 2]
    for symbol in t.find(t.Sym, problem):
        flat = values.get(symbol.name)
        if symbol.indices[1:] and isinstance(flat, list) and values.rank(symbol.name) == 1:
            fitting = [s for s in sets if isinstance(s, list) and len(s) == len(flat)]
            if len(fitting) == 1 and extents(fitting[0])[1:] == [range(1, len(symbol.indices) + 1)]:
                values.set(symbol.name, dict(zip(map(tuple, fitting[0]), flat, strict=True)))


def _uncertain(problem: t.Problem, values: Values) -> set[str]:
    """The symbols that robust rows range over, with those that their conditions define."""
    return {
        name
        for row in t.find(t.Robust, problem)
        for name in uncertain_in(row)
        if name not in values
    }


def uncertain_in(row: t.Robust) -> list[str]:
    equations = [r for r in t.find(t.Relation, *row.within) if r.operator == "="]
    defined = [r.left.name for r in equations if isinstance(r.left, t.Sym)]
    return list(dict.fromkeys([*(symbol.name for symbol in row.uncertain), *defined]))
