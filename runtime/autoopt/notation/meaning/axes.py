"""What each index runs over, where the text leaves that to the symbols that it stands on."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import reduce

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.limits import MAX_LISTED
from autoopt.notation.meaning.evaluation import cases_of
from autoopt.notation.meaning.ranks import Key, key_of
from autoopt.notation.meaning.scenarios import Chance, outcomes
from autoopt.notation.meaning.survey import Values, extents
from autoopt.notation.syntax.sets import listed
from autoopt.notation.syntax.tokens import Notes
from autoopt.notation.tree import Node

Place = tuple[Key, int]
_KINDS = (dict, list, int, float, str, type(None))  # labelled data tells most about an index


@dataclass(frozen=True)
class Unranged(Node):
    """Stands for the range of an index until that is known."""

    number: int
    letter: str


@dataclass
class Axis:
    """How one position in a symbol's subscript is used."""

    domains: dict[Node, None] = field(default_factory=dict)
    constants: dict[Node, None] = field(default_factory=dict)
    images: dict[Node, None] = field(default_factory=dict)  # of indices that are no plain letter
    is_unranged: bool = False
    is_irregular: bool = False  # shifted, filtered, or dependent on another index
    starts: list[int] = field(default_factory=list)  # the lowest values of its shifted indices


def with_quantifiers(node: Node, random: set[str], bound: frozenset[str] = frozenset()) -> Node:
    """With each statement quantified over the indices that nothing binds."""
    if isinstance(node, t.Objective) and (
        loose := [n for n in t.free_indices(node) if n not in bound]
    ):
        raise no_range(loose[0], next(i for i in t.find(t.Index, node) if i.name == loose[0]).span)
    scope, core = t.opened(node)
    inner = bound | set(t.bound_names(scope))
    if isinstance(core, t.Problem):
        parts = [with_quantifiers(p, random, inner) for p in (*core.objectives, *core.constraints)]
        core = replace(core, objectives=tuple(parts[:1]), constraints=tuple(parts[1:]))  # type: ignore[arg-type]
        return t.quantified(scope, core)
    if isinstance(core, t.Robust):
        own = inner | set(t.free_indices(core.body))
        core = replace(
            core, within=tuple(with_quantifiers(row, random, own) for row in core.within)
        )
    parts = [*scope.binders, *scope.conditions, core]
    loose = [
        n for n in dict.fromkeys(n for p in parts for n in t.free_indices(p)) if n not in inner
    ]
    if isinstance(core, Chance):
        loose = [name for name in loose if name not in random]
    binders = tuple(
        t.Binder((n,), outcomes(n) if n in random else None, span=node.span) for n in loose
    )
    return t.quantified(t.Scope(binders), t.quantified(scope, replace(core, span=node.span)))


def no_range(letter: str, span: t.Span) -> InputError:
    repair = rf"\sum_{{{letter}=1}}^{{n}}, or by {letter} = 1, \dots, n after a constraint"
    return InputError(f"The index {letter} has no range. Give it one, as by {repair}.", span)


