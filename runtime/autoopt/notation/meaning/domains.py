"""Memberships as bounds, integrality and alternatives, and relations turned the usual way round."""

import math
from dataclasses import replace

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.tree import Node

REALS, INTEGERS = t.Numbers("R"), t.Numbers("Z")
_INFINITY = t.Num(math.inf)


class Domains:
    def __init__(self) -> None:
        self.sizes: dict[t.Sym, tuple[Node, ...]] = {}  # from x in R^n

    def rows(self, row: Node) -> list[Node]:
        if not isinstance(row, t.Relation):
            return [row]
        left, sign, right = row.left, row.operator, row.right
        if sign == "in":
            return self._member(left, right, row.span)
        if sign == "notin":
            if isinstance(left, t.Index):
                return [row]
            if not isinstance(right, t.Listed):
                raise InputError("Only listed values can be excluded.", row.span)
            return [t.Relation(left, "!=", item, span=row.span) for item in right.items]
        if sign not in t.FLIPPED:
            return [row]
        if _is_number(left) and not _is_number(right):
            left, sign, right = right, t.FLIPPED[sign], left
        if (
            isinstance(left, t.Probability)
            and sign[0] == "<"
            and len(left.events) == 1
            and isinstance(event := left.events[0], t.Relation)
            and event.operator in t.NEGATED
        ):
            opposite = replace(left, events=(replace(event, operator=t.NEGATED[event.operator]),))
            return [t.Relation(opposite, ">=", t.total([t.ONE, t.Neg(right)]), span=row.span)]
        if (right, sign[0]) in ((_INFINITY, "<"), (t.Neg(_INFINITY), ">")):
            return self._member(left, REALS, row.span)
        if (cells := _cells(left)) and (_is_number(right) or len(_cells(right)) == len(cells)):
            others = _cells(right) or [right] * len(cells)
            return [
                t.Relation(a, sign, b, span=row.span) for a, b in zip(cells, others, strict=True)
            ]
        return [t.Relation(left, sign, right, span=row.span)]

    def _member(self, subject: Node, domain: Node, span: t.Span) -> list[Node]:
        def related(sign: str, other: Node) -> list[Node]:
            return self.rows(t.Relation(subject, sign, other, span=span))

        cells = _cells(subject)
        if isinstance(subject, t.Index):
            return [t.Relation(subject, "in", domain, span=span)]
        match domain:
            case t.Call("arg"):
                pass
            case t.Builder(element, conditions):
                return [
                    row for c in conditions for row in self._condition(c, element, subject, span)
                ]
            case t.SetOp("union", one, other):
                options = (tuple(self._member(subject, part, span)) for part in (one, other))
                return [t.Either(tuple(options), span=span)]
            case t.SetOp("meet", one, other):
                return related("in", one) + related("in", other)
            case t.SetOp("minus", one, other):
                return related("in", one) + related("notin", other)
            case t.SetOp("times"):
                factors = _factors(domain)
                if isinstance(subject, t.Sym):
                    cells = [replace(subject, indices=(t.Num(n + 1),)) for n in range(len(factors))]
                if len(cells) != len(factors):
                    raise InputError("This product of sets has the wrong number of parts.", span)
                return [
                    r
                    for pair in zip(cells, factors, strict=True)
                    for r in self._member(*pair, span)
                ]
            case t.Space(base, sizes):
                if isinstance(subject, t.Sym):
                    self.sizes[subject] = sizes
                return self._member(subject, base, span)
            case _ if cells and not isinstance(domain, t.Sym):
                return [row for cell in cells for row in self._member(cell, domain, span)]
            case t.Interval(low, high, (above, below)):
                return related(above, low) + related(below, high)
            case t.Numbers(kind, sign) if sign:
                is_whole = kind == "Z" and sign in "<>"
                limit = t.literal(1 if sign == ">" else -1) if is_whole else t.ZERO
                rows = related(sign + "=" * is_whole, limit)
                return rows + related("in", INTEGERS) * (kind == "Z")
            case t.Range(start, stop, 1):
                return related(">=", start) + related("<=", stop) + related("in", INTEGERS)
            case t.Listed((value,)):
                return related("=", value)
        if not isinstance(subject, t.Sym | t.Index) and domain == REALS:
            return []
        return [t.Relation(subject, "in", domain, span=span)]

    def _condition(self, condition: Node, element: Node, subject: Node, span: t.Span) -> list[Node]:
        """A condition of {u : ...}, said of the subject in place of u."""
        formals, actuals = _cells(element), _cells(subject)
        if formals and not actuals and isinstance(subject, t.Sym):
            actuals = [replace(subject, indices=(t.Num(n + 1),)) for n in range(len(formals))]
        names = dict(zip(formals, actuals, strict=False)) if formals else {element: subject}

        def renamed(node: Node) -> Node:
            if not isinstance(node, t.Sym):
                return node
            if node in names:
                return names[node]
            vector = names.get(t.Sym(node.name))
            if isinstance(vector, t.Sym):
                return t.Sym(vector.name, vector.indices + node.indices, span=node.span)
            return t.Call("entry", (vector, *node.indices), span=span) if vector else node

        scope, core = t.opened(t.rewritten(condition, renamed))
        return [t.quantified(scope, row) for row in self.rows(core)]


def _is_number(node: Node) -> bool:
    return not any(isinstance(part, t.Sym | t.Apply | t.Index | t.Matrix) for part in t.walk(node))


def _cells(node: Node) -> list[Node]:
    """The parts of a tuple of symbols, such as (x, y)."""
    node = node.operand if isinstance(node, t.Transpose) else node
    if not isinstance(node, t.Matrix):
        return []
    return [cell for row in node.rows for cell in row]


def _factors(domain: Node) -> list[Node]:
    if isinstance(domain, t.SetOp) and domain.operator == "times":
        return _factors(domain.left) + _factors(domain.right)
    return [domain]
