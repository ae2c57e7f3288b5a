"""Chooses between readings of the ink by what the formulation's other rows say.

Only letters, subscripts and commas are ever proposed. A coefficient comes from the ink alone.
"""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from autoopt.reading import vocabulary
from autoopt.reading.content import RELATIONS, Content, Role, symbols
from autoopt.reading.recognition import Tokens
from autoopt.reading.row import Row

_UNKNOWN_SYMBOL = -3.0
_REPEATED = -3.0
_OUT_OF_ORDER = -0.7
_LONE_PRODUCT = -4.0
_FRACTIONAL_INDEX = -5.0
_MOST_PROPOSALS = 12

_SAME_SHAPE = frozenset("ckopsuvwxyz")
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
        _unify_case(rows, is_explicit)
        for row in sorted(rows, key=lambda row: row.recognition.scores[row.reading]):
            others = Context([other.content for other in rows if other is not row], is_explicit)
            row.choose(others.prior)
            row.recognition.consider(itertools.islice(others.proposals(row), _MOST_PROPOSALS))
            row.choose(others.prior)


class Context:
    """What the other rows lead one to expect."""

    def __init__(self, others: Sequence[Content], is_explicit: bool) -> None:
        self.known = Counter(symbol for content in others for symbol in symbols(body(content)))
        self.letters = {symbol[0] for symbol in self.known}
        self.is_explicit = is_explicit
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
        return self.weight * prior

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


def _unify_case(rows: Iterable[Row], is_explicit: bool) -> None:
    """In handwriting x and X differ only in size, so both cases of such a letter are tried."""
    rows = list(rows)
    counts = Counter(symbol[0] for row in rows for symbol in symbols(body(row.content)))
    for small in sorted(_SAME_SHAPE):
        rare, usual = sorted((small.upper(), small), key=counts.__getitem__)
        if not (counts[rare] and is_explicit):
            continue
        for row in rows:
            places = set(row.content.sources)
            variants = [
                tuple(usual if t == rare and i in places else t for i, t in enumerate(reading))
                for reading in row.recognition.scores
            ]
            row.recognition.consider(variants)
            row.choose(lambda c, rare=rare: -8.0 * (rare in {s[0] for s in symbols(body(c))}))  # type: ignore[misc]
