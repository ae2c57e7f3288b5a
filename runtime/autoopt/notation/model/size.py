"""How large a model will be once its sums and quantifiers are written out."""

from typing import Any

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.formulation import Formulation
from autoopt.notation.limits import MAX_TERMS
from autoopt.notation.meaning.evaluation import UnknownError, size_of, value_of
from autoopt.notation.meaning.parameters import extents
from autoopt.notation.meaning.scenarios import Chance
from autoopt.notation.meaning.survey import Values
from autoopt.notation.tree import Node

Ends = dict[str, tuple[Any, Any]]  # the first and the last value of each index


def check_size(formulation: Formulation) -> None:
    total = 0
    values = formulation.values
    for family in formulation.axes.declared.values():
        declared = t.Scope(
            tuple(t.Binder((f"{n}",), t.Range(t.ONE, s)) for n, s in enumerate(family))
        )
        total += _terms(t.ForAll(declared, t.ZERO), values, {})
    for part in formulation.parts:
        total += _terms(part.node, values, {})
        if total > MAX_TERMS:
            message = f"Written out, the model has more than the limit of {MAX_TERMS:,} terms."
            raise InputError(message, part.statement.span)


def _terms(node: Node, values: Values, ends: Ends) -> int:
    if isinstance(node, t.Sym | t.Num | t.Index):
        return 1
    cases, extra = 1, 0
    if isinstance(node, t.Big | t.ForAll | Chance):
        for binder in node.scope.binders:
            members = _largest(binder.domain, values, ends)
            extra += cases * sum(_terms(inner, values, ends) for inner in t.find(t.Big, binder)[:1])
            cases *= max(size_of(members), 1)
            if size_of(members) and len(binder.names) == 1:
                ends = ends | {binder.names[0]: (members[0], members[-1])}
    if isinstance(node, t.Relation) and node.operator == "in":
        extra += 20 * size_of(_largest(node.right, values, ends))  # a binary variable for each
    children = [child for child in t.children(node) if not isinstance(child, t.Scope)]
    inner = [_terms(child, values, ends) for child in children]
    return extra + cases * max(
        max(inner, default=1) if isinstance(node, t.Mul) and max(inner) == 1 else sum(inner), 1
    )


def _largest(domain: Node | None, values: Values, ends: Ends) -> Any:
    """The set at its largest, which for a range is at one end of the outer indices."""
    match domain:
        case None:
            return ()
        case t.Call("axis" | "outcomes", (t.Label(name), *rest)):
            value = values.get(name)
            found = extents(value["values"] if values.is_random(name) else value)
            position = (t.whole_number(rest[0]) or 0) if rest else 0
            return found[position] if position < len(found) else ()
        case t.Big("set", scope):
            return _largest(scope.binders[0].domain, values, ends)
    candidates: list[Any] = [()]
    letters = [name for name in t.free_indices(domain) if name in ends][:4]
    for corner in range(2 ** len(letters)):
        where = {name: ends[name][corner >> place & 1] for place, name in enumerate(letters)}
        try:
            candidates.append(value_of(_at_most(domain, values), values, where))
        except UnknownError:
            continue
    return max((c for c in candidates if isinstance(c, list | range | tuple)), key=size_of)


def _at_most(domain: Node, values: Values) -> Node:
    """The range with each limit such as n_i at its largest entry."""

    def largest(value: Any) -> float:
        if isinstance(value, list | dict):
            return max(
                map(largest, value.values() if isinstance(value, dict) else value), default=0
            )
        return value if isinstance(value, int | float) else 0

    def change(node: Node) -> Node:
        is_entry = isinstance(node, t.Sym) and node.indices and node.name in values
        return (
            t.Num(largest(values.get(node.name))) if isinstance(node, t.Sym) and is_entry else node
        )

    if not isinstance(domain, t.Range):
        return domain
    return t.Range(domain.start, t.rewritten(domain.stop, change), domain.step, span=domain.span)
