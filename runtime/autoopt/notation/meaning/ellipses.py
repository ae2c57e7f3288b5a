"""Ellipses as sums, products and quantifiers: the terms on both sides give the pattern."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.tree import Node

_LETTERS = "ijklmpqr"


class _MismatchError(Exception):
    pass


def _affine(node: Node) -> tuple[Node | None, int] | None:
    """The node as a symbol or nothing, plus a whole number."""
    if (number := t.whole_number(node)) is not None:
        return None, number
    head, *rest = t.terms_of(node)
    offsets = [t.whole_number(term) for term in rest]
    if (t.is_letter(head) or isinstance(head, t.Index)) and None not in offsets:
        return head, sum(offset or 0 for offset in offsets)
    return None


def shifted(node: Node | None, offset: int) -> Node:
    if node is None:
        return t.literal(offset)
    return t.total([node, t.literal(offset)]) if offset else node


class _Pattern:
    """What two terms have in common, with an index where they differ."""

    def __init__(self, first: Node, last: Node, taken: set[str]) -> None:
        used = (
            taken
            | {n for b in t.find(t.Binder, first) for n in b.names}
            | set(t.free_indices(first))
        )
        self.index = t.Index(next((n for n in _LETTERS if n not in used), "\\nu"))
        self.start: int | None = None
        self.stop: tuple[Node | None, int] = (None, 0)
        self.body = self._common(first, last)
        if self.start is None:
            raise _MismatchError

    def _common(self, first: Any, last: Any) -> Any:
        if first == last:
            return first
        if isinstance(first, tuple) and isinstance(last, tuple) and len(first) == len(last):
            return tuple(map(self._common, first, last))
        if not isinstance(first, Node) or not isinstance(last, Node):
            raise _MismatchError
        low, high = t.whole_number(first), _affine(last)
        if low is not None and high is not None:
            if self.start is None:
                self.start, self.stop = low, high
            if (high[0], high[1] - low) != (self.stop[0], self.stop[1] - self.start):
                raise _MismatchError
            return shifted(self.index, low - self.start)
        if isinstance(last, t.Mul) and not isinstance(first, t.Mul):
            first = t.Mul((t.ONE, first))
        if isinstance(last, t.Pow) and not isinstance(first, t.Pow):
            first = t.Pow(first, t.ONE)
        if type(first) is not type(last):
            raise _MismatchError
        return type(first)(*map(self._common, t.parts(first), t.parts(last)), span=first.span)

    def at(self, value: int) -> Node:
        return instance(self.body, {self.index: t.literal(value)})


def instance(node: Node, values: dict[Node, Node]) -> Node:
    """The node at these values of its indices, with whole numbers added up."""

    def tidy(part: Node) -> Node:
        if isinstance(part, t.Add) and None not in (terms := list(map(t.whole_number, part.terms))):
            return t.literal(sum(term or 0 for term in terms))
        if isinstance(part, t.Mul) and part.factors[0] == t.ONE:
            return t.product(*part.factors[1:])
        if isinstance(part, t.Pow) and part.exponent == t.ONE:
            return part.base
        return values.get(part, part) if isinstance(part, t.Index) else part

    return t.rewritten(node, tidy)


def without_dots(
    items: Sequence[Node], gather: Callable[[t.Scope, Node], Node], taken: set[str]
) -> list[Node]:
    """The items, with each run around an ellipsis gathered into one."""
    items = list(items)
    while (
        dots := next((n for n, i in enumerate(items) if t.unsigned(i) == t.Dots()), None)
    ) is not None:
        while items[dots + 1 : dots + 2] == [t.Dots()]:
            del items[dots + 1]
        unclear = InputError("The pattern around this ellipsis is not clear.", items[dots].span)
        if not 0 < dots < len(items) - 1:
            raise unclear
        try:
            pattern = _Pattern(items[dots - 1], items[dots + 1], taken)
        except _MismatchError:
            raise unclear from None
        first, start, step = dots - 1, pattern.start or 0, 1
        if first and (before := instance(items[first - 1], {})) != pattern.at(start - 1):
            step = next((n for n in (2, 3, 4, 5, 10, -1) if before == pattern.at(start - n)), 1)
        while first and instance(items[first - 1], {}) == pattern.at(start - step):
            first, start = first - 1, start - step
        symbol, stop = pattern.stop
        if symbol is None and (stop - start) * step <= 0:
            raise unclear
        span = t.join(items[first].span, items[dots + 1].span)
        domain = t.Range(t.literal(start), shifted(symbol, stop), step)
        scope = t.Scope((t.Binder((pattern.index.name,), domain, span=span),))
        items[first : dots + 2] = [replace(gather(scope, pattern.body), span=span)]
    return items


def spelled_out(rows: Sequence[Node]) -> list[Node]:
    """The statements, without ellipses in or between them."""
    taken = t.names_in(*rows)

    def change(node: Node) -> Node:
        if isinstance(node, t.Add):
            return t.total(without_dots(node.terms, lambda s, b: t.Big("sum", s, b), taken))
        if isinstance(node, t.Mul):
            return t.product(*without_dots(node.factors, lambda s, b: t.Big("prod", s, b), taken))
        if (
            isinstance(node, t.Call)
            and node.function in ("min", "max")
            and t.Dots() in node.arguments
        ):
            items = without_dots(node.arguments, lambda s, b: t.Big(node.function, s, b), taken)
            return replace(node, arguments=tuple(items)) if items[1:] else items[0]
        if isinstance(node, t.Problem):
            return replace(node, constraints=tuple(spelled_out(node.constraints)))
        if isinstance(node, t.Matrix) and (t.Dots(),) in node.rows:
            head = node.rows[0][0]  # (x_1, ..., x_n) is x
            if isinstance(head, t.Sym) and len(head.indices) == 1:
                return t.Sym(head.name, span=node.span)
        return node

    result = []
    for row in rows:
        scope, core = t.opened(t.rewritten(row, change))
        result += [t.quantified(scope, part) for part in _each(core, taken)]
    return without_dots(_with_chains(result, taken), t.quantified, taken)


def _with_chains(rows: list[Node], taken: set[str]) -> list[Node]:
    """With "x_1 <= ... <= x_n" said of each entry and the next."""
    result: list[Node] = []
    for row in rows:
        match result[-1:], row:
            case [t.Relation(first, sign, t.Dots())], t.Relation(t.Dots() as dots, other, last) if (
                sign == other
            ):
                scope, entry = t.opened(without_dots([first, dots, last], t.ForAll, taken)[0])
                [(name,), domain] = t.parts(scope.binders[0])
                index = t.Index(name)
                symbol, stop = _affine(domain.stop) or (None, 0)
                shorter = t.Binder((name,), replace(domain, stop=shifted(symbol, stop - 1)))
                link = t.Relation(entry, sign, t.substitute(entry, {index: shifted(index, 1)}))
                result[-1] = t.ForAll(t.Scope((shorter,)), link, span=row.span)
            case _:
                result.append(row)
    return result


def _each(statement: Node, taken: set[str]) -> list[Node]:
    if isinstance(statement, t.Relation):
        for side in ("left", "right"):
            items = getattr(statement, side)
            if isinstance(items, t.Listed) and t.Dots() in items.items:
                parts = map(t.opened, without_dots(items.items, t.ForAll, taken))
                changes: list[tuple[t.Scope, Any]] = [(s, {side: item}) for s, item in parts]
                return [t.quantified(s, replace(statement, **change)) for s, change in changes]
    return [statement]
