"""Chooses between readings of the ink by what the formulation's other rows say.

Only letters, subscripts and commas are ever proposed. A coefficient comes from the ink alone.
"""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from autoopt.reading import vocabulary
from autoopt.reading.content import RELATIONS, Content, Role, content_of, symbols
from autoopt.reading.recognition import Tokens
from autoopt.reading.row import Row

Likelier = dict[str, tuple[str, float]]

_OTHER_CASE = -9.0
_LOOKALIKE = -4.0
_UNKNOWN_SYMBOL = -3.0
_REPEATED = -3.0
_OUT_OF_ORDER = -0.7
_LONE_PRODUCT = -4.0
_FRACTIONAL_INDEX = -5.0
_MOST_PROPOSALS = 12

_SAME_SHAPE = frozenset("ckopsuvwxyz")
_LOOKALIKES = {r"\chi": "x", r"\kappa": "x", r"\gamma": "x", "T": r"\pi", r"\Pi": r"\pi"}
_GENERAL = frozenset((*vocabulary.LARGE, r"\top", r"\|", *vocabulary.BEGINS, r"\mathbb{E}"))
_CURVED = frozenset(("^{", r"\sqrt{", "(", "|", "/", *vocabulary.FUNCTIONS))


def body(content: Content) -> Tokens:
    """A row's tokens without the objective's name."""
    tokens = content.tokens
    if content.role == Role.OBJECTIVE and content.outermost.count("=") == 1 and "=" in tokens[:24]:
        return tokens[tokens.index("=") + 1 :]
    return tokens


def reconcile(rows: Sequence[Row]) -> None:
    rows = [row for row in rows if symbols(body(row.content))]
    is_explicit = not any(_GENERAL.intersection(row.content.tokens) for row in rows)
    for _ in range(2):
        likelier = _likelier_letters(rows) if is_explicit else {}
        for row in sorted(rows, key=lambda row: row.recognition.scores[row.reading]):
            others = Context([r.content for r in rows if r is not row], is_explicit, likelier)
            row.recognition.consider(map(others.respelled, list(row.odds)))
            row.choose(others.prior)
            row.recognition.consider(itertools.islice(others.proposals(row), _MOST_PROPOSALS))
            row.choose(others.prior)


class Context:
    """What the other rows lead one to expect."""

    def __init__(self, others: Sequence[Content], is_explicit: bool, likelier: Likelier) -> None:
        self.known = Counter(symbol for content in others for symbol in symbols(body(content)))
        self.letters = {symbol[0] for symbol in self.known}
        self.is_explicit, self.likelier = is_explicit, likelier
        self.is_linear = is_explicit and all(_is_linear(body(content)) for content in others)
        self.weight = min(len(others), 3) / 3

    def strangers(self, content: Content) -> list[Tokens]:
        """The symbols that no other row has."""
        own = symbols(body(content))
        if not self.is_explicit:
            return []
        indices = {token for symbol in own for token in symbol[1:]} & vocabulary.LETTERS

        def is_known(symbol: Tokens) -> bool:
            if symbol in self.known or symbol[0] in indices or symbol[0] in ("e", r"\pi", "n"):
                return True
            stands_for_all = len(own) == 1 and len(symbol) == 1
            ranged = bool({"i", "j", "k", "n", ","}.intersection(symbol[1:]))
            return symbol[0] in self.letters and (stands_for_all or ranged)

        return [symbol for symbol in dict.fromkeys(own) if not is_known(symbol)]

    def prior(self, content: Content) -> float:
        if not content.tokens or content.role in (Role.WORDS, Role.NOTE):
            return -math.inf  # a row that disagrees with the others must not vanish for it
        tokens = body(content)
        prior = _UNKNOWN_SYMBOL * len(self.strangers(content))
        prior += _FRACTIONAL_INDEX * (_with_whole_indices(tokens) != tokens)
        if self.is_linear and not _is_linear(tokens):
            prior += _LONE_PRODUCT
        elif self.is_linear:
            prior += _REPEATED * len(_repeats(tokens))
            for part in _sides(tokens):
                pairs = itertools.pairwise(symbols(part))
                prior += _OUT_OF_ORDER * sum(
                    a[0] == b[0] and (len(a), a) > (len(b), b) for a, b in pairs
                )
        letters = {symbol[0] for symbol in symbols(tokens)}.intersection(self.likelier)
        return self.weight * prior + sum(self.likelier[letter][1] for letter in letters)

    def respelled(self, reading: Tokens) -> Tokens:
        """The reading with the likelier letter for each of its variables."""
        content = content_of(reading)
        own = {symbol[0] for symbol in symbols(body(content))}.intersection(self.likelier)
        return tuple(
            self.likelier[token][0] if token in own and i in content.sources else token
            for i, token in enumerate(reading)
        )

    def proposals(self, row: Row) -> Iterator[Tokens]:
        tokens, reading = body(row.content), row.reading
        if self.is_linear and (listed := _with_commas(reading)) != reading and "+" not in tokens:
            yield listed
        yield _with_whole_indices(reading)
        suspects = self.strangers(row.content) + (_repeats(tokens) if self.is_linear else [])
        absent = [symbol for symbol, _ in self.known.most_common() if symbol not in symbols(tokens)]
        for suspect in suspects:
            similar = sorted(absent, key=lambda s: (s[1:] != suspect[1:]) + (s[0] != suspect[0]))
            for start in _occurrences(row, suspect):
                for symbol in similar[:4]:
                    yield reading[:start] + symbol + reading[start + len(suspect) :]


