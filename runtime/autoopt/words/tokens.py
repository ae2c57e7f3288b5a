"""Splits a text into words, the way the NL4Opt competition's files are split."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from autoopt.transcript import Span
from autoopt.words.quantities import SMALL, TENS

_Rewrite = Callable[[re.Match[str]], str]

_WORD = re.compile(
    r"""(
      can(?=not\b) | [^\W\d_]+(?=n['’]t\b) | n['’]t\b | ['’](?:s|re|ve|ll|d|m)\b
    | (?:mrs?|ms|dr|st|inc|co|ltd|vs|e\.g|i\.e)\.
    | (?:rs|usd|eur|gbp|inr)(?=\d)
    | \d+(?:st|nd|rd|th)\b | \dd\b
    | \d+/\d+ | \d{1,3}(?:,\d\d)*(?:,\d{3})+(?:\.\d+)?(?!\d) | \d+(?:\.\d+)? | (?<![\w.])\.\d+
    | [^\W\d_¼-¾⅐-⅞][^\W_]*
    | [^\s\0]
    ) \0*""",
    re.IGNORECASE | re.VERBOSE,
)
DECIMAL_COMMA = re.compile(r"(?<![\d,.])(\d+)(?:,|\{,\})(\d\d?)(?!\d|,\d)")
_SIGNS = {"le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "pounds": "£", "euro": "€", "times": "×"}


def _joined(match: re.Match[str]) -> str:
    return match[0] if match[1].lower() in (*SMALL, *TENS) else match[1] + match[2]


# What a file's format adds to the words. A replacement is padded to the length of what it replaces,
# with NUL if it is a word and otherwise with spaces, so that every word keeps its place.
_REWRITES: list[tuple[re.Pattern[str], _Rewrite]] = [
    (re.compile(pattern), rewrite)
    for pattern, rewrite in (
        (r"(?<![\\\w])\$((?:\\\$|[\w{},./\\%]){0,40}[\w}%])\$(?!\d)", lambda m: f" {m[1]} "),
        (
            r"(?<![\d.])\d{1,3}(?:(?:\{,\}|\\,|[’'\xa0\u2009\u202f])\d{3}(?!\d))+(?:\.\d+)?",
            lambda m: re.sub(r"[^\d.]", "", m[0]),
        ),
        (r"\\[dt]?frac(?:\{(\d+)\}\{(\d+)\}|(\d)(\d))", lambda m: f"{m[1] or m[3]}/{m[2] or m[4]}"),
        (DECIMAL_COMMA.pattern, lambda m: f"{m[1]}.{m[2]}"),
        (r"\b([A-Za-z]{2,})(?:-[ \r]*\n\s*|\xad\s*)([a-z]{2,})", _joined),
        (
            r"\\(?:begin|end|documentclass|usepackage|label)(?:\[[^]\n]{0,80}\])?\{[^}\n]{0,80}\}",
            lambda m: "",
        ),
        (r"\\([A-Za-z]+)", lambda m: _SIGNS.get(m[1], "")),
        (r"\\[,;!()[\]]?|[*{}~`\u200b-\u200f\ufeff]", lambda m: ""),
        (r"\bRs\.(?=\s?\d)", lambda m: "Rs "),
        (r"[\u2010\u2011]", lambda m: "-"),
    )
]


class Word(NamedTuple):
    """A word, number or punctuation mark, and where it stands in the text."""

    text: str
    start: int
    end: int


def _padded(rewrite: _Rewrite, match: re.Match[str]) -> str:
    new = rewrite(match)
    return new.ljust(len(match[0]), "\0" if new else " ")


def split_words(text: str) -> list[Word]:
    """Line breaks, spacing, and the markup of LaTeX and Markdown leave no trace."""
    for pattern, rewrite in _REWRITES:
        text = pattern.sub(partial(_padded, rewrite), text)
    return [Word(match[1], match.start(), match.end()) for match in _WORD.finditer(text)]


def split_texts(text: str) -> list[str]:
    """The words of a text that has no markup, without their places."""
    return _WORD.findall(text)


def characters(words: list[Word], run: range) -> Span:
    """The place of a run of words in their text."""
    return Span(words[run[0]].start, words[run[-1]].end)


def sentence_around(words: Sequence[str], place: int) -> range:
    ends = [i + 1 for i, word in enumerate(words) if word in ".?!"]
    start = max((end for end in ends if end <= place), default=0)
    return range(start, min((end for end in ends if end > place), default=len(words)))
