"""Whether x_1 is an entry of an indexed x, or a symbol of its own."""

from collections import defaultdict
from dataclasses import replace

from autoopt.notation import tree as t
from autoopt.notation.latex import latex
from autoopt.notation.limits import MAX_LISTED
from autoopt.notation.meaning.ellipses import instance
from autoopt.notation.meaning.evaluation import cases_of
from autoopt.notation.meaning.survey import Values
from autoopt.notation.tree import Node


def is_constant(symbol: t.Sym) -> bool:
    return all(isinstance(index, t.Num | t.Label) for index in symbol.indices)


def declared_in(row: Node) -> t.Sym | None:
    """The symbol that a row only bounds by a number, or puts in a set."""
    core = t.opened(row)[1]
    if not isinstance(core, t.Relation) or not isinstance(core.left, t.Sym):
        return None
    if core.operator == "in":
        return None if isinstance(core.right, t.Call) else core.left
    is_bound = core.operator in ("<=", ">=", "<", ">")
    has_symbol = any(isinstance(n, t.Sym | t.Matrix | t.Apply) for n in t.walk(core.right))
    return core.left if is_bound and not has_symbol else None


def listed(row: Node) -> list[Node] | None:
    """Each case of a quantified row, if numbers alone give its range."""
    scope, core = t.opened(row)
    cases = cases_of(scope, Values(), MAX_LISTED) if scope.binders else None
    if cases is None:
        return None
    return [instance(core, {t.Index(n): t.literal(v) for n, v in case.items()}) for case in cases]


def _holds_vectors(node: Node) -> bool:
    """Whether a bare symbol among the node's children is likely a vector."""
    if isinstance(node, t.Mul | t.Relation):
        return any(
            isinstance(part, t.Matrix | t.Transpose)
            or (isinstance(node, t.Mul) and isinstance(part, t.Sym) and part.name[0].isupper())
            for part in t.children(node)[: -1 if isinstance(node, t.Mul) else None]
        )
    return isinstance(node, t.Transpose | t.Apply) or (
        isinstance(node, t.Call) and node.function in ("norm", "inner", "entry")
    )


