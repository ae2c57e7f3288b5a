"""Lists of symbols, and the relations and words that are said of each."""

from autoopt.notation import tree as t
from autoopt.notation.syntax.sets import letters_of, listed
from autoopt.notation.syntax.vocabulary import (
    VARIABLE_LETTERS,
)
from autoopt.notation.tree import Node


def covering(subject: Node, span: t.Span) -> t.Span:
    return span if subject.span == t.NOWHERE else t.join(subject.span, span)


def subjects_of(found: list[Node]) -> list[Node]:
    """The symbols that a word such as "integer" follows. Those that stand alone are taken out."""
    end = len(found)
    while end and isinstance(mark := found[end - 1], t.Mark) and mark.kind in ("text", ":"):
        end -= 1
    start = end
    while start and (is_plain(found[start - 1]) or isinstance(found[start - 1], t.Listed)):
        start -= 1
    if start < end:
        subjects = found[start:end]
        del found[start:]
        return subjects
    relations = [c for c in found if isinstance(c, t.Relation)]
    if not relations or end < len(found):
        return []
    # "x >= 0, y >= 0 and integer" means both. An index range in between is passed over.
    letters = t.names_in(*(i for s in t.find(t.Sym, *relations) for i in s.indices))
    subjects = []
    for relation in reversed(relations):
        sides = [
            s for s in (relation.left, relation.right) if is_plain(s) or isinstance(s, t.Listed)
        ]
        side = next((s for s in sides if t.names_in(s) & VARIABLE_LETTERS), None) or next(
            iter(sides), None
        )
        if side is None or isinstance(relation.left, t.Add):
            break
        if not (letters_of(side) and set(letters_of(side)) <= letters):
            subjects.append(side)
    return list(dict.fromkeys(reversed(subjects)))


def is_limit(side: Node, items: list[Node]) -> bool:
    """Whether this side may bound each of the items, as the 0 of "0 <= x, y" does."""
    if not all(is_plain(item) or item == t.Dots() for item in items):
        return False
    stems = {t.stem(symbol.name) for symbol in t.find(t.Sym, side)[:1]} - {"\\pi"}
    inner = {t.stem(t.find(t.Sym, item)[0].name) for item in items if is_plain(item)}
    return not stems or (not stems & VARIABLE_LETTERS and inner <= VARIABLE_LETTERS)


def is_numeral(node: Node) -> bool:
    return isinstance(t.unsigned(node), t.Num)


def is_plain(node: Node) -> bool:
    """Whether this is one symbol, perhaps with a mark such as that of x^+."""
    if isinstance(node, t.Pow) and not isinstance(node.exponent, t.Num):
        return isinstance(node.base, t.Sym)
    return isinstance(node, t.Sym)


def related(left: list[Node], sign: str, right: list[Node], span: t.Span) -> list[Node]:
    if sign == "perp":
        return [t.Relation(t.Call("each", (left[-1], right[0]), span=span), "=", t.ZERO, span=span)]
    if t.Dots() in left and len(left) > 1:
        left = [t.Listed(tuple(left), span=t.join(left[0].span, left[-1].span))]
    if sign in ("=", "in") and (len(right) > 1 or isinstance(right[0], t.Range | t.Listed)):
        if len(right) == len(left) > 1 and t.Dots() not in right and not letters_of(left[0]):
            return [t.Relation(a, "=", b, span=span) for a, b in zip(left, right, strict=True)]
        sign, right = "in", [listed(right) if right[1:] else right[0]]
    elif t.Dots() in right and len(right) > 1:
        right = [t.Listed(tuple(right), span=t.join(right[0].span, right[-1].span))]
    return [t.Relation(one, sign, other, span=span) for one in left for other in right]
