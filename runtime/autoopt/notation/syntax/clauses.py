"""A row as a list of clauses: objectives, relations, lone symbols and keywords."""

import re
from dataclasses import replace

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.spelling import shown
from autoopt.notation.syntax.quantifiers import attached
from autoopt.notation.syntax.sets import domain_of, letters_of, listed
from autoopt.notation.syntax.structures import Structures, decided
from autoopt.notation.syntax.tokens import CELL, Notes, Token, closing, extent, has, top_level
from autoopt.notation.syntax.vocabulary import (
    CLOSERS,
    OPERAND_ENDS,
    OPERAND_STARTS,
    VARIABLE_LETTERS,
    WEIGHTY,
    fold,
)
from autoopt.notation.tree import Node

_STARTS = OPERAND_STARTS | {"-", "+", "arg"}
_ORDERS = ({"<", "<="}, {">", ">="})
_TAG = re.compile(r"[\d.]+[a-z']?|[ivx]{2,4}|i|[A-Z]{1,4}_?\{?\d*\}?'?|\*+|[^\W\d]{3,}\d*")


def without_labels(tokens: list[Token]) -> list[Token]:
    """The row without "(1)", "a)", "c1:" and their like, at either end."""
    start = next((n for n, token in enumerate(tokens) if token.kind not in ("st", "aside")), 0)
    tokens = tokens[:start] + tokens[start + _label_length(tokens[start:]) :]
    end = len(tokens)
    while end and tokens[end - 1].kind in (".", ",", ";", "aside"):
        end -= 1
    colon = next((n for n in range(end - 2, max(end - 8, 2), -1) if tokens[n].kind == ":"), 0)
    is_symbol = all(
        token.kind in ("name", "_", "{", "}", "num") for token in tokens[colon + 1 : end]
    )
    if colon and is_symbol and tokens[colon + 1].kind == "name" and tokens[colon].gap:
        if has(tokens[:colon], "rel") and not has(tokens[:colon], "forall", ","):
            return tokens[:colon]  # the name of its multiplier
    if end > 3 and tokens[end - 1].kind in (")", "]"):
        opener = next((n for n in range(end - 2, 0, -1) if tokens[n].kind in ("(", "[")), 0)
        inside, before = tokens[opener + 1 : end - 1], tokens[opener - 1]
        text = shown("".join(token.text for token in inside))
        follows = before.kind in (*OPERAND_ENDS, ",", ".", "domain", "dots", "sense", "text")
        is_wide = tokens[opener].gap >= CELL and not has(inside, "rel", "+", "-", "domain", "sense")
        cut = opener
        while cut > 1 and tokens[cut - 1].kind in ("dots", ".", "-", "to"):
            cut -= 1
        is_led = cut < opener - (before.kind == "-")
        is_number = (tokens[opener].gap or is_led) and re.fullmatch(
            r"[\d.]+[a-z]?|[ivx]{2,4}|\*+", text
        )
        is_whole = has(tokens[:opener], "rel", "domain", "sense") and before.kind != "sense"
        if opener and (follows or is_led) and is_whole and (is_wide or is_number):
            return tokens[:cut]
    return tokens


def _label_length(tokens: list[Token]) -> int:
    kinds = [token.kind for token in tokens[:12]]
    if ":" in kinds[1:] and kinds[0] in ("name", "text", "num", "(", "aside"):
        colon = kinds.index(":", 1)
        head = tokens[:colon]
        signs = ("rel", "sense", "forall", "+", "domain", "st", "where")
        if not has(head, *signs) and any(n == colon for n, _ in top_level(tokens)):
            is_remark = not tokens[colon + 1 :] or any(token.kind == "text" for token in head[1:])
            return 0 if is_remark else colon + 1
    opened = kinds[:1] in (["("], ["["])
    end = next((n for n, kind in enumerate(kinds) if kind in (")", "]", ".")), 0)
    if not 0 < end < len(tokens) - 1:
        return 0
    text, following = shown("".join(token.text for token in tokens[opened:end])), tokens[end + 1]
    is_tag = _TAG.fullmatch(text) or re.fullmatch(
        r"[a-h]|[a-zA-Z]\d+" if not opened else "[a-h]", text
    )
    if kinds[end] == "." and (opened or not text.isdigit()):
        return 0
    apart = following.gap or not opened or following.kind == "sense"
    return end + 1 if is_tag and apart and following.kind in (*_STARTS, "st", ":", "text") else 0


