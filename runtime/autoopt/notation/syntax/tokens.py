"""Tokens, and the notes that every stage adds to while it reads them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from autoopt.notation.syntax.vocabulary import CLOSERS, OPENERS
from autoopt.transcript import Alternative, Doubt, Span, Suggestion

# How far a token stands from the one before it.
TOUCHING, SPACED, CELL, WIDE = range(4)
BREAKS = ("row", "line", "edge", "begin", "end")


@dataclass(slots=True)
class Token:
    kind: str
    text: str
    start: int
    end: int
    gap: int = TOUCHING
    upright: bool = False  # set as text, not as mathematics
    outside: bool = False  # in a document's running text
    worded: bool = False  # a keyword or name that was written as a word
    run: bool = False  # a letter that was typed in one word with the letter before

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    def but(self, kind: str, text: str = "", gap: int = TOUCHING) -> "Token":
        """Another token at the same place."""
        return Token(kind, text, self.start, self.end, gap, self.upright, self.outside)


def extent(tokens: Sequence[Token]) -> Span:
    return Span(min(token.start for token in tokens), max(token.end for token in tokens))


def top_level(tokens: Sequence[Token], start: int = 0) -> Iterator[tuple[int, Token]]:
    """The tokens outside all brackets, up to the end of the bracket that `start` lies in."""
    depth = 0
    for position in range(start, len(tokens)):
        token = tokens[position]
        if token.kind in CLOSERS:
            depth -= 1
            if depth < 0:
                return
        elif not depth:
            yield position, token
        depth += token.kind in OPENERS


def closing(tokens: Sequence[Token], opener: int) -> int:
    """Where the bracket at `opener` closes, or the length if it never does."""
    depth = 0
    for position in range(opener, len(tokens)):
        kind = tokens[position].kind
        depth += (kind in OPENERS) - (kind in CLOSERS)
        if not depth:
            return position
    return len(tokens)


def has(tokens: Sequence[Token], *kinds: str) -> bool:
    """Whether a token of one of these kinds stands outside all brackets."""
    return any(token.kind in kinds for _, token in top_level(tokens))


@dataclass
class Notes:
    """What the reader of a formulation should know, beside the model itself."""

    text: str
    doubts: list[Doubt] = field(default_factory=list)
    suggestions: list[Suggestion] = field(default_factory=list)

    def doubt(self, message: str, span: Span, *alternatives: str) -> None:
        doubt = Doubt(message, span, alternatives=tuple(map(Alternative, alternatives)))
        if doubt not in self.doubts[-50:]:
            self.doubts.append(doubt)

    def source(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def quote(self, span: Span) -> str:
        words = " ".join(self.source(span).split())
        return f'"{words if len(words) <= 60 else words[:57] + "..."}"'


def kind_at(tokens: list[Token], position: int) -> str:
    return tokens[position].kind if 0 <= position < len(tokens) else "row"


def merged(tokens: list[Token], kind: str, text: str) -> Token:
    token = tokens[0].but(kind, text, tokens[0].gap)
    token.end = max(part.end for part in tokens)
    return token
