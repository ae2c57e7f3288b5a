"""Runs the network on a word problem, and turns its scores into a transcript."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from autoopt.errors import InputError
from autoopt.inference import Models
from autoopt.transcript import Entity, Span, Transcript
from autoopt.words.checks import check
from autoopt.words.encoding import MOST_WORDS, Verdict, Vocabulary
from autoopt.words.linking import Scores, link
from autoopt.words.program import SURE, Concern, Program, chance
from autoopt.words.prose import is_english
from autoopt.words.quantities import Quantity, find_quantities
from autoopt.words.tags import Tagged, runs_of, viterbi
from autoopt.words.tokens import Word, characters, split_words
from autoopt.words.writing import write

_MOST_CHARACTERS = 200 * MOST_WORDS


@lru_cache(4)
def read_vocabulary(path: Path) -> Vocabulary:
    return Vocabulary(json.loads(path.read_text(encoding="utf-8")))


@dataclass(frozen=True)
class Analysis:
    """A text with the network's view of it."""

    text: str
    words: list[Word]
    quantities: list[Quantity]
    tagged: list[Tagged]
    scores: Scores

    def entities(self) -> tuple[Entity, ...]:
        return tuple(Entity(label, characters(self.words, run)) for label, run in self.tagged)

    def transcript(self) -> Transcript:
        return replace(write(self.program(), self.text, self.words), entities=self.entities())

    def program(self) -> Program:
        program = link(
            [word.text for word in self.words], self.quantities, self.tagged, self.scores
        )
        linear = chance(float(self.scores.verdicts[Verdict.LINEAR]))
        if program is None or not self.quantities or (linear < 0.5 and not program.rows):
            raise InputError(
                "This text does not read as a linear program: it needs things to decide on, "
                "numbers for them, and something to maximize or minimize."
            )
        everything = range(len(self.words))
        if linear < SURE:
            message = (
                "This may not be a linear program of a kind that can be read from words. "
                "Check the whole model."
            )
            program.concerns.append(Concern(message, everything, linear))
        program.concerns += check(program, self.text, self.words, self.quantities, self.tagged)
        return program


@dataclass(frozen=True)
class Reader:
    """A vocabulary and a network, which takes `[1, words, columns]` and gives the `Scores`."""

    vocabulary: Vocabulary
    network: Callable[[np.ndarray], list[np.ndarray]]

    @classmethod
    def of(cls, models: Models) -> "Reader":
        network = models.network("words/student")
        vocabulary = read_vocabulary(models.path("words/vocabulary.json"))
        return cls(vocabulary, lambda encoded: network.run(words=encoded))

    def analyse(self, text: str) -> Analysis:
        words = split_words(text[:_MOST_CHARACTERS])
        if len(words) > MOST_WORDS or len(text) > _MOST_CHARACTERS:
            raise InputError(
                f"A word problem can have at most {MOST_WORDS} words, numbers and punctuation "
                "marks. Give one problem at a time, or shorten it.",
                Span(words[:MOST_WORDS][-1].end if words else 0, len(text)),
            )
        if not words:
            raise InputError("The text is empty.")
        if not is_english(text):
            raise InputError("This text does not seem to be in English, and only English is read.")
        texts = [word.text for word in words]
        quantities = find_quantities(texts)
        outputs = self.network(self.vocabulary.encode(texts, quantities)[None])
        scores = Scores(*(output[0] for output in outputs))
        return Analysis(text, words, quantities, runs_of(viterbi(scores.tags[1:-1])), scores)