class Clauses(Structures):
    def row(self) -> list[Node]:
        clauses = self._clauses()
        if self.kind != "end":
            raise self.unexpected()
        return clauses

    def clauses_inside(self) -> list[Node]:
        outer = self.bars, self.left, self.in_subscript
        self.bars, self.left, self.in_subscript = [], None, False
        clauses = self._clauses()
        self.bars, self.left, self.in_subscript = outer
        return clauses

    def statements(self) -> list[Node]:
        found = [
            c for c in attached(self.clauses_inside(), self.indices) if not isinstance(c, t.Mark)
        ]
        for clause in found:
            if not isinstance(clause, t.Relation | t.Either | t.ForAll | t.Robust):
                raise lacks_relation(clause, self.notes)
        if not found:
            raise self.unexpected()
        return found

    def _clauses(self) -> list[Node]:
        found: list[Node] = []
        while self.kind not in ("end", "row", *CLOSERS):
            token = self.token
            if token.kind == "all" and self.peek().kind == "rel":
                self.tokens[self.position] = token.but("name", t.EVERY_VARIABLE.name)
            elif token.kind == "if" and found and not self._has_consequence():
                self._conditional(found)
                continue
            if self.accept(",", "and", "filler", "&", "all", "!"):
                continue
            if self.accept("st", "where", "forall", ":", ";", ".", "aside", "text", "if"):
                found.append(t.Mark(token.kind, token.text, span=token.span))
                if token.kind == "if" and self._has_consequence():
                    found[-1:] = self._alternatives()
            elif token.kind == "domain":
                found += self._declaration(found)
            elif token.kind in ("sense", "arg") and self._is_objective():
                self.position += not token.text  # past the "arg" of "arg min"
                found.append(self.problem(self.take()))
            elif token.kind == "dots" and self.peek().kind in ("end", "dots", ",", ";"):
                found.append(t.Dots(span=self.take().span))
            else:
                found += self._alternatives()
        return found

    def _conditional(self, found: list[Node]) -> None:
        """Read the condition of "x_i = 0 if a_i > 2"."""
        word = self.take()
        if not isinstance(found[-1], t.Relation) or any(c == t.Mark("forall", "") for c in found):
            found.append(t.Mark("if", span=word.span))
            return
        conditions = self._chains()
        while self.accept("and"):
            conditions += self._chains()
        negations = ((_negated(condition),) for condition in conditions)
        start = min(n for n, c in enumerate(found) if c.span.start == found[-1].span.start)
        span = t.join(found[-1].span, self.since(word))
        found[start:] = [t.Either((*negations, tuple(found[start:])), span=span)]

    def _has_consequence(self) -> bool:
        return has(self.tokens[self.position :], "implies")

    def _is_objective(self) -> bool:
        """False for a constraint that starts with max(x, y) or max_i."""
        following = self.peek()
        if self.kind == "arg":
            return bool(self.token.text) or following.kind == "sense"
        if following.kind not in ("(", "\\{", "[", "_"):
            return True
        signs = [token.text for token in self.clause_ahead() if token.kind == "rel"]
        if following.kind == "_":
            return not signs or signs[0] in ("=", ":=")
        inside = self.tokens[self.position + 2 : closing(self.tokens, self.position + 1)]
        return not signs or not has(inside, ",")

    def _alternatives(self) -> list[Node]:
        first = self.token
        options = [self._conjunction()]
        while self.kind == "or" or (self.kind == "," and self.peek().kind == "or"):
            self.skip(",", "or", "filler")
            is_value = self.kind in ("num", "-") and not self.relation_ahead()
            options.append([self.expression()] if is_value else self._conjunction())
        if self.kind == "," and self.peek().kind == "implies":
            self.take()
        if len(options) == 1 and self.accept("implies"):
            negations = [[_negated(condition)] for condition in options[0]]
            options = [*negations, self._conjunction()]
        if len(options) == 1:
            return options[0]
        span = self.since(first)
        head = options[0][-1]
        values = [item for option in options[1:] for item in option]
        if isinstance(head, t.Relation) and head.operator == "=":
            values = [
                item.right
                if isinstance(item, t.Relation) and item == replace(head, right=item.right)
                else item
                for item in values
            ]
            if all(isinstance(t.unsigned(value), t.Num) for value in (head.right, *values)):
                domain = listed([head.right, *values])
                return [
                    t.Relation(r.left, "in", domain, span=span)
                    for r in t.find(t.Relation, *options[0])
                ]
        for item in (item for option in options for item in option):
            if not isinstance(item, t.Relation | t.Either | t.ForAll):
                raise lacks_relation(item, self.notes)
        return [t.Either(tuple(map(tuple, options)), span=span)]

    def _conjunction(self) -> list[Node]:
        found = self._bracketed() or self._chains()
        while self.kind == "and" and has(self.tokens[self.position :][:200], "implies"):
            self.take()
            found += self._bracketed() or self._chains()
        return found

    def _bracketed(self) -> list[Node]:
        """Statements in brackets, such as an alternative or "(i = 1, ..., n)"."""
        if self.kind not in ("(", "[", "\\{"):
            return []
        inside = self.tokens[self.position + 1 : closing(self.tokens, self.position)]
        while inside and inside[0].kind in ("(", "[") and closing(inside, 0) == len(inside) - 1:
            inside = inside[1:-1]
        if not has(inside, "rel", "domain", "forall"):
            return []
        opener = self.take()
        self.descend()
        found = self.clauses_inside()
        self.depth -= 1
        self.close(opener)
        if "or" in (self.kind, self.tokens[self.tokens.index(opener) - 1].kind):
            return [c for c in attached(found, self.indices) if not isinstance(c, t.Mark)]
        return found

    def _list(self, relation: str, left: list[Node]) -> list[Node]:
        """One side of a relation, up to the next relation. It may run into the next statement."""
        if relation in ("in", "notin") and self.kind not in ("arg", "num"):
            names = [name for item in left for name in letters_of(item)]
            of_indices = bool(names) and set(names) <= self.indices - VARIABLE_LETTERS
            return [self.set(of_indices)]
        self.token.gap = 0
        if relation in ("=", ":=") and self.kind in ("\\{", "set") and _is_plain(left[0]):
            after = self.tokens[min(closing(self.tokens, self.position) + 1, len(self.tokens) - 1)]
            if after.kind not in ("+", "*", "/") and not has(self.tokens[self.position :], "to"):
                return [self.set(False)]
        items = [self.expression()]
        if self.kind == ":" and self.peek().kind in ("num", "name") and relation in ("=", "in"):
            if (
                isinstance(items[0], t.Num)
                and self.peek(2).kind != "rel"
                and self._are_indices(left)
            ):
                self.take()
                return [items[0], t.Dots(), self.expression()]
        while True:
            follows = self.peek().kind in _STARTS - {"sense"} and not (
                self.peek().gap > CELL and relation
            )
            if self.kind == "," and (follows or self.peek().kind == "dots"):
                if self.peek().kind == "(" and relation:
                    break
                self.take()
            elif self.kind == "and" and not relation and follows and _is_plain(items[-1]):
                self.take()
            elif self.kind == "dots" or (isinstance(items[-1], t.Dots) and self.kind in _STARTS):
                pass
            elif not (self.kind == "name" and not relation and all(map(_is_plain, items))):
                break
            items.append(self.expression())
        return items

    def _are_indices(self, items: list[Node]) -> bool:
        return all(letters_of(item) and set(letters_of(item)) <= self.indices for item in items)

    def _chains(self) -> list[Node]:
        """Relations and lists, such as "0 <= x, y <= 5, z >= 1", as single relations."""
        first = self.token
        found: list[Node] = []
        self.left = None
        left, links = self._list("", []), 0
        while self.kind == "rel" and not self._turns_to_objective():
            if len(left) > 1 and (number := next(filter(_is_numeral, left), None)):
                raise lacks_relation(number, self.notes)
            sign = self.take()
            self.left = left[-1]
            right = self._list(sign.text, left)
            self.left = None
            cut = self._own_items(left, sign.text, right)
            own, rest = right[:cut], right[cut:]
            links += 1
            names = (
                links == 1 and sign.text in ("=", ":=") and self.kind in ("rel", "to") and not rest
            )
            span = t.join(first.span, own[-1].span if rest else self.since(first))
            found += _related(left, "names" if names else sign.text, own, span)
            left = rest or own
            if rest:
                first, links = first.but("", ""), 0
                first.start = first.end = rest[0].span.start
        if self.kind == "to" or self._turns_to_objective():
            return [self._objective_last(found, left, first)]
        if links:
            return found
        return [
            *found,
            *([t.Listed(tuple(left), span=self.since(first))] if t.Dots() in left else left),
        ]

    def _turns_to_objective(self) -> bool:
        """Whether "= max!" or "(max)" follows."""
        ends = self.peek(2).kind in ("end", "!", ")", ",")
        return self.kind in ("rel", "(") and self.peek().kind == "sense" and ends

    def _own_items(self, left: list[Node], sign: str, items: list[Node]) -> int:
        """How many items are this relation's right side. The others start the next statement."""
        if len(items) == 1:
            return 1
        goes_on = self.kind in ("rel", "domain", "filler")
        if sign in ("=", "in") and t.Dots() in items[:9]:
            dots = items.index(t.Dots())
            if all(not isinstance(item, t.Sym) for item in items[1:dots]):
                tail = items[dots + 1 :]
                return len(items) if not goes_on else dots + 1 + min(len(tail) - 1, 1)
        if not goes_on:
            return len(items)
        if sign in ("=", "in"):
            return max(1, sum(isinstance(t.unsigned(item), t.Num) for item in items[:-1]))
        stems = {t.stem(s.name) for s in t.find(t.Sym, *left)[:1]} - {"\\pi"}
        inner = {t.stem(t.find(t.Sym, item)[0].name) for item in items if _is_plain(item)}
        is_limit = not stems or (not stems & VARIABLE_LETTERS and inner <= VARIABLE_LETTERS)
        are_plain = all(_is_plain(item) or item == t.Dots() for item in items)
        is_chain = any({sign, self.token.text} <= order for order in _ORDERS)
        if is_limit and are_plain and (is_chain or self.kind != "rel"):
            return len(items)
        return 1

    def _objective_last(self, links: list[Node], bodies: list[Node], first: Token) -> Node:
        opener = self.take()
        sense = self.accept("sense")
        if sense is None:
            raise InputError("min or max was expected after this arrow.", opener.span)
        clauses = self.under() if self.accept("_") else []
        if opener.kind == "(":
            self.close(opener)
        names = [link.left for link in links if isinstance(link, t.Relation)]
        if any(
            isinstance(link, t.Relation) and link.operator not in ("=", "names") for link in links
        ):
            raise InputError("An objective cannot hold an inequality.", self.since(first))
        span = self.since(first)
        objectives = [
            t.Objective(sense.text, b, names[0] if names else None, span=span) for b in bodies
        ]
        return replace(decided(objectives, clauses), span=span)

    def _declaration(self, found: list[Node]) -> list[Node]:
        """Words such as "integer", applied to the symbols before or after them, or to all."""
        start = self.position
        words = []
        while self.kind in ("domain", "filler", "and", "all") or self._joins_words():
            if (token := self.take()).kind == "domain":
                words.append(token)
        while self.tokens[self.position - 1].kind == "and":
            self.position -= 1
        near = self.tokens[max(start - 4, 0) : self.position + 1]
        remark = " ".join(fold(token.text) for token in near if token.kind == "text")
        subjects = _subjects(found)
        if not subjects and self.peek(self.kind == ":").kind == "name" and not remark:
            self.accept(":")
            start = self.position
            subjects = self._list("", [])
            if self.kind == "rel":  # "integer x >= 0"
                self.position = start
            subjects = [t.Listed(tuple(subjects))] if t.Dots() in subjects else subjects
        span = extent(words)
        is_general = not remark or any(token.kind == "all" for token in near)
        if WEIGHTY & set(remark.split()) or not (subjects or is_general):
            return [t.Mark("domain", word.text, span=span) for word in words]
        return [
            t.Relation(subject, "in", domain_of(word), span=_covering(subject, span))
            for subject in subjects or [t.EVERY_VARIABLE]
            for word in words
        ]

    def _joins_words(self) -> bool:
        return self.kind == "," and self.peek().kind == "domain"


