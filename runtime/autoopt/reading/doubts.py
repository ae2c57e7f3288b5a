"""Where another reading of a row is likely enough for a person to look."""

import difflib
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from autoopt.reading import vocabulary
from autoopt.reading.agreement import body
from autoopt.reading.content import Content, content_of, text_of
from autoopt.reading.keywords import phrases
from autoopt.reading.recognition import Tokens
from autoopt.reading.row import Row, is_grammatical
from autoopt.transcript import Alternative, Box, Doubt, Span

TEMPERATURE = 1.3  # real ink is less predictable than the synthetic pages of training
THRESHOLD = 0.1  # the probability of the alternatives at one place that makes a doubt
ILLEGIBLE = -3.0  # the log-probability, from the ink alone, below which a whole row is in doubt
_MOST_ALTERNATIVES = 4

_ALIKE = {"*": "", r"\times": "", r"\cdot": "", "{,}": ".", r"\quad": ",", ";": ",", r"\top": "T"}
_ALIKE |= {vocabulary.SUBJECT_TO: "", "[": "(", "]": ")"}


def meaning(content: Content) -> str:
    """Equal for readings that state the same thing in different signs."""
    senses = [token for token in content.tokens if token in vocabulary.SENSES]
    parts = [
        "".join(p.kind + (p.meaning if p.kind else p.words) for p in phrases(text))
        if (text := text_of(token))
        else _ALIKE.get(token, token)
        for token in (*senses, *body(content))
    ]
    return "".join(parts).replace(",,", ",").replace(",\\forall", "\\forall").strip(",")


def probabilities(row: Row) -> dict[Tokens, float]:
    """The probability of each meaning that the row may have, under its likeliest reading."""
    groups: dict[str, list[Tokens]] = defaultdict(list)
    for tokens in sorted(row.odds, key=row.odds.__getitem__, reverse=True):
        groups[meaning(content_of(tokens))].append(tokens)
    top = row.odds[row.reading]
    weights = {
        same[0]: sum(math.exp((row.odds[tokens] - top) / TEMPERATURE) for tokens in same)
        for same in groups.values()
    }
    total = sum(weights.values())
    return {tokens: weight / total for tokens, weight in weights.items()}


def legibility(row: Row) -> float:
    """The log-probability of the chosen meaning from the ink alone, whatever the letters' case."""
    own, scores = meaning(row.content).lower(), row.recognition.scores
    same = [score for t, score in scores.items() if meaning(content_of(t)).lower() == own]
    return float(np.logaddexp.reduce(same))


def row_doubts(row: Row, offset: int) -> Iterator[Doubt]:
    """The doubts about a row whose LaTeX starts at `offset`."""
    own = row.content.tokens
    pieces = vocabulary.spell(own)
    places: dict[tuple[int, int], list[Alternative]] = defaultdict(list)
    for tokens, probability in probabilities(row).items():
        is_sound = is_grammatical(content_of(tokens)) or not row.is_sound
        if tokens != row.reading and probability > (THRESHOLD / 20 if is_sound else THRESHOLD):
            start, end, other = _difference(own, content_of(tokens).tokens)
            latex = "".join(vocabulary.spell(other))
            latex += " " * (
                latex[-1:].isalpha()
                and "\\" in latex
                and pieces[end - 1][-1] != " "
                and end < len(own)
            )
            places[start, end].append(Alternative(latex, round(probability, 3)))

    def doubt(message: str, start: int, end: int, others: Sequence[Alternative] = ()) -> Doubt:
        text = "".join(pieces[start:end])
        first = offset + len("".join(pieces[:start])) + len(text) - len(text.lstrip())
        span = Span(first, first + len(text.strip()))
        return Doubt(message, span, _box(row, start, end), tuple(others[:_MOST_ALTERNATIVES]))

    def weight(place: tuple[int, int]) -> float:
        return sum(alternative.probability or 0 for alternative in places[place])

    is_illegible = legibility(row) < ILLEGIBLE
    doubted = [place for place in sorted(places) if weight(place) > THRESHOLD]
    if not doubted and places and (sum(map(weight, places)) > THRESHOLD or is_illegible):
        doubted = [max(places, key=weight)]
    for place in doubted:
        yield doubt("This may be misread.", *place, places[place])
    if not doubted and is_illegible:
        yield doubt("This row is hard to read.", 0, len(own))
    for i, token in enumerate(own):
        if token == vocabulary.UNKNOWN:
            yield doubt("This sign is not one that the reader knows.", i, i + 1, [Alternative("")])


def _difference(own: Tokens, other: Tokens) -> tuple[int, int, Tokens]:
    """The shortest part of `own` that can be typeset alone and holds every difference."""
    matcher = difflib.SequenceMatcher(None, own, other, autojunk=False)
    changes = [change for change in matcher.get_opcodes() if change[0] != "equal"]
    start, tail = changes[0][1], len(own) - changes[-1][2]
    # A number is shown whole, and a subscript with its letter.
    while start > 0 and not all(_may_cut(tokens, start) for tokens in (own, other)):
        start -= 1
    while tail > 0 and (
        start == len(own) - tail or not all(_may_cut(t, len(t) - tail) for t in (own, other))
    ):
        tail -= 1
    if start == len(own) and start:
        start = max(i for i in range(start) if _may_cut(own, i))
    return start, len(own) - tail, other[start : len(other) - tail]


def _may_cut(tokens: Tokens, at: int) -> bool:
    if at in (0, len(tokens)):
        return True
    opened = sum(token in (*vocabulary.GROUPS, *vocabulary.BEGINS) for token in tokens[:at])
    closed = sum(token in ("}", *vocabulary.ENDS) for token in tokens[:at])
    in_number = all(token.isdigit() or token in (".", "{,}") for token in tokens[at - 1 : at + 1])
    return opened == closed and not in_number and tokens[at] not in vocabulary.SCRIPTS


def _box(row: Row, start: int, end: int) -> Box:
    sources = row.content.sources
    if end - start == len(sources) or set(vocabulary.BEGINS).intersection(row.reading):
        return row.box
    last = sources[end] if end < len(sources) else len(row.reading)
    return ink_box(row, row.reading, sources[start], max(last, sources[start] + 1))


def ink_box(row: Row, reading: Tokens, start: int, end: int) -> Box:
    """Where some tokens of a reading are in the picture."""
    xs, digit = np.append(row.recognition.places(reading), row.line.right), row.line.digit
    left, right = xs[start:end].min() - 0.85 * digit, xs[start:end].max() + 0.5 * digit
    if reading[end - 1] in (*vocabulary.SENSES, vocabulary.SUBJECT_TO):  # one token, many letters
        right = max(right, xs[end] - digit)
    return row.sheet.box(row.line.outline(left, right, 0.2))
