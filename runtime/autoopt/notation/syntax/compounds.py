"""Operands with parts: brackets, fractions, roots, accents and functions."""

import math
from itertools import pairwise

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.syntax.expressions import Expressions
from autoopt.notation.syntax.tokens import SPACED, Token, closing
from autoopt.notation.tree import Node

_ENCLOSED = {"⌊": "floor", "⌈": "ceil", "⟨": "inner"}


class Compounds(Expressions):
    def compound(self, token: Token) -> Node:
        kind = token.kind
        if kind in ("|", "‖"):
            return self._barred(token)
        if kind == "fn":
            return self._function(token)
        if kind == "accent":
            return self._accented(token)
        if kind == "frac":
            return t.Div(self.argument(), self.argument(), span=self.since(token))
        if kind == "root":
            return self._root(token)
        if kind in ("inf", "dots"):
            return t.Num(math.inf, span=token.span) if kind == "inf" else t.Dots(span=token.span)
        if kind in ("[", "(") and (matrix := self._typed_matrix(token)):
            return matrix
        items = self.items()
        self.close(token)
        if kind in _ENCLOSED:
            return self._call(_ENCLOSED[kind], items, token)
        return t.Group(items, "(" if kind in ("(", "[") else "{", span=self.since(token))

    def _typed_matrix(self, opener: Token) -> Node | None:
        """[1 2; 3 4], where spaces part the entries."""
        if self.kind not in ("num", "-") or self.peek().kind not in ("num", "-", ",", ";"):
            return None
        end = closing(self.tokens, self.position - 1)
        inside = self.tokens[self.position : end]
        kinds = [token.kind for token in inside]
        is_spaced = ("num", "num") in pairwise(kinds) or (";" in kinds and opener.kind == "[")
        if not is_spaced or not set(kinds) <= {"num", "-", ",", ";"}:
            return None
        rows: list[list[Node]] = [[]]
        for before, token in pairwise([opener, *inside]):
            if token.kind == ";":
                rows.append([])
            elif token.kind == "num":
                rows[-1].append(t.literal(self._number(token).value * (-1) ** (before.kind == "-")))
        self.position = end
        self.close(opener)
        return self.matrix(rows, opener)

    def matrix(self, rows: list[list[Node]], first: Token) -> Node:
        if len({len(row) for row in rows}) > 1 or not rows[0]:
            raise InputError("The rows of this matrix differ in length.", self.since(first))
        return t.Matrix(tuple(map(tuple, rows)), span=self.since(first))

    def _call(self, function: str, arguments: tuple[Node, ...], first: Token) -> Node:
        if function == "norm" and len(arguments) == 1:
            arguments += (t.Num(2),)
        wanted = 2 if function in ("inner", "norm") else 1
        if len(arguments) != wanted:
            amount = "two arguments" if wanted == 2 else "one argument"
            raise InputError(f"{self.shown(first)} takes {amount}.", self.since(first))
        return t.Call(function, arguments, span=self.since(first))

    def _barred(self, opener: Token) -> Node:
        rest = self.tokens[self.position + 1 :][:400]
        pair = next((rest[n : n + 2] for n, token in enumerate(rest) if token.kind == "|"), rest)
        doubled = opener.kind == self.kind == "|" and [end.kind for end in pair[:2]] == ["|", "|"]
        self.position += doubled
        outer, self.left = self.left, None
        self.bars.append(opener.kind)
        inside = self.expression()
        self.bars.pop()
        self.left = outer
        self.close(opener)
        if doubled:
            self.close(opener)
        return self._call("norm" if doubled or opener.kind == "‖" else "abs", (inside,), opener)

    def _root(self, first: Token) -> Node:
        degree = self._atom() if self.kind == "[" else t.Num(2)
        is_tex = self.notes.source(first.span).startswith("\\")
        inside = self.argument() if is_tex or self.kind == "{" else self.factor()
        if t.find(t.Num, degree) == [t.Num(2)] and not t.find(t.Sym, degree):
            return self._call("sqrt", (inside,), first)
        return t.Call("root", (inside, degree), span=self.since(first))

    def _accented(self, accent: Token) -> Node:
        if self.kind == "{":
            opener = self.take()
            inside = self.items()
            self.close(opener)
        else:
            inside = (self._atom(),)
        match inside:
            case (t.Sym(name, indices),):
                return t.Sym(f"{accent.text}{{{name}}}", indices, span=self.since(accent))
            case (start, stop) | (start, t.Dots(), stop) if accent.text == "\\bar":
                return t.Range(start, stop, span=self.since(accent))
        raise InputError("Only a symbol can have an accent.", self.since(accent))

    def _function(self, first: Token) -> Node:
        name, power, base = first.text, None, None
        while mark := self.accept("^", "_"):
            if mark.kind == "^":
                power = self._superscript()
            else:
                base = self.argument() if self.kind == "{" else self._atom()
        if self.kind in ("(", "[", "{", "\\{"):
            opener = self.take()
            arguments = self.items()
            self.close(opener)
        else:
            factors = [self._operand()]
            while self.kind in ("name", "num", "frac", "(") and self.multiplies(factors):
                has_symbol = t.names_in(*factors) - {"\\pi"}
                if has_symbol and (self.kind == "(" or self.token.gap > SPACED):
                    break
                factors.append(self.factor())
            arguments = (t.product(*factors),)
        if power == t.Neg(t.ONE) and name in ("sin", "cos", "tan", "sinh", "cosh", "tanh"):
            name, power = f"a{name}", None
        node = self._call(name, arguments, first)
        if base is not None and name != "log":
            raise InputError(f"{self.shown(first)} takes no subscript.", node.span)
        if base in (t.Num(2), t.Num(10)):
            node = self._call(f"log{t.whole_number(base or t.ONE)}", arguments, first)
        elif base is not None and base != t.Sym("e"):
            node = t.Div(node, t.Call("log", (base,)), span=node.span)
        return node if power is None else t.Pow(node, power, span=node.span)
