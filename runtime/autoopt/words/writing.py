"""Writes a linked program as LaTeX, with each part tied to the words it came from."""

import re
from collections.abc import Sequence
from decimal import Context, Decimal
from fractions import Fraction
from itertools import groupby

from autoopt.transcript import Alternative, Doubt, Origin, Span, Transcript
from autoopt.words.encoding import Role
from autoopt.words.mentions import names
from autoopt.words.program import Concern, Program, Row
from autoopt.words.quantities import Quantity
from autoopt.words.tokens import Word, characters

_SIGNS = {"<": r"\le", ">": r"\ge", "=": "="}
_GOALS = {"<": r"\min", ">": r"\max"}
_MORE = {"more", "greater", "larger", "higher", "bigger", "exceed", "exceeds", "outnumber", "above"}
_LESS = {"less", "fewer", "smaller", "lower", "below"}
_SOFTENED = {"equal", "least", "most", "same", "not", "no", "never", "n't", "n’t"}
_MINUS = re.compile(r"(?<![^\s(:=])[-−][$€£]?$")


def numeral(value: Fraction) -> str:
    """A value exactly: in decimals where they end, and otherwise as a fraction."""
    if 10**40 % value.denominator:
        return rf"\frac{{{value.numerator}}}{{{value.denominator}}}"
    return format(Context(100).divide(Decimal(value.numerator), Decimal(value.denominator)), "f")


def write(program: Program, text: str, words: list[Word]) -> Transcript:
    """The LaTeX, its origins and its doubts."""
    return _Writer(program, text, words).transcript()


def _scale(number: Quantity, row: Row) -> Fraction:
    """The factor that brings a row's minutes and hours, or cents and dollars, to one unit.

    A number without a unit, as in "2, 3 and 5 hours", has that of the nearest number with one.
    """
    measured = [(other.words.start, other.unit) for other in row.numbers() if other.unit]
    units = sorted({unit for _, unit in measured}, key=lambda unit: unit.size)
    if len(units) < 2 or len({unit.dimension for unit in units}) > 1:
        return Fraction(1)
    _, own = min(measured, key=lambda pair: abs(pair[0] - number.words.start))
    return own.size / units[-1 if own.dimension == "money" else 0].size


