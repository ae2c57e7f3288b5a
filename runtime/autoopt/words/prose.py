"""Tells prose from mathematics, and English from other languages, without loading a model."""

import re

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
_ENGLISH = frozenset(  # noqa: SIM905
    "the of and to is are each per at has have be can must for how many much with that it its "
    "from by on than should what which requires least most".split()
)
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
    return sum(word in _ENGLISH for word in words) >= _ENGLISH_SHARE * len(words)