def _covering(subject: Node, span: t.Span) -> t.Span:
    return span if subject.span == t.NOWHERE else t.join(subject.span, span)


def _subjects(found: list[Node]) -> list[Node]:
    """The symbols that a word such as "integer" follows. Those that stand alone are taken out."""
    end = len(found)
    while end and isinstance(mark := found[end - 1], t.Mark) and mark.kind in ("text", ":"):
        end -= 1
    start = end
    while start and (_is_plain(found[start - 1]) or isinstance(found[start - 1], t.Listed)):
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
            s for s in (relation.left, relation.right) if _is_plain(s) or isinstance(s, t.Listed)
        ]
        side = next((s for s in sides if t.names_in(s) & VARIABLE_LETTERS), None) or next(
            iter(sides), None
        )
        if side is None or isinstance(relation.left, t.Add):
            break
        if not (letters_of(side) and set(letters_of(side)) <= letters):
            subjects.append(side)
    return list(dict.fromkeys(reversed(subjects)))


def _is_numeral(node: Node) -> bool:
    return isinstance(t.unsigned(node), t.Num)


def _is_plain(node: Node) -> bool:
    """Whether this is one symbol, perhaps with a mark such as that of x^+."""
    if isinstance(node, t.Pow) and not isinstance(node.exponent, t.Num):
        return isinstance(node.base, t.Sym)
    return isinstance(node, t.Sym)


