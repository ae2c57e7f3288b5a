"""Which letters of a subscript are running indices, and how far each sum reaches."""

from collections import defaultdict
from dataclasses import replace
from itertools import count

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.latex import latex
from autoopt.notation.meaning.survey import CUSTOMARY_INDICES, Survey
from autoopt.notation.spelling import shown
from autoopt.notation.syntax.tokens import Notes
from autoopt.notation.tree import Node

Bound = frozenset[str]
_CUSTOMARY_SIZES = frozenset("nmNMTK")


def _is_atom(node: Node) -> bool:
    return t.is_letter(node) or isinstance(node, t.Num)


def _spelled(parts: tuple[Node, ...]) -> str:
    return shown("".join(part.digits if isinstance(part, t.Num) else latex(part) for part in parts))


class Indices:
    def __init__(self, problem: t.Problem, survey: Survey, notes: Notes) -> None:
        self.survey, self.notes = survey, notes
        self.arities: dict[str, set[int]] = defaultdict(set)  # where running letters show them
        self.numbered: set[str] = set()
        self.outside: set[str] = set()
        self.in_limit = self.in_objective = False
        self.terminals = t.names_in(*t.find(t.Listed, problem)) & {"s", "t"}
        self.defined = {
            r.left.name
            for r in t.find(t.Relation, problem)
            if isinstance(r.left, t.Sym) and not r.left.indices and isinstance(r.right, t.Num)
            if r.operator in ("=", ":=")
        }
        for symbol in t.find(t.Sym, problem):
            if any(isinstance(index, t.Num) for index in symbol.indices):
                self.numbered.add(symbol.name)
            parts = [part for index in symbol.indices for part in t.factors_of(index)]
            if len(parts) == 1 and isinstance(parts[0], t.Add) and len(t.names_in(parts[0])) == 1:
                self.arities[symbol.name].add(1)
            letters = [part.name for part in parts if isinstance(part, t.Sym)]
            if (
                letters
                and all(map(self._is_place, letters))
                and (
                    len(letters) == len(parts)
                    or len(parts) == len(symbol.indices)
                    or survey.has_dots
                )
            ):
                self.arities[symbol.name].add(len(parts))

    def _is_size(self, letter: str) -> bool:
        survey = self.survey
        is_customary = survey.has_dots and letter in _CUSTOMARY_SIZES
        is_given = letter in survey.values or letter in self.defined
        return letter not in survey.running and (is_customary or is_given or letter in survey.sizes)

    def _is_place(self, letter: str) -> bool:
        return self.survey.is_running(letter.rstrip("'")) or self._is_size(letter)

    def statement(self, node: Node) -> Node:
        self.outside = _letters_outside_sums(node) if t.holds(node, t.Binder, t.Big) else set()
        self.in_objective = isinstance(node, t.Objective)
        node = self.read(node, frozenset())
        loose = set(t.free_indices(node)) - set(self.survey.random)
        return t.substitute(node, {t.Sym(name): t.Index(name) for name in loose}) if loose else node

    def read(self, node: Node, bound: Bound) -> Node:
        match node:
            case t.Sym(name, ()):
                return t.Index(name, span=node.span) if name in bound else node
            case t.Num():
                return node
            case t.Sym(name, (t.Num(),)) if not self.arities[name]:
                return node
            case t.Sym():
                parts = [part for index in node.indices for part in self._split(node, index)]
                indices = tuple(self._index(node, part, bound) for part in parts)
                return t.Sym(node.name, indices, span=node.span)
            case t.Add():
                return self._sum(node, bound)
            case t.Big(operator, scope, body):
                if not scope.binders or not scope.binders[0].names:
                    scope = self._implied(node, bound)
                if self.in_objective:  # where the j of "i < j" can only be summed over too
                    taken = bound | set(t.bound_names(scope))
                    letters = sorted(t.names_in(*scope.conditions) & CUSTOMARY_INDICES - taken)
                    more = tuple(
                        t.Binder((n,), span=node.span) for n in letters if self.survey.is_running(n)
                    )
                    scope = replace(scope, binders=scope.binders + more)
                scope, inner = self._scope(scope, bound, self.outside)
                return t.Big(operator, scope, self.read(body, inner), span=node.span)
            case t.ForAll(scope, body):
                scope, inner = self._scope(scope, bound, set())
                return t.ForAll(scope, self.read(body, inner), span=node.span)
            case t.Call("entry", (inside, *indices)):
                owner = t.Sym("", tuple(indices))
                places = t.children(self.read(owner, bound))
                return replace(node, arguments=(self.read(inside, bound), *places))
            case t.Builder(element, (t.Relation(left, "in", source), *rest)) if left == element:
                if isinstance(element, t.Sym) and self.survey.is_running(element.name):
                    binder = t.Binder((element.name,), source)
                    scope, _ = self._scope(t.Scope((binder,), tuple(rest)), bound, set())
                    return t.Big("set", scope, t.Index(element.name), span=node.span)
        return t.mapped(node, lambda child: self.read(child, bound))

    def _split(self, symbol: t.Sym, index: Node) -> tuple[Node, ...]:
        """The indices in one part of a subscript: "ij" is two, and "ub" is a word."""
        arities, single = self.arities[symbol.name], len(symbol.indices) == 1
        if isinstance(index, t.Num):
            if single and len(index.digits) in arities and 1 not in arities:
                return tuple(t.Num(int(digit)) for digit in index.digits if digit.isdigit())
            return (index,)
        if (
            isinstance(index, t.Add)
            and isinstance(first := index.terms[0], t.Mul)
            and all(map(t.is_letter, first.factors))
        ):
            return (*first.factors[:-1], t.total([first.factors[-1], *index.terms[1:]]))
        if not isinstance(index, t.Mul) or not all(map(_is_atom, index.factors)):
            return (index,)
        parts, word = index.factors, _spelled(index.factors)
        letters = [part.name for part in parts if isinstance(part, t.Sym)]
        places = [letter for letter in letters if self._is_place(letter)]
        is_word = word in ("min", "max") or f"{symbol.name}_{word}" in self.survey.values
        if not is_word and places and all(n in places or n.isupper() for n in letters):
            is_multiple = isinstance(parts[0], t.Num) and len(parts) == 2
            return (index,) if is_multiple and (not single or 1 in arities) else parts
        if not is_word and single and len(parts) in arities and word.isupper():
            return parts
        return (t.Label(word, span=index.span),)

    def _index(self, symbol: t.Sym, part: Node, bound: Bound) -> Node:
        survey = self.survey
        if not isinstance(part, t.Sym) or part.indices:
            loose = {n for n in t.names_in(part) if survey.is_running(n) or n == "t"}
            return self.read(part, bound | {n for n in loose if not self._is_size(n)})
        letter, label = part.name, t.Label(shown(part.name), span=part.span)
        if letter in bound or letter in survey.random:
            return t.Index(letter, span=part.span)
        if survey.values.holds(symbol) or (self.in_limit and letter not in self.outside):
            return label
        is_family = bool(self.arities[symbol.name] and survey.uses[symbol.name] > 1)
        if self._is_size(letter) and (
            is_family or symbol.name in self.numbered or letter.islower()
        ):
            return part
        is_lone = (
            symbol.name in self.numbered and survey.uses[letter] == 1 and symbol in survey.declared
        )
        if survey.is_running(letter.rstrip("'")) or (letter in "tlmnp" and (is_family or is_lone)):
            return t.Index(letter, span=part.span)
        return label

    def _implied(self, node: t.Big, bound: Bound) -> t.Scope:
        """A sum with no index under it runs over those that nothing else accounts for."""
        letters = (
            t.free_indices(self.read(node.body, bound)) if not t.find(t.Big, node.body) else []
        )
        letters = letters or sorted(_letters_outside_sums(node.body) & CUSTOMARY_INDICES)
        names = [n for n in letters if n not in bound and n not in self.outside] or letters[:1]
        if not names and not node.scope.binders and not t.find(t.Big, node.body):
            return t.Scope()
        if not names or (node.scope.binders and len(names) > 1):
            raise InputError("This sum does not say which index it runs over.", node.span)
        domain = node.scope.binders[0].domain if node.scope.binders else None
        return t.Scope(tuple(t.Binder((name,), domain, span=node.span) for name in names))

    def _scope(self, scope: t.Scope, bound: Bound, outside: set[str]) -> tuple[t.Scope, Bound]:
        binders, conditions = _ordered(*_with_tuples(scope))
        done: list[t.Binder] = []
        fixed: list[Node] = []  # the s of (s, j) in A, where s is the source
        for binder in binders:
            outer, self.in_limit = (self.in_limit, self.outside), True
            self.outside = self.outside - set(binder.names)
            domain = binder.domain and self._members(
                self.read(binder.domain, bound - set(binder.names))
            )
            self.in_limit, self.outside = outer
            names = list(binder.names)
            taken = [name for name in names if name in bound or name in outside]
            if len(taken) < len(names):  # the sum over (i, j) in A, for a given i
                for name in taken:
                    other = next(name + "'" * n for n in count(1) if name + "'" * n not in bound)
                    names[names.index(name)] = other
                    conditions.append(t.Relation(t.Index(other), "=", t.Index(name)))
                ends = [n for n in names if n in self.survey.values or n in self.terminals]
                fixed += [t.Relation(t.Index(n), "=", t.Sym(n)) for n in ends if names[1:]]
            done.append(t.Binder(tuple(names), domain, span=binder.span))
            bound |= set(names)
        read = tuple(self._members(self.read(condition, bound)) for condition in conditions)
        return t.Scope(tuple(done), (*read, *fixed)), bound

    def _members(self, node: Node) -> Node:
        return t.rewritten(node, lambda part: with_labels(part, self.survey))

    def _sum(self, node: t.Add, bound: Bound) -> Node:
        """A sum takes in the terms after it that still use its index."""
        terms = list(node.terms)
        later: set[str] = set()
        for place in range(len(terms) - 2, -1, -1) if t.holds(node, t.Big) else ():
            later |= t.loose_letters(terms[place + 1])
            big = t.factors_of(t.unsigned(terms[place]))[-1]
            if not isinstance(big, t.Big):
                continue
            own = set(t.bound_names(big.scope)) - bound
            inner = {n for other in t.find(t.Big, big.body) for n in t.bound_names(other.scope)}
            if not later & (own | inner - bound):
                continue
            uses = [
                bool((own | inner - bound) & t.loose_letters(term)) for term in terms[place + 1 :]
            ]
            if not any(uses):
                continue
            end = len(terms) - uses[::-1].index(True)
            span = t.join(terms[place].span, terms[end - 1].span)
            if terms[place] is not big or not all(uses[: end - place - 1]):
                self.notes.doubt(
                    "This sum was taken to reach this far. Brackets would settle it.", span
                )
            wider = t.Big(
                big.operator, big.scope, t.total([big.body, *terms[place + 1 : end]]), span=span
            )
            terms[place:end] = [t.swapped(terms[place], big, wider)]
        return replace(t.total([self.read(term, bound) for term in terms]), span=node.span)


