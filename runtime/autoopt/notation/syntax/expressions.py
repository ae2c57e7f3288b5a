"""Expressions as written. What depends on the other rows, such as f(x), is left for later."""

import math
from dataclasses import replace

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.limits import MAX_NESTING
from autoopt.notation.syntax.neighbours import Neighbours
from autoopt.notation.syntax.tokens import Notes, Token, closing
from autoopt.notation.syntax.vocabulary import OPERAND_STARTS
from autoopt.notation.tree import Node
from autoopt.transcript import Span

_MARKS = ("+", "-", "*")


class Expressions(Neighbours):
    def __init__(self, tokens: list[Token], notes: Notes, indices: frozenset[str]) -> None:
        """`indices` holds the letters that stand in subscripts anywhere in the text."""
        super().__init__(tokens, notes)
        self.indices = indices
        self.depth = 0

    def structure(self) -> Node:
        """An operand that holds statements or a scope, such as a sum."""
        raise NotImplementedError

    def compound(self, token: Token) -> Node:
        """Any other operand that starts with this token, which has been taken."""
        raise NotImplementedError

    def expression(self) -> Node:
        terms = [self._signed()]
        while self.kind in ("+", "-") and not self.starts_statement():
            terms.append(self._signed())
        if len(terms) == 1:
            return terms[0]
        return t.Add(tuple(terms), span=t.join(terms[0].span, terms[-1].span))

    def inner(self) -> Node:
        """An expression in brackets, where the bars and the relation outside do not count."""
        outer = self.bars, self.left
        self.bars, self.left = [], None
        node = self.expression()
        self.bars, self.left = outer
        return node

    def items(self) -> tuple[Node, ...]:
        items = [self.inner()]
        while self.accept(",", ";") or self.kind == "dots" or isinstance(items[-1], t.Dots):
            if self.kind not in OPERAND_STARTS and self.kind not in ("-", "+"):
                break
            items.append(self.inner())
        return tuple(items)

    def _signed(self) -> Node:
        first, signs = self.token, ""
        while sign := self.accept("+", "-"):
            signs += sign.kind
        is_dash = signs == "--" and not self.tokens[self.position - 1].gap
        if signs[1:] not in ("", "-") or (is_dash and self.token.gap):
            raise InputError("Two signs have nothing between them.", self.since(first))
        term = self.term()
        return t.Neg(term, span=self.since(first)) if signs.count("-") % 2 else term

    def term(self, stops: tuple[str, ...] = ()) -> Node:
        factors = [self.factor()]
        while True:
            if self.kind == "*" and self.token.text in ("mod", "each"):
                name, left, right = self.take().text, t.product(*factors), self._operand()
                factors = [t.Call(name, (left, right), span=t.join(left.span, right.span))]
            elif self.accept("*"):
                factor = self._operand()
                is_group = isinstance(factor, t.Group) and factor.bracket == "("
                factors.append(replace(factor, bracket="*") if is_group else factor)  # type: ignore[call-arg]
            elif self.accept("/"):
                factors = [self._quotient(t.product(*factors))]
            elif self.kind not in stops and self.multiplies(factors):
                is_fraction = self.kind == "frac"
                factors.append(self.factor())
                if is_fraction:
                    factors[-2:] = self._mixed(*factors[-2:])
            else:
                return t.product(*factors)

    def _mixed(self, whole: Node, fraction: Node) -> list[Node]:
        """2\\frac{1}{2} is more often two and a half than a product."""
        parts = [t.whole_number(part) for part in (whole, *t.children(fraction))]
        if not isinstance(fraction, t.Div) or not all(parts) or (parts[1] or 0) >= (parts[2] or 0):
            return [whole, fraction]
        span = t.join(whole.span, fraction.span)
        product = rf"{self.notes.source(whole.span)} \cdot {self.notes.source(fraction.span)}"
        self.notes.doubt(f"{self.notes.quote(span)} was read as a mixed number.", span, product)
        return [t.Group((t.Add((whole, fraction), span=span),), "*", span=span)]

    def _operand(self) -> Node:
        if sign := self.accept("-", "+"):
            factor = self.factor()
            return t.Neg(factor, span=self.since(sign)) if sign.kind == "-" else factor
        return self.factor()

    def _quotient(self, top: Node) -> Node:
        bottom = self._operand()
        if isinstance(bottom, t.Sym) and bottom.name in "fgh" and self.kind == "(":
            bottom = t.product(bottom, self.factor())
        is_fraction = isinstance(top, t.Num) and isinstance(bottom, t.Num)
        if not self.token.gap and not is_fraction and self.multiplies([bottom]):
            end = min(closing(self.tokens, self.position), len(self.tokens) - 5)
            while self.tokens[end + 1].kind in ("_", "^") and end < len(self.tokens) - 6:
                end = min(closing(self.tokens, end + 2), len(self.tokens) - 5)
            span = t.join(bottom.span, self.tokens[end].span)
            message = f"Only {self.notes.quote(bottom.span)} was taken as the divisor."
            self.notes.doubt(message, span, f"({self.notes.source(span)})")
        return t.Div(top, bottom, span=t.join(top.span, bottom.span))

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            message = f"This is nested deeper than the limit of {MAX_NESTING}."
            raise InputError(message, self.token.span)

    def factor(self) -> Node:
        self.descend()
        first = self.token
        node = self._atom()
        if first.kind in ("name", "accent") and isinstance(node, t.Sym) and not node.indices:
            node = self._glued(node, first)
        node = self._scripted(node, first)
        self.depth -= 1
        return node

    def _glued(self, symbol: t.Sym, first: Token) -> Node:
        """x1 and x[i] as x_1 and x_i."""
        if self.token.gap or self.in_subscript:
            return symbol
        if self.kind == "num" and self.token.text.isdigit():
            number = self._number(self.take())
            return t.Sym(symbol.name, (number,), span=self.since(first))
        indices: tuple[Node, ...] = ()
        while self.kind == "[" and not self.token.gap and self._holds_indices():
            opener = self.take()
            indices += self.items()
            self.close(opener)
        return t.Sym(symbol.name, indices, span=self.since(first))

    def _holds_indices(self) -> bool:
        inside = self.tokens[self.position + 1 : closing(self.tokens, self.position)]
        kinds = {token.kind for token in inside}
        letters = {token.text for token in inside if token.kind == "name"}
        return kinds <= {"name", "num", ",", "+", "-"} and (
            not kinds & {"+", "-"} or (bool(letters) and letters <= set("ijkt"))
        )

    def _scripted(self, node: Node, first: Token) -> Node:
        powers: list[Node] = []
        if self.kind not in ("_", "'", "^", "%", "!"):
            return node
        while True:
            if self.kind == "_":
                node = self._subscripted(node)
            elif self.accept("'"):
                powers.append(t.Label("'"))
            elif self.accept("^"):
                powers.append(self._superscript())
            elif self.kind == "%" and isinstance(node, t.Num):
                self.take()
                node = t.Num(float(f"{node.value / 100:.15g}"))
            elif self.kind == "!" and not self.token.gap:
                self.take()
                node = t.Call("factorial", (node,))
            else:
                break
            if len(powers) > MAX_NESTING:
                raise InputError("This has too many superscripts.", self.since(first))
        span = self.since(first)
        if len(powers) > 1 and all(isinstance(power, t.Num) for power in powers):
            raise InputError("Two powers in a row need brackets.", span)
        for power in powers:
            is_transpose = power == t.Label("\\top")
            node = t.Transpose(node, span=span) if is_transpose else t.Pow(node, power, span=span)
        return node if node.span == span else replace(node, span=span)

    def _subscripted(self, node: Node) -> Node:
        mark = self.take()
        if isinstance(node, t.Group) and (sign := self._lone(*_MARKS)):
            return t.Pow(node, t.Label(sign.kind))
        if isinstance(node, t.Group) and node.bracket == "{":  # the family {c_t}_{t=1}^T
            self.skip_group()
            if self.accept("^"):
                self.skip_group()
            return node
        indices = self.subscript()
        if isinstance(node, t.Sym):
            span = Span(node.span.start, self.since(mark).end)
            return t.Sym(node.name, node.indices + indices, span=span)
        if isinstance(node, t.Call) and node.function in ("norm", "abs") and len(indices) == 1:
            return t.Call("norm", (node.arguments[0], indices[0]))
        if isinstance(node, t.Group) and len(node.items) == 1:
            return t.Call("entry", (node.items[0], *indices))
        if node == t.ONE:
            return node  # a vector of ones, with its length
        raise InputError("Only a symbol can have a subscript.", self.since(mark))

    def _lone(self, *kinds: str) -> Token | None:
        """A script that is one token of these kinds."""
        if self.kind == "{" and self.peek().kind in kinds and self.peek(2).kind == "}":
            self.position += 3
            return self.tokens[self.position - 2]
        return self.accept(*kinds)

    def subscript(self) -> tuple[Node, ...]:
        if label := self._lone("sense", *_MARKS):
            return (t.Label(label.text, span=label.span),)
        if number := self._lone("num"):
            return (self._number(number),)
        outer, self.in_subscript = self.in_subscript, True
        if opener := self.accept("{", "("):
            indices = self.items()
            self.close(opener)
        else:
            parts = [self._atom()]
            while self.kind == "name" and self._was_one_word():
                parts.append(self._atom())
            indices = (t.product(*parts),)
        self.in_subscript = outer
        if len(indices) == 1 and isinstance(indices[0], t.Group):
            return indices[0].items
        return indices

    def _was_one_word(self) -> bool:
        """Whether this letter is part of a subscript typed without braces, as in x_ij."""
        return self.token.run and self.peek().kind != "_"

    def _superscript(self) -> Node:
        if self.kind in ("-", "+") and self.peek().kind == "num" and not self.peek().gap:
            return self._operand()
        if (
            self.kind == "-"
            and self.peek().kind in ("name", "(")
            and not self.peek().gap
            and self.tokens[self.position - 2].text == "e"
        ):
            return self._operand()
        if label := self._lone("top", "sense", "'", *_MARKS):
            return t.Label("\\top" if label.kind == "top" else label.text, span=label.span)
        if opener := self.accept("{"):
            exponent = self.inner()
            self.close(opener)
            return exponent
        first = self.token
        if self.kind == "(":  # typed as x^(2), where y^{(2)} is an index
            return replace(self._atom(), bracket="*")  # type: ignore[call-arg]
        exponent = self._atom()
        if first.kind == "name" and isinstance(exponent, t.Sym) and exponent.name != "T":
            return self._glued(exponent, first) if self.kind == "num" else exponent
        return exponent

    def _number(self, token: Token) -> t.Num:
        try:
            value = float(token.text)
        except ValueError:
            raise InputError(f"{token.text} is not a number.", token.span) from None
        if not math.isfinite(value):
            raise InputError("This number is too large.", token.span)
        return t.Num(value, token.text, span=token.span)

    def _atom(self) -> Node:
        token = self.token
        kind = token.kind
        if token.text in ("P", "\\mathit{Pr}") and self.peek().kind in ("(", "[", "\\{"):
            self.position += 1
            if self.holds_statement():
                kind, self.tokens[self.position - 1] = "chance", token.but("chance", "P")
            self.position -= 1
        if kind == "sense" and self.in_subscript and self.peek().kind in (",", "}"):
            return t.Label(self.take().text, span=token.span)
        if kind in ("big", "sense", "arg", "chance", "cases", "matrix"):
            return self.structure()
        if kind not in OPERAND_STARTS:
            raise self.unexpected()
        self.take()
        if kind == "num":
            return self._number(token)
        if kind == "name":
            return t.Sym(token.text, span=token.span)
        return self.compound(token)

    def argument(self) -> Node:
        """What TeX takes as a command's argument: braces, or one character."""
        token = self.token
        if opener := self.accept("{"):
            node = self.inner()
            self.close(opener)
            return node
        if token.kind == "num" and len(token.text) > 1:
            self.tokens[self.position] = token.but("num", token.text[1:])
            return self._number(token.but("num", token.text[0]))
        self.descend()
        node = self._atom()
        self.depth -= 1
        return node
