"""Which clauses of a row are quantifiers, and which statements each one covers."""

from collections.abc import Collection
from dataclasses import replace

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.limits import MAX_QUANTIFIERS
from autoopt.notation.syntax.sets import letters_of, scope_of
from autoopt.notation.syntax.structures import subscript_letters
from autoopt.notation.syntax.vocabulary import VARIABLE_LETTERS
from autoopt.notation.tree import Node

STATEMENTS = (t.Relation, t.Either, t.ForAll, t.Robust)


def attached(clauses: list[Node], indices: Collection[str]) -> list[Node]:
    """The clauses, with each quantifier moved around the statements that it is meant for."""
    result: list[Node] = []
    waiting: list[list[Node]] = []  # quantifiers that precede their statements
    position = found = 0
    while position < len(clauses):
        end = _quantifier_end(clauses, position, indices)
        if end > position:
            quantifier = clauses[position:end]
            if (found := found + 1) > MAX_QUANTIFIERS:
                message = f"This row has more quantifiers than the limit of {MAX_QUANTIFIERS}."
                raise InputError(message, quantifier[0].span)
            if not _apply(quantifier, result):
                waiting.append(quantifier)
            position = end
        else:
            result.append(clauses[position])
            position += 1
    for quantifier in waiting:
        span = t.join(quantifier[0].span, quantifier[-1].span)
        if _apply(quantifier, result):
            continue
        if any(isinstance(clause, STATEMENTS) for clause in result):
            result.append(t.Mark("unread", span=span))
        elif any(_is_declaration(clause) for clause in quantifier[1:2]):
            result += attached(quantifier[1:], indices)
        else:
            result.append(t.Scope(conditions=tuple(quantifier), span=span))
    return result


def _is_declaration(clause: Node) -> bool:
    """Whether "for all" alone on its row is followed by a bound, as in "for all x_i >= 0"."""
    subject = clause.left if isinstance(clause, t.Relation) else None
    return isinstance(subject, t.Sym) and (
        bool(subject.indices) or subject.name in VARIABLE_LETTERS
    )


def _is_mark(clause: Node, *kinds: str) -> bool:
    return isinstance(clause, t.Mark) and clause.kind in kinds


def _quantifier_end(clauses: list[Node], start: int, indices: Collection[str]) -> int:
    first = clauses[start]
    explicit = _is_mark(first, "forall")
    if not explicit and not _is_about_indices(first, clauses, indices):
        return start
    if explicit and _is_uncertain(clauses[start + 1 : start + 2], indices):
        rest = range(start + 2, len(clauses))
        is_prefix = not any(isinstance(clause, STATEMENTS) for clause in clauses[:start])
        stops = (":", "text") if is_prefix else ("text",)
        return next((n for n in rest if _is_mark(clauses[n], *stops)), len(clauses))
    end = start + 1
    named = set(indices)
    for position in range(start + 1, len(clauses)):
        clause = clauses[position]
        if _is_mark(clause, "forall") and _is_uncertain(clauses[position + 1 :][:1], indices):
            break
        if _is_mark(clause, "forall", ":", "where", "st", "if", "text", ";"):
            continue
        after = clauses[position - 1]
        is_named = _is_mark(after, "forall") or (explicit and position == start + 1)
        is_filter = _is_mark(after, ":", "st", "if", "where") and _only_filters(
            clause, clauses[:start]
        )
        if not (is_named or is_filter or _is_about_indices(clause, clauses, named, True)):
            break
        named |= set(letters_of(clause.left if isinstance(clause, t.Relation) else clause))
        end = position + 1
    return end


def _only_filters(clause: Node, earlier: list[Node]) -> bool:
    """After "x <= 1 for all i such that", a comparison is a condition and no further statement."""
    return any(isinstance(other, STATEMENTS) for other in earlier) and isinstance(
        clause, t.Relation
    )


