"""The sets after "in", and the scopes of sums and quantifiers."""

import itertools
import math
from collections.abc import Sequence

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.syntax.compounds import Compounds
from autoopt.notation.syntax.tokens import Token, closing, top_level
from autoopt.notation.tree import Node

_NUMBER_SETS = {
    "R": t.Numbers("R"),
    "Q": t.Numbers("R"),
    "Z": t.Numbers("Z"),
    "N": t.Numbers("Z", ">="),
    "B": t.BINARY,
}
_SIGNS = {"+": ">=", "++": ">", "-": "<=", "--": "<", "*": ">", "0": ">=", "0+": ">=", "+0": ">="}
_SIGNS |= {f"{sign}0": sign for sign in (">=", ">", "<=", "<")} | {">=1": ">"}


class Sets(Compounds):
    def statements(self) -> list[Node]:
        """The statements from here to the end of the bracket."""
        raise NotImplementedError

    def set(self, of_indices: bool) -> Node:
        first = self.token
        node = self._set_factor(of_indices)
        while self.kind in ("setop", "-") or self.token.text == "times":
            if self.kind == "-" and self.peek().kind != "\\{":
                break
            operator = self.take().text.replace("-", "minus")
            node = t.SetOp(operator, node, self._set_factor(of_indices), span=self.since(first))
        return node

    def _set_factor(self, of_indices: bool) -> Node:
        first = self.token
        is_letter = first.kind == "name" and first.text in "RZNB" and not of_indices
        if first.kind == "set" or is_letter:
            node = _NUMBER_SETS[self.take().text]
        elif first.kind in ("\\{", "{"):
            node = self._braced()
        elif first.kind in ("[", "]", "("):
            node = self._interval()
        elif self.accept("domain"):
            return domain_of(first)
        else:
            node = self.factor()
            if self.kind == "(" and not self.token.gap and (set_name := _set_name(node)):
                group = self.factor()
                indices = group.items if isinstance(group, t.Group) else (group,)
                return t.Sym(set_name.name, set_name.indices + indices, span=self.since(first))
            return _set_name(node) or node
        sizes: list[Node] = []
        while mark := self.accept("_", "^"):
            if (sign := self._sign(mark)) and isinstance(node, t.Numbers):
                node = t.Numbers(node.kind, sign)
            elif mark.kind == "^":
                sizes = self._sizes()
            else:
                raise InputError("This number set is not known.", self.since(first))
        return t.Space(node, tuple(sizes), span=self.since(first)) if sizes else node

    def _sign(self, mark: Token) -> str:
        braced = self.kind == "{"
        end = closing(self.tokens, self.position) if braced else self.position
        text = "".join(part.text for part in self.tokens[self.position + braced : end + 1 - braced])
        if text not in _SIGNS or (text == "0" and mark.kind == "^"):
            return ""
        self.position = end + 1
        return _SIGNS[text]

    def _sizes(self) -> list[Node]:
        opener = self.accept("{")
        if not opener:
            return [self.argument()]
        end = closing(self.tokens, self.position - 1)
        for position in range(self.position, end):
            if self.tokens[position].text in ("times", "x"):
                self.tokens[position] = self.tokens[position].but(",")
        sizes = list(self.items())
        self.close(opener)
        return sizes[:1] if sizes[1:] == [t.ONE] else sizes

    def separator(self) -> int | None:
        """Where "such that" stands in the bracket that was just opened."""
        level = list(top_level(self.tokens, self.position))
        bars = [n for n, token in level if token.kind == "|" and not token.text]
        marks = [n for n, token in level if token.kind in (":", "st")]
        if len(bars) % 2:
            relation = next((n for n, token in level if token.kind == "rel" and n > bars[0]), 0)
            after_operand = ("name", "num", ")", "}", "|", "]")
            marks += [
                n for n in bars[::2] if n < relation and self.tokens[n - 1].kind in after_operand
            ][-1:]
        if not marks:
            return None
        self.tokens[min(marks)] = self.tokens[min(marks)].but(":")
        return min(marks)

    def _braced(self) -> Node:
        opener = self.take()
        if self.separator() is None:
            node = listed(self.items())
        else:
            element = self.inner()
            within = []
            if self.token.text == "in" and self.take():
                within = [t.Relation(element, "in", self.set(False), span=self.since(opener))]
            self.accept(":")
            node = t.Builder(element, (*within, *self.statements()))
        self.close(opener)
        return type(node)(*t.parts(node), span=self.since(opener))

    def _interval(self) -> Node:
        opener = self.take()
        items = self.items()
        closer = self.accept("]", "[", ")")
        span = self.since(opener)
        if closer and isinstance(inner := items[0], t.Group) and len(inner.items) == 2 > len(items):
            return t.Range(inner.items[0], inner.items[1], span=span)
        if closer and len(items) == 1 and opener.kind == "[":
            return t.Range(t.ONE, items[0], span=span)
        if closer and t.Dots() in items:
            return listed(items)
        if not closer or len(items) != 2:
            raise InputError("An interval needs two ends and its closing bracket.", span)
        relations = (">=" if opener.kind == "[" else ">", "<=" if closer.kind == "]" else "<")
        return t.Interval(items[0], items[1], relations, span=span)


