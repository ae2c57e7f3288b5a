"""The network's inputs, and the meaning of its outputs. Training and inference share both."""

import unicodedata
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

import numpy as np

from autoopt.words.quantities import Quantity, is_numeral

MOST_WORDS = 510  # the encoder has 512 positions, and two of them mark the start and the end
PIECES = 4
SPECIAL = ("[PAD]", "[UNK]", "[CLS]", "[SEP]")
# The columns of an encoded word, after its pieces.
SHAPE, STEM, SENTENCE = range(PIECES, PIECES + 3)
SHAPES = 6
# A numeral is shown to the network as the round number of its size: only code reads its value.
SIZES = ("0", "1", "2", "3", "4", "5", "50", "500", "5000", "000", "/", "point")

_FILLER = {"the", "a", "an", "of", "and", "to", "in", "is", "for", "be", ".", ",", "$", "-"}


class Role(IntEnum):
    """What a number does. N is the number; "these" and "those" are the variables it links to."""

    NONE = 0  # not a number
    WORDING = 1  # "two kinds", "plant 1", "one acre of"
    UNUSED = 2  # a quantity that the model has no place for
    COEFFICIENT = 3
    ADDED = 4  # a further part of a coefficient
    SUBTRACTED = 5  # a cost or loss within a profit
    DIVISOR = 6  # the 3 of "2 vans for every 3 cars"
    WEIGHTED = 7  # coefficients · variables ≤ N
    SHARED = 8  # the same, for each of several resources
    AVERAGE = 9  # coefficients · variables ≤ N · all variables
    TOTAL = 10  # sum of these ≤ N
    EACH = 11  # each of these ≤ N
    SHARE = 12  # sum of these ≤ N · all variables
    MULTIPLE = 13  # sum of these ≤ N · sum of those
    DIFFERENCE = 14  # sum of these ≤ N + sum of those
    COMPARISON = 15  # sum of these ≤ sum of those; carried by words such as "cannot exceed"


TERMS = (Role.COEFFICIENT, Role.ADDED, Role.SUBTRACTED)
WITH_TERMS = (Role.WEIGHTED, Role.SHARED, Role.AVERAGE)
TWO_SIDED = (Role.MULTIPLE, Role.DIFFERENCE, Role.COMPARISON)
SENSES = "<>="


class Link(IntEnum):
    """Scores between two words. The start mark stands for the objective."""

    SAME = 0  # both name the same variable
    THESE = 1  # from a number to a variable
    THOSE = 2
    ROW = 3  # from a coefficient or divisor to its limit or the objective


class Verdict(IntEnum):
    """Yes-or-no scores for the whole text."""

    LINEAR = 0  # a linear program that these roles can express
    MAXIMIZE = 1
    COUNTS = 2  # the objective is a plain sum of variables
    WHOLE = 3


def fold(word: str) -> str:
    """Lower case without accents or ligatures, as the encoder was pretrained."""
    letters = unicodedata.normalize("NFKD", word.lower().replace("’", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter)) or word


@lru_cache(1 << 16)
def stem(word: str) -> str:
    """What a word shares with its plural and its -ing and -ed forms. "A" is a name, "a" is not."""
    if len(word) == 1:
        return word
    word = fold(word)
    for ending, rest in (("ies", "y"), ("ves", "f"), ("ss", "ss"), ("us", "us"), ("s", "")):
        if word.endswith(ending):
            word = word.removesuffix(ending) + rest
            break
    for ending in ("ing", "ed", "e"):
        if word.endswith(ending) and len(word) > len(ending) + 2:
            word = word.removesuffix(ending)
            break
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] and word.isalpha() else word


class Vocabulary:
    """Word pieces. The network has one position for each word, and adds up that word's pieces."""

    def __init__(self, pieces: Sequence[str]) -> None:
        self.pieces = list(pieces)
        self._ids = {piece: place for place, piece in enumerate(pieces)}
        self._look_up = lru_cache(1 << 16)(self._columns)

    def encode(self, words: Sequence[str], quantities: Sequence[Quantity]) -> np.ndarray:
        """A row for the start mark, each word and the end mark."""
        stems: dict[str, int] = {"": 0}
        rows: list[tuple[int, ...]] = [(2, 0, 0, 0, 0, 0, 0)]
        sentence = 1
        for word in words:
            columns, root = self._look_up(word)
            rows.append((*columns, stems.setdefault(root, len(stems)), sentence))
            sentence += word in ".?!"
        rows.append((3, 0, 0, 0, 0, 0, sentence))
        encoded = np.array(rows, np.int64)
        encoded[[quantity.words.start + 1 for quantity in quantities], SHAPE] = SHAPES - 1
        return encoded

    def _columns(self, word: str) -> tuple[tuple[int, ...], str]:
        folded = fold(word)
        ids = [self._ids[_size(word)]] if is_numeral(word) else self._split(folded)
        ids = ids[: PIECES - 1] + ids[PIECES - 1 :][-1:]
        shape = 4 if is_numeral(word) else 3 if word.isupper() else 2 if word[0].isupper() else 1
        root = "" if word != "A" and folded in _FILLER else stem(word)
        return (*ids, *[0] * (PIECES - len(ids)), shape), root

    def _split(self, word: str) -> list[int]:
        ids: list[int] = []
        while word:
            prefix = "##" if ids and word[0].isalnum() else ""
            sizes = range(min(len(word), 20), 0, -1)
            size = next((size for size in sizes if prefix + word[:size] in self._ids), 0)
            ids.append(self._ids[prefix + word[:size]] if size else 1)
            word = word[size or 1 :]
        return ids


def _size(numeral: str) -> str:
    if "/" in numeral:
        return "/"
    value = float(numeral.replace(",", ""))
    if value in (0, 1, 2, 3, 4):
        return str(int(value))
    steps = ((1, "point"), (10, "5"), (100, "50"), (1000, "500"), (10000, "5000"))
    return next((name for limit, name in steps if value < limit), "000")