def _related(left: list[Node], sign: str, right: list[Node], span: t.Span) -> list[Node]:
    if t.Dots() in left and len(left) > 1:
        left = [t.Listed(tuple(left), span=t.join(left[0].span, left[-1].span))]
    if sign in ("=", "in") and (len(right) > 1 or isinstance(right[0], t.Range | t.Listed)):
        if len(right) == len(left) > 1 and t.Dots() not in right and not letters_of(left[0]):
            return [t.Relation(a, "=", b, span=span) for a, b in zip(left, right, strict=True)]
        sign, right = "in", [listed(right) if right[1:] else right[0]]
    elif t.Dots() in right and len(right) > 1:
        right = [t.Listed(tuple(right), span=t.join(right[0].span, right[-1].span))]
    return [t.Relation(one, sign, other, span=span) for one in left for other in right]


def _negated(condition: Node) -> Node:
    if not isinstance(condition, t.Relation) or condition.operator not in t.NEGATED:
        raise InputError("A comparison was expected before this implication.", condition.span)
    return replace(condition, operator=t.NEGATED[condition.operator])


def lacks_relation(clause: Node, notes: Notes) -> InputError:
    message = f"{notes.quote(clause.span)} is neither an objective nor a constraint."
    return InputError(f"{message} Is a sign such as <= or a word such as max missing?", clause.span)