def _is_about_indices(
    clause: Node, row: list[Node], indices: Collection[str], goes_on: bool = False
) -> bool:
    if not isinstance(clause, t.Relation):
        names = set(letters_of(clause))
        return goes_on and bool(names) and names <= set(indices)
    sides = [clause.left] if clause.operator in ("in", "=") else [clause.left, clause.right]
    for side in sides:
        names = set(letters_of(side))
        if goes_on and isinstance(side, t.Add) and not any(s.indices for s in t.find(t.Sym, side)):
            names = t.names_in(side)
        if not names or not names <= set(indices):
            continue
        if not all(name.islower() for name in names):
            continue
        is_size = clause.operator != "in" and not goes_on and names <= {"n", "m"}
        if is_size:
            continue
        others = [other for other in row if other is not clause]
        if goes_on or names & subscript_letters(*others):
            return True
        if isinstance(clause.right, t.Range | t.Sym | t.Listed) and clause.operator == "in":
            return not _stands_free(names, others)
    return False


def _stands_free(names: set[str], others: list[Node]) -> bool:
    return any(
        isinstance(o, t.Relation) and o.operator != "in" and names & t.names_in(o) for o in others
    )


def _is_uncertain(clauses: list[Node], indices: Collection[str]) -> bool:
    """Whether what follows "for all" is a continuum, which makes the statement a robust one."""
    if not clauses:
        return False
    clause = clauses[0]
    if not isinstance(clause, t.Relation):
        return isinstance(clause, t.Sym) and clause.name not in indices and clause.name not in "ijk"
    sides = (clause.left, clause.right)
    if any(letters_of(side) and set(letters_of(side)) <= set(indices) for side in sides):
        return False
    if clause.operator == "in":
        return not isinstance(clause.right, t.Range | t.Listed | t.SetOp) and (
            not isinstance(clause.right, t.Sym) or not set(letters_of(clause.left)) & set("ijk")
        )
    return clause.operator != "="


def _apply(quantifier: list[Node], clauses: list[Node]) -> bool:
    """Quantify those of the clauses that use its letters. False if there are none."""
    body = [clause for clause in quantifier if not _is_mark(clause, "forall", "text", ";")]
    body = [t.Mark(":") if isinstance(clause, t.Mark) else clause for clause in body]
    places = [n for n, clause in enumerate(clauses) if isinstance(clause, STATEMENTS)]
    if not body or not places:
        return not body
    letters = subscript_letters(*(clauses[n] for n in places))
    span = t.join(body[0].span, body[-1].span)
    if _is_mark(quantifier[0], "forall") and _is_uncertain(body[:1], letters | _ranged(body[0])):
        named = body[: next((n for n, c in enumerate(body) if isinstance(c, t.Mark)), len(body))]
        subjects = [_subject(clause) for clause in named]
        uncertain = tuple(dict.fromkeys(symbol for subject in subjects for symbol in subject))
        within = tuple(c for c in attached(body, letters) if isinstance(c, STATEMENTS))
        names = t.names_in(*within, *uncertain)
        for n in places[-1:] + [
            n for n in places[:-1] if clauses[n].span == clauses[places[-1]].span
        ]:
            if names & t.names_in(clauses[n]):
                clauses[n] = t.Robust(
                    uncertain, within, clauses[n], span=t.join(clauses[n].span, span)
                )
        return True
    scope = scope_of(body)
    applied = False
    for n in places:
        earlier, core = t.opened(clauses[n])
        has_pairs = any(binder.names[1:] for binder in t.find(t.Binder, core))
        used = (
            t.names_in(clauses[n]) if has_pairs and n == places[-1] else t.loose_letters(clauses[n])
        )
        used -= set(t.bound_names(earlier))
        binders: list[t.Binder] = []
        for binder in reversed(scope.binders):
            if {name.rstrip("'") for name in binder.names} & used:
                binders.insert(0, binder)
                used |= t.names_in(binder) | t.names_in(*scope.conditions)
        if binders or (scope.conditions and t.names_in(*scope.conditions) & letters & used):
            merged = t.Scope((*earlier.binders, *binders), earlier.conditions + scope.conditions)
            clauses[n] = t.ForAll(merged, core, span=t.join(clauses[n].span, span))
            applied = True
    return applied


def _ranged(clause: Node) -> set[str]:
    """The letter of "1 <= i", which is an index even where no subscript shows it."""
    return t.names_in(clause) & set("ijk")


def _subject(clause: Node) -> list[t.Sym]:
    if not isinstance(clause, t.Relation):
        return t.find(t.Sym, clause)
    side = clause.left if t.find(t.Sym, clause.left) else clause.right
    items = side.items if isinstance(side, t.Group) else (side,)
    return [replace(t.find(t.Sym, item)[0]) for item in items if t.find(t.Sym, item)]
