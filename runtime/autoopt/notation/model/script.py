"""A formulation as a Pyomo script. The model that is solved is built by running this text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from typing import Any

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.formulation import Formulation, Part
from autoopt.notation.meaning.domains import INTEGERS, REALS
from autoopt.notation.meaning.interpretation import uncertain_in
from autoopt.notation.meaning.parameters import Parameter
from autoopt.notation.meaning.scenarios import Chance, weight
from autoopt.notation.model.python import Python
from autoopt.notation.model.variables import Variables
from autoopt.notation.tree import Node


class Script:
    def __init__(self, formulation: Formulation) -> None:
        self.formulation = formulation
        sets = {parameter.name for parameter in formulation.given if parameter.kind == "set"}
        self.python = Python(formulation.variables, sets)
        self.lines: list[tuple[str, Part | None]] = []
        self.rows: dict[str, Part] = {}  # by the name of the component
        self.part: Part | None = None
        self.indent = 0
        self.numbers = count(1)
        nodes = [part.node for part in formulation.parts]
        self.variables = Variables(self._decided(nodes), formulation.axes, self.python)
        for symbol in (family.symbol for family in self.variables.families.values()):
            self.python.component(symbol)
        self.data = {self.python.datum(p.name): p for p in formulation.given}
        self._write(nodes)

    def _decided(self, nodes: Sequence[Node]) -> list[t.Sym]:
        found: list[t.Sym] = []
        for node in nodes:
            inner = {name for row in t.find(t.Robust, node) for name in uncertain_in(row)}
            inner |= {
                s.name for row in t.find(Chance, node) for s in t.find(t.Sym, *row.normal[:1])
            }
            bare = t.rewritten(node, _without_lists) if t.find(t.Problem, node) else node
            found += [
                s for s in t.find(t.Sym, bare) if s.name in self.formulation.variables - inner
            ]
        stems = dict(zip(dict.fromkeys(t.stem(symbol.name) for symbol in found), count()))
        return sorted(found, key=lambda s: (stems[t.stem(s.name)], len(s.name), s.name))

    def _write(self, nodes: list[Node]) -> None:
        self._emit("model = pyo.ConcreteModel()")
        self._sets_and_tables(nodes)
        head = len(self.lines)
        followed = {
            n for node in nodes for p in t.find(t.Problem, node) for n in t.names_in(*p.decides)
        }
        rows = [
            part
            for part in self.formulation.parts
            if (
                t.names_in(*t.children(t.opened(part.node)[1])[:1]) & followed
                and _is_limit(part.node)
            )
            or not self.variables.claim(part)
        ]
        self._emit("")
        goals = [part for part in rows if isinstance(part.node, t.Objective)]
        for place, self.part in enumerate(goals, 1):
            self._objective("model.objective" + f"_{place}" * (len(goals) > 1), self.part.node)
        self._emit("")
        for self.part in rows:
            if not isinstance(self.part.node, t.Objective):
                self.rows[self._row("model", self.part.node)] = self.part
        self._settings(self.variables)
        declarations = ["", *self.variables.declarations(self.formulation.start)]
        tables = [f"{name} = {code}" for code, name in self.python.tables.items()]
        self.lines[head:head] = [(line, None) for line in (*tables, *declarations)]

    def _emit(self, line: str) -> None:
        self.lines.append(("    " * self.indent + line, self.part))

    @contextmanager
    def _inside(self, loops: Sequence[str]) -> Iterator[None]:
        for loop in loops:
            self._emit(f"{loop}:")
            self.indent += 1
        yield
        self.indent -= len(loops)

    def _sets_and_tables(self, nodes: list[Node]) -> None:
        domains = {b.domain: b.names[0] for b in reversed(t.find(t.Binder, *nodes)) if b.domain}
        waiting = [domain for domain in reversed(domains) if not t.free_indices(domain)]
        tables = {name: item for name, item in self.data.items() if item.shape}
        while waiting or tables:
            # A set may be read off one table, and serve to index another.
            unread = {item.name for item in tables.values()}
            for domain in [d for d in waiting if not _sources(d) & unread]:
                self._declare(domain, domains[domain])
                waiting.remove(domain)
            sources = {name for domain in waiting for name in _sources(domain)}
            for name in [n for n in tables if tables[n].name in sources] or list(tables):
                self._table(name, tables.pop(name))

    def _table(self, name: str, parameter: Parameter) -> None:
        python, source = self.python, name
        if parameter.kind == "random":
            source = f'{name}["values"]'
            self._emit(f'{python.chances(parameter.name)} = indexed({name}["probabilities"], None)')
        sets = ", ".join(python.declared.get(d or t.Dots(), "None") for d in parameter.domains)
        self._emit(f"{name} = indexed({source}, {sets})")

    def _declare(self, domain: Node, letter: str) -> None:
        python = self.python
        is_named = isinstance(domain, t.Sym)
        wish = domain.name if isinstance(domain, t.Sym) else letter.lstrip("\\").upper()
        name = (
            python.datum(wish)
            if is_named and not t.children(domain)
            else python.names.of(domain, wish)
        )
        is_plain = isinstance(domain, t.Range) and domain.step == 1
        if is_plain and all(not t.children(end) for end in t.children(domain)):
            code = f"pyo.RangeSet({', '.join(map(python.code, t.children(domain)))})"
        else:
            code = f"pyo.Set(initialize={python.members(domain)})"
        self._emit(f"model.{name} = {code}")
        python.declared[domain] = f"model.{name}"

    def _settings(self, variables: Variables) -> None:
        for bound, loops, line in variables.settings():
            self.part = bound.part
            with self._inside(loops):
                self._emit(line)

    def _objective(self, target: str, node: Any) -> None:
        sense = "pyo.minimize" if node.sense == "min" else "pyo.maximize"
        self._emit(f"{target} = pyo.Objective(expr={self.python.code(node.body)}, sense={sense})")

    def _name(self, wish: str) -> str:
        place = next(self.numbers)
        return self.python.names.of(("row", place), f"{wish}{place}")

    def _row(self, block: str, node: Node) -> str:
        """Write the statement into the block. The result is its component's name."""
        scope, core = t.opened(node)
        python, name = self.python, self._name("c")
        target, key = f"{block}.{name}", python.key(t.bound_names(scope))
        if isinstance(core, t.Relation) and core.right == REALS:
            return name
        if isinstance(core, t.Relation) and core.operator != "in":
            if not key and not scope.conditions:
                self._emit(f"{target} = pyo.Constraint(expr={self._relation(core)})")
                return name
            self._emit(f"{target} = pyo.Constraint(pyo.Any)")
            with self._inside(python.loops(scope)):
                self._emit(f"{target}[{key or 0}] = {self._relation(core)}")
            return name
        inner = python.names.of(("block", name), f"block_{name}")
        if key:
            self._emit(f"{target} = pyo.Block(pyo.Any)")
        with self._inside(python.loops(scope)):
            self._emit(f"{inner} = {target}[{key}]" if key else f"{inner} = {target} = pyo.Block()")
            self._structure(inner, core, bool(key))
        return name

    def _relation(self, row: t.Relation) -> str:
        python = self.python
        if row.operator not in t.FLIPPED:
            raise InputError("This cannot be a constraint.", row.span)
        if row.operator == "=" and not python.varies(row):
            sides = f"{python.code(row.left)}, {python.code(row.right)}"
            return f"holds(math.isclose({sides}, abs_tol=1e-9))"
        return python.test(row) if _surely_varies(row, python) else f"holds({python.test(row)})"

    def _structure(self, block: str, node: Node, is_repeated: bool) -> None:
        match node:
            case t.Relation(left, "in", domain):
                self._choice(block, left, domain)
            case t.Either(options):
                self._emit(f"{block}.option = Disjunct(range({len(options)}))")
                for place, option in enumerate(options):
                    for row in option:
                        self._row(f"{block}.option[{place}]", row)
                self._emit(
                    f"{block}.either = Disjunction(expr=list({block}.option.values()), xor=True)"
                )
            case t.Problem() if not is_repeated:
                self._follower(block, node)
            case t.Robust(_, within, body):
                with self._own_variables(block, uncertain_in(node), [*within, body], within) as (
                    own,
                    rows,
                ):
                    self._emit(f"{block}.for_all = [{own}]")
                    self._emit(f"{block}.within = pyo.Block()")
                    for row in rows:
                        self._row(f"{block}.within", row)
                    self._row(block, body)
            case Chance():
                self._chance(block, node)
            case _:
                raise InputError("This kind of statement is not supported here.", node.span)

    def _choice(self, block: str, subject: Node, domain: Node) -> None:
        python = self.python
        if domain == INTEGERS:
            self._emit(f"{block}.whole = pyo.Var(domain=pyo.Integers)")
            self._emit(
                f"{block}.value_of = pyo.Constraint(expr={python.code(subject)} == {block}.whole)"
            )
            return
        self._emit(f"{block}.pick = pyo.Var({python.members(domain)}, domain=pyo.Binary)")
        self._emit(f"{block}.one = pyo.Constraint(expr=sum({block}.pick.values()) == 1)")
        picked = f"sum(item * {block}.pick[item] for item in {block}.pick)"
        self._emit(f"{block}.value_of = pyo.Constraint(expr={python.code(subject)} == {picked})")

    def _follower(self, block: str, problem: t.Problem) -> None:
        own, part = t.names_in(*problem.decides), self.part
        assert part is not None
        families = [f for f in self.variables.families.values() if f.symbol.name in own]
        decides = [self.python.component(family.symbol) for family in families]
        entries = [
            d
            for d in problem.decides
            if isinstance(d, t.Sym) and d.indices and not t.free_indices(d)
        ]
        if len(entries) == len(problem.decides):
            decides = list(map(self.python.code, entries))
        self._emit(f"{block}.decides = [{', '.join(decides)}]  # a follower")
        self._objective(f"{block}.objective", problem.objectives[0])
        for row in problem.constraints:
            is_own = t.names_in(*t.children(t.opened(row)[1])[:1]) & own
            if not (is_own and self.variables.claim(Part(row, part.statement))):
                self._row(block, row)

    @contextmanager
    def _own_variables(
        self, block: str, names: list[str], rows: Sequence[Node], limits: Sequence[Node]
    ) -> Iterator[tuple[str, list[Node]]]:
        """Declare uncertain symbols in the block. Gives them, and the limits that are rows."""
        python, part = self.python, self.part
        assert part is not None
        symbols = [
            s for s in t.find(t.Sym, *rows) if s.name in names and s.name in python.variables
        ]
        own = Variables(symbols, self.formulation.axes, python, dense=False)
        python.owners |= dict.fromkeys(names, block)
        rest = [row for row in limits if not own.claim(Part(row, part.statement))]
        for line in own.declarations({}):
            self._emit(line)
        self._settings(own)
        yield ", ".join(python.component(family.symbol) for family in own.families.values()), rest
        for name in names:
            del python.owners[name]

    def _chance(self, block: str, node: Chance) -> None:
        python = self.python
        self._emit(f"{block}.at_least = {python.code(node.level)}  # a chance constraint")
        if node.normal:
            symbol, mean, spread = node.normal
            with self._own_variables(block, list(t.names_in(symbol)), node.events, ()) as (own, _):
                self._row(block, node.events[0])
                rows, columns = (f"for {python.index(n)} in {own}" for n in ("\\iota", "\\kappa"))
                means, spreads = python.code(mean), python.code(spread)
                law = f"[{means}], [[{spreads}]]"
                if t.children(symbol):
                    law = f"[{means} {rows}], [[{spreads} {columns}] {rows}]"
                self._emit(f"{block}.normal = [{own}], {law}")
            return
        scenario = python.names.of(("scenario", block), "scenario")
        self._emit(f"{block}.scenario = pyo.Block(pyo.Any)")
        with self._inside(python.loops(node.scope)):
            key = python.key(t.bound_names(node.scope)) or "0"
            self._emit(f"{scenario} = {block}.scenario[{key}]")
            self._emit(
                f"{scenario}.probability = {python.code(t.product(*weight(node.scope) or [t.ONE]))}"
            )
            for event in node.events:
                self._row(scenario, event)


def _sources(domain: Node) -> set[str]:
    return t.names_in(domain) | {label.text for label in t.find(t.Label, domain)}


def _without_lists(node: Node) -> Node:
    return replace(node, decides=()) if isinstance(node, t.Problem) else node


def _is_limit(node: Node) -> bool:
    return getattr(t.opened(node)[1], "operator", "") != "in"


def _surely_varies(node: Node, python: Python) -> bool:
    """Whether a variable is left in the row whatever the data: sums may be empty, factors zero."""
    if isinstance(node, t.Big):
        plain = (
            all(b.domain in python.declared for b in node.scope.binders)
            and not node.scope.conditions
        )
        is_filled = plain and not any(t.names_in(b) for b in node.scope.binders)
        return is_filled and _surely_varies(node.body, python)
    if isinstance(node, t.Sym):
        return node.name in python.variables
    if isinstance(node, t.Piecewise) or (isinstance(node, t.Call) and node.function == "entry"):
        return False
    return any(_surely_varies(child, python) for child in t.children(node))
