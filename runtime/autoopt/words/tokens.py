"""Splits a text into words, the way the NL4Opt competition's files are split."""

import re
from typing import NamedTuple

from autoopt.transcript import Span

_WORD = re.compile(
    r"""
      can(?=not\b) | [^\W\d_]+(?=n['’]t\b) | n['’]t\b | ['’](?:s|re|ve|ll|d|m)\b
    | (?:mrs?|ms|dr|st|inc|co|ltd|vs|e\.g|i\.e)\.
    | (?:rs|usd|eur|gbp|inr)(?=\d)
    | \d+(?:st|nd|rd|th)\b | \dd\b
    | \d+/\d+ | \d{1,3}(?:,\d\d)*(?:,\d{3})+(?:\.\d+)?(?!\d) | \d+(?:\.\d+)? | (?<![\w.])\.\d+
    | [^\W\d_¼-¾⅐-⅞][^\W_]*
    | \S
    """,
    re.IGNORECASE | re.VERBOSE,
)


class Word(NamedTuple):
    """A word, number or punctuation mark, and where it stands in the text."""

    text: str
    start: int
    end: int


def split_words(text: str) -> list[Word]:
    """Line breaks and spacing leave no trace, so wrapped text reads like unwrapped text."""
    return [Word(match[0], match.start(), match.end()) for match in _WORD.finditer(text)]


def split_texts(text: str) -> list[str]:
    """The same words without their places."""
    return _WORD.findall(text)


def characters(words: list[Word], run: range) -> Span:
    """The place of a run of words in their text."""
    return Span(words[run[0]].start, words[run[-1]].end)