class _Writer:
    def __init__(self, program: Program, text: str, words: list[Word]) -> None:
        self.program, self.text, self.words = program, text, words
        self.lower = [word.text.lower() for word in words]
        self.names = names([word.text for word in words], program.mentions)
        self.everything = list(range(len(self.names)))
        self.latex = ""
        self.origins: list[Origin] = []
        self.doubts: dict[tuple[str, Span], Doubt] = {}

    def transcript(self) -> Transcript:
        program = self.program
        self._put("\\begin{aligned}\n")
        goal = self._put(_GOALS[program.objective.sense], program.objective.words)
        self._put(r" \quad & ")
        self._left(program.objective)
        self._doubt_row(program.objective, goal.start, goal, _GOALS)

        lead, written = " \\\\\n\\text{s.t.} \\quad & ", set()
        for row in program.rows:
            before, start = len(self.latex), self._put(lead).end
            self._left(row)
            self._put(" ")
            sign = self._put(_SIGNS[row.sense])
            self._put(" ")
            self._right(row)
            if self.latex[start:] in written and not row.concerns:  # the text said it twice
                self.latex = self.latex[:before]
                self.origins = [origin for origin in self.origins if origin.span.end <= before]
                continue
            written.add(self.latex[start:])
            self._doubt_row(row, start, sign, _SIGNS)
            lead = " \\\\\n& "
        for domain in [r" \ge 0", r" \in \mathbb{Z}"][: 1 + program.whole]:
            self._put(lead)
            self._variables(self.everything, ", ")
            self._put(domain)
            lead = " \\\\\n& "
        self._put("\n\\end{aligned}")

        for concern in program.concerns:
            self._doubt(concern, Span(0, len(self.latex)))
        doubts = sorted(self.doubts.values(), key=lambda doubt: doubt.words or doubt.span)
        return Transcript(self.latex, tuple(doubts), tuple(self.origins), text=self.text)

    def _put(self, latex: str, source: range | None = None) -> Span:
        span = Span(len(self.latex), len(self.latex) + len(latex))
        self.latex += latex
        if source:
            self.origins.append(Origin(span, words=characters(self.words, source)))
        return span

    def _variables(
        self, variables: Sequence[int], between: str = " + ", factor: bool = False
    ) -> None:
        bracket = factor and len(variables) > 1
        self._put(r"\," * factor + "(" * bracket)
        for place, variable in enumerate(variables):
            self._put(between * (place > 0))
            name = self.names[variable].replace("_", r"\_")
            self._put(rf"\mathit{{{name}}}", self.program.mentions[variable][0])
        self._put(")" * bracket)

    def _value(self, number: Quantity, row: Row) -> Fraction:
        value = number.value * _scale(number, row)
        start = self.words[number.words.start].start
        return -value if _MINUS.search(self.text, max(0, start - 2), start) else value

    def _left(self, row: Row) -> None:
        if row.divisor:
            self._put(numeral(row.divisor.value), row.divisor.words)
        if not row.terms:
            self._variables(row.these, factor=row.divisor is not None)
        for place, (variable, group) in enumerate(groupby(row.terms, lambda term: term.variable)):
            terms = list(group)
            several = len(terms) > 1
            self._put((" + (" if place else "(") * several)
            for rank, term in enumerate(terms):
                value = self._value(term.number, row)
                negative = term.negative or value < 0
                leading = rank == 0 if several else place == 0
                self._put("-" * negative if leading else " - " if negative else " + ")
                self._put(numeral(abs(value)), term.number.words)
            self._put(")" * several)
            self._variables([variable], factor=True)

    def _right(self, row: Row) -> None:
        if row.number is None:
            self._variables(row.those)
            if self.program.whole and self._is_strict(row):
                self._put(" + " if row.sense == ">" else " - ")
                self._put("1", row.words)
            return
        value = self._value(row.number, row)
        following = set(self.lower[row.words.stop : row.words.stop + 1])
        if row.role == Role.DIFFERENCE:
            self._variables(row.those)
            self._put(" - " if _LESS & set(self.lower[row.words.stop :][:3]) else " + ")
        elif row.role == Role.MULTIPLE and row.number.percent and following & (_MORE | _LESS):
            value = 1 + value if following & _MORE else 1 - value
        self._put(numeral(value), row.words)
        if row.role == Role.MULTIPLE:
            self._variables(row.those, factor=True)
        elif row.role in (Role.SHARE, Role.AVERAGE):
            self._variables(self.everything, factor=True)

    def _is_strict(self, row: Row) -> bool:
        """Whether "more vans than cars" rules out a tie, as "no more vans than cars" does not."""
        near = set(self.lower[max(0, row.words.start - 3) : row.words.stop + 3])
        own = set(self.lower[row.words.start : row.words.stop])
        return row.sense != "=" and bool(own & (_MORE | _LESS)) and not near & _SOFTENED

    def _doubt_row(self, row: Row, start: int, sign: Span, signs: dict[str, str]) -> None:
        for concern in row.concerns:
            if concern.about_sense:
                others = [
                    Alternative(latex) for sense, latex in signs.items() if sense != row.sense
                ]
                self._doubt(concern, sign, tuple(others))
            else:
                self._doubt(concern, Span(start, len(self.latex)))

    def _doubt(self, concern: Concern, span: Span, others: tuple[Alternative, ...] = ()) -> None:
        source = characters(self.words, concern.words)
        if not others:
            span = next((origin.span for origin in self.origins if origin.words == source), span)
        message = concern.message.format(" ".join(self.text[source.start : source.end].split()))
        doubt = Doubt(message, span, alternatives=others, words=source)
        self.doubts.setdefault((message, source), doubt)
