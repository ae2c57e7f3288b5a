"""Words to keywords and function names, in any of the languages."""

import re

from autoopt.notation.syntax.tokens import SPACED, Token
from autoopt.notation.syntax.vocabulary import (
    ACCENTED_WORDS,
    FUNCTIONS,
    NEEDS_MARKS,
    PHRASE_STARTS,
    PHRASES,
    SHORT_WORDS,
    fold,
)

_GLUED = re.compile(r"((?i:max|min))([zZfFwWPC])|(sin|cos|tan|ln|log|exp|sqrt)([xyz])")
_RANGE_WORDS = {"to": ("dots", ""), "from": ("rel", "=")}
_ARITHMETIC = ("+", "-", "*", "/", "^", "_")


def with_keywords(tokens: list[Token]) -> list[Token]:
    tokens = [piece for token in tokens for piece in _pieces(token)]
    result: list[Token] = []
    position = 0
    while position < len(tokens):
        token = tokens[position]
        position += 1
        if token.text == "either sign":
            result.append(token.but("domain", "free", token.gap))
            position += [other.text for other in tokens[position : position + 1]] == ["0"]
        elif token.kind == "implies" and token.end - token.start == 2 and _lacks_sign(result):
            result.append(token.but("rel", ">=", token.gap))  # typed as "=>"
        elif token.kind != "word" or _is_script(tokens, position - 1):
            result.append(token)
        elif token.text in _RANGE_WORDS and _is_in_range(result, tokens, position):
            result.append(token.but(*_RANGE_WORDS[token.text], token.gap))
        elif phrase := _phrase(tokens, position - 1):
            position, (kind, text) = phrase
            result.append(token.but(kind, text, token.gap))
            result[-1].end, result[-1].worded = tokens[position - 1].end, True
            before = [other.kind for other in result[-3:-1]]
            if kind == "domain" and before[1:] == ["-"] and before[0] not in ("^", "_"):
                del result[-2]  # a dash, as in "x, y - integer"
            elif kind == "rel" and before[-1:] == ["filler"]:
                del result[-2]
            elif kind == "st" and before == ["st", "rel"]:
                del result[-2:]  # "such that = s.t."
        elif (name := token.text.lower()) in FUNCTIONS and _takes_argument(tokens, position):
            if name in ("log", "atan") and _is_base(tokens[position:][:2]):
                name += tokens[position].text
                position += 1
            result.append(token.but("fn", FUNCTIONS.get(name, name), token.gap))
        else:
            result.append(token)
    return result


def _lacks_sign(done: list[Token]) -> bool:
    ends = ("rel", "row", "line", ";", "st", ",")
    return next((t.kind for t in reversed(done[-400:]) if t.kind in ends), "") != "rel"


def _is_in_range(done: list[Token], tokens: list[Token], position: int) -> bool:
    """Whether the word is part of "i = 1 to n" or "i from 1 to n"."""
    following = [token.text for token in tokens[position : position + 2]]
    if tokens[position - 1].text == "from":
        return following[1:] == ["to"] and bool(done) and done[-1].text in tuple("ijkt")
    return len(done) > 1 and done[-2].text == "=" and done[-1].kind == "num"


def _pieces(token: Token) -> list[Token]:
    """A word, or the words in it where no spaces are written."""
    if token.kind != "word" or len(token.text) < 3:
        return [token]
    if glued := _GLUED.fullmatch(token.text):
        parts = [part for part in glued.groups() if part]
    elif token.text[0] >= "\u3400":
        parts, rest = [], token.text
        while rest:
            size = next((n for n in range(6, 0, -1) if rest[:n] in PHRASES), 0)
            if size or not parts or parts[-1] in PHRASES:
                parts.append("")
            parts[-1] += rest[: size or 1]
            rest = rest[size or 1 :]
    else:
        return [token]
    pieces: list[Token] = []
    start = token.start
    for part in parts:
        pieces.append(token.but("word", part, SPACED if pieces else token.gap))
        pieces[-1].start, pieces[-1].end = start, min(start + len(part), token.end)
        start = pieces[-1].end
    return pieces


def _is_script(tokens: list[Token], position: int) -> bool:
    """Whether the word is all of a script, as in x_{max}, or the end of a name like unit_in."""
    kinds = [token.kind for token in tokens[max(position - 2, 0) : position]]
    if kinds[-1:] in (["_"], ["^"]):
        return True
    closes = position + 1 < len(tokens) and tokens[position + 1].kind in ("}", ",")
    return closes and kinds in (["_", "{"], ["^", "{"])


