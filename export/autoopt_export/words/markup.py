"""The text format of labelled problems, and its translation into training targets.

    max whole | A [v0 van] carries [p0o 50] [N boxes] and costs $[p0a 10]. The [C budget] is
    $[wa< 200]. ...

The head has `max` or `min`, and may have `whole`, `count01` (the objective adds up variables 0 and
1), `other` (no linear program that the roles can express) and `tags` (only entities are known).
A label is a letter of `ROLES` or `PLAIN`, then the digits of "these" variables, `/` and those of
"those", the letters of its rows (`o` is the objective), and its sense.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from autoopt.words.encoding import SENSES, TERMS, WITH_TERMS, Role, Vocabulary
from autoopt.words.quantities import CURRENCIES, Quantity, find_quantities
from autoopt.words.tags import Tagged, tags_of
from autoopt.words.tokens import split_texts

MOST_VARIABLES = 8
IGNORED = -1
ROLES = {
    "p": (Role.COEFFICIENT, "PARAM"),
    "q": (Role.ADDED, "PARAM"),
    "n": (Role.SUBTRACTED, "PARAM"),
    "f": (Role.DIVISOR, "PARAM"),
    "m": (Role.MULTIPLE, "PARAM"),
    "w": (Role.WEIGHTED, "LIMIT"),
    "k": (Role.SHARED, "LIMIT"),
    "g": (Role.AVERAGE, "LIMIT"),
    "t": (Role.TOTAL, "LIMIT"),
    "e": (Role.EACH, "LIMIT"),
    "h": (Role.SHARE, "LIMIT"),
    "d": (Role.DIFFERENCE, "LIMIT"),
    "c": (Role.COMPARISON, "CONST_DIR"),
    "x": (Role.WORDING, ""),
    "u": (Role.UNUSED, ""),
}
# P and L are numbers whose role is not known.
PLAIN = {"v": "VAR", "N": "OBJ_NAME", "D": "OBJ_DIR", "C": "CONST_DIR", "P": "PARAM", "L": "LIMIT"}
MARK = re.compile(r"\[(\S+) ([^][]*)\]")
_LABEL = re.compile(r"(.)(\d*)(?:/(\d+))?([a-o]*)([<>=]?)")


class Column(IntEnum):
    """The targets of one position. Sets of variables and rows are bit masks."""

    TAG = 0
    ROLE = 1
    SENSE = 2
    NAMES = 3  # the variable that this word mentions
    THESE = 4
    THOSE = 5
    IN_ROWS = 6
    IS_ROW = 7


class Label(NamedTuple):
    letter: str
    these: int
    those: int
    rows: int
    sense: int


@cache
def read_label(code: str) -> Label:
    match = _LABEL.fullmatch(code)
    if not match or match[1] not in ROLES | PLAIN:
        raise ValueError(f"[{code} ...] is not a label")
    these, those = (sum({1 << int(digit) for digit in match[i] or ""}) for i in (2, 3))
    rows = sum({1 << (ord(letter) - ord("a")) for letter in match[4]})
    return Label(match[1], these, those, rows, SENSES.index(match[5]) if match[5] else IGNORED)


@dataclass(frozen=True)
class Example:
    """A problem as the network sees it. Row 0 of both arrays is the start mark."""

    inputs: np.ndarray
    targets: np.ndarray
    verdicts: np.ndarray
    soft_tags: np.ndarray | None = None


def plain_text(problem: str) -> str:
    return MARK.sub(r"\2", problem.partition(" | ")[2])


def parse(problem: str) -> tuple[list[str], list[str], list[tuple[Label, range]]]:
    """The head's words, the text's words, and the labelled runs among them."""
    head, _, body = problem.partition(" | ")
    parts = MARK.split(body)
    words, marks = split_texts(parts[0]), []
    for code, inside, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        start = len(words)
        words += split_texts(inside)
        marks.append((read_label(code), range(start, len(words))))
        words += split_texts(after)
    return head.split(), words, marks


def entities_of(marks: Sequence[tuple[Label, range]]) -> list[Tagged]:
    named = ((PLAIN.get(label.letter) or ROLES[label.letter][1], run) for label, run in marks)
    return [(name, run) for name, run in named if name]


def to_example(problem: str, vocabulary: Vocabulary) -> Example:
    head, words, marks = parse(problem)
    quantities = find_quantities(words)
    targets = np.zeros((len(words) + 2, len(Column)), np.int16)
    targets[:, Column.SENSE] = IGNORED
    targets[[0, -1], Column.TAG] = targets[[0, -1], Column.ROLE] = IGNORED
    body = targets[1:-1]
    body[:, Column.TAG] = tags_of(entities_of(marks), len(words))
    number_at = {place: number.words.start for number in quantities for place in number.words}
    for number in quantities:
        body[number.words.start, Column.ROLE] = _unlabelled_role(number, words)

    for label, run in marks:
        numbers = sorted({number_at[place] for place in run if place in number_at})
        if label.letter in PLAIN:
            if numbers:
                body[numbers, Column.ROLE] = IGNORED if label.letter in "PL" else Role.WORDING
            if label.these:
                body[run.start : run.stop, Column.NAMES] = label.these
            continue
        role = ROLES[label.letter][0]
        if role != Role.COMPARISON and not numbers:
            raise ValueError(f"no number in {words[run.start : run.stop]}")
        member = role in TERMS or role == Role.DIVISOR
        for place in run if role == Role.COMPARISON else numbers[:1]:
            body[place, Column.ROLE : Column.NAMES] = role, label.sense
            body[place, Column.THESE :] = (
                0 if role in WITH_TERMS else label.these,
                label.those,
                label.rows * member,
                label.rows * (not member),
            )

    counted = next((read_label("v" + word[5:]).these for word in head if word[:5] == "count"), 0)
    targets[0, [Column.THESE, Column.IS_ROW]] = counted, read_label("po").rows
    verdicts = np.array(["other" not in head, "max" in head, counted > 0, "whole" in head], np.int8)
    if "tags" in head or "other" in head:
        verdicts[1:] = IGNORED
    if "tags" in head:
        targets[:, Column.ROLE], targets[:, Column.NAMES :] = IGNORED, 0
    return Example(vocabulary.encode(words, quantities).astype(np.int16), targets, verdicts)


def _unlabelled_role(number: Quantity, words: Sequence[str]) -> Role:
    """Small bare counts are taken for wording, as in "two kinds" and "one hour at the mine"."""
    money = words[number.words.start - 1] in CURRENCIES
    small = number.value in (0, 1) or (number.value in range(7) and not number.unit)
    return Role.WORDING if small and not money and not number.percent else Role.UNUSED