class Axes:
    def __init__(
        self, variables: set[str], sizes: dict[str, tuple[Node, ...]], values: Values, notes: Notes
    ) -> None:
        self.variables, self.declared, self.values, self.notes = variables, sizes, values, notes
        self.axes: dict[Place, Axis] = defaultdict(Axis)
        self.parents: dict[Hashable, Hashable] = {}
        self.literal_sizes: dict[Hashable, int] = {}
        self.by_letter: dict[str, dict[Node, None]] = defaultdict(dict)
        self.tuples: dict[Key, Node] = {}  # the set of pairs that a symbol is used over
        self.shifted: set[Node] = set()
        self.declaring = False  # the statement being read is a bound, perhaps on some entries only
        self.firm: set[Node] = set()  # the ranges of the other statements
        self.count = 0
        self._ranges: dict[Hashable, Node | None] = {}

    def root(self, item: Hashable) -> Hashable:
        while (parent := self.parents.get(item, item)) != item:
            self.parents[item] = self.parents.get(parent, parent)
            item = parent
        return item

    def marked(
        self, node: Node, binders: dict[str, t.Binder] | None = None, filtered: bool = False
    ) -> Node:
        """The statement with a mark for each missing range. Its uses of symbols are noted."""
        binders = binders or {}
        if isinstance(node, t.Big | t.ForAll | Chance):
            binders, done = dict(binders), []
            for binder in node.scope.binders:
                self.count += 1
                domain = binder.domain and self.marked(binder.domain, binders, filtered)
                done.append(
                    replace(
                        binder,
                        domain=domain or Unranged(self.count, binder.names[0], span=binder.span),
                    )
                )
                binders |= dict.fromkeys(binder.names, done[-1])
                if domain and len(binder.names) == 1 and not t.free_indices(domain):
                    self.by_letter[binder.names[0]][domain] = None
            filtered |= bool(node.scope.conditions)
            conditions = tuple(self.marked(c, binders, filtered) for c in node.scope.conditions)
            rest = t.mapped(
                replace(node, scope=t.Scope()), lambda c: self.marked(c, binders, filtered)
            )
            return replace(rest, scope=t.Scope(tuple(done), conditions))
        if isinstance(node, t.Sym) and node.indices:
            self._see(node, binders, filtered)
        elif isinstance(node, t.Call) and node.function == "entry":
            self._see_literal(node, binders)
        named = getattr(node, "decides", getattr(node, "uncertain", ()))  # these are no uses
        return t.mapped(node, lambda c: c if c in named else self.marked(c, binders, filtered))

    def _see(self, symbol: t.Sym, binders: dict[str, t.Binder], filtered: bool) -> None:
        for position, index in enumerate(symbol.indices):
            place = key_of(symbol), position
            axis = self.axes[place]
            axis.is_irregular |= filtered
            binder = binders.get(index.name) if isinstance(index, t.Index) else None
            if binder is None or binder.domain is None:
                if t.free_indices(index):
                    axis.is_irregular = True
                    self._see_shift(axis, index, binders, filtered)
                    self._see_image(axis, index, binders)
                else:
                    axis.constants[index] = None
            elif isinstance(binder.domain, Unranged):
                axis.is_unranged = True
                self.parents[self.root(binder.domain)] = self.root(place)
            elif len(binder.names) > 1 or t.free_indices(binder.domain):
                axis.is_irregular = True
                self._see_image(axis, index, binders)
                if len(binder.names) == len(symbol.indices) > 1:
                    self.tuples[key_of(symbol)] = binder.domain
            else:
                axis.domains[binder.domain] = None
                if not self.declaring and isinstance(binder.domain, t.Range):
                    self.firm.add(binder.domain)

    def _see_shift(
        self, axis: Axis, index: Node, binders: dict[str, t.Binder], filtered: bool
    ) -> None:
        match index:
            case t.Add((t.Index(name), t.Neg(t.Num(1)))) if name in binders and not filtered:
                domain = binders[name].domain
                start = t.whole_number(domain.start) if isinstance(domain, t.Range) else 1
                start = None if isinstance(domain, t.SetOp | t.Listed) else start
                axis.starts += [] if start is None else [start - 1]

    def _see_image(self, axis: Axis, index: Node, binders: dict[str, t.Binder]) -> None:
        """Note the values that an index such as i + 1 takes."""
        names = set(t.free_indices(index))
        needed: list[t.Binder] = []
        for binder in reversed(dict.fromkeys(binders.values())):
            if names & set(binder.names):
                needed.insert(0, binder)
                names |= set(t.free_indices(binder))
        if loose := [binder.domain for binder in needed if isinstance(binder.domain, Unranged)]:
            self.shifted.update(loose)
        elif names <= binders.keys():
            axis.images[t.Big("set", t.Scope(tuple(needed)), index)] = None

    def _see_literal(self, node: t.Call, binders: dict[str, t.Binder]) -> None:
        matrix, *places = node.arguments
        assert isinstance(matrix, t.Matrix)
        sizes = (len(matrix.rows), len(matrix.rows[0]))[-len(places) :]
        for index, size in zip(places, sizes, strict=True):
            binder = binders.get(index.name) if isinstance(index, t.Index) else None
            if binder and isinstance(binder.domain, Unranged):
                self.literal_sizes[matrix.span, size, self.count] = size
                self.parents[self.root((matrix.span, size, self.count))] = self.root(binder.domain)

    def declared_size(self, place: Place) -> Node | None:
        (name, arity), position = place
        sizes = self.declared.get(name, ())
        return sizes[position - arity] if arity - position <= len(sizes) else None

    def company(self, item: Hashable) -> list[Place]:
        root = self.root(item)
        return [place for place in self.axes if self.root(place) == root]

    def range_of(self, item: Hashable) -> Node | None:
        root = self.root(item)
        if root not in self._ranges:
            self._ranges[root] = self._range(root)
        return self._ranges[root]

    def _range(self, root: Hashable) -> Node | None:
        places = self.company(root)
        sizes = {size: key for key, size in self.literal_sizes.items() if self.root(key) == root}
        declared = [size for place in places if (size := self.declared_size(place))]
        numbers = {*sizes, *filter(None, map(t.whole_number, declared))}
        if len(numbers) > 1:
            span = next((key[0] for key in sizes.values()), declared[0].span if declared else None)  # type: ignore[index]
            raise InputError(
                f"The sizes {min(numbers)} and {max(numbers)} do not fit together.", span
            )
        if numbers or declared:
            return t.Range(t.ONE, t.Num(min(numbers)) if numbers else declared[0])
        given = [p for p in places if p[0][0] not in self.variables]
        whole = [p for p in given if not self.axes[p].domains]
        domains = list(dict.fromkeys(d for p in places for d in self.axes[p].domains))
        if whole:
            source = min(
                whole, key=lambda p: (_KINDS.index(type(self.values.get(p[0][0]))), p[0][1])
            )
            (name, arity), position = source
            own = [d for p in given for d in self.axes[p].domains]
            if not own and all(self._is_part(domain, source) for domain in domains):
                return t.Call("axis", (t.Label(name), t.Num(position), t.Num(arity)))
        if given and domains:  # the data has no entry for a first or a last state
            own = [d for p in given for d in self.axes[p].domains]
            return _union(list(dict.fromkeys(own)) or domains, [])
        domains += dict.fromkeys(image for p in places for image in self.axes[p].images)
        return _union(
            domains, list(dict.fromkeys(c for p in places for c in self.axes[p].constants))
        )

    def _is_part(self, domain: Node, place: Place) -> bool:
        """Whether the set may be only some of the entries that the data has at this place."""
        if not t.names_in(domain) and not t.holds(domain, t.Call):
            return True
        keys = extents(self.values.get(place[0][0]))[place[1] :][:1]
        cases = cases_of(t.Scope((t.Binder(("i",), domain),)), self.values, MAX_LISTED * 100)
        if domain in self.firm or not keys or cases is None:
            return False
        return {case["i"] for case in cases} < set(keys[0])

    def own_range(self, place: Place) -> Node | None:
        """The one set that this position runs over, if there is such a set."""
        axis = self.axes[place]
        domains = dict(axis.domains)
        if axis.is_unranged and (shared := self.range_of(place)):
            return shared
        if size := self.declared_size(place):
            return t.Range(t.ONE, size)
        return None if axis.images else _union(list(domains), list(axis.constants))

    def ranged(self, node: Node) -> Node:
        """The statement with its missing ranges filled in."""

        def change(part: Node) -> Node:
            if isinstance(part, t.Big | t.ForAll):
                return replace(part, scope=self._scope(part.scope, part.body))
            return part

        return t.rewritten(node, change) if t.holds(node, Unranged) else node

    def _scope(self, scope: t.Scope, body: Node) -> t.Scope:
        binders = list(scope.binders)
        loose = [binder for binder in binders if isinstance(binder.domain, Unranged)]
        names = tuple(t.Index(binder.names[0]) for binder in loose)
        for symbol in t.find(t.Sym, body) if len(loose) > 1 else ():
            if symbol.indices == names and (pairs := self.tuples.get(key_of(symbol))):
                rest = [binder for binder in binders if binder not in loose]
                return t.Scope(
                    (t.Binder(tuple(n.name for n in names), pairs), *rest), scope.conditions
                )
        for position, binder in enumerate(binders):
            if isinstance(mark := binder.domain, Unranged):
                elsewhere = list(self.by_letter[mark.letter])
                usual = elsewhere[0] if len(elsewhere) == 1 else None
                domain = (mark in self.shifted and usual) or self.range_of(mark) or usual
                if domain is None:
                    raise self._no_range(mark, body)
                binders[position] = replace(binder, domain=domain)
        return t.Scope(tuple(binders), scope.conditions)

    def _no_range(self, mark: Unranged, body: Node) -> InputError:
        written = [
            i for i in t.find(t.Index, body) if i.name == mark.letter and i.span != t.NOWHERE
        ]
        if written:
            return no_range(mark.letter, written[0].span)
        name = next((place[0][0] for place in self.company(mark)), "x")
        message = rf"The length of {name} is not known. State it, as in {name} \in \mathbb{{R}}^3."
        return InputError(message, mark.span)


def _union(domains: list[Node], constants: list[Node]) -> Node | None:
    if len(domains) == 1 and not constants:
        return domains[0]
    parts = [*domains, *[t.Listed(tuple(constants))] * bool(constants)]
    if not parts:
        return None
    union = reduce(lambda a, b: t.SetOp("union", a, b), parts)
    cases = cases_of(t.Scope((t.Binder(("i",), union),)), Values(), 10_000)
    if cases and all(isinstance(case["i"], int) for case in cases):
        return listed([t.literal(member) for member in sorted(case["i"] for case in cases)])
    ranges = [d for d in domains if isinstance(d, t.Range) and d.start == t.ONE]
    if (
        len(domains) == 1
        and ranges
        and t.names_in(ranges[0].stop)
        and all(c == ranges[0].stop or (t.whole_number(c) or 0) > 0 for c in constants)
    ):
        return domains[0]
    return union
