"""What the words in a row mean to the grammar, allowing for a misread letter or two."""

import difflib
import functools
import itertools
import re
from typing import NamedTuple

from autoopt.notation.syntax.vocabulary import PHRASES, SHORT_WORDS


class Phrase(NamedTuple):
    """`kind` and `meaning` are the grammar's, or empty for a word that it does not know."""

    words: str
    kind: str = ""
    meaning: str = ""


_LONGEST = 4  # words in a phrase
_MENDED = [key for key, (kind, _) in PHRASES.items() if kind in ("sense", "st", "domain")]
_DOMAINS = {">=": "nonnegative", "<=": "nonpositive", ">": "positive", "<": "negative"}


@functools.lru_cache(maxsize=1024)
def phrases(text: str) -> tuple[Phrase, ...]:
    """The text, split so that each known phrase is as long as it can be."""
    words = re.findall(r"[A-Za-z]+|\d+", text)
    found: list[Phrase] = []
    while words:
        runs = [words[:count] for count in range(min(_LONGEST, len(words)), 0, -1)]
        near = map(_mended, runs[-2:] if len(words) <= _LONGEST else [])  # keywords end a text
        known = (_exact(run) for run in runs if len(words) > 1 or found or len(run[0]) > 1)
        phrase = next(filter(None, itertools.chain(known, near)), None)
        count, entry = phrase or (1, Phrase(words[0]))
        found.append(entry)
        del words[:count]
    return tuple(found)


def _exact(run: list[str]) -> tuple[int, Phrase] | None:
    key = "".join(run).lower()
    entry = PHRASES.get(key) or SHORT_WORDS.get(key)
    return (len(run), Phrase(" ".join(run), *entry)) if entry else None


def _mended(run: list[str]) -> tuple[int, Phrase] | None:
    key = "".join(run).lower()
    close = difflib.get_close_matches(key, _MENDED, 1, 0.8 if len(key) > 4 else 0.85)
    if not close or (len(run) > 1 and any(_exact([word]) for word in run if len(word) > 3)):
        return None
    kind, meaning = PHRASES[close[0]]
    return len(run), Phrase(_DOMAINS.get(meaning, meaning), kind, meaning)
