"""The running text of a page, for word problems."""

import math
import re
from collections.abc import Iterable, Iterator

from autoopt.reading import layout, vocabulary
from autoopt.reading.content import Role
from autoopt.reading.doubts import TEMPERATURE, THRESHOLD, ink_box
from autoopt.reading.recognition import Tokens
from autoopt.reading.row import Row
from autoopt.transcript import Doubt, Span

_PLAIN = {"{,}": ",", r"\%": "%", r"\$": "$", r"\le": " ≤ ", r"\ge": " ≥ ", r"\times": "×"}
_PLAIN |= {vocabulary.TEXT: " ", "}": " ", r"\quad": " ", vocabulary.NOTE: "", "}{": "/"}
_PLAIN |= {r"\max": " maximize ", r"\min": " minimize ", vocabulary.SUBJECT_TO: " subject to "}
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_CLOSE = TEMPERATURE * math.log(THRESHOLD)


def _pieces(tokens: Tokens) -> list[str]:
    return [_PLAIN.get(token, token if len(token) == 1 else "") for token in tokens]


def _plain(tokens: Tokens) -> str:
    return re.sub(r" (?=[.,;:?])", "", " ".join("".join(_pieces(tokens)).split()))


def running_text(rows: Iterable[Row]) -> tuple[str, tuple[Doubt, ...]]:
    """The text in reading order, and the numbers in it that may be misread."""
    text, doubts = "", list[Doubt]()
    for row in layout.in_order(rows):
        if row.role == Role.NOTE:
            continue
        line = _plain(row.recognition.best)
        if re.search(r"[a-z]-$", text) and line[:1].islower():
            text = text[:-1]
        elif text:
            text += " "
        doubts += _doubts(row, line, len(text))
        text += line
    return text, tuple(doubts)


def _doubts(row: Row, line: str, offset: int) -> Iterator[Doubt]:
    scores, best = row.recognition.scores, row.recognition.best
    rivals = [
        _NUMBER.findall(_plain(t)) for t, score in scores.items() if score > scores[best] + _CLOSE
    ]
    digits = [i for i, token in enumerate(best) if token.isdigit()]
    for number in _NUMBER.finditer(line):
        if any(number[0] not in rival for rival in rivals):
            first, last = (sum(map(str.isdigit, line[:end])) for end in number.span())
            box = ink_box(row, best, digits[first], digits[last - 1] + 1)
            span = Span(offset + number.start(), offset + number.end())
            yield Doubt(f"The number {number[0]} may be misread.", span, box)
