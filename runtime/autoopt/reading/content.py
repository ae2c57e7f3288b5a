"""What a reading of a line contributes to a model, once labels and remarks are set aside."""

import functools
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
        return _declares(self.tokens)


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
    kept: list[tuple[str, int]] = []
    words = 0
    for i, (token, source) in enumerate(gathered):
        before = kept[-1][0] if kept else ""
        after = gathered[i + 1][0] if i + 1 < len(gathered) else ""
        if token == NOTE:
            replacement = []
        elif text := text_of(token):
            replacement = _interpreted(text, before, after)
            words += 0 if replacement else len(text.split())
        else:
            replacement = [token]
        while not replacement and not after and kept and kept[-1][0] in (*_POINTERS, "="):
            kept.pop()
        opening = before in ("", SUBJECT_TO, *SENSES)
        for new in replacement:
            if not (opening and new in _STOPS and not (new == "." and after.isdigit())):
                kept.append((new, source))
    role = _role([token for token, _ in kept], words, after_note=NOTE in reading)
    # A comma at the end of a fragment is kept, since its list goes on in the next row.
    while kept and kept[-1][0] in _STOPS and (role != Role.FRAGMENT or kept[-1][0] != ","):
        kept.pop()
    return Content(tuple(t for t, _ in kept), tuple(s for _, s in kept), role, words)


def _interpreted(text: str, before: str, after: str) -> list[str]:
    """The tokens that a piece of text stands for: a keyword, a name, known words or nothing."""
    found = phrases(text)
    kinds = {phrase.kind for phrase in found}
    is_label = text.rstrip().endswith(":") or text.startswith(("(", "["))
    if len(found) <= 2 and not is_label and not kinds & {"sense", "st", "where", "domain"}:
        follows_sign = before in (*SIGNS, *vocabulary.OPENING, *vocabulary.GROUPS)
        multiplied = before.isdigit() and after in SIGNS
        named = after in (*SIGNS, *SCRIPTS, ",", "(") and (after != "-" or before)
        if "" in kinds and ((follows_sign and (after or before != "=")) or multiplied or named):
            return [TEXT + text.strip() + "}"]
    if keyword := _keyword(found, text, before, after):
        return [keyword]
    if "" in kinds or not kinds - {"filler", "all"} or kinds & {"sense", "st"}:
        # "x is a nonnegative amount of grain" still declares x.
        declared = [phrase for phrase in found if phrase.kind == "domain"]
        fits = before and not is_label and len(found) <= 2 + len(declared)
        found = tuple(declared) if fits else ()
    elif is_label and "domain" in kinds and (not before or found[0].meaning == ">="):
        found = ()  # "(non-negativity)" names a row and adds nothing to it
    if not found:
        return []
    words = " ".join(phrase.words for phrase in found)
    return [TEXT + " " * bool(before) + words + " " * bool(after) + "}"]


def _keyword(found: Sequence[Phrase], text: str, before: str, after: str) -> str:
    """A keyword may end a sentence that leads up to it, as in "We want to maximize the profit"."""
    for distance, phrase in enumerate(reversed(found[-4:])):
        leads = bool(after) or len(found) <= 2 or text.rstrip().endswith(":") or not distance
        if phrase.kind == "sense" and leads and before in ("", ":", r"\to", "."):
            return "\\" + phrase.meaning
        if phrase.kind == "st" and distance <= 2 and leads and not text.startswith("("):
            return SUBJECT_TO if after or not before or len(phrase.words) > 6 else ""
    return ""


def _declares(tokens: Sequence[str]) -> bool:
    return any(phrase.kind == "domain" for token in tokens for phrase in phrases(text_of(token)))


def _role(tokens: list[str], words: int, after_note: bool) -> Role:
    outer = [token for token in outermost(tokens) if token not in _STOPS]
    if all(token in (UNKNOWN, *_POINTERS) for token in outer):
        return Role.NOTE if after_note or not (words or UNKNOWN in outer) else Role.WORDS
    if all(token == SUBJECT_TO or text_of(token) for token in outer) and not _declares(outer):
        return Role.KEYWORD
    body = outer[outer[0] in (SUBJECT_TO, UNKNOWN) :]
    if body[:1] and body[0] in SENSES:
        # In "max(x, y) <= 3" the operator is a function.
        called = body[1:2] and body[1] in vocabulary.OPENING and tokens[1] != "_{"
        if not (called and _outside_brackets(body).intersection(COMPARISONS)):
            return Role.OBJECTIVE
    if any(a == r"\to" and b in SENSES for a, b in zip(outer, outer[1:], strict=False)):
        return Role.OBJECTIVE
    if words >= _PROSE_WORDS and 2 * words > len(outer):
        return Role.WORDS
    if set(outer).intersection(RELATIONS) or _declares(outer) or r"\forall" in outer:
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
