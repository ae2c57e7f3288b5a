"""Word problems: from English text to LaTeX, with each number tied to the words it came from."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from autoopt.transcript import Entity, Transcript
from autoopt.words.prose import is_prose
from autoopt.words.tokens import split_words

if TYPE_CHECKING:
    from autoopt.inference import Models

__all__ = ["CONLL_HEADER", "conll", "entities", "formulate", "is_prose"]

CONLL_HEADER = "-DOCSTART-\t_\t_\tO\n\n"


def formulate(text: str, models: "Models") -> Transcript:
    """The linear program that `text` describes.

    Raises InputError if the text is too long, is not in English, or describes no such program.
    """
    from autoopt.words.reader import Reader

    return Reader.of(models).analyse(text).transcript()


def entities(text: str, models: "Models") -> tuple[Entity, ...]:
    """The variables, numbers and directions in `text`, under NL4Opt's labels."""
    from autoopt.words.reader import Reader

    return Reader.of(models).analyse(text).entities()


def conll(text: str, found: Iterable[Entity]) -> str:
    """One problem in the NL4Opt competition's format. A file starts with `CONLL_HEADER`."""
    found = tuple(found)
    lines = []
    for word in split_words(text):
        tag = "O"
        for entity in found:
            if entity.words.start <= word.start < entity.words.end:
                tag = f"{'B' if word.start == entity.words.start else 'I'}-{entity.label}"
        lines.append(f"{word.text}\t_\t_\t{tag}\n")
    return "".join(lines) + "\n"
