"""From text to a formulation: what was understood, and the model in index notation."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.data.values import normalized
from autoopt.notation.latex import latex
from autoopt.notation.meaning import checks
from autoopt.notation.meaning.axes import Axes, Unranged, with_quantifiers
from autoopt.notation.meaning.domains import REALS
from autoopt.notation.meaning.entries import Entries, ShapeError
from autoopt.notation.meaning.families import listed
from autoopt.notation.meaning.interpretation import Interpretation
from autoopt.notation.meaning.parameters import Parameter, Parameters, set_names, wrong_shape
from autoopt.notation.meaning.ranks import Ranks
from autoopt.notation.meaning.scenarios import Nesting, Scenarios
from autoopt.notation.meaning.survey import Values
from autoopt.notation.spelling import shown
from autoopt.notation.syntax.problems import read_problem
from autoopt.notation.syntax.tokens import Notes
from autoopt.notation.tree import Node
from autoopt.transcript import Doubt, Span, Suggestion


@dataclass(frozen=True)
class Statement:
    """An objective, constraint, bound or integrality in normal form, and where the text has it."""

    latex: str
    span: Span | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Symbol:
    key: str
    role: str  # "variable" or "parameter"


@dataclass(frozen=True)
class Part:
    """An objective or a row in index notation, and the statement that it comes from."""

    node: Node
    statement: Statement
    covers_all: bool = False  # a bound whose indices were given no range


@dataclass(frozen=True)
class Formulation:
    statements: tuple[Statement, ...]
    symbols: tuple[Symbol, ...]
    parameters: tuple[Parameter, ...]
    missing: tuple[Parameter, ...]
    doubts: tuple[Doubt, ...]
    suggestions: tuple[Suggestion, ...]
    parts: tuple[Part, ...]
    variables: frozenset[str]
    values: Values
    axes: Axes
    start: dict[t.Sym, float]  # a starting point that the text gives
    given: tuple[Parameter, ...]  # the parameters, with those whose values are in the text
    labels: dict[Node, dict[int, Any]]  # the data's names for the members of ranges such as 1..n
    unused: tuple[str, ...]  # keys of the data


def bounded_in(row: Node, variables: frozenset[str] | set[str]) -> t.Sym | None:
    """The variable that a row merely bounds, or puts in a set."""
    core = t.opened(row)[1]
    if (
        isinstance(core, t.Relation)
        and core.operator in ("<=", ">=", "in")
        and isinstance(core.left, t.Sym)
        and core.left.name in variables
    ):
        is_constant = not t.names_in(core.right) & variables and not t.find(t.Apply, core.right)
        return core.left if is_constant else None
    return None


@contextmanager
def within_limits() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise InputError("The formulation is nested too deeply.") from None


def parse(
    text: str, data: Mapping[str, Any] | None = None, roles: Mapping[str, str] | None = None
) -> Formulation:
    """Raises InputError, with the span of the fault."""
    with within_limits():
        notes, values = Notes(text), Values(normalized(data or {}))
        meant = Interpretation(read_problem(notes, values.keys), values, roles or {}, notes)
        try:
            return _Lowering(meant, values, notes).formulation()
        except ShapeError as error:
            raise _blamed(text, values, roles or {}, error) from None


def _blamed(text: str, values: Values, roles: Mapping[str, str], error: InputError) -> InputError:
    """The datum whose shape is not the one that the text alone suggests, if there is one."""
    if values.keys:
        with suppress(InputError):
            given = dict.fromkeys(values.keys, "parameter") | dict(roles)
            for item in parse(text, None, given).parameters:
                if (
                    item.kind in ("array", "number")
                    and item.name in values
                    and values.rank(item.name) != len(item.shape)
                ):
                    return wrong_shape(item, values.get(item.name), error.span)
    return error


class _Lowering:
    def __init__(self, meant: Interpretation, values: Values, notes: Notes) -> None:
        self.meant, self.values, self.notes = meant, values, notes
        self.variables = meant.variables
        self.axes = Axes(self.variables, meant.sizes, values, notes)

    def formulation(self) -> Formulation:
        meant, axes = self.meant, self.axes
        sources, nodes = self._in_index_notation()
        for place, node in enumerate(nodes):
            axes.declaring = bool(bounded_in(node, self.variables))
            nodes[place] = axes.marked(node)
        parts = [part for pair in zip(sources, nodes, strict=True) for part in self._parts(*pair)]
        parts += self._first_values()
        rows = [part.node for part in parts]
        given = Parameters(rows, axes, self.values, meant.random)
        given.infer_sizes()
        labels = given.number_labels()
        parameters = tuple(given.all())
        used = {s.name: s for s in t.find(t.Sym, *rows) if s.name in self.variables}
        if not used:
            raise InputError("There is no variable to decide.", meant.problem.objectives[0].span)
        missing = tuple(p for p in parameters if p.kind == "function" or p.name not in self.values)
        unused = self.values.unused(
            [*t.names_in(meant.problem), *(p.name for p in parameters), *meant.size_names]
        )
        if unused and not missing:
            message = f"The data has {', '.join(unused[:5])}, which the model does not use."
            self.notes.doubt(message, meant.problem.objectives[0].span)
        checks.doubt_slips(meant.problem, self.variables - set(meant.laws), self.notes)
        checks.doubt_repeats(meant.problem, self.variables, self.notes)
        checks.suggest_signs(meant.problem, list(used.values()), self.notes)
        symbols = [Symbol(shown(name), "variable") for name in used]
        symbols += [Symbol(parameter.key, "parameter") for parameter in parameters]
        statements = [part.statement for part in parts if part.statement.latex]
        statements += [Statement(latex(row), row.span) for row in meant.assignments]
        return Formulation(
            tuple(dict.fromkeys(self._listed(parts, statements))),
            tuple(symbols),
            tuple(p for p in parameters if p.name not in meant.assigned),
            missing,
            tuple(self.notes.doubts),
            tuple(self.notes.suggestions),
            tuple(parts),
            frozenset(used),
            self.values,
            axes,
            meant.start,
            parameters,
            labels,
            tuple(unused),
        )

    def _in_index_notation(self) -> tuple[list[Node], list[Node]]:
        """Each row of the model, and the statement as written that it comes from."""
        meant, problem = self.meant, self.meant.problem
        scenarios, nesting = Scenarios(meant.random, meant.laws), Nesting(self.variables)
        sources, nodes = [], []
        for source in (*problem.objectives, *problem.constraints):
            node = scenarios.lowered(source)
            if not t.holds(node, t.Problem):
                pass
            elif isinstance(node, t.Objective):
                node = nesting.objective(node, len(problem.objectives) == 1)
            else:
                node = nesting.row(node)
            for row in (node, *nesting.rows):
                sources.append(source)
                nodes.append(with_quantifiers(row, meant.random))
            nesting.rows.clear()
        declared = {
            name: len(sizes) + meant.written.get(name, 0) for name, sizes in meant.sizes.items()
        }
        declared |= {
            name: declared[name] + 1 for name in nesting.staged & set(declared) if meant.random
        }
        try:
            return sources, self._in_entries(nodes, declared, capitals=True)
        except ShapeError:
            return sources, self._in_entries(nodes, declared, capitals=False)

    def _in_entries(
        self, nodes: list[Node], declared: dict[str, int], capitals: bool
    ) -> list[Node]:
        ranks = Ranks(nodes, self.values, declared, set_names(*nodes), self.variables, capitals)
        entries = Entries(ranks, self.values, self.notes)
        return list(map(entries.statement, nodes)) if ranks.is_needed else nodes

    def _parts(self, source: Node, node: Node) -> list[Part]:
        scope, core = t.opened(node)
        if isinstance(core, t.Relation) and core.right == REALS:
            return []
        statement = Statement(latex(_as_shown(source)), source.span)
        symbol = bounded_in(node, self.variables)
        if symbol and scope.binders and not scope.conditions:
            is_loose = all(isinstance(binder.domain, Unranged) for binder in scope.binders)
            if is_loose and set(symbol.indices) == set(map(t.Index, t.bound_names(scope))):
                try:
                    return [Part(self.axes.ranged(node), statement, covers_all=True)]
                except InputError:
                    binders = tuple(replace(binder, domain=None) for binder in scope.binders)
                    return [Part(t.ForAll(t.Scope(binders), core, span=node.span), statement, True)]
        return [Part(self.axes.ranged(node), statement)]

    def _first_values(self) -> list[Part]:
        """Where x_{t-1} reaches back before the first period, that value is given, not decided."""
        parts = []
        for ((name, arity), position), axis in list(self.axes.axes.items()):
            if name not in self.variables or arity > 2 or not (axis.starts or axis.images):
                continue
            start = t.literal(min(axis.starts, default=0))
            first = t.Sym(latex(t.Sym(name, (start,))))
            is_decided = any(isinstance(d, t.Range) and d.start == start for d in axis.domains)
            is_open = (
                axis.starts and start == t.ZERO and not (is_decided or start in axis.constants)
            )
            if first.name in self.values or is_open:
                others = (t.Index("i"),) * (arity - 1)
                entry = t.Sym(name, (*others[:position], start, *others[position:]))
                row: Node = t.Relation(entry, "=", replace(first, indices=others))
                if others:
                    domain = self.axes.own_range(((name, arity), 1 - position))
                    row = t.ForAll(t.Scope((t.Binder(("i",), domain),)), row)
                parts.append(Part(self.axes.ranged(self.axes.marked(row)), Statement("")))
        return parts

    def _listed(self, parts: list[Part], statements: list[Statement]) -> Iterator[Statement]:
        """With each bound whose range is known written out for its entries."""
        cases = {
            part.statement: found
            for part in parts
            if isinstance(part.node, t.ForAll) and bounded_in(part.node, self.variables)
            if not t.names_in(t.opened(part.node)[1].right) and not t.find(t.Matrix, part.node)  # type: ignore[attr-defined]
            if not part.statement.latex.startswith(("\\min", "\\max"))
            if (found := listed(part.node))
        }
        for statement in statements:
            if statement in cases:
                yield from (Statement(latex(case), statement.span) for case in cases[statement])
            else:
                yield statement


def _as_shown(row: Node) -> Node:
    """A follower is an argmin, and "for all i" with no range says nothing of its own."""
    scope, core = t.opened(row)
    if isinstance(core, t.Problem) and core.decides:
        left = core.decides[0] if len(core.decides) == 1 else t.Matrix((core.decides,))
        core = t.Relation(left, "in", t.Call("arg", (core,)))
    if scope.conditions:
        return row
    return t.quantified(t.Scope(tuple(binder for binder in scope.binders if binder.domain)), core)
