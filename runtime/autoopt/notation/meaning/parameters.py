"""The symbols that are given: the shape that each must have, and whether the data has it."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.latex import latex
from autoopt.notation.meaning.axes import Axes, Place
from autoopt.notation.meaning.evaluation import UnknownError, size_of, value_of
from autoopt.notation.meaning.survey import Values, extents, rank_of
from autoopt.notation.spelling import shown
from autoopt.notation.tree import Node


@dataclass(frozen=True)
class Parameter:
    """A given symbol. `key` names it in the data, and `shape` names its dimensions."""

    key: str
    shape: tuple[str, ...] = ()
    kind: str = "number"  # or size, array, set, random, function
    sizes: tuple[int | None, ...] = ()
    name: str = ""  # in the tree
    domains: tuple[Node | None, ...] = ()
    members: tuple[tuple[Any, ...] | None, ...] = ()  # of each dimension, if known and few

    @property
    def description(self) -> str:
        extent = " × ".join(self.shape)
        each = f", for each of {extent}" if self.shape else ""
        return {
            "number": "a number",
            "size": "a whole number",
            "array": f"{extent} values",
            "set": f"a set{each}",
            "random": "values and probabilities",
            "function": "a function, to define in the text",
        }[self.kind]


def set_names(*roots: Node) -> set[str]:
    places: list[Node] = []
    for node in t.walk(*roots):
        if isinstance(node, t.Binder) and node.domain:
            places.append(node.domain)
        elif isinstance(node, t.Relation) and node.operator in ("in", "notin"):
            places.append(node.right)
    names = set()
    while places:
        place = places.pop()
        if isinstance(place, t.SetOp):
            places += [place.left, place.right]
        elif isinstance(place, t.Sym):
            names.add(place.name)
    return names


def _renumbered(value: Any, numberings: list[dict[Any, int]]) -> Any:
    if isinstance(value, list):
        return [_renumbered(entry, numberings[1:]) for entry in value]
    if not isinstance(value, dict) or not numberings:
        return value
    table = {}
    for key, entry in value.items():
        parts = key if isinstance(key, tuple) else (key,)
        new = tuple(own.get(part, part) for own, part in zip(numberings, parts, strict=False))
        table[new if isinstance(key, tuple) else new[0]] = _renumbered(
            entry, numberings[len(parts) :]
        )
    return table


def _shape(sizes: list[Any]) -> str:
    if not sizes:
        return "one number"
    return " × ".join(map(str, sizes)) + (" value" if sizes == [1] else " values")


def wrong_shape(parameter: Parameter, value: Any, span: t.Span | None) -> InputError:
    sizes = zip(parameter.shape, parameter.sizes, strict=True)
    needed = _shape([name if size is None else size for name, size in sizes])
    given, names = _shape(list(map(len, extents(value)))), " × ".join(parameter.shape)
    if given == needed:
        return InputError(f"The labels of {parameter.key} are not those of its index sets.", span)
    named = f" ({names})" if names and not needed.startswith(names) else ""
    return InputError(f"{parameter.key} has {given}, but the model needs {needed}{named}.", span)


class Parameters:
    def __init__(self, rows: list[Node], axes: Axes, values: Values, random: set[str]) -> None:
        self.axes, self.values, self.random = axes, values, random
        self.sets = set_names(*rows)
        self.symbols: dict[str, t.Sym] = {}
        self.functions: dict[str, t.Sym] = {}
        self.limits: set[str] = set()
        self.letters: dict[Hashable, str] = {}
        self.taken = t.names_in(*rows)
        for row in rows:
            self._see(row)
        for name in random:
            self.symbols.setdefault(name, t.Sym(name, (t.Index(name),)))

    def _see(self, node: Node) -> None:
        if isinstance(node, t.Apply):
            self.functions.setdefault(node.function.name, node.function)
            children = list(node.arguments)
        elif isinstance(node, t.Problem):
            children = [*node.objectives, *node.constraints]
        elif isinstance(node, t.Robust):
            children = [*node.within, node.body]
        else:
            children = list(t.children(node))
        if isinstance(node, t.Range):
            self.limits |= t.names_in(node)
        elif isinstance(node, t.Sym) and node.name not in self.axes.variables:
            known = self.symbols.setdefault(node.name, node)
            if len(known.indices) != len(node.indices):
                raise InputError(
                    f"{shown(node.name)} is used with differing numbers of indices.", node.span
                )
        for child in children:
            self._see(child)

    def _places(self, symbol: t.Sym) -> list[Place]:
        arity = len(symbol.indices)
        return [((symbol.name, arity), position) for position in range(arity)]

    def _own(self, name: str) -> Any:
        value = self.values.get(name)
        return value["values"] if self.values.is_random(name) else value

    def infer_sizes(self) -> None:
        """n and I need not be given where an array that runs over them is."""
        for name, symbol in self.symbols.items():
            for place, keys in zip(self._places(symbol), extents(self._own(name)), strict=False):
                match self.axes.own_range(place):
                    case t.Range(t.Num(1), t.Sym(size, ())) if size not in self.values:
                        self.values.set(size, len(keys))
                    case t.Sym(members, ()) if members not in self.values:
                        self.values.set(members, list(keys))

    def number_labels(self) -> dict[Node, dict[int, Any]]:
        """Let labelled data serve a range such as 1..n. Gives the labels of each such range."""
        orders: dict[Node, dict[frozenset[Any], list[Any]]] = defaultdict(dict)
        allowed: Counter[Node] = Counter()
        for name, symbol in sorted(self.symbols.items(), key=lambda item: -len(item[1].indices)):
            value, numberings, own = self.values.get(name), [], Counter[Node]()
            for place, keys in zip(self._places(symbol), extents(value), strict=False):
                domain = self.axes.own_range(place)
                members = (isinstance(domain, t.Range) and self.members(domain)) or ()
                is_named = isinstance(keys, list) and size_of(members) == len(keys)
                if domain and is_named and set(keys) != set(members):
                    order = orders[domain].setdefault(frozenset(keys), keys)
                    numberings.append(dict(zip(order, members, strict=True)))
                    own[domain] += 1
                    allowed |= own
                    if len(orders[domain]) > allowed[domain]:
                        message = (
                            f"The labels of {shown(name)} differ from those of the other tables."
                        )
                        raise InputError(message, symbol.span)
                else:
                    numberings.append({})
            if own and not self.values.is_random(name):
                self.values.set(name, _renumbered(value, numberings))
        return {
            domain: dict(zip(self.members(domain), *found.values(), strict=True))
            for domain, found in orders.items()
            if len(found) == 1
        }

    def all(self) -> list[Parameter]:
        functions = [Parameter(shown(name), kind="function", name=name) for name in self.functions]
        return [*map(self._parameter, self.symbols.values()), *functions]

    def _parameter(self, symbol: t.Sym) -> Parameter:
        name, places = symbol.name, self._places(symbol)
        kind = "array" if places else "size" if name in self.limits else "number"
        kind = "random" if name in self.random else "set" if name in self.sets else kind
        domains = [self.axes.own_range(place) for place in places]
        members = [self.members(domain) for domain in domains]
        sizes = tuple(None if found is None else size_of(found) for found in members)
        shape = tuple(map(self._dimension, places, domains))
        few = tuple(tuple(m) if m is not None and size_of(m) <= 1000 else None for m in members)
        parameter = Parameter(shown(name), shape, kind, sizes, name, tuple(domains), few)
        if name in self.values:
            self._check(parameter, symbol, members)
        return parameter

    def members(self, domain: Node | None) -> Any:
        match domain:
            case None:
                return None
            case t.Call("axis", (t.Label(name), t.Num(position), _)):
                return next(iter(extents(self._own(name))[int(position) :]), None)
            case t.Call("outcomes", (t.Label(name),)):
                return extents(self._own(name))[0] if name in self.values else None
        try:
            members = value_of(domain, self.values, {})
        except UnknownError:
            return None
        return members if isinstance(members, list | range) else None

    def _dimension(self, place: Place, domain: Node | None) -> str:
        match domain:
            case t.Range(t.Num(1), stop, 1):
                return shown(latex(stop))
            case t.Range(t.Num(0), t.Add((stop, t.Neg(t.Num(1)))), 1):
                return shown(latex(stop))
            case t.Range(t.Num(0), stop, 1) if t.names_in(stop):
                return f"{shown(latex(stop))} + 1"
            case t.Sym():
                return f"|{shown(latex(domain))}|"
            case t.Call("outcomes", (t.Label(name),)):
                return f"|{shown(name)}|"
            case t.Range() | t.Listed() if not t.names_in(domain):
                return str(size_of(self.members(domain)))
        free = (n for n in "nmpqrkl" if n not in self.taken and n not in self.letters.values())
        return self.letters.setdefault(self.axes.root(place), next(free, "n"))

    def _check(self, parameter: Parameter, symbol: t.Sym, members: list[Any]) -> None:
        value, key = self._own(parameter.name), parameter.key
        if parameter.kind == "set":
            if rank_of(value) <= len(members):
                raise InputError(
                    f"{key} must be {parameter.description}: list its members.", symbol.span
                )
            return
        if parameter.kind == "random" and not self.values.is_random(parameter.name):
            raise InputError(
                f"{key} is random, and needs its values and their probabilities.", symbol.span
            )
        found = extents(value)
        fits = len(found) == len(members) and all(
            self._fits(keys, needed, place)
            for keys, needed, place in zip(found, members, self._places(symbol), strict=True)
        )
        if not fits:
            raise wrong_shape(parameter, value, symbol.span)
        if isinstance(value, str) and value in self.values.members():
            return  # it names a member of a set, as a source node does
        _check_entries(parameter, value, found, symbol.span)

    def _fits(self, keys: Any, needed: Any, place: Place) -> bool:
        if needed is None:
            return True
        if size_of(needed) > len(keys):
            return False
        if not isinstance(keys, range):
            return set(needed) <= set(keys)
        if size_of(needed) == len(keys):
            return True
        # A longer list is right only if the model looks at part of it on purpose.
        domain = self.axes.own_range(place)
        is_all = list(needed) == list(range(1, len(needed) + 1))
        is_partial = isinstance(domain, t.Range) and isinstance(domain.stop, t.Add)
        is_subset = isinstance(domain, t.SetOp) or (
            isinstance(domain, t.Sym) and self._has_set_of(len(keys))
        )
        is_meant = not is_all or is_partial or is_subset or self.axes.axes[place].is_irregular
        return is_meant and all(member in keys for member in needed)

    def _has_set_of(self, size: int) -> bool:
        return any(len(self.values.get(name) or ()) == size for name in self.sets)


def _check_entries(parameter: Parameter, value: Any, found: list[Any], span: t.Span) -> None:
    key = parameter.key
    if isinstance(value, list | dict):
        if (
            isinstance(value, list)
            and found
            and isinstance(found[0], range)
            and len(value) != len(found[0])
        ):
            raise InputError(
                f"The rows of {key} differ in length: {len(found[0])} and {len(value)}.", span
            )
        depth = (
            len(first)
            if isinstance(value, dict) and isinstance(first := next(iter(value), 0), tuple)
            else 1
        )
        for entry in value.values() if isinstance(value, dict) else value:
            if type(entry) not in (int, float) or found[depth:] or entry != entry:
                _check_entries(parameter, entry, found[depth:], span)
    elif found:
        raise InputError(f"{key} has a single value where a row is needed.", span)
    elif isinstance(value, float) and math.isnan(value):
        raise InputError(f"{key} has a value that is not a number.", span)
    elif parameter.kind == "size" and (isinstance(value, str) or value % 1):
        raise InputError(f"{key} must be a whole number, not {value!r}.", span)
    elif isinstance(value, str):
        raise InputError(f"{key} holds the text {value[:30]!r} where a number is needed.", span)