def _occurrences(row: Row, symbol: Tokens) -> Iterator[int]:
    for start in row.content.sources:
        end = start + len(symbol)
        if row.reading[start:end] == symbol and row.reading[end : end + 1] != ("_{",):
            yield start


def _sides(tokens: Tokens) -> Iterator[Tokens]:
    is_break = {*RELATIONS, r"\quad"}.__contains__
    return (tuple(part) for breaks, part in itertools.groupby(tokens, is_break) if not breaks)


def _repeats(tokens: Tokens) -> list[Tokens]:
    counts = (
        Counter(symbols(side)) for side in _sides(tokens) if "," not in side or "+" not in side
    )
    return [symbol for count in counts for symbol, times in count.items() if times > 1]


def _is_linear(tokens: Tokens) -> bool:
    return not _CURVED.intersection(tokens) and _with_commas(tokens) == tokens


def _with_commas(tokens: Tokens) -> Tokens:
    """A comma between each subscripted variable and a variable that follows it at once."""
    listed: list[str] = []
    for i, token in enumerate(tokens):
        if token in vocabulary.LETTERS and i > 3 and tokens[i - 1] == "}" and tokens[i - 3] == "_{":
            listed += [","] * (tokens[i - 4] in vocabulary.LETTERS)
        listed.append(token)
    return tuple(listed)


def _with_whole_indices(tokens: Tokens) -> Tokens:
    """Commas for the points in "i = 1, 2.3" and in "x_i = 0.1"."""
    listed, in_list = list(tokens), False
    for i, token in enumerate(tokens):
        if in_list and token in (".", "{,}") and i + 1 < len(tokens):
            listed[i] = ","
        indexed = tokens[max(i - 3, 0) : i + 2] in [("_{", index, "}", "=", "0") for index in "ijk"]
        starts = token == "=" and (indexed or tokens[i - 1] in "ijk")
        in_list = starts or (in_list and (token.isdigit() or token in (",", ".", "{,}")))
    return tuple(listed)


def _likelier_letters(rows: Iterable[Row]) -> Likelier:
    """For each letter that is probably another misread: that other, and the prior against it."""
    counts = Counter(symbol[0] for row in rows for symbol in symbols(body(row.content)))
    likelier: Likelier = {}
    for small in _SAME_SHAPE:  # in handwriting, x and X differ only in size
        rare, usual = sorted((small.upper(), small), key=counts.__getitem__)
        if counts[usual]:
            likelier[rare] = usual, _OTHER_CASE
    for rare, usual in _LOOKALIKES.items():
        if counts[usual] or counts[usual.upper()] or rare == r"\chi":
            likelier[rare] = likelier.get(usual, (usual,))[0], _LOOKALIKE
    return likelier
