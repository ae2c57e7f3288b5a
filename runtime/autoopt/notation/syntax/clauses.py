"""A row as a list of clauses: objectives, relations, lone symbols and keywords."""

from dataclasses import replace

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.syntax.labels import label_length
from autoopt.notation.syntax.lists import (
    covering,
    is_limit,
    is_numeral,
    is_plain,
    related,
    subjects_of,
)
from autoopt.notation.syntax.logic import doubt_chain, either, lacks_relation, negated
from autoopt.notation.syntax.quantifiers import attached
from autoopt.notation.syntax.sets import domain_of, letters_of
from autoopt.notation.syntax.structures import Structures, decided
from autoopt.notation.syntax.tokens import CELL, WIDE, Token, closing, extent, has
from autoopt.notation.syntax.vocabulary import (
    CLOSERS,
    STATEMENT_STARTS,
    VARIABLE_LETTERS,
    WEIGHTY,
    fold,
)
from autoopt.notation.tree import Node

_ORDERS = ({"<", "<="}, {">", ">="})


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
            if found and (length := self._inner_label()):
                self.position += length
                continue
            if token.kind == "all" and self.peek().kind == "rel":
                self.tokens[self.position] = token.but("name", t.EVERY_VARIABLE.name)
            elif token.kind == "if" and found and not self._has_consequence():
                self._conditional(found)
                continue
            if self.accept(",", "and", "filler", "&", "all", "!"):
                continue
            if self.accept("st", "where", "forall", ":", ";", ".", "aside", "text", "if"):
                found.append(t.Mark(token.kind, token.text, span=token.span))
                if token.kind == "forall" and self.accept("_"):
                    found += [*self.under(), t.Mark(":")]
                if token.kind == "if" and self._has_consequence():
                    found[-1:] = self._alternatives()
            elif self.accept("hint"):
                found.append(
                    t.Mark("domain" if token.text else "unread", token.text, span=token.span)
                )
            elif self.accept("not"):
                found.append(t.Call("not", (self.factor(),), span=self.since(token)))
            elif token.kind == "set" and any(ahead.kind == "to" for ahead in self.clause_ahead()):
                while self.kind not in (",", ";", "end", "st", "where", "text"):
                    self.take()  # "f: R^2 -> R" says nothing that its definition does not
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

    def _inner_label(self) -> int:
        """The length of a label such as "(2)" or "c2:", where a row has several statements."""
        if self.kind == "(" and self.token.gap:
            inside = self.tokens[self.position + 1 : closing(self.tokens, self.position)]
            is_wide = self.token.gap >= WIDE and not has(
                inside, "rel", "+", "-", "domain", "forall", "sense"
            )
            ends = self.peek(len(inside) + 2).kind in (",", ";", "end", "\\}")
            is_closed = self.peek(len(inside) + 1).kind == ")"
            if is_closed and ((is_wide and ends) or [token.kind for token in inside] == ["num"]):
                return len(inside) + 2
        if self.tokens[self.position - 1].kind not in (",", ";", "st") or self.depth:
            return 0
        if self.kind == "name" and self.token.text in self.indices:
            return 0
        return label_length(self.tokens[self.position : self.position + 20])

    def _conditional(self, found: list[Node]) -> None:
        """Read the condition of "x_i = 0 if a_i > 2"."""
        word = self.take()
        if not isinstance(found[-1], t.Relation) or any(c == t.Mark("forall", "") for c in found):
            found.append(t.Mark("if", span=word.span))
            return
        conditions, after = self._option()
        while not after and self.accept("and"):
            more, after = self._option()
            conditions += more
        self._doubt_reach(after, word)
        negations = ((negated(condition),) for condition in conditions)
        start = min(n for n, c in enumerate(found) if c.span.start == found[-1].span.start)
        span = t.join(found[-1].span, self.since(word))
        found[start:] = [t.Either((*negations, tuple(found[start:])), span=span), *after]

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
        """Statements, of which those beside "or" or "implies" become one with alternatives."""
        before, option = self._option(last=True)
        if self.kind == "," and self.peek().kind in ("or", "implies"):
            self.take()
        options, after = [option], list[Node]()
        while self.kind == "and" and has(self.tokens[self.position :][:200], "implies"):
            self.take()
            option += self._bracketed() or self._chains()
        if arrow := self.accept("implies"):
            consequence, after = self._option()
            options = [*([negated(condition)] for condition in option), consequence]
            self._doubt_reach(after, arrow)
        while not after and (self.kind == "or" or (self.kind == "," and self.peek().kind == "or")):
            self.skip(",", "or", "filler")
            is_value = self.kind in ("num", "-") and not self.relation_ahead()
            option, after = ([self.expression()], []) if is_value else self._option()
            options.append(option)
        return [*before, *(either(options, self.notes) if options[1:] else option), *after]

    def _option(self, last: bool = False) -> tuple[list[Node], list[Node]]:
        """The next statements, cut after their first chain or before their last one."""
        if found := self._bracketed():
            return ([], found) if last else (found, [])
        found = self._chains()
        start = found[-1 if last else 0].span.start
        cut = sum(c.span.start < start if last else c.span.start == start for c in found)
        return found[:cut], found[cut:]

    def _doubt_reach(self, after: list[Node], word: Token) -> None:
        if any(getattr(clause, "operator", "") != "in" for clause in after):
            self.notes.doubt(
                "What follows the comma was not taken as part of this case.", word.span
            )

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
            of_indices = bool(names) and set(names) <= self.indices
            return [self.set(of_indices)]
        self.token.gap = 0
        if relation in ("=", ":=") and self.kind in ("\\{", "set") and is_plain(left[0]):
            after = self.tokens[min(closing(self.tokens, self.position) + 1, len(self.tokens) - 1)]
            if after.kind not in ("+", "*", "/") and not has(self.tokens[self.position :], "to"):
                return [self.set(False)]
        items = [self.expression()]
        if (
            self.kind == ":"
            and self.peek().kind in ("num", "name")
            and relation in ("=", "in")
            and isinstance(items[0], t.Num)
            and self.peek(2).kind != "rel"
            and self._are_indices(left)
        ):
            self.take()
            return [items[0], t.Dots(), self.expression()]
        while True:
            follows = self.peek().kind in STATEMENT_STARTS - {"sense"} and not (
                self.peek().gap > CELL and relation
            )
            if self.kind == "," and self.peek().text == "in" and relation:
                self.take()
                break
            if self.kind == "," and (follows or self.peek().kind == "dots"):
                self.take()
                self.left = None
                if relation and (self.kind == "(" or self._inner_label()):
                    break
            elif not relation and follows and self._joins_list(items[-1]):
                self.take()
            elif self.kind == "dots" or (
                isinstance(items[-1], t.Dots) and self.kind in STATEMENT_STARTS
            ):
                pass
            elif not (self.kind == "name" and not relation and all(map(is_plain, items))):
                break
            items.append(self.expression())
        return items

    def _joins_list(self, last: Node) -> bool:
        """Whether "and", or a mark between kindred symbols, stands where a comma would."""
        letters = {*map(t.stem, t.names_in(last)), self.peek().text} if is_plain(last) else set()
        is_kin = self.peek().text in t.names_in(last) or letters <= VARIABLE_LETTERS
        return bool(letters) and (self.kind == "and" or (self.kind in (";", ".") and is_kin))

    def _are_indices(self, items: list[Node]) -> bool:
        return all(letters_of(item) and set(letters_of(item)) <= self.indices for item in items)

    def _chains(self) -> list[Node]:
        """Relations and lists, such as "0 <= x, y <= 5, z >= 1", as single relations."""
        first = self.token
        found: list[Node] = []
        self.left = None
        left, links = self._list("", []), 0
        subjects = left
        while self.kind == "rel" and not self._turns_to_objective():
            if self.token.text == "in" and links and is_numeral(left[0]):
                left = subjects  # "x, y >= 0 in Z"
            subjects = left
            if len(left) > 1 and (number := next(filter(is_numeral, left), None)):
                raise lacks_relation(number, self.notes)
            sign = self.take()
            if sign.text == "between":
                return found + related(left, "in", [self._between()], self.since(first))
            self.left = left[-1]
            right = self._list(sign.text, left)
            self.left = None
            cut = self._own_items(left, sign.text, right)
            own, rest = right[:cut], right[cut:]
            links += 1
            if links > 1 and isinstance(found[-1], t.Relation):
                doubt_chain(found[-1], sign.text, self.notes)
            names = (
                links == 1 and sign.text in ("=", ":=") and self.kind in ("rel", "to") and not rest
            )
            span = t.join(first.span, own[-1].span if rest else self.since(first))
            self._check_lists(left, sign.text, own)
            found += related(left, "names" if names else sign.text, own, span)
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

    def _between(self) -> Node:
        low = self.expression()
        if not self.accept("and"):
            raise self.unexpected()
        return t.Interval(low, self.expression())

    def _check_lists(self, left: list[Node], sign: str, right: list[Node]) -> None:
        """Lists are of symbols. Anything else is likely a stray comma, or a decimal one."""
        if right[1:] and sign not in ("=", "in") and (left[1:] or not is_limit(left[0], right)):
            raise lacks_relation(right[1], self.notes)
        for items in (left, right) if sign not in ("=", "in") else (left,):
            if items[1:] and any(isinstance(t.unsigned(item), t.Add | t.Mul) for item in items):
                span = t.join(items[0].span, items[-1].span)
                self.notes.doubt("The relation was taken to hold for each part of this list.", span)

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
            return len(items) if sign in ("=", "in") or is_limit(left[-1], items) else 1
        if sign in ("=", "in"):
            return max(1, sum(isinstance(t.unsigned(item), t.Num) for item in items[:-1]))
        is_chain = self.token.text == "in" and is_numeral(left[-1]) and all(map(is_plain, items))
        is_chain |= any({sign, self.token.text} <= order for order in _ORDERS)
        if (
            is_limit(left[-1], items)
            and len(set(items)) == len(items)
            and (is_chain or self.kind != "rel")
        ):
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
        objectives = [self.named(sense, [*names, body], span) for body in bodies]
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
        subjects = subjects_of(found)
        if not subjects and self.peek(self.kind == ":").kind == "name" and not remark:
            self.accept(":")
            start = self.position
            subjects = self._list("", [])
            if self.kind == "rel":  # "integer x >= 0"
                self.position = start
            subjects = [t.Listed(tuple(subjects))] if t.Dots() in subjects else subjects
        span = extent(words)
        is_alone = not any(isinstance(clause, t.Relation) for clause in found)
        is_general = (is_alone and not remark) or any(token.kind == "all" for token in near)
        if WEIGHTY & set(remark.split()) or not (subjects or is_general):
            return [t.Mark("domain", word.text, span=span) for word in words]
        return [
            t.Relation(subject, "in", domain_of(word), span=covering(subject, span))
            for subject in subjects or [t.EVERY_VARIABLE]
            for word in words
        ]

    def _joins_words(self) -> bool:
        return self.kind == "," and self.peek().kind == "domain"
