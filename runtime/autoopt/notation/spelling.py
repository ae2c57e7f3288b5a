"""A symbol's name as people see it, and as they may spell it in data."""

import re
from functools import lru_cache

from autoopt.notation.syntax.vocabulary import GREEK

_FONTS = re.compile(r"\\(?:math(?:it|rm|bf|sf)|text(?:rm|it|bf)?|boldsymbol|bm|vec)(?![a-z])")
_SAME = {"overline": "bar", "widehat": "hat", "widetilde": "tilde", "prime": "'", "ast": "*"}


@lru_cache(maxsize=4096)
def spelling(name: str) -> str:
    """The same for "\\overline{r}" and "\\bar r", or for "x1", "x_1" and "x_{1}"."""
    name = _FONTS.sub("", "".join(GREEK.get(letter, letter) for letter in name))
    name = re.sub(r"\\(?:var)?([a-zA-Z]+)", lambda found: _SAME.get(found[1], found[1]), name)
    name = re.sub(r"[\\{}$\s]", "", name)
    name = re.sub(r"^([^\W\d_]+)(\d+)$", r"\1_\2", name)
    return re.sub(r"(_[^^]*)(\^.*)", r"\2\1", name)


def shown(latex: str) -> str:
    """The name without the font of words, and without braces around one character."""
    latex = re.sub(r"\\math(?:it|normal)\{([^{}]*)\}", r"\1", latex).replace("\\_", "_")
    return re.sub(r"([_^])\{([^{}])\}", r"\1\2", latex)
