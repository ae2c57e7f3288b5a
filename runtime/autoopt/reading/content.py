"""What a reading of a line contributes to a model, once labels and remarks are set aside."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from autoopt.reading import vocabulary
from autoopt.reading.keywords import Phrase, phrases
from autoopt.reading.vocabulary import NOTE, SCRIPTS, SENSES, SUBJECT_TO, TEXT, UNKNOWN

COMPARISONS = ("<", ">", r"\le", r"\ge", r"\succeq", r"\preceq")
RELATIONS = (*COMPARISONS, "=", r"\ne", r"\in", r"\notin", r"\sim")
SIGNS = (*vocabulary.OPERATORS, *RELATIONS, "/")
_POINTERS = (r"\to", r"\Rightarrow", r"\leftarrow", r"\dots")
_STOPS = (",", ".", ";", ":", r"\quad")
_PROSE_WORDS = 4


class Role(Enum):
    OBJECTIVE = auto()
    STATEMENT = auto()  # a constraint, a bound or a declaration
    FRAGMENT = auto()  # mathematics that states nothing by itself
    KEYWORD = auto()  # "subject to" or "where", alone
    WORDS = auto()  # a heading, a label or prose
    NOTE = auto()  # an equation number or a tick


@dataclass(frozen=True)
class Content:
    """Gathered tokens, each with its index in the reading. `words` counts those set aside."""

    tokens: tuple[str, ...]
    sources: tuple[int, ...]
    role: Role
    words: int

    @functools.cached_property
    def latex(self) -> str:
        return "".join(vocabulary.spell(self.tokens))

    @functools.cached_property
    def outermost(self) -> tuple[str, ...]:
        return outermost(self.tokens)

    @property
    def declares(self) -> bool:
        """Whether it gives variables a domain in words."""
        return _says(self.tokens, "domain")

    @property
    def quantifies(self) -> bool:
        return r"\forall" in self.tokens or _says(self.tokens, "forall")


def unclosed(tokens: Sequence[str]) -> list[int]:
    """The places of the brackets that nothing closes."""
    places = []
    for i, token in enumerate(tokens):
        if token in vocabulary.OPENING:
            places.append(i)
        elif token in vocabulary.CLOSING and places:
            places.pop()
    return places


def may_constrain(reading: tuple[str, ...]) -> bool:
    """Whether words that were set aside hold a comparison, or speak of a domain."""
    texts = (text_of(token) for token, _ in vocabulary.gather(reading))
    domains = {
        phrase.meaning for text in texts for phrase in phrases(text) if phrase.kind == "domain"
    }
    return bool(domains & {"integer", "binary"} or set(reading).intersection(COMPARISONS))


def outermost(tokens: Sequence[str]) -> tuple[str, ...]:
    """The tokens outside scripts, fractions and matrices."""
    depth, outer = 0, []
    for token in tokens:
        depth += token in (*vocabulary.GROUPS, *vocabulary.BEGINS)
        if depth <= 0:
            outer.append(token)
        depth -= token in ("}", *vocabulary.ENDS)
    return tuple(outer)


def text_of(token: str) -> str:
    return token[len(TEXT) : -1] if token.startswith(TEXT) and token != SUBJECT_TO else ""


@functools.lru_cache(maxsize=4096)
def content_of(reading: tuple[str, ...]) -> Content:
    gathered = vocabulary.gather(reading)
    tokens = [token for token, _ in gathered]
    is_compared = bool(set(tokens).intersection(COMPARISONS))
    kept: list[tuple[str, int]] = []
    words = leading = 0
    for i in range(_label_length(tokens), len(tokens)):
        token, rest = tokens[i], tokens[i + 1 :]
        before, after = kept[-1][0] if kept else "", rest[0] if rest else ""
        text = text_of(token)
        new = _interpreted(text, before, after, is_compared) if text else token
        if new in ("", NOTE):
            words += len(text.split())
            leading += 0 if kept else len(text.split())
            if _is_finished([token for token, _ in kept]) and _is_idle(rest):
                while kept[-1][0] in (*_POINTERS, "=", "("):
                    kept.pop()
                break
        elif new == r"\quad" and is_compared and before.isdigit() and _is_idle(rest):
            break
        elif before not in ("", SUBJECT_TO, *SENSES) or not _is_stray(
            new, before, after, words > 0
        ):
            kept.append((new, gathered[i][1]))
    role = _role([token for token, _ in kept], words, leading, after_note=NOTE in reading)
    first = next((i for i, (token, _) in enumerate(kept) if token != SUBJECT_TO), 0)
    if role == Role.STATEMENT and unclosed([token for token, _ in kept])[:1] == [first]:
        del kept[first]  # a piece of the tall brace before the constraints
    # A star beside a finished row is the writer's mark. After a fragment, a comma means "go on".
    ends = (*_STOPS, "*", r"\times", r"\cdot") if role == Role.STATEMENT else _STOPS
    while kept and kept[-1][0] in ends and (role != Role.FRAGMENT or kept[-1][0] != ","):
        kept.pop()
    return Content(tuple(t for t, _ in kept), tuple(s for _, s in kept), role, words)


def _label_length(tokens: Sequence[str]) -> int:
    """How many tokens a label such as "Machine 2:" takes at the start."""
    if ":" not in tokens or not any(map(text_of, tokens[: tokens.index(":")])):
        return 0
    label, rest = tokens[: tokens.index(":")], tokens[tokens.index(":") + 1 :]
    is_plain = not {*RELATIONS, "+", r"\{", SUBJECT_TO}.intersection(label)
    return len(label) + 1 if is_plain and {*COMPARISONS, *SENSES}.intersection(rest) else 0


def _is_stray(token: str, before: str, after: str, after_label: bool) -> bool:
    """Whether a token at the start, or after a keyword, is left over from a label."""
    if token == "=":
        return bool(before or after_label)
    return token == before == SUBJECT_TO or (
        token in _STOPS and not (token == "." and after.isdigit())
    )


def _is_finished(tokens: Sequence[str]) -> bool:
    return bool({*RELATIONS, *SENSES}.intersection(tokens[:-1]))


def _is_idle(tokens: Sequence[str]) -> bool:
    """Whether what follows a remark could add nothing to a model."""
    acts = {*SIGNS, *SENSES, r"\forall", SUBJECT_TO}.intersection(tokens) - {"-", "/"}
    return not acts and not _says(tokens, "domain", "forall") and len(symbols(tuple(tokens))) < 3


def _interpreted(text: str, before: str, after: str, is_compared: bool) -> str:
    """The token that a piece of text stands for: a keyword, a name, known words or nothing."""
    found = phrases(text)
    kinds = {phrase.kind for phrase in found}
    is_label = text.rstrip().endswith(":") or text.startswith(("(", "["))
    if len(found) <= 3 and not is_label and not kinds & {"sense", "st", "where", "domain"}:
        follows_sign = before in (*SIGNS, *vocabulary.OPENING, *vocabulary.GROUPS)
        multiplied = before.isdigit() and after in SIGNS
        if after == "=" and before in ("", SUBJECT_TO) and is_compared:
            return ""  # "output = 2x + y >= 17" names the row
        named = after in (*SIGNS, *SCRIPTS, ",", "(") and (after != "-" or before)
        if "" in kinds and ((follows_sign and (after or before != "=")) or multiplied or named):
            return TEXT + text.strip() + "}"
    if keyword := _keyword(found, text, before, after):
        return keyword
    if "" in kinds or not kinds - {"filler", "all"} or kinds & {"sense", "st"}:
        # "x is a nonnegative amount of grain" still declares x.
        declared = [phrase for phrase in found if phrase.kind == "domain"]
        fits = before and not is_label and len(found) <= 2 + len(declared)
        found = tuple(declared) if fits else ()
    elif is_label and "domain" in kinds and (not before or found[0].meaning == ">="):
        found = ()  # "(non-negativity)" names a row and adds nothing to it
    if not found:
        return ""
    words = " ".join(phrase.words for phrase in found)
    return TEXT + " " * bool(before) + words + " " * bool(after) + "}"


def _keyword(found: Sequence[Phrase], text: str, before: str, after: str) -> str:
    """A keyword may end a sentence that leads up to it, as in "We want to maximize the profit"."""
    for distance, phrase in enumerate(reversed(found[-4:])):
        leads = bool(after) or len(found) <= 2 or text.rstrip().endswith(":") or not distance
        leads = leads or (phrase is found[0] and not text.rstrip().endswith("."))
        if phrase.kind == "sense" and leads and before in ("", ":", r"\to", "."):
            return "\\" + phrase.meaning
        if phrase.kind == "st" and distance <= 2 and leads and not text.startswith("("):
            return SUBJECT_TO if after or not before or len(phrase.words) > 6 else ""
    return ""


def _says(tokens: Sequence[str], *kinds: str) -> bool:
    return any(phrase.kind in kinds for token in tokens for phrase in phrases(text_of(token)))


def _role(tokens: list[str], words: int, leading: int, after_note: bool) -> Role:
    outer = [token for token in outermost(tokens) if token not in _STOPS]
    if all(token in (UNKNOWN, *_POINTERS) for token in outer):
        return Role.NOTE if after_note or not (words or UNKNOWN in outer) else Role.WORDS
    if all(token == SUBJECT_TO or text_of(token) for token in outer) and not _says(outer, "domain"):
        return Role.KEYWORD
    body = outer[outer[0] in (SUBJECT_TO, UNKNOWN) :]
    if body[:1] and body[0] in SENSES:
        # In "max(x, y) <= 3" the operator is a function.
        called = body[1:2] and body[1] in vocabulary.OPENING and tokens[1] != "_{"
        if not (called and _outside_brackets(body).intersection(COMPARISONS)):
            return Role.OBJECTIVE
    if any(a == r"\to" and b in SENSES for a, b in itertools.pairwise(outer)):
        return Role.OBJECTIVE
    is_remarked = leading < 2 and set(outer).intersection(COMPARISONS)
    if words >= _PROSE_WORDS and 2 * words > len(outer) and not is_remarked:
        return Role.WORDS
    if (
        set(outer).intersection(RELATIONS)
        or _says(outer, "domain", "forall")
        or r"\forall" in outer
    ):
        return Role.STATEMENT
    return Role.WORDS if words > 1 and len(outer) < 4 else Role.FRAGMENT


def _outside_brackets(tokens: Sequence[str]) -> set[str]:
    depth, outside = 0, set()
    for token in tokens:
        depth += (token in vocabulary.OPENING) - (token in vocabulary.CLOSING)
        if depth <= 0:
            outside.add(token)
    return outside


@functools.lru_cache(maxsize=4096)
def symbols(tokens: tuple[str, ...]) -> tuple[tuple[str, ...], ...]:
    """Each letter outside a subscript, together with its own subscript, in order."""
    found, i = [], 0
    while i < len(tokens):
        start, i = i, i + 1
        if tokens[start] == "_{" or tokens[i : i + 1] == ("_{",):
            i += tokens[start] != "_{"
            depth = 1
            while depth and i < len(tokens):
                depth += (tokens[i] in vocabulary.GROUPS) - (tokens[i] == "}")
                i += 1
        if tokens[start] in vocabulary.LETTERS:
            found.append(tokens[start:i])
    return tuple(found)
