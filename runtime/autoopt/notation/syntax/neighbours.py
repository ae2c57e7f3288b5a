"""Whether two things side by side are a product, or the end of one statement and the next."""

import re
from itertools import takewhile

from autoopt.notation import tree as t
from autoopt.notation.syntax.cursor import Cursor
from autoopt.notation.syntax.tokens import CELL, WIDE, Notes, Token, closing, has
from autoopt.notation.syntax.vocabulary import OPERAND_STARTS
from autoopt.notation.tree import Node

_REACH = 400  # tokens


class Neighbours(Cursor):
    def __init__(self, tokens: list[Token], notes: Notes) -> None:
        super().__init__(tokens, notes)
        self.bars: list[str] = []
        self.left: Node | None = None  # of the relation whose right side is being read
        self.in_subscript = False

    def _rest(self) -> list[Token]:
        return self.tokens[self.position : self.position + _REACH]

    def _left_varies(self) -> bool:
        return self.left is not None and t.holds(self.left, t.Sym)

    def starts_statement(self) -> bool:
        """Whether this plus or minus is the sign of a new statement's first term."""
        is_apart = self.token.gap >= WIDE or (self.token.gap == CELL and self._left_varies())
        return is_apart and self.peek().gap < CELL and bool(self.left) and self.relation_ahead()

    def holds_statement(self) -> bool:
        """Whether the bracket ahead is that of "(i = 1, ..., n)" or "(max)"."""
        inside = self.tokens[self.position + 1 : closing(self.tokens, self.position)]
        return has(inside, "rel", "domain", "forall") or [part.kind for part in inside] == ["sense"]

    def multiplies(self, factors: list[Node]) -> bool:
        """Whether the next token is a further factor, and not the start of something else."""
        token, last = self.token, factors[-1]
        if token.kind not in OPERAND_STARTS or (token.kind in ("|", "‖") and self._closes(last)):
            return False
        if token.kind == "dots" or isinstance(last, t.Dots):
            is_indexed = isinstance(factors[0], t.Sym | t.Pow | t.Group) and self.peek().kind != ","
            return is_indexed and self.tokens[self.position - 1].kind != ","
        if self.in_subscript:
            return True
        is_number = all(isinstance(f, t.Num | t.Div) and not t.holds(f, t.Sym) for f in factors)
        if token.kind == "num" and not self._is_late_factor(last, is_number):
            return False
        if token.kind == "(" and not self._is_bracketed_factor(last):
            return False
        if token.gap >= CELL and not is_number:
            return isinstance(last, t.Matrix | t.Transpose) or token.kind == "matrix"
        if self.left is not None and self._parts_statements(factors, is_number):
            return False
        return not (token.kind == "sense" and token.worded and token.gap and not is_number)

    def _closes(self, last: Node) -> bool:
        """Whether the bar ahead closes. That of "2|" opens, if enough are left to close all."""
        token, following = self.token, self.peek()
        left = sum(other.kind == token.kind for other in self._rest())
        if token.text or token.kind not in self.bars[-1:]:
            return token.text == "close" or left < 2
        is_tight = not token.gap and not following.gap and following.kind in ("name", "num")
        return not (isinstance(last, t.Num) and is_tight and left >= len(self.bars) + 2)

    def _is_late_factor(self, last: Node, is_number: bool) -> bool:
        """Whether a number multiplies what stands before it."""
        token = self.token
        if isinstance(last, t.Transpose) or (token.gap < CELL and self.peek().kind == "^"):
            return True
        if isinstance(last, t.Num) and token.gap < CELL and self.peek().kind in ("end", "rel"):
            raise self.unexpected()
        if is_number or (token.gap and token.text != "1"):
            return False
        if token.text != "1" and isinstance(last, t.Sym | t.Pow):
            span = t.join(last.span, token.span)
            self.notes.doubt("This was read as a product. Is a sign missing?", span)
        return True

    def _is_bracketed_factor(self, last: Node) -> bool:
        """False for a quantifier, or for the number or label of a row."""
        gap = self.token.gap
        if gap >= WIDE or self.holds_statement():
            return False
        if (self.peek().kind, self.peek(2).kind) != ("num", ")"):
            return True
        if not gap and self.left and isinstance(last, t.Num) and self.peek(3).kind == "end":
            tag = t.join(self.token.span, self.peek(2).span)
            self.notes.doubt("This was read as a factor. Is it the number of the row?", tag, "")
        return not gap or (gap < CELL and not self.left)

    def _parts_statements(self, factors: list[Node], is_number: bool) -> bool:
        """Whether a right side ends at a mere space, as in "x >= 0  y >= 0"."""
        token, span = self.token, t.join(factors[-1].span, self.token.span)
        if token.gap >= CELL or factors == [t.ZERO]:
            is_term = not token.gap and any(ahead.kind == "+" for ahead in self.clause_ahead())
            if has(self._rest(), "rel", "domain") and not is_term:
                return True
            if token.gap >= WIDE:
                self.notes.doubt("These were multiplied, though they stand far apart.", span)
        if not token.gap or self.left is None:
            return False
        if token.kind == "name" and self.peek().text in ("=", "in") and token.text not in "xyz":
            return True
        if (
            not is_number
            or token.kind == "("
            or t.holds(self.left, t.Group)
            or not self._left_varies()
        ):
            return False
        if not self.relation_ahead() and not self._is_list_ahead():
            return False
        number, rest = self.notes.source(factors[-1].span), self.notes.source(token.span)
        self.notes.doubt(f"A new statement was taken to start after {number}.", span, number + rest)
        return True

    def _is_list_ahead(self) -> bool:
        """Whether "x, y >= 0" follows, where x is on the left side already."""
        rest = self._rest()
        end = next((n for n, token in enumerate(rest) if token.kind in ("rel", "domain")), 0)
        is_list = {token.kind for token in rest[:end]} <= {
            "name",
            "num",
            "_",
            "{",
            "}",
            ",",
            "dots",
        }
        symbols = t.find(t.Sym, self.left or t.ZERO)
        first = "".join(token.text for token in takewhile(lambda k: k.kind != ",", rest[:end]))
        written = {re.sub(r"[_{}\s]", "", self.notes.source(symbol.span)) for symbol in symbols}
        return end > 0 and is_list and re.sub("[_{}]", "", first) in written
