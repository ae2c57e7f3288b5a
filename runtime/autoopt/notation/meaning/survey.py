"""What the whole text says of each letter, before any row is interpreted."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from autoopt.notation import tree as t
from autoopt.notation.latex import latex
from autoopt.notation.spelling import spelling
from autoopt.notation.syntax.vocabulary import VARIABLE_LETTERS
from autoopt.notation.tree import Node

CUSTOMARY_INDICES = frozenset("ijk")
_CUSTOMARY_RANDOM = ("\\xi", "\\omega", "\\zeta")


class Values:
    """The data, under any spelling of a symbol's name."""

    def __init__(self, data: Mapping[str, Any] | None = None) -> None:
        given = {key: value for key, value in (data or {}).items() if value is not None}
        self.keys = {spelling(key): key for key in given}
        self._values = {spelling(key): value for key, value in given.items()}

    def match_fonts(self, names: Collection[str]) -> None:
        """Where the text has only one of I and a calligraphic I, the data may have either."""
        for key in [key for key in self.keys if re.fullmatch("mathcal[A-Z]", key)]:
            if f"\\mathcal{{{key[-1]}}}" not in names and key[-1] not in self.keys:
                self.rename(key, key[-1])

    def __contains__(self, name: str) -> bool:
        return bool(self._values) and self.get(name) is not None

    def get(self, name: str) -> Any:
        return self._values.get(spelling(name))

    def set(self, name: str, value: Any) -> None:
        self._values[spelling(name)] = value

    def rename(self, old: str, new: str) -> None:
        self.set(new, self._values.pop(spelling(old)))
        self.keys[spelling(new)] = self.keys.pop(spelling(old))

    def unused(self, names: Iterable[str]) -> list[str]:
        """The keys that are none of these names. A count of entries is not missed."""
        known = {spelling(name) for name in names}
        counts = {len(keys) for value in self._values.values() for keys in extents(value)}
        return [
            key
            for plain, key in self.keys.items()
            if plain not in known
            and not (isinstance(n := self._values[plain], int) and n in counts)
        ]

    def holds(self, symbol: t.Sym) -> bool:
        return bool(self._values) and latex(symbol) in self

    def is_random(self, name: str) -> bool:
        value = self.get(name)
        return isinstance(value, dict) and "probabilities" in value

    def rank(self, name: str) -> int:
        value = self.get(name)
        return rank_of(value["values"] if self.is_random(name) else value)

    def members(self) -> Iterator[Any]:
        for value in self._values.values():
            if isinstance(value, list | dict):
                yield from (item for item in value if isinstance(item, str))


def rank_of(value: Any) -> int:
    if isinstance(value, dict) and value:
        key, first = next(iter(value.items()))
        return (len(key) if isinstance(key, tuple) else 1) + rank_of(first)
    if isinstance(value, list):
        return 1 + (rank_of(value[0]) if value else 0)
    return 0


def extents(value: Any) -> list[Any]:
    """The keys along each dimension of a value: a range for a list."""
    if isinstance(value, list):
        return [range(1, len(value) + 1), *(extents(value[0]) if value else ())]
    if not isinstance(value, dict) or not value:
        return []
    keys = [key if isinstance(key, tuple) else (key,) for key in value]
    own = [list(dict.fromkeys(column)) for column in zip(*keys, strict=False)]
    return own + extents(next(iter(value.values())))


def head_of(node: Node) -> t.Sym | None:
    """The symbol that a side of a relation consists of, marks such as that of x^k aside."""
    while isinstance(node, t.Pow) and not isinstance(node.exponent, t.Num):
        node = node.base
    return node if isinstance(node, t.Sym) else None


def call_of(node: Node | None) -> tuple[t.Sym, tuple[Node, ...]] | None:
    """The parts of "f(x, y)" as written."""
    match node:
        case t.Mul((t.Sym() as function, t.Group(items, "("))):
            return function, items
    return None


def is_signature(node: Node | None) -> bool:
    call = call_of(node)
    return (
        call is not None
        and t.stem(call[0].name) not in VARIABLE_LETTERS
        and all(isinstance(item, t.Sym | t.Dots) or call_of(item) for item in call[1])
    )