def with_labels(node: Node, survey: Survey) -> Node:
    """A listed set with its capitals and words as labels, as in {A, B}."""
    if not isinstance(node, t.Listed):
        return node
    items = tuple(
        t.Label(shown(item.name), span=item.span)
        if isinstance(item, t.Sym)
        and not item.indices
        and item.name not in (*survey.sizes, "s", "t", "n")
        and item.name not in survey.values
        else item
        for item in node.items
    )
    return replace(node, items=items)


def _letters_outside_sums(node: Node) -> set[str]:
    if isinstance(node, t.Sym):
        return t.names_in(*node.indices)
    if isinstance(node, t.Big | t.Binder):
        return set()
    return {letter for child in t.children(node) for letter in _letters_outside_sums(child)}


def _with_tuples(scope: t.Scope) -> tuple[list[t.Binder], list[Node]]:
    """With "j : (i, j) in A" as a binder on A."""
    binders, conditions = list(scope.binders), []
    for condition in scope.conditions:
        match condition:
            case t.Relation(t.Matrix(rows), "in", source) if all(
                t.is_letter(row[0]) for row in rows
            ):
                names = tuple(symbol.name for symbol in t.find(t.Sym, condition.left))
                unranged = [b for b in binders if b.domain is None and b.names[0] in names]
                if unranged:
                    binders = [b for b in binders if b not in unranged]
                    binders.append(t.Binder(names, source, span=condition.span))
                    continue
        conditions.append(condition)
    tuples = {name for binder in binders if len(binder.names) > 1 for name in binder.names}
    return [b for b in binders if b.domain or b.names[0] not in tuples or b.names[1:]], conditions


def _ordered(binders: list[t.Binder], conditions: list[Node]) -> tuple[list[t.Binder], list[Node]]:
    """With each binder after those whose indices its set depends on."""
    done: list[t.Binder] = []
    while binders:
        ready = (
            binder
            for binder in binders
            if not any(set(o.names) & t.names_in(binder) for o in binders if o is not binder)
        )
        done.append(binders.pop(binders.index(next(ready, binders[0]))))
    return done, conditions
