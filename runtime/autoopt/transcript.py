"""LaTeX with its ties to the source and its doubts: what one stage hands to the next."""

from dataclasses import dataclass
from typing import NamedTuple


class Span(NamedTuple):
    """The characters `text[start:end]`."""

    start: int
    end: int


class Box(NamedTuple):
    """A rectangle in the pixels of a picture, or of the page with that index in a document."""

    left: int
    top: int
    right: int
    bottom: int
    page: int = 0


@dataclass(frozen=True)
class Alternative:
    """Text that can replace a doubt's span. `changes_answer` is None until it has been tried."""

    latex: str
    probability: float | None = None
    changes_answer: bool | None = None


@dataclass(frozen=True)
class Doubt:
    """Something that a person should check, with the likeliest alternative first."""

    message: str
    span: Span
    box: Box | None = None
    alternatives: tuple[Alternative, ...] = ()
    words: Span | None = None  # the place in a word problem's text


@dataclass(frozen=True)
class Suggestion:
    """An optional change to a model that was read with confidence: `latex` replaces `span`."""

    message: str
    span: Span
    latex: str


@dataclass(frozen=True)
class Origin:
    """Where a span of the LaTeX came from: a box in a picture, or words of a word problem."""

    span: Span
    box: Box | None = None
    words: Span | None = None


@dataclass(frozen=True)
class Entity:
    """Words of a word problem and their role, such as VAR or LIMIT."""

    label: str
    words: Span


@dataclass(frozen=True)
class Transcript:
    """One formulation as LaTeX."""

    latex: str
    doubts: tuple[Doubt, ...] = ()
    origins: tuple[Origin, ...] = ()
    left_out: tuple[Box, ...] = ()  # writing nearby that is no part of the formulation
    text: str = ""  # the word problem, if it was one
    entities: tuple[Entity, ...] = ()
