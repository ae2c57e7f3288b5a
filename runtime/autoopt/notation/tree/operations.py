"""Looking through a tree, and making changed copies of it."""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar

from autoopt.notation.tree.nodes import (
    Add,
    Big,
    Dots,
    Either,
    ForAll,
    Index,
    Label,
    Mark,
    Mul,
    Neg,
    Node,
    Num,
    Numbers,
    Probability,
    Problem,
    Robust,
    Scope,
    Sym,
)
from autoopt.transcript import Span

N = TypeVar("N", bound=Node)
_DECORATION = re.compile(
    r"\\(?:bar|hat|tilde|underline|check|dot|mathit|mathnormal)\{|(?:(?<!\\)_|[\^']).*"
)
_LEAVES = frozenset((Num, Label, Index, Dots, Numbers, Mark))


def parts(node: Node) -> list[Any]:
    return [getattr(node, name) for name in node.__match_args__]  # type: ignore[var-annotated]


def children(node: Node) -> Sequence[Node]:
    kind = type(node)
    if kind in _LEAVES:
        return ()
    if kind is Sym:
        return node.indices  # type: ignore[attr-defined]
    if kind is Mul:
        return node.factors  # type: ignore[attr-defined]
    found = node.__dict__.get("_children")
    if found is None:
        found = node.__dict__["_children"] = []
        _gather(parts(node), found)
    return found


def _gather(values: Any, found: list[Node]) -> None:
    for value in values:
        if type(value) is tuple:
            _gather(value, found)
        elif isinstance(value, Node):
            found.append(value)


def _below(node: Node) -> list[Node]:
    """All that the node holds. Every pass asks for this, so each node remembers it."""
    found = node.__dict__.get("_below")
    if found is None:
        found = []
        for child in children(node):
            found.append(child)
            if children(child):
                found += _below(child)
        node.__dict__["_below"] = found
    return found


def walk(*roots: Node) -> list[Node]:
    """Every node, parents first and in the order written."""
    found: list[Node] = []
    for root in roots:
        found.append(root)
        found += _below(root)
    return found


def find(kind: type[N], *roots: Node) -> list[N]:
    return [node for node in walk(*roots) if type(node) is kind]


def holds(root: Node, *kinds: type) -> bool:
    """Whether the tree has a node of one of these kinds."""
    present = root.__dict__.get("_kinds")
    if present is None:
        present = root.__dict__["_kinds"] = {type(root), *map(type, _below(root))}
    return not present.isdisjoint(kinds)


def names_in(*roots: Node) -> set[str]:
    return {node.name for node in walk(*roots) if type(node) is Sym}


def mapped(node: N, change: Callable[[Any], Node]) -> N:
    """The node with `change` applied to each of its children. If none changes, it is itself."""
    old = children(node)
    if not old:
        return node
    new = list(map(change, old))
    if all(map(operator.is_, old, new)):
        return node
    filled: Any = [tuple(new)] if type(node) in (Add, Mul) else _refilled(parts(node), iter(new))
    return type(node)(*filled, span=node.span)


def _refilled(values: Any, new: Iterator[Node]) -> tuple[Any, ...]:
    return tuple(
        [
            _refilled(v, new) if type(v) is tuple else next(new) if isinstance(v, Node) else v
            for v in values
        ]
    )


def substitute(node: Any, values: dict[Node, Node]) -> Any:
    """The tree with each symbol or index that is a key of `values` replaced."""
    if isinstance(node, Sym | Index) and node in values:
        return values[node]
    return mapped(node, lambda child: substitute(child, values))


def bound_names(scope: Scope) -> list[str]:
    return [name for binder in scope.binders for name in binder.names]


def free_indices(node: Node) -> list[str]:
    """The indices that nothing inside the node binds, in the order written."""
    if isinstance(node, Index):
        return [node.name]
    if not holds(node, Index):
        return []
    found = dict.fromkeys(name for child in children(node) for name in free_indices(child))
    own = bound_names(node.scope) if isinstance(node, Big | ForAll) else ()
    return [name for name in found if name not in own]


