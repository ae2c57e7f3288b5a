"""Word problems: from English text to LaTeX, with each number tied to the words it came from."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from autoopt.transcript import Entity, Transcript
from autoopt.words.prose import is_prose, split, stories
from autoopt.words.tokens import split_words

if TYPE_CHECKING:
    from autoopt.inference import Models

__all__ = ["CONLL_HEADER", "conll", "entities", "formulate", "is_prose", "split", "stories"]

CONLL_HEADER = "-DOCSTART-\t_\t_\tO\n\n"
_INITIAL = re.compile(r"\b[A-Z]\.")  # one word in the competition's files, even at a sentence's end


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
    lines: list[tuple[str, str]] = []
    for word in split_words(text):
        tag = "O"
        for entity in found:
            if entity.words.start <= word.start < entity.words.end:
                tag = f"{'B' if word.start == entity.words.start else 'I'}-{entity.label}"
        if _INITIAL.match(text, max(0, word.start - 1)) and word.text == ".":
            lines[-1] = lines[-1][0] + ".", lines[-1][1]
        else:
            lines.append((word.text, tag))
    return "".join(f"{word}\t_\t_\t{tag}\n" for word, tag in lines) + "\n"
