"""What brackets and superscripts mean: f(x) or x(y - z); a power, an index or a mark."""

from dataclasses import replace

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.latex import latex
from autoopt.notation.meaning.survey import Survey, call_of
from autoopt.notation.spelling import shown
from autoopt.notation.syntax.sets import letters_of
from autoopt.notation.syntax.vocabulary import VARIABLE_LETTERS
from autoopt.notation.tree import Node

_FUNCTION_LETTERS = ("f", "g", "F", "G", "\\phi", "\\psi", "\\ell")
_PRIME = t.Label("'")
ONES = t.Call("ones", ())


class Marks:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey

    def read(self, node: Node) -> Node:
        match node:
            case t.Num():
                return node
            case t.Sym(_, (t.Num(),)):
                return node
            case t.Sym(name, indices):
                return (
                    replace(node, indices=tuple(map(self._index, indices)))
                    if indices
                    else self._constant(name, node)
                )
            case t.Group((item,)):
                return self.read(item)
            case t.Group(items):
                return t.Matrix(tuple((self.read(item),) for item in items), span=node.span)
            case t.Add(terms):
                return replace(t.total([self.read(term) for term in terms]), span=node.span)
            case t.Neg(operand):
                return negative(self.read(operand), node.span)
            case t.Mul(factors):
                return self._product(list(factors), node.span)
            case t.Div(top, bottom):
                top, bottom = self.read(top), self.read(bottom)
                if isinstance(top, t.Neg):
                    return t.Neg(t.Div(top.operand, bottom, span=node.span), span=node.span)
                return t.Div(top, bottom, span=node.span)
            case t.Pow():
                return self._power(node, False)
            case t.Transpose(operand):
                return self._transposed(operand, node)
            case t.Relation(left, "in", t.Call("arg") as follower) if call := call_of(left):
                return replace(node, left=self.read(call[0]), right=self.read(follower))
            case t.Relation(_, "in", t.Sym(name, arguments)) if name in self.survey.functions:
                function = t.Apply(t.Sym(name), tuple(map(self.read, arguments)), span=node.span)
                return replace(node, left=self.read(node.left), right=function)
            case t.Call("norm", (inside, order)):
                if isinstance(order, t.Sym) and order.name in ("\\ell", "L", "l") and order.indices:
                    order = order.indices[0]
                return replace(
                    node, arguments=(self.read(inside), _label(order) or self.read(order))
                )
        return t.mapped(node, self.read)

    def _index(self, node: Node) -> Node:
        """Letters side by side stay as they are, since they may be several indices or a word."""
        if isinstance(node, t.Mul):
            return replace(node, factors=tuple(map(self._index, node.factors)))
        return node if t.is_letter(node) else self.read(node)

    def _is_free(self, name: str) -> bool:
        survey = self.survey
        return not (
            name in survey.values or name in survey.declared_names or name in survey.running
        )

    def _constant(self, name: str, node: Node) -> Node:
        survey = self.survey
        if name == "\\pi" and self._is_free(name):
            return t.Call("pi", (), span=node.span)
        if name == "e" and self._is_free(name) and not survey.uses["d"] and survey.uses[name] < 3:
            return t.Call("exp", (t.ONE,), span=node.span)
        return node

    def _transposed(self, operand: Node, node: Node) -> Node:
        if operand == t.ONE or (operand in (t.Sym("e"), t.Sym("\\iota")) and self._is_free("e")):
            return t.Transpose(ONES, span=node.span)
        return t.Transpose(
            operand if operand == t.Sym("\\pi") else self.read(operand), span=node.span
        )

    def _product(self, factors: list[Node], span: t.Span) -> Node:
        result: list[Node] = []
        signs = 0
        while factors:
            factor = factors.pop(0)
            if factors and (applied := self._applied(factor, factors[0])):
                factor = applied
                del factors[0]
            elif isinstance(factor, t.Pow):
                factor = self._power(factor, bool(factors))
            else:
                factor = self.read(factor)
            signs += isinstance(factor, t.Neg)
            if factor == t.ONE and result and not isinstance(result[-1], t.Num):
                factor = ONES
            result.append(t.unsigned(factor))
        kept = result[1:] if result[0] == t.ONE and result[1:] else result
        whole = t.product(*kept)
        return t.Neg(whole, span=span) if signs % 2 else whole

    def _applied(self, head: Node, bracket: Node) -> Node | None:
        """The function, indexed symbol or expectation that these two factors are, if any."""
        if isinstance(bracket, t.Pow) and isinstance(bracket.base, t.Group):
            applied = self._applied(head, bracket.base)
            return applied and self._raised(applied, bracket, True)
        if isinstance(bracket, t.Transpose) and isinstance(bracket.operand, t.Group):
            applied = self._applied(head, bracket.operand)
            return applied and t.Transpose(applied, span=applied.span)
        if not isinstance(bracket, t.Group) or bracket.bracket != "(":
            return None
        survey, items, span = self.survey, bracket.items, t.join(head.span, bracket.span)
        if (
            "\\Phi" not in survey.functions
            and self._is_free("\\Phi")
            and len(items) == 1
            and head in (t.Sym("\\Phi"), t.Pow(t.Sym("\\Phi"), t.Neg(t.ONE)))
        ):
            return t.Call(
                "Phi" if t.is_letter(head) else "probit", (self.read(items[0]),), span=span
            )
        if not isinstance(head, t.Sym):
            return None
        name = head.name
        symbol = replace(head, indices=tuple(map(self._index, head.indices)))
        is_bare = survey.uses[name] > survey.called[name]
        if name not in survey.functions and not (t.stem(name)[-1] == "N" and survey.has_law):
            has_random = survey.random and len(items) == 1
            if name == "E" and has_random and self._is_free(name) and not is_bare:
                return t.Call("E", (self.read(items[0]), *head.indices), span=span)
            is_number = name in survey.values and not survey.values.rank(name)
            is_indexed = not is_bare and any(map(survey.is_running, survey.bracketed[name]))
            is_indexed &= all(survey.is_running(n) or n in survey.sizes for n in t.names_in(*items))
            if (
                not is_number
                and name not in survey.running
                and (is_indexed or all(map(self._is_index, items)))
            ):
                is_random = t.names_in(*items) & set(survey.random)
                if is_random and head.indices and not t.names_in(*head.indices):
                    symbol = t.Sym(name := latex(head))
                if is_random or not is_bare or (name in VARIABLE_LETTERS and t.names_in(*items)):
                    return t.Sym(name, symbol.indices + tuple(map(self._index, items)), span=span)
            if name in survey.values or survey.values.holds(head) or is_bare:
                return None
            is_simple = all(isinstance(item, t.Sym) for item in items) or len(items) > 1
            is_call = (name in _FUNCTION_LETTERS and not head.indices) or (
                is_simple and name not in VARIABLE_LETTERS
            )
            if not is_call or not t.names_in(*items):
                return None
        return t.Apply(symbol, tuple(map(self.read, items)), span=span)

    def _is_index(self, node: Node) -> bool:
        survey = self.survey
        if isinstance(node, t.Add) and len(node.terms) == 2 and t.is_letter(node.terms[0]):
            return self._is_index(node.terms[0]) and t.whole_number(node.terms[1]) is not None
        if isinstance(node, t.Sym) and not node.indices:
            return survey.is_running(node.name) or node.name in survey.random
        return isinstance(node, t.Num) and node.digits.isdigit()

    def _power(self, node: t.Pow, goes_on: bool) -> Node:
        """`goes_on` tells that another factor follows, as after a transpose."""
        base, exponent = node.base, node.exponent
        if self._is_transpose(node, goes_on):
            return self._transposed(base, node)
        if base == t.Sym("e") and self._is_free("e") and not isinstance(exponent, t.Label):
            return t.Call("exp", (self.read(exponent),), span=node.span)
        if letters_of(node) and self.survey.is_running(letters_of(node)[0].rstrip("'")):
            return t.Sym(letters_of(node)[0], span=node.span)
        return self._raised(self.read(base), node, isinstance(base, t.Sym | t.Pow))

    def _is_transpose(self, node: t.Pow, goes_on: bool) -> bool:
        survey, base, exponent = self.survey, node.base, node.exponent
        if exponent == _PRIME:
            if not isinstance(base, t.Sym):
                return not isinstance(base, t.Pow)
            is_named = node in survey.declared or f"{base.name}'" in survey.values
            return goes_on and not is_named and not survey.is_running(base.name)
        if exponent not in (t.Sym("T"), t.Sym("t"), t.Sym("\\tau")) or (
            base == t.Sym("e") and not goes_on
        ):
            return False
        letter = letters_of(exponent)[0]
        if not survey.stands_alone(letter) and letter not in survey.running:
            return letter == "T" or (goes_on and not isinstance(base, t.Num))
        has_number = any(isinstance(term, t.Num) for term in t.terms_of(_bare(base)))
        is_matrix = bool(t.find(t.Matrix, base))
        return letter == "T" and (goes_on or is_matrix) and (not has_number or base == t.ONE)

    def _raised(self, base: Node, node: t.Pow, is_symbol: bool) -> Node:
        exponent = node.exponent
        if isinstance(base, t.Sym) and is_symbol:
            if indices := self._upper_indices(base, node):
                return t.Sym(base.name, base.indices + indices, span=node.span)
            if mark := self._name_mark(base, node):
                name = base.name + (mark if mark == "'" else f"^{{{mark}}}")
                return t.Sym(name, base.indices, span=node.span)
        if exponent in (t.Label("+"), t.Label("-")):
            part = base if exponent == t.Label("+") else negative(base, base.span)
            return t.Call("max", (part, t.ZERO), span=node.span)
        if isinstance(exponent, t.Label):
            raise InputError("This superscript has no meaning here.", node.span)
        return t.Pow(base, self.read(exponent), span=node.span)

    def _upper_indices(self, base: t.Sym, node: t.Pow) -> tuple[Node, ...]:
        survey, exponent = self.survey, node.exponent
        if isinstance(exponent, t.Group) and exponent.bracket == "(":
            is_index = all(map(self._is_index, exponent.items))
            return tuple(map(self._index, exponent.items)) if is_index else ()
        letters = letters_of(exponent) or letters_of(t.terms_of(exponent)[0])
        if not letters or not all(survey.is_running(n) or n in survey.random for n in letters):
            return ()
        indices = t.factors_of(exponent) if len(letters) > 1 else (self._index(exponent),)
        if base.name in survey.running:
            return ()
        if base.name in survey.values:
            written = sum(len(letters_of(index)) or 1 for index in base.indices)
            return indices if survey.values.rank(base.name) > written else ()
        is_declared = any(
            isinstance(other, t.Pow)
            and isinstance(other.base, t.Sym)
            and other.base.name == base.name
            for other in survey.declared
        )
        always = survey.raised[base.name, exponent] == survey.uses[base.name]
        is_indexed = is_declared or (always and bool(t.names_in(*base.indices)))
        return indices if is_indexed or letters[0] in (*survey.named_sets, *survey.random) else ()

    def _name_mark(self, base: t.Sym, node: t.Pow) -> str:
        survey, exponent = self.survey, node.exponent
        if exponent in (t.Label("+"), t.Label("-")):
            marked = sum(survey.raised[base.name, t.Label(sign)] for sign in "+-")
            is_declared = any(
                isinstance(d, t.Pow) and d.exponent == exponent for d in survey.declared
            )
            is_given = f"{base.name}^{latex(exponent)}" in survey.values
            if survey.uses[base.name] > marked and not (is_declared or is_given):
                return ""
        if isinstance(exponent, t.Label):
            return exponent.text
        label = _label(exponent)
        if exponent == t.ZERO or (label and f"{base.name}^{label.text}" in survey.values):
            return shown(latex(exponent)).replace(" ", "")
        known = [survey.uses[n] > 1 or survey.stands_alone(n) for n in letters_of(exponent)]
        is_word = len(known) > 2 and not all(known)
        if label is None or (not is_word and any(map(survey.stands_alone, letters_of(exponent)))):
            return label.text if label and label.text in ("min", "max", "lb", "ub") else ""
        return label.text if len(label.text) > 1 or label.text in "LUlu" else ""


def _bare(node: Node) -> Node:
    return node.items[0] if isinstance(node, t.Group) else node


def _label(node: Node) -> t.Label | None:
    """Letters that may spell a word, as the "min" of p^{min} and the F of a Frobenius norm."""
    letters = letters_of(node)
    if not letters or isinstance(node, t.Group) or letters in (("p",), ("q",)):
        return None
    return t.Label(shown("".join(letters)), span=node.span)


def negative(node: Node, span: t.Span) -> Node:
    if isinstance(node, t.Neg):
        return node.operand
    return node if node == t.ZERO else t.Neg(node, span=span)
