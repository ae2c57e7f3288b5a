"""Tells prose from mathematics, English from other languages, and one problem from the next.

None of this loads a model.
"""

import re
from itertools import pairwise

_MARKUP = re.compile(
    r"\\(?:begin|end|label|mathit|mathrm|operatorname)\*?\{[^}]*\}|\\[A-Za-z]+|(?m:^\s*%.*$)"
)
_PLAIN_WORD = re.compile(r"[^\W\d_]{2,}|[\u3040-\u9fff]")
_RELATION = re.compile(r"[<>≤≥⩽⩾≦≧=]|\\(?:[lg]eq?(?:slant|q)?|[lg]t)(?![A-Za-z])")
# "max 3x", "minimize: f(x)" and "\min_x", but not "maximize the profit" or "30 min of".
_FORMAL_GOAL = re.compile(
    r"""\\(?:arg)?(?:min|max)(?![a-z])
    | \b(?:max|min)(?:imi[sz]e)?\b [\s:.}$&]* (?:\\[a-z]+\b[\s&]*)*
      (?: (?:[a-z]+\s+){0,2} [a-z]\w*(?:\([^)]*\))?\s*=
        | [-+(]*\s*[\d.]*\s*\*?\s*[a-z](?:_?\{?\d+\}?|_\w)?\s*[-+^*(/] )""",
    re.IGNORECASE | re.VERBOSE,
)
_ENGLISH = re.compile(
    "the|of|and|to|is|are|each|per|at|has|have|be|can|must|for|how|many|much|with|that|it|its"
    "|from|by|on|than|should|what|which|requires|least|most"
)
_NAMED_START = re.compile(
    r"(?im)^[ \t#*]*(?:\\[a-z]+\*?[{ ]?){0,2}"
    r"(?:problem|exercise|question|example|task|q)[ ~]?#?\d+\b"
)
_NUMBERED_START = re.compile(r"(?m)^[ \t#*]*(?:\(?\d{1,2}[.)]\**\s+(?=\W*[A-Z])|\\item\b)")
_GOAL = re.compile(
    r"(?i)maxim|minim|greatest|largest|highest|lowest|smallest|cheapest|fewest|possible"
)
_NUMBER = re.compile(r"\d[\d,.]*")
_LEAST_WORDS = 12
_ENGLISH_SHARE = 0.1


def is_prose(text: str) -> bool:
    """Whether `text` tells a problem in words. A story that also gives its model is not prose."""
    words = len(_PLAIN_WORD.findall(_MARKUP.sub(" ", text)))
    relations = len(_RELATION.findall(text))
    if words < _LEAST_WORDS or _FORMAL_GOAL.search(text):
        return False
    return words >= _LEAST_WORDS * relations and "\\sum" not in text


def is_english(text: str) -> bool:
    """Function words make up a third of an English problem, and next to none of any other."""
    words = _PLAIN_WORD.findall(text.lower())
    return sum(bool(_ENGLISH.fullmatch(word)) for word in words) >= _ENGLISH_SHARE * len(words)


def split(text: str) -> list[str]:
    """The problems of a numbered sheet. Anything else comes back whole.

    A list is left alone unless every item is a complete problem and what stands above it is a mere
    title, since the items could otherwise be one problem's conditions or follow-up questions.
    """
    for pattern in (_NAMED_START, _NUMBERED_START):
        above, *parts = _cut(text, pattern)
        if len(parts) > 1 and all(map(_is_complete, parts)) and _is_title(above):
            return parts
    return [text]


def stories(text: str) -> list[str]:
    """The complete word problems that stand under headings of their own, among other exercises."""
    return [part for part in _cut(text, _NAMED_START)[1:] if is_prose(part) and _is_complete(part)]


def _cut(text: str, heading: re.Pattern[str]) -> list[str]:
    """What stands above the first heading, then each part with its heading."""
    starts = [match.start() for match in heading.finditer(text)]
    return [text[start:end].strip() for start, end in pairwise([0, *starts, len(text)])]


def _is_complete(text: str) -> bool:
    return len(text.split()) > 30 and len(_NUMBER.findall(text)) > 3 and bool(_GOAL.search(text))


def _is_title(text: str) -> bool:
    """Whether no sentence in it has both a number and the length of a statement."""
    sentences = re.split(r"(?<=[.?!])\s|\n\s*\n|\n(?=\W*[A-Z])", _MARKUP.sub(" ", text))
    stated = (s for s in sentences if _NUMBER.search(s) and len(re.findall(r"\b[a-z]+", s)) > 3)
    return not any(stated)