def _set_name(node: Node) -> t.Sym | None:
    if (
        isinstance(node, t.Pow)
        and isinstance(node.base, t.Sym)
        and isinstance(node.exponent, t.Label)
    ):
        name = f"{node.base.name}^{{{node.exponent.text}}}"
        return t.Sym(name, node.base.indices, span=node.span)
    return node if isinstance(node, t.Sym) else None


def domain_of(word: Token) -> Node:
    sets = {"integer": t.Numbers("Z"), "binary": t.BINARY, "free": t.Numbers("R")}
    sets["natural"] = _NUMBER_SETS["N"]
    return sets.get(word.text) or t.Numbers("R", word.text)


def listed(items: Sequence[Node]) -> Node:
    """The set of these items, which may hold an ellipsis."""
    span = t.join(items[0].span, items[-1].span)
    if t.Dots() not in items:
        values = [t.whole_number(item) for item in items]
        if values in ([0, 1], [1, 0]):
            return t.Listed(t.BINARY.items, span=span)
        if (
            len(values) > 1
            and (low := values[0]) is not None
            and values == list(range(low, low + len(values)))
        ):
            return t.Range(items[0], items[-1], span=span)
        return t.Listed(tuple(items), span=span)
    dots = items.index(t.Dots())
    head = [t.whole_number(item) for item in items[:dots]]
    if not head or t.Dots() in items[dots + 1 :]:
        raise InputError("This ellipsis needs a first and a last value.", span)
    steps = {b - a for a, b in itertools.pairwise(head) if a is not None and b is not None}
    if len(steps) > 1 or 0 in steps:
        raise InputError("The step of this ellipsis is not clear.", span)
    stop = items[-1] if items[dots + 1 :] else t.Num(math.inf)
    return t.Range(items[0], stop, steps.pop() if steps else 1, span=span)


def letters_of(node: Node) -> tuple[str, ...]:
    """The indices that a binder's left side names: i, (i, j) or ij."""
    items = node.items if isinstance(node, t.Group) else t.factors_of(node)
    names = [_primed(item) for item in items]
    return tuple(names) if all(names) else ()


def _primed(node: Node) -> str:
    if isinstance(node, t.Pow) and node.exponent == t.Label("'"):
        return _primed(node.base) and _primed(node.base) + "'"
    return node.name if isinstance(node, t.Sym) and not node.indices else ""


def scope_of(clauses: Sequence[Node], upper: Node | None = None) -> t.Scope:
    """The scope that clauses such as "i in I", "1 <= j <= n" and "i != j" give."""
    domains: dict[tuple[str, ...], Node | None] = {}
    conditions: list[Node] = []
    filtering = False
    for clause in clauses:
        if isinstance(clause, t.Mark):
            filtering |= clause.kind == ":" and bool(domains)
        elif not isinstance(clause, t.Relation | t.Either):
            if not letters_of(clause):
                raise InputError("An index was expected here.", clause.span)
            domains |= {(name,): upper and t.Range(t.ONE, upper) for name in letters_of(clause)}
        elif isinstance(clause, t.Relation) and (names := letters_of(clause.left)):
            is_new = domains.get(names) is None and not (filtering and names not in domains)
            if clause.operator == "in" and is_new:
                domain = clause.right
                is_interval = isinstance(domain, t.Interval) and domain.relations == (">=", "<=")
                domains[names] = (
                    t.Range(*t.parts(domain)[:2], span=domain.span) if is_interval else domain
                )
            elif clause.operator == "=" and is_new and not filtering and len(names) == 1:
                domains[names] = t.Range(clause.right, upper) if upper else listed([clause.right])
            else:
                conditions.append(clause)
        else:
            conditions.append(clause)
    _bind_by_limits(domains, conditions, upper)
    binders = (
        t.Binder(names, None if _is_endless(domain) else domain, span=clauses[0].span)
        for names, domain in domains.items()
    )
    return t.Scope(tuple(binders), tuple(conditions))


def _is_endless(domain: Node | None) -> bool:
    return isinstance(domain, t.Range) and domain == t.Range(t.ONE, t.Num(math.inf))


def _bind_by_limits(
    domains: dict[tuple[str, ...], Node | None], conditions: list[Node], upper: Node | None
) -> None:
    """Give each index in the middle of a chain, such as 1 <= i < j <= n, its range."""
    relations = [c for c in conditions if isinstance(c, t.Relation)]
    ordered = [
        (r.left, r.right, r) if "<" in r.operator else (r.right, r.left, r)
        for r in relations
        if r.operator in ("<", "<=", ">", ">=")
    ]
    below = {high: (low, link) for low, high, link in ordered}
    above = {low: (high, link) for low, high, link in ordered}
    used = []
    for middle in [node for node in below if node in above and len(letters_of(node)) == 1]:
        if domains.get(letters_of(middle)) is not None:
            continue
        (low, first), (high, last) = below[middle], above[middle]
        used.append(first)
        if high in above:
            for _ in ordered:
                high = above[high][0] if high in above else high
        else:
            used.append(last)
            high = high if "=" in last.operator else t.total([high, t.Neg(t.ONE)])
        low = low if "=" in first.operator else t.total([low, t.ONE])
        domains[letters_of(middle)] = t.Range(low, high)
    conditions[:] = [condition for condition in conditions if condition not in used]
    if not domains and relations:
        left = relations[0].left
        name = next(iter(letters_of(left) or [s.name for s in t.find(t.Sym, relations[0])]), "")
        if name:
            domains[name,] = upper and t.Range(t.ONE, upper)
