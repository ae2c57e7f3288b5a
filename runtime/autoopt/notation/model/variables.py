"""Variables in the script: their index sets, and which statements become their bounds."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from autoopt.notation import tree as t
from autoopt.notation.formulation import Part, bounded_in
from autoopt.notation.meaning.axes import Axes
from autoopt.notation.meaning.domains import INTEGERS
from autoopt.notation.meaning.families import is_constant, listed
from autoopt.notation.meaning.ranks import Key, key_of
from autoopt.notation.model.python import Python
from autoopt.notation.tree import Node

_DOMAINS: dict[Node, str] = {INTEGERS: "pyo.Integers", t.BINARY: "pyo.Binary"}


@dataclass
class Bound:
    part: Part
    side: str  # "lower", "upper" or "integer"
    symbol: t.Sym
    limit: Node
    entries: set[tuple[Node, ...]] | None  # None if only the data tells


@dataclass
class Family:
    """A variable, with or without indices."""

    symbol: t.Sym
    sets: list[Node] | None  # None if its entries come into being as they are used
    bounds: list[Bound] = field(default_factory=list)


def side_of(row: t.Relation) -> str:
    if row.operator == "in":
        return "integer" if row.right in _DOMAINS else ""
    return "lower" if row.operator == ">=" else "upper"


class Variables:
    def __init__(
        self, symbols: Sequence[t.Sym], axes: Axes, python: Python, dense: bool = True
    ) -> None:
        self.python = python
        self.families: dict[Key, Family] = {}
        for symbol in symbols:
            if (key := key_of(symbol)) not in self.families:
                self.families[key] = Family(
                    symbol, _sets(key, axes) if dense or not key[1] else None
                )

    def claim(self, part: Part) -> bool:
        """Take the row as a bound, unless it is none or would overwrite an earlier one."""
        symbol, core = bounded_in(part.node, self.python.variables), t.opened(part.node)[1]
        if not symbol or key_of(symbol) not in self.families or not isinstance(core, t.Relation):
            return False
        if not (side := side_of(core)):
            return False
        cases: list[Node] | None = [core] if is_constant(symbol) and core is part.node else None
        cases = cases or (None if part.covers_all else listed(part.node))
        entries = None if cases is None else {t.find(t.Sym, case)[0].indices for case in cases}
        scope = t.opened(part.node)[0]
        is_repeated = set(map(t.Index, t.bound_names(scope))) - set(symbol.indices)
        family = self.families[key_of(symbol)]
        clashes = (
            entries is None or other.entries is None or entries & other.entries
            for other in family.bounds
            if other.side == side
        )
        if side != "integer" and (is_repeated or any(clashes)):
            return False
        family.bounds.append(Bound(part, side, symbol, core.right, entries))
        return True

    def _is_whole(self, bound: Bound, family: Family) -> bool:
        """Whether the bound is the same for every entry, so that the declaration can hold it."""
        scope = t.opened(bound.part.node)[0]
        if t.free_indices(bound.limit) or scope.conditions:
            return False
        domains = {t.Index(binder.names[0]): binder.domain for binder in scope.binders}
        own = [domains.get(index) for index in bound.symbol.indices]  # type: ignore[call-overload]
        is_distinct = len(set(bound.symbol.indices)) == len(own)
        return is_distinct and (bound.part.covers_all or own == family.sets)

    def declarations(self, start: dict[t.Sym, float]) -> list[str]:
        python, lines = self.python, []
        for family in self.families.values():
            whole = sorted((b for b in family.bounds if self._is_whole(b, family)), key=_is_binary)
            limits = {bound.side: bound.limit for bound in whole}
            sets = (
                ["pyo.Any", "dense=False"]
                if family.sets is None
                else map(python.members, family.sets)
            )
            arguments = [*sets]
            if "integer" in limits:
                arguments.append(f"domain={_DOMAINS[limits['integer']]}")
            if limits.keys() - {"integer"}:
                ends = (
                    python.code(limits[s]) if s in limits else "None" for s in ("lower", "upper")
                )
                arguments.append(f"bounds=({', '.join(ends)})")
            if family.symbol in start:
                arguments.append(f"initialize={python.code(t.literal(start[family.symbol]))}")
            lines.append(f"{python.component(family.symbol)} = pyo.Var({', '.join(arguments)})")
        return lines

    def settings(self) -> list[tuple[Bound, list[str], str]]:
        """The loops and the line that set each bound of single entries."""
        python, found = self.python, []
        for family in self.families.values():
            has_binary = any(self._is_whole(b, family) and _is_binary(b) for b in family.bounds)
            for bound in sorted(family.bounds, key=_is_binary):
                if self._is_whole(bound, family) or (has_binary and bound.side == "integer"):
                    continue
                entry = python.code(bound.symbol)
                if bound.side == "integer":
                    line = f"{entry}.domain = {_DOMAINS[bound.limit]}"
                else:
                    line = f"{entry}.set{bound.side[0]}b({python.code(bound.limit)})"
                if bound.part.covers_all and family.sets is None:
                    names = ", ".join(map(python.code, bound.symbol.indices))
                    loops = [f"for {names} in list({python.component(bound.symbol)})"]
                else:
                    loops = python.loops(t.opened(bound.part.node)[0])
                found.append((bound, loops, line))
        return found


def _is_binary(bound: Bound) -> bool:
    return bound.limit == t.BINARY


def _sets(key: Key, axes: Axes) -> list[Node] | None:
    sets = []
    for place in ((key, position) for position in range(key[1])):
        axis, domain = axes.axes[place], axes.own_range(place)
        is_mixed = len(axis.domains) + bool(axis.constants) + axis.is_unranged > 1
        is_doubtful = is_mixed and (axis.constants or set(axis.domains) != {domain})
        if (
            domain is None
            or axis.is_irregular
            or (is_doubtful and (key[1] > 1 or axis.is_unranged or t.names_in(domain)))
        ):
            return None
        if axes.declared_size(place) and set(axis.domains) - {domain}:
            return None
        sets.append(domain)
    return sets