def quantified(scope: Scope, body: Node) -> Node:
    """`body` for all of `scope`, as one quantifier."""
    if not scope.binders and not scope.conditions:
        return body
    inner, core = opened(body)
    merged = Scope(scope.binders + inner.binders, scope.conditions + inner.conditions)
    return ForAll(merged, core, span=body.span)


def opened(statement: Node) -> tuple[Scope, Node]:
    """A statement's quantifier, which may be empty, and what it quantifies."""
    if isinstance(statement, ForAll):
        return statement.scope, statement.body
    return Scope(), statement


def join(first: Span, last: Span) -> Span:
    return Span(min(first.start, last.start), max(first.end, last.end))


def product(*factors: Node) -> Node:
    if len(factors) == 1:
        return factors[0]
    flat = [f for item in factors for f in (item.factors if isinstance(item, Mul) else (item,))]
    return Mul(tuple(flat), span=join(flat[0].span, flat[-1].span))


def terms_of(node: Node) -> tuple[Node, ...]:
    return node.terms if isinstance(node, Add) else (node,)


def unsigned(node: Node) -> Node:
    return unsigned(node.operand) if isinstance(node, Neg) else node


def is_letter(node: Node) -> bool:
    return isinstance(node, Sym) and not node.indices


@lru_cache(maxsize=4096)
def stem(name: str) -> str:
    """A name without its accents and scripts: the x of \\bar{x}^{+}."""
    return _DECORATION.sub("", name).rstrip("}") if len(name) > 1 else name


def factors_of(node: Node) -> tuple[Node, ...]:
    return node.factors if isinstance(node, Mul) else (node,)


def total(terms: Sequence[Node]) -> Node:
    flat = [term for item in terms for term in terms_of(item)]
    return flat[0] if len(flat) == 1 else Add(tuple(flat), span=join(flat[0].span, flat[-1].span))


def whole_number(node: Node) -> int | None:
    if isinstance(node, Neg):
        value = whole_number(node.operand)
        return None if value is None else -value
    return int(node.value) if isinstance(node, Num) and node.value % 1 == 0 else None


def literal(value: float | str) -> Node:
    if isinstance(value, str):
        return Label(value)
    return Neg(Num(-value)) if value < 0 else Num(value)


def rewritten(node: Any, change: Callable[[Any], Node]) -> Any:
    """The tree with `change` applied to every node, children first."""

    def visit(part: Node) -> Node:
        return change(mapped(part, visit))

    return visit(node)


def swapped(node: Node, old: Node, new: Node) -> Node:
    """The tree with `new` in the place of the very node `old`."""
    return new if node is old else mapped(node, lambda child: swapped(child, old, new))


def each_row(problem: Problem, change: Callable[[Node], list[Node]]) -> Problem:
    """The problem with each statement, at any depth, replaced by those that `change` gives."""

    def rows(statements: Sequence[Node]) -> tuple[Node, ...]:
        return tuple(
            quantified(scope, changed)
            for scope, core in map(opened, statements)
            for changed in (change(visit(core)))
        )

    def visit(node: Any) -> Any:
        if not holds(node, Either, Probability, Robust, Problem):
            return node
        if isinstance(node, Either):
            return replace(node, options=tuple(map(rows, node.options)))
        if isinstance(node, Probability):
            return replace(node, events=rows(node.events))
        if isinstance(node, Robust):
            return replace(node, within=rows(node.within), body=visit(node.body))
        if isinstance(node, Problem):
            objectives = tuple(map(visit, node.objectives))
            return replace(node, objectives=objectives, constraints=rows(node.constraints))
        return mapped(node, visit)

    return visit(problem)


def loose_letters(node: Node) -> set[str]:
    """The lone letters that no sum binds, before indices are told from symbols."""
    if isinstance(node, Sym) and not node.indices:
        return {node.name}
    found = {letter for child in children(node) for letter in loose_letters(child)}
    return found - set(bound_names(node.scope)) if isinstance(node, Big) else found