def _takes_argument(tokens: list[Token], position: int) -> bool:
    if position >= len(tokens):
        return False
    following = tokens[position]
    if following.kind == "word":
        return len(following.text) <= 2 or following.text in FUNCTIONS
    return following.kind in ("(", "[", "{", "\\{", "name", "num", "^", "_", "|", "frac")


def _is_base(following: list[Token]) -> bool:
    kinds = [token.kind for token in following]
    return kinds == ["num", "("] and not following[0].gap and following[0].text in ("2", "10")


def _phrase(tokens: list[Token], start: int) -> tuple[int, tuple[str, str]] | None:
    """The longest keyword that starts here, and the position after it."""
    first = tokens[start]
    if first.text in ACCENTED_WORDS:
        return start + 1, ACCENTED_WORDS[first.text]
    best, joined, marked, position = None, "", False, start
    while position < len(tokens) and tokens[position].kind == "word":
        word = tokens[position]
        lettered = len(word.text) == 1 and word.text.isascii() and not word.upright
        if joined and lettered and not marked and len(joined) < 4:
            break  # "s t" and "i n" are products
        joined += fold(word.text)
        if joined not in PHRASE_STARTS:
            break
        position += 1
        mark = tokens[position] if position < len(tokens) else None
        is_mark = mark is not None and (
            mark.kind in (".", "joiner")
            or (mark.kind == "-" and not mark.gap and len(joined) > 2)
            or (mark.kind == "/" and joined == "s" and _starts_row(tokens, start))
        )
        if joined in PHRASES and _stands_alone(tokens, start, position, joined, marked):
            dotted = mark is not None and mark.kind == "." and (marked or len(joined) < 4)
            best = position + dotted, PHRASES[joined]
        if len(joined) == 1 and lettered and not is_mark:
            break
        marked |= is_mark
        position += is_mark
    if best is None and first.text in SHORT_WORDS and _is_short_word(tokens, start):
        return start + 1, SHORT_WORDS[first.text]
    return best


def _starts_row(tokens: list[Token], position: int) -> bool:
    return not position or tokens[position - 1].kind in ("row", "line", "&", "quad", "begin")


def _stands_alone(tokens: list[Token], start: int, end: int, word: str, marked: bool) -> bool:
    """Whether the letters are a word here, and not a product or a name."""
    first = tokens[start]
    before = tokens[start - 1].kind if start else ""
    after = tokens[end] if end < len(tokens) else first.but("")
    kind = PHRASES[word][0]
    if marked or kind in ("sense", "arg", "big", "inf", "chance"):
        is_name = after.kind == "rel" or (after.kind == "_" and not first.upright and len(word) > 3)
        return kind in ("st", "domain", "else", "inf") or not is_name
    if word in NEEDS_MARKS and not (first.upright or first.outside or _starts_row(tokens, start)):
        return word in ("si", "se", "et", "ou", "be", "es") and bool(first.gap and after.gap)
    if (first.upright and kind == "st") or word >= "\u3400" or word.endswith("variables"):
        return True
    if start > 1 and tokens[start - 2].kind in ("^", "_"):
        before = "name"  # the sign of x^+ is a mark
    if before == "-" and kind == "domain" and (first.upright or first.gap):
        return after.kind not in (*_ARITHMETIC, "rel")
    is_term = before == "num" and start > 1 and tokens[start - 2].kind in ("+", "sense")
    if is_term and kind in ("domain", "filler", "all", "else") and not first.upright:
        return False
    if before in _ARITHMETIC or (before == "num" and not first.gap and not first.upright):
        return False
    if after.kind == "num" and not after.gap and not first.upright:
        return False
    return after.kind not in ("rel", "_", "^", "*", "/") and (after.kind != "+" or kind == "st")


def _is_short_word(tokens: list[Token], position: int) -> bool:
    """The "y" of "x >= 0 y enteros" is a word, where that of "x, y enteros" is a symbol."""
    if not 0 < position < len(tokens) - 1:
        return False
    before, token, after = tokens[position - 1 : position + 2]
    if token.upright or (token.outside and "edge" in (before.kind, after.kind)):
        return (
            after.kind not in (*_ARITHMETIC, "rel", "row", "line", "end", ",")
            and before.kind not in _ARITHMETIC
        )
    meaning = PHRASES.get(fold(after.text), ("",))[0] if after.kind == "word" else ""
    if token.text == "a":
        return before.text in ("is", "be")
    return bool(token.gap) and before.kind == "num" and meaning == "domain"
