"""A place in a row of tokens."""

from collections.abc import Iterator

from autoopt.errors import InputError
from autoopt.notation.syntax.tokens import WIDE, Notes, Token, closing, top_level
from autoopt.notation.syntax.vocabulary import OPENERS
from autoopt.transcript import Span

SEPARATORS = (
    ",",
    ";",
    ".",
    "and",
    "or",
    "st",
    "where",
    "forall",
    "text",
    "aside",
    "hint",
    "if",
    ":",
)
_SHOWN = {"\\}": "\\}", "close": "\\end"}


class Cursor:
    def __init__(self, tokens: list[Token], notes: Notes) -> None:
        last = tokens[-1]
        self.tokens = [*tokens, *[Token("end", "", last.end, last.end)] * 4]
        self.position = 0
        self.notes = notes

    @property
    def token(self) -> Token:
        return self.tokens[self.position]

    @property
    def kind(self) -> str:
        return self.tokens[self.position].kind

    def peek(self, offset: int = 1) -> Token:
        return self.tokens[min(self.position + offset, len(self.tokens) - 1)]

    def take(self) -> Token:
        token = self.tokens[self.position]
        self.position += token.kind != "end"
        return token

    def accept(self, *kinds: str) -> Token | None:
        return self.take() if self.tokens[self.position].kind in kinds else None

    def skip(self, *kinds: str) -> None:
        while self.tokens[self.position].kind in kinds:
            self.position += 1

    def skip_group(self) -> None:
        """Pass over one token, or a bracket with all that it holds."""
        self.position = min(closing(self.tokens, self.position) + 1, len(self.tokens) - 4)

    def close(self, opener: Token) -> None:
        if not self.accept(OPENERS.get(opener.kind, opener.kind)):
            if self.kind in ("end", "rel", "st") and opener.kind != "{":
                raise InputError(f"This {self.shown(opener)} is never closed.", opener.span)
            raise self.unexpected()

    def since(self, first: Token) -> Span:
        return Span(first.start, max(first.end, self.tokens[self.position - 1].end))

    def clause_ahead(self) -> Iterator[Token]:
        """The tokens outside brackets, from here to the next separator."""
        for position, token in top_level(self.tokens, self.position):
            if token.kind in (*SEPARATORS, "end") or position > self.position + 2000:
                return
            wide = token.gap >= WIDE and token.kind in ("name", "num")
            if wide and position > self.position and self.tokens[position - 1].kind == "num":
                return
            yield token

    def relation_ahead(self) -> bool:
        return any(token.kind in ("rel", "domain") for token in self.clause_ahead())

    def shown(self, token: Token) -> str:
        return self.notes.source(token.span).strip() or _SHOWN.get(token.kind, token.kind)

    def unexpected(self) -> InputError:
        token, last = self.token, self.tokens[self.position - 1]
        if token.kind == "end":
            return InputError(f"Something is missing after {self.shown(last)}.", last.span)
        if token.kind == "unknown":
            return InputError(f"{token.text} is not supported.", token.span)
        if token.kind in (")", "]", "\\}"):
            if self.position and last.kind in ("+", "-", "*", "/", "rel", ",", *OPENERS):
                return InputError(f"Something is missing after {self.shown(last)}.", last.span)
            return InputError(f"This {self.shown(token)} closes nothing.", token.span)
        if token.kind == "num" and last.kind == "num":
            return InputError("Two numbers have no sign between them.", self.since(last))
        return InputError(f"{self.notes.quote(token.span)} was not expected here.", token.span)
