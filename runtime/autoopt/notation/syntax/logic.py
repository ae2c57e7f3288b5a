"""Alternatives and conditions."""

from dataclasses import replace

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.syntax.lists import is_numeral
from autoopt.notation.syntax.sets import listed
from autoopt.notation.syntax.tokens import Notes
from autoopt.notation.tree import Node


def either(options: list[list[Node]], notes: Notes) -> list[Node]:
    """The statement that one of the options holds. "x = 0 or 1" is a domain."""
    switches = [s for option in options if option[1:] for s in option if _switch(s)]
    binary = [
        t.Relation(symbol, "in", t.BINARY, span=symbol.span)
        for symbol in t.find(t.Sym, *switches)
        if symbol.name[0].isupper()
    ]
    options = [
        [(item in switches and _switch(item)) or item for item in option] for option in options
    ]
    items = [item for option in options for item in option]
    span, head = t.join(items[0].span, items[-1].span), options[0][-1]
    if isinstance(head, t.Relation) and head.operator == "=":
        values = [
            item.right
            if isinstance(item, t.Relation) and item == replace(head, right=item.right)
            else item
            for item in items[len(options[0]) - 1 :]
        ]
        subjects = [row for row in t.find(t.Relation, *options[0]) if row.right == head.right]
        if all(map(is_numeral, values)) and len(values) == len(options) and subjects == options[0]:
            return [t.Relation(row.left, "in", listed(values), span=span) for row in subjects]
    for item in items:
        if not isinstance(item, t.Relation | t.Either | t.ForAll):
            raise lacks_relation(item, notes)
    return [t.Either(tuple(map(tuple, options)), span=span), *binary]


def _switch(item: Node) -> Node | None:
    """The Y or "not Y" that heads a disjunct, as an equation."""
    is_off = isinstance(item, t.Call) and item.function == "not"
    symbol = t.children(item)[0] if is_off else item
    if isinstance(symbol, t.Sym) and symbol.name[0].isupper():
        return t.Relation(symbol, "=", t.ZERO if is_off else t.ONE, span=item.span)
    return None


def negated(condition: Node) -> Node:
    if not isinstance(condition, t.Relation) or condition.operator not in t.NEGATED:
        raise InputError("A comparison was expected before this implication.", condition.span)
    return replace(condition, operator=t.NEGATED[condition.operator])


def lacks_relation(clause: Node, notes: Notes) -> InputError:
    message = f"{notes.quote(clause.span)} is neither an objective nor a constraint."
    return InputError(f"{message} Is a sign such as <= or a word such as max missing?", clause.span)


def doubt_chain(link: t.Relation, sign: str, notes: Notes) -> None:
    """x + y <= 4 - x + y <= 1, or a chain that turns round, may be two rows run together."""
    is_turned = {link.operator[0], sign[0]} == {"<", ">"}
    head, *rest = t.terms_of(link.right)
    is_run_on = isinstance(link.left, t.Add) and rest
    if is_turned or (is_run_on and is_numeral(head) and link.operator != "names"):
        notes.doubt("This was read as one chain. Is it two statements?", link.right.span)