class Families:
    def __init__(self, problem: t.Problem, values: Values) -> None:
        self.values = values
        self.members: dict[str, dict[t.Sym, None]] = defaultdict(dict)
        self.indexed: set[tuple[str, int]] = set()
        self.shifted: set[str] = set()
        self.whole: set[str] = set()  # used as a vector
        self.bare: set[str] = set()
        self.labels = set(values.members())
        self.starts_at_zero = False
        self.mentions_n = sum(symbol.name == "n" for symbol in t.find(t.Sym, problem))
        self._see(problem, False)

    def _see(self, node: Node, in_vector: bool) -> None:
        if isinstance(node, t.Sym):
            self._see_symbol(node, in_vector)
        elif isinstance(node, t.Listed):
            self.labels |= {item.text for item in node.items if isinstance(item, t.Label)}
        elif isinstance(node, t.Range):
            self.starts_at_zero |= node.start == t.ZERO
        if isinstance(node, t.Problem):
            rows = [row for row in node.constraints if not self._is_declaration(row)]
            children = [*node.objectives, *rows]
        else:
            children = list(t.children(node))
        in_vector = (in_vector and isinstance(node, t.Add | t.Neg | t.Mul)) or _holds_vectors(node)
        for child in children:
            self._see(child, in_vector)

    def _is_declaration(self, row: Node) -> bool:
        symbol = declared_in(row)
        if symbol is None or (is_constant(symbol) and symbol.indices):
            return False
        scope = t.opened(row)[0]
        is_plain = all(isinstance(index, t.Index | t.Num) for index in symbol.indices)
        unranged = not scope.conditions and all(self._is_all(b.domain) for b in scope.binders)
        return (is_plain and unranged) or listed(row) is not None

    def _is_all(self, domain: Node | None) -> bool:
        """Whether the range is missing, or is 1..n with an n of which nothing else is said."""
        if domain == t.Range(t.ONE, t.Sym("n")):
            return "n" not in self.values and self.mentions_n == 1
        return domain is None or isinstance(domain, t.Numbers)

    def _see_symbol(self, symbol: t.Sym, in_vector: bool) -> None:
        if not symbol.indices:
            (self.whole if in_vector else self.bare).add(symbol.name)
        elif is_constant(symbol):
            self.members[symbol.name][symbol] = None
        else:
            self.indexed.add((symbol.name, len(symbol.indices)))
            if any(isinstance(index, t.Add) for index in symbol.indices):
                self.shifted.add(symbol.name)

    def _is_explicit(self, name: str) -> bool:
        """Whether the symbol is only used entry by entry, as in 3x_1 + 2x_2."""
        is_indexed = any((name, arity) in self.indexed for arity in range(1, 9))
        return bool(self.members.get(name)) and not (
            is_indexed or name in self.whole or name in self.values
        )

    def explicit(self, problem: t.Problem) -> t.Problem:
        """With each member of an explicit family declared, and as a plain symbol."""
        problem = self._each_member(t.each_row(problem, self._in_lower_case))
        return t.rewritten(problem, self.folded)

    def _in_lower_case(self, row: Node) -> list[Node]:
        """X >= 0, where X stands for nothing else, is said of x_1, x_2 and so on."""
        symbol = declared_in(row)
        if symbol is None or symbol.name in (*self.bare, *self.whole, *self.members):
            return [row]
        is_vector = (
            len(symbol.name) == 1 and not symbol.indices and self._is_explicit(symbol.name.lower())
        )
        return [
            t.swapped(row, symbol, replace(symbol, name=symbol.name.lower())) if is_vector else row
        ]

    def _each_member(self, problem: t.Problem) -> t.Problem:
        def inner(node: Node) -> Node:
            return self._each_member(node) if isinstance(node, t.Problem) else t.mapped(node, inner)

        rows = [case for row in problem.constraints for case in self._cases(inner(row))]
        decides = [m for d in problem.decides for m in (self._members_for(d) or [d])]
        objectives = tuple(t.mapped(objective, inner) for objective in problem.objectives)
        return replace(
            problem, objectives=objectives, decides=tuple(decides), constraints=tuple(rows)
        )

    def _members_for(self, symbol: Node) -> list[Node]:
        if not isinstance(symbol, t.Sym) or not self._is_explicit(symbol.name):
            return []
        if not symbol.indices:
            return [] if symbol.name in self.bare else list(self.members[symbol.name])
        if is_constant(symbol):
            return []
        fitting: list[Node] = [
            member
            for member in self.members[symbol.name]
            if len(member.indices) == len(symbol.indices)
            and all(
                isinstance(a, t.Index) or a == b
                for a, b in zip(symbol.indices, member.indices, strict=True)
            )
        ]
        return fitting or list(self.members[symbol.name])

    def _cases(self, row: Node) -> list[Node]:
        symbol = declared_in(row)
        if symbol is None or not self._is_explicit(symbol.name):
            return [row]
        if (cases := listed(row)) is not None:
            return cases
        core = t.opened(row)[1]
        found = []
        for member in self._members_for(symbol):
            values: dict[Node, Node] = dict(zip(symbol.indices, t.children(member), strict=False))
            case = t.swapped(core, symbol, replace(member, span=symbol.span))
            found.append(replace(instance(case, values), span=row.span))
        return found or [row]

    def folded(self, node: Node) -> Node:
        if not isinstance(node, t.Sym) or not node.indices:
            return node
        if node.indices[1:] and node.indices[-1] in (t.Label("min"), t.Label("max")):
            return t.Sym(
                latex(t.Sym(node.name, node.indices[-1:])), node.indices[:-1], span=node.span
            )
        if not is_constant(node):
            head = t.Sym(node.name, node.indices[:1])  # the data may name q_{1,s} as q_1
            is_named = (
                is_constant(head) and node.name not in self.values and self.values.holds(head)
            )
            return t.Sym(latex(head), node.indices[1:], span=node.span) if is_named else node
        is_word = all(isinstance(i, t.Label) and i.text not in self.labels for i in node.indices)
        is_apart = (
            node.indices == (t.ZERO,) and not self.starts_at_zero and node.name not in self.shifted
        )
        is_whole = node.name in self.whole or node.name in self.values
        is_family = is_whole or (node.name, len(node.indices)) in self.indexed
        if self.values.holds(node) and node.name in self.shifted and node.indices != (t.ZERO,):
            return node  # an entry of a sequence, which the data cannot replace
        if is_word or is_apart or not is_family or self.values.holds(node):
            return t.Sym(_joined_digits(node), span=node.span)
        return node


def _joined_digits(symbol: t.Sym) -> str:
    """x_{1,2} and x_{12} are one symbol, since people write both for it."""
    parts = [latex(index) for index in symbol.indices]
    if all(len(part) == 1 for part in parts):
        return f"{symbol.name}_{{{''.join(parts)}}}"
    return latex(symbol)
