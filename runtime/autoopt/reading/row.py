"""A line that has been read, with its place on the page and the reading chosen for it."""

import functools
from collections.abc import Callable

from autoopt import notation
from autoopt.reading.content import SIGNS, Content, Role, content_of
from autoopt.reading.decoding import REACH
from autoopt.reading.recognition import Recognition, Tokens
from autoopt.reading.sheet import Sheet
from autoopt.transcript import Box

_PER_TOKEN = 0.3  # both heads would rather drop a faint sign than guess at it
_UNGRAMMATICAL = -5.0
_ROLE_PRIORS = {Role.FRAGMENT: -2.5, Role.WORDS: -1.0, Role.NOTE: -1.0}


@functools.lru_cache(maxsize=4096)
def is_grammatical(content: Content) -> bool:
    wraps = content.tokens[-1:] in [(sign,) for sign in SIGNS]
    return notation.is_row(content.latex + " 1" * wraps)


def _grammar_prior(content: Content) -> float:
    if content.role in (Role.OBJECTIVE, Role.STATEMENT):
        return 0.0 if is_grammatical(content) else _UNGRAMMATICAL
    return _ROLE_PRIORS.get(content.role, 0.0)


class Row:
    """`odds` are the readings' log-probabilities, given the ink, the grammar and the other rows.

    Positions are in digit heights, with the page's slant removed.
    """

    def __init__(self, sheet: Sheet, recognition: Recognition) -> None:
        self.sheet, self.recognition = sheet, recognition
        line = self.line = recognition.line
        self.left, start = sheet.level(*line.points[0])
        self.right, end = sheet.level(*line.points[-1])
        self.middle = (start + end) / 2
        self.top = self.middle - line.above / sheet.digit
        self.bottom = self.middle + line.below / sheet.digit
        self.choose()

    def choose(self, prior: Callable[[Content], float] = lambda content: 0.0) -> None:
        self.odds: dict[Tokens, float] = {}
        scores = {t: score + _PER_TOKEN * len(t) for t, score in self.recognition.scores.items()}
        for tokens, score in sorted(scores.items(), key=lambda item: -item[1]):
            # No prior is positive, so the rest cannot catch up.
            if self.odds and score < max(self.odds.values()) - REACH:
                break
            content = content_of(tokens)
            self.odds[tokens] = score + _grammar_prior(content) + prior(content)
        self.reading: Tokens = max(self.odds, key=self.odds.__getitem__)
        self.content = content_of(self.reading)

    @property
    def role(self) -> Role:
        return self.content.role

    @property
    def is_sound(self) -> bool:
        return self.role not in (Role.OBJECTIVE, Role.STATEMENT) or is_grammatical(self.content)

    @property
    def is_displayed(self) -> bool:
        """Whether it is mathematics set by itself, and no part of a sentence."""
        return self.is_sound and self.content.words < 4 and len(self.content.tokens) > 3

    @property
    def box(self) -> Box:
        return self.sheet.box_of(self.line)

    def is_level_with(self, other: "Row") -> bool:
        first, second = sorted((self, other), key=lambda row: row.left)
        apart = self.sheet is other.sheet and first.right < second.left + 1
        if apart and second.left - first.right < 8:
            return first.line.is_level_with(second.line)
        return apart and abs(self.middle - other.middle) < 0.75
