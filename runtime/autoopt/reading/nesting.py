"""Which tokens may come next, so that every group that a reading opens is closed in its own way."""

import functools

import numpy as np

from autoopt.reading.vocabulary import BEGINS, END, ENDS, GROUPS, INDEX, TEXT, TOKENS

Awaited = tuple[str, ...]  # what ends each open group, the innermost last

_IN_TEXT = "text"
_AWAITS = dict.fromkeys(GROUPS, "}") | dict(zip(BEGINS, ENDS, strict=True))
_AWAITS |= {r"\frac{": "}{", r"\sqrt[": "]{", TEXT: _IN_TEXT}
_ENDINGS = {END, "}", "}{", "]{", *ENDS}


def after(awaited: Awaited, token: int) -> Awaited:
    name = TOKENS[token]
    if name in _AWAITS:
        return (*awaited, _AWAITS[name])
    if name in ("}{", "]{"):
        return (*awaited[:-1], "}")
    return awaited[:-1] if name in _ENDINGS else awaited


def forbidden(awaited: Awaited) -> np.ndarray:
    """A mask over the tokens."""
    return _forbidden(awaited[-1] if awaited else END)


@functools.cache
def _forbidden(ending: str) -> np.ndarray:
    if ending == _IN_TEXT:
        allowed = {token for token in TOKENS if len(token) == 1} | {r"\%", r"\$"}
    else:
        allowed = set(TOKENS) - _ENDINGS - {" ", *(() if ending in ENDS else ("&", "\\\\"))}
        allowed.add(ending)
    return np.array([token not in allowed for token in INDEX])
