"""Characters to TeX's own units, with comments dropped and macros expanded."""

import re
from typing import NamedTuple

from autoopt.errors import InputError
from autoopt.notation.limits import MAX_CHARACTERS, MAX_EXPANSION
from autoopt.transcript import Span


class Lexeme(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


class Macro(NamedTuple):
    arity: int
    body: list[Lexeme]
    default: list[Lexeme] | None = None  # of an optional first argument


_HAN = "\u3400-\u9fff"
_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱ", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙₜ"
_LEXEME = re.compile(
    rf"""(?P<space>[^\S\n]+|[\u200b-\u200f\u2060-\u2064\ufeff]|&nbsp;)
    |(?P<line>\n)
    |(?P<comment>(?<!\d)%.*|%(?=[^\S\n]*$)|<!--[\s\S]{{0,2000}}?-->|^[^\S\n]*(?:```|~~~).*
        |/\*.{{0,500}}?\*/|(?<!\S)//.*|(?<!\S)\#(?![\d{{]|\ of\b).*|^[^\S\n]*[-=_*]{{3,}}[^\S\n]*$)
    |(?P<number>[0-9]+(?:\.[0-9]+)*(?:[eE][-+]?[0-9]+(?![_0-9.]))?|(?<![\w.)}}])\.[0-9]+)
    |(?P<raised>[{_RAISED}]+)|(?P<lowered>[{_LOWERED}]+)|(?P<fraction>[¼-¾⅐-⅞])
    |(?P<word>[{_HAN}]+|(?:[^\W\d_{_HAN}{_RAISED}{_LOWERED}ᵀℝℤℕℙ𝔼¼-¾][\u0300-\u036f]*)+)
    |(?P<command>\\(?:[a-zA-Z]+|[\s\S]))
    |(?P<sign>\#[1-9]|\$\$|=[lgeLGE]=|==>|-->|<=|>=|=<|=>|==|!=|<>|:=|->|\*\*|\.{{2,4}}|.)""",
    re.VERBOSE | re.MULTILINE,
)
# Full-width forms, as Chinese keyboards give them. Lengths stay, so spans do too.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {ord("\r"): ord(" ")}
_DEFINERS = frozenset(
    ("\\newcommand", "\\renewcommand", "\\providecommand", "\\DeclareMathOperator", "\\def")
)


def _lexemes(text: str) -> list[Lexeme]:
    return [
        Lexeme(found.lastgroup or "", found[0], *found.span())
        for found in _LEXEME.finditer(text)
        if found.lastgroup != "comment"
    ]


# Standard commands that are simplest to rewrite, and macros so common that excerpts leave out
# their definitions.
_BUILT_IN = {
    "\\underset": (2, "#2_{#1}"),
    "\\overset": (2, "#2"),
    "\\stackrel": (2, "#2"),
    "\\textcolor": (2, "#2"),
    "\\multicolumn": (3, "#3"),
    "\\intertext": (1, r"\\ \text{#1} \\"),
    "\\shortintertext": (1, r"\\ \text{#1} \\"),
    "\\addConstraint": (2, r"\\ #1 #2 \quad"),
    "\\norm": (1, r"\lVert #1\rVert"),
    "\\abs": (1, r"\lvert #1\rvert"),
    "\\floor": (1, r"\lfloor #1\rfloor"),
    "\\ceil": (1, r"\lceil #1\rceil"),
    **{f"\\{name}": (0, rf"\mathbb{{{name[0]}}}") for name in ("R", "RR", "Z", "ZZ", "N", "NN")},
    **{f"\\{name}": (0, r"\mathbb{R}") for name in ("reals", "Reals")},
    **{f"\\{name}": (0, r"\mathbb{E}") for name in ("E", "EE", "Expect")},
    **{f"\\{name}": (0, r"\text{s.t.}") for name in ("st", "subjectto", "subjto", "suchthat")},
    **{
        f"\\{name}": (0, r"\min")
        for name in ("minimize", "Min", "minimise", "Minimize", "Minimise", "mini")
    },
    **{
        f"\\{name}": (0, r"\max")
        for name in ("maximize", "Max", "maximise", "Maximize", "Maximise", "maxi")
    },
    "\\argmin": (0, r"\arg\min"),
    "\\argmax": (0, r"\arg\max"),
    "\\llbracket": (0, "[["),
    "\\rrbracket": (0, "]]"),
    "\\T": (0, r"\top"),
}


class Scanner:
    """A stream of lexemes, into which arguments and macro bodies can be put back."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"The text is longer than the limit of {MAX_CHARACTERS:,} characters.")
        self.pending = _lexemes(text.translate(_NARROW))[::-1]
        self.macros: dict[str, Macro] = {}
        self.definitions: list[Span] = []
        self.added = 0
        self.closed_at = 0  # the end of the braces last read

    def next(self) -> Lexeme | None:
        while self.pending:
            lexeme = self.pending.pop()
            if lexeme.kind != "command":
                return lexeme
            if lexeme.text in _DEFINERS:
                self._define(lexeme)
            elif lexeme.text in self.macros:
                self.expand(self.macros[lexeme.text], lexeme)
            elif lexeme.text in _BUILT_IN:
                count, body = _BUILT_IN[lexeme.text]
                self.expand(Macro(count, _lexemes(body)), lexeme)
            else:
                return lexeme
        return None

    def put_back(self, lexemes: list[Lexeme]) -> None:
        self.pending += lexemes[::-1]

    def peek(self, skip_spaces: bool = True) -> str:
        while skip_spaces and self.pending and self.pending[-1].kind == "space":
            self.pending.pop()
        return self.pending[-1].text if self.pending else ""

    def accept(self, text: str) -> bool:
        """Take the very next lexeme if it is `text`."""
        return self.peek(skip_spaces=False) == text and bool(self.pending.pop())

    def optional(self) -> list[Lexeme] | None:
        return self._until("[", "]") if self.peek(skip_spaces=False) == "[" else None

    def argument(self, owner: Lexeme) -> list[Lexeme]:
        """The content of the next braces, or else the next character."""
        while self.peek() == "\n":
            self.pending.pop()
        if self.peek() in ("", "}"):
            raise InputError(f"{owner.text} lacks its argument.", Span(owner.start, owner.end))
        if self.peek() == "{":
            return self._until("{", "}")
        kind, text, start, end = self.pending.pop()
        if kind in ("word", "number") and len(text) > 1:
            self.pending.append(Lexeme(kind, text[1:], min(start + 1, end), end))
            return [Lexeme(kind, text[0], start, min(start + 1, end))]
        return [Lexeme(kind, text, start, end)]

    def _until(self, opener: str, closer: str) -> list[Lexeme]:
        first, depth = self.pending.pop(), 1
        inside: list[Lexeme] = []
        while self.pending:
            lexeme = self.pending.pop()
            depth += (lexeme.text == opener) - (lexeme.text == closer)
            if not depth:
                self.closed_at = lexeme.end
                # Nested arguments are scanned again at each level, which must stay bounded too.
                self._spend(len(inside) // 20, first)
                return inside
            inside.append(lexeme)
        raise InputError(f"This {opener} is never closed.", Span(first.start, first.end))

    def _define(self, command: Lexeme) -> None:
        self.accept("*")
        name = "".join(lexeme.text for lexeme in self.argument(command)).strip()
        count = 0
        while self.peek().startswith("#") and self.pending.pop():
            count += 1
        if declared := self.optional():
            count = int(declared[0].text) if re.fullmatch("[0-9]", declared[0].text) else 0
        default = self.optional()
        self.closed_at = command.end
        body = self.argument(command)
        if command.text == "\\DeclareMathOperator":
            body = [*_lexemes("\\operatorname{"), *body, *_lexemes("}")]
        self.macros[name] = Macro(count, body, default)
        self.definitions.append(Span(command.start, self.closed_at))

    def expand(self, macro: Macro, use: Lexeme) -> None:
        arguments = []
        if macro.arity:
            self.accept("*")
        if macro.default is not None:
            arguments.append(self.optional() or macro.default)
        while len(arguments) < macro.arity:
            arguments.append(self.argument(use))
        result: list[Lexeme] = []
        for lexeme in macro.body:
            number = int(lexeme.text[1]) if re.fullmatch("#[1-9]", lexeme.text) else 0
            here = [Lexeme(lexeme.kind, lexeme.text, use.start, use.end)]
            piece = arguments[number - 1] if 0 < number <= len(arguments) else here
            self._spend(len(piece), use)
            result += piece
        self._spend(1, use)
        self.put_back(result)

    def rewrite(self, count: int, body: str, use: Lexeme) -> None:
        self.expand(Macro(count, _lexemes(body)), use)

    def _spend(self, amount: int, use: Lexeme) -> None:
        self.added += amount
        if self.added > MAX_EXPANSION:
            raise InputError(
                f"{use.text} expands past the limit of {MAX_EXPANSION:,} tokens. "
                "Does a macro use itself?",
                Span(use.start, use.end),
            )