class Survey:
    def __init__(self, problem: t.Problem, values: Values) -> None:
        self.values = values
        self.running: set[str] = set()  # bound by some sum or quantifier
        self.sizes: set[str] = set()
        self.functions: set[str] = set()
        self.declared: list[Node] = []  # the subjects of bounds and domains, as written
        self.uses: Counter[str] = Counter()  # of symbols, in any form
        self.called: Counter[str] = Counter()  # followed by a bracket
        self.bracketed: dict[str, set[str]] = defaultdict(set)  # the letters in those brackets
        self.raised: Counter[tuple[str, Node]] = Counter()
        self.as_exponent: Counter[str] = Counter()
        self.named_sets: set[str] = set()  # the indices that run over these
        self.has_dots = self.has_chance = self.has_law = False
        self.random: list[str] = []
        for node in t.walk(problem):
            self._see(node)
        values.match_fonts(self.uses)
        self.declared_names = {head.name for head in map(head_of, self.declared) if head}
        self._find_random(problem)

    def _see(self, node: Node) -> None:
        match node:
            case t.Sym(name):
                self.uses[name] += 1
            case t.Num():
                pass
            case t.Mul(factors):
                for factor, following in itertools.pairwise(factors):
                    group = following.base if isinstance(following, t.Pow) else following
                    if isinstance(factor, t.Sym) and isinstance(group, t.Group):
                        self.called[factor.name] += 1
                        self.bracketed[factor.name] |= {
                            i.name for i in group.items if isinstance(i, t.Sym)
                        }
            case t.Pow(base, exponent):
                if isinstance(base, t.Sym):
                    self.raised[base.name, exponent] += 1
                if isinstance(exponent, t.Sym):
                    self.as_exponent[exponent.name] += 1
            case t.Binder(names, domain):
                self.running.update(names)
                self.named_sets.update(names if isinstance(domain, t.Sym) else ())
            case t.Range() | t.Space():
                self.sizes |= {s.name for s in t.find(t.Sym, node) if not s.indices}
            case t.Relation():
                self._see_relation(node)
            case t.Objective(name=name) if is_signature(name):
                self.functions.add(t.find(t.Sym, name or t.ZERO)[0].name)
            case t.Problem(decides=decides):
                self.declared += decides
            case t.Dots():
                self.has_dots = True
            case t.Call("E", (_, *over)):
                self.has_chance = True
                self.random += [symbol.name for symbol in over if isinstance(symbol, t.Sym)]
            case t.Probability():
                self.has_chance = True

    def _see_relation(self, node: t.Relation) -> None:
        left, right = node.left, node.right
        if node.operator == "sim" and isinstance(left, t.Sym):
            self.random.append(left.name)
            self.has_law = True
        elif node.operator in ("=", ":=", "names"):
            if (
                (call := call_of(left))
                and is_signature(left)
                and (node.operator != "=" or t.names_in(*call[1]) & t.names_in(right))
            ):
                self.functions.add(call[0].name)
        elif node.operator == "in" or not t.find(t.Sym, right)[:1]:
            self.declared += left.items if isinstance(left, t.Listed | t.Group) else [left]
        elif not t.find(t.Sym, left):
            self.declared += right.items if isinstance(right, t.Listed) else [right]

    def _find_random(self, problem: t.Problem) -> None:
        given = [name for name in self.uses if self.values.is_random(name)]
        self.random = [
            name for name in self.random if name not in self.values and not given
        ] + given
        if self.random or (not self.has_chance and not self.called["E"]):
            return
        inside = [n for n in t.walk(problem) if isinstance(n, t.Probability) or _is_mean(n)]
        if any(self.values.is_random(latex(symbol)) for symbol in t.find(t.Sym, *inside)):
            return
        names = [n for n in self.uses if n not in self.values and n not in self.declared_names]
        self.random = [n for n in names if n in _CUSTOMARY_RANDOM or n.startswith("\\tilde")]
        if self.has_chance and not self.random:
            likely = [n for n in "DdzaRrLYZWwXbh" if n in names and n in t.names_in(*inside)]
            self.random = likely[:1]

    def is_running(self, name: str) -> bool:
        return name in self.running or (name in CUSTOMARY_INDICES and name not in self.values)

    def stands_alone(self, name: str) -> bool:
        """Whether the letter is used other than before a bracket or as an exponent."""
        return name in self.values or self.uses[name] > self.called[name] + self.as_exponent[name]


def _is_mean(node: Node) -> bool:
    return isinstance(node, t.Call) and node.function == "E"
