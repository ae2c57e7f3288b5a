"""The words that are no keywords: each is a name, a product of letters, or a remark."""

import re
from collections.abc import Collection
from itertools import pairwise

from autoopt.notation.syntax.joined import with_joined_names
from autoopt.notation.syntax.prose import without_prose
from autoopt.notation.syntax.tokens import (
    BREAKS,
    CELL,
    WIDE,
    Notes,
    Token,
    closing,
    kind_at,
    merged,
)
from autoopt.notation.syntax.vocabulary import (
    GREEK,
    LOOKALIKES,
    OPERATORS,
    VARIABLE_LETTERS,
)

_SPELLED = {name[1:]: name for name in GREEK.values()}
_SPACING = ("&", "quad")
_WORDLIKE = re.compile(r"(?i)(?=.*[aeiou])(?!.*xy|abc|.*[^aeiouy]{5})[a-z]{3,}|.*[^\x00-\x7f].*")


def with_names(tokens: list[Token], known: Collection[str], notes: Notes) -> list[Token]:
    """`known` holds the names that have values, which settles "lb" against "l b"."""
    tokens = _with_texts(_without_asides(_joined(tokens)))
    names = {token.text for n, token in enumerate(tokens) if _is_operand(tokens, n)} | set(known)
    letters = {token.text for token in tokens if token.kind == "word" and len(token.text) == 1}
    letters |= {name[0] for name in known if not name[1:2].isalpha()}
    listed, typed = _listed(tokens), _typed_subscripts(tokens, known)
    runs = {token.text for token in tokens if token.kind == "word" and len(token.text) > 1}
    result: list[Token] = []
    script_end = -1
    for position, token in enumerate(tokens):
        if token.kind == "_" and position > script_end and kind_at(tokens, position - 1) != "sense":
            braced = kind_at(tokens, position + 1) == "{"
            script_end = closing(tokens, position + 1) if braced else position + 1
        text = token.text
        if token.kind not in ("word", "text"):
            result.append(token)
        elif text in typed and position > script_end:
            head, *indices = _letters(token)
            indices[0].run = False
            result += [head, indices[0].but("_"), *indices]
        elif text in _SPELLED and (token.kind == "text" or len(text) > 2 or not letters & {*text}):
            result.append(token.but("name", _SPELLED[text], token.gap))
        elif (
            text in names
            and len(text) == 2
            and text[1] in letters & VARIABLE_LETTERS
            and text not in (*known, *listed)
        ):
            result += _letters(token)
        elif token.kind == "text":
            is_name = text in names or position <= script_end
            result.append(_name(token) if is_name else token)
        elif len(text) == 1 or position <= script_end:
            result += _letters(token)
        elif text in known or text in listed or not _is_product(text, letters, runs):
            is_name = text in names or len(text) < 3
            result.append(_name(token) if is_name else token.but("text", text, token.gap))
        else:
            result += _letters(token)
    plain = {token.text for token in result if token.kind == "name"}
    for token in result:
        if token.text.startswith("\\mathcal{") and token.text[-2] not in plain:
            token.text = token.text[-2]  # the font matters only where it tells two symbols apart
    return without_prose(with_joined_names(result, known), notes)


def _joined(tokens: list[Token]) -> list[Token]:
    """With "unit_cost", "well-known" and "l'usine" as one word each, and lookalikes made Latin."""
    result: list[Token] = []
    for token in tokens:
        if token.kind == "word" and len(token.text) == 1 and not token.upright:
            token.text = token.text.translate(LOOKALIKES)
        if token.kind == "word" and not token.gap and len(result) > 1 and not result[-1].gap:
            word, mark = result[-2:]
            is_text = token.upright or token.outside
            long = len(word.text) > 2 and len(token.text) > 2
            joins = (
                mark.kind == "joiner"
                or (mark.kind == "_" and (long or (mark.upright and len(word.text) > 1)))
                or (mark.kind == "-" and is_text and mark.upright == token.upright and long)
                or (mark.kind == "'" and token.outside)
            )
            if word.kind == "word" and joins:
                result[-2:] = [merged([word, token], "word", word.text + mark.text + token.text)]
                continue
        result.append(token)
    return result


def _is_wordy(token: Token) -> bool:
    if token.kind != "word" or token.text in _SPELLED:
        return False
    if len(token.text) == 1:
        return token.text >= "\u3400"
    is_greek_product = len(token.text) < 4 and all(c in GREEK or c.isascii() for c in token.text)
    if is_greek_product and not token.text.isascii():
        return token.upright
    return token.upright or bool(_WORDLIKE.fullmatch(token.text))


def _without_asides(tokens: list[Token]) -> list[Token]:
    """With each remark in brackets, such as "(labour hours)", as one token."""
    result: list[Token] = []
    position = 0
    while position < len(tokens):
        token = tokens[position]
        position += 1
        before = result[-1] if result else token.but("row")
        apart = token.upright or token.gap or before.kind in (*BREAKS, *_SPACING)
        if token.kind in ("(", "[") and apart and before.kind not in (*OPERATORS, "fn", "sense"):
            end = closing(tokens[position - 1 : position + 60], 0) + position - 1
            inside = tokens[position:end]
            kinds = {part.kind for part in inside}
            words = sum(map(_is_wordy, inside))
            is_text = (token.upright or token.outside) and words > 1
            is_sum = kinds & {"+", "-", "*", "/", "rel", "row"} or "domain" in kinds
            is_label = kinds <= {"st", "num", "domain", "filler", "word"} and "st" in kinds
            if kind_at(tokens, end) in (")", "]") and (
                is_text or is_label or (words and not is_sum)
            ):
                result += _aside(merged([token, tokens[end]], "aside", ""), inside)
                position = end + 1
                continue
        result.append(token)
    return result


def _aside(whole: Token, inside: list[Token]) -> list[Token]:
    """A remark that may change the model keeps the word that shows this."""
    for token in inside:
        if token.kind == "domain" and token.text in ("integer", "binary", "natural"):
            return [whole.but("hint", token.text, WIDE)]
        if token.text in ("unless", "except", "not") and not (
            token.text == "not" and len(inside) > 4
        ):
            return [whole.but("hint", "", WIDE)]
    return [whole]


def _with_texts(tokens: list[Token]) -> list[Token]:
    """With each run of words that is set as text, or reads as such, as one token."""
    result: list[Token] = []
    for position, token in enumerate(tokens):
        if token.kind != "word":
            result.append(token)
            continue
        neighbours = tokens[max(position - 1, 0) : position] + tokens[position + 1 : position + 2]
        amid = [n for n in neighbours if _is_wordy(n) or (n.worded and n.kind in ("filler", "all"))]
        small = len(token.text) > 1 or (
            token.text in "aAIàв" and kind_at(tokens, position + 1) == "word"
        )
        alone = not any(other.kind in OPERATORS for other in neighbours)
        is_text = (
            (_is_wordy(token) and (token.upright or not token.text.isascii() or bool(amid)))
            or (small and alone and (token.upright or bool(amid)))
            or (len(token.text) > 1 and token.outside and alone)
        )
        if not is_text:
            result.append(token)
        elif result and result[-1].kind == "text" and token.gap < CELL:
            result[-1] = merged([result[-1], token], "text", f"{result[-1].text} {token.text}")
        else:
            result.append(token.but("text", token.text, token.gap))
    return result


def _beside(tokens: list[Token], position: int, step: int) -> tuple[Token | None, bool]:
    """The next token in that direction, and whether wide space lies between."""
    wide = False
    while kind_at(tokens, position := position + step) in _SPACING:
        wide = True
    return (tokens[position] if 0 <= position < len(tokens) else None), wide


def _is_operand(tokens: list[Token], position: int) -> bool:
    token = tokens[position]
    if token.kind not in ("word", "text") or token.text.count(" ") > 3:
        return False
    (before, _), (after, wide) = _beside(tokens, position, -1), _beside(tokens, position, 1)
    left, right = before.kind if before else "", after.kind if after else ""
    if before and left in OPERATORS and not before.worded:
        return " " not in token.text or before.text not in ("=", "-") or right in OPERATORS
    if left == "num" and not token.gap and not token.upright:
        return True
    if left in ("{", "|", "‖") or (left == "(" and right in (")", ",")):
        return True
    if after and right in ("+", "-"):
        return left == "num" or not (wide or token.outside or " " in token.text)
    if after and right in ("num", "(", "[") and not after.gap and not wide:
        return not token.upright or right != "num"
    return right in OPERATORS and after is not None and not (after.worded and token.outside)


def _listed(tokens: list[Token]) -> set[str]:
    """The runs of letters that are declared as one thing, as in "XA, XB >= 0"."""
    found = set()
    for position, token in enumerate(tokens):
        if token.kind == "word" and len(token.text) > 1 and kind_at(tokens, position + 1) == ",":
            end = position
            while kind_at(tokens, end + 1) == "," and kind_at(tokens, end + 2) == "word":
                end += 2
            starts = kind_at(tokens, position - 1) in (*BREAKS, *_SPACING, ",", "st", "and")
            if starts and end > position and kind_at(tokens, end + 1) in ("rel", "domain"):
                found |= {part.text for part in tokens[position : end + 1 : 2]}
    return found


def _typed_subscripts(tokens: list[Token], known: Collection[str]) -> set[str]:
    """The words such as "xij" that are a letter and its indices."""
    pairs = list(pairwise(tokens))
    numbered = {a.text for a, b in pairs if b.kind in ("num", "_") and not b.gap}
    running = {a.text for a, b in pairs if b.text in ("=", "in")}
    running |= {b.text for a, b in pairs if a.kind in ("forall", "_")}
    is_summed = any(token.kind == "big" for token in tokens)
    return {
        word
        for word in (token.text for token in tokens if token.kind == "word" and not token.upright)
        if re.fullmatch("[a-zA-Z](?=.)i?j?k?", word) and word not in known and word[0] not in "ijk"
        if word[0] in numbered or (word != "pi" and (is_summed or set(word[1:]) <= running))
    }


def _is_product(run: str, letters: set[str], runs: set[str]) -> bool:
    if run in ("lb", "ub", "LB", "UB") or not run.isalpha():
        return False
    if not run.isascii() or set(run) <= letters | VARIABLE_LETTERS:
        return True
    if len(run) > 2 and _WORDLIKE.fullmatch(run):
        return len(run) == 3 and run[-1] in VARIABLE_LETTERS and run[1] in letters
    overlaps = any(
        other != run and len(other) < 4 and ({*other} < {*run} or {*run} < {*other})
        for other in runs
        if not _WORDLIKE.fullmatch(other)
    )
    return run[-1] in VARIABLE_LETTERS or overlaps or bool(letters & set(run))


def _name(token: Token) -> Token:
    word = re.sub(r"\W+", "_", token.text).replace("_", "\\_")
    name = token.but("name", f"\\mathit{{{word}}}" if len(word) > 1 else word, token.gap)
    name.worded = len(word) > 1
    return name


def _letters(token: Token) -> list[Token]:
    letters = []
    for offset, letter in enumerate(token.text):
        letters.append(token.but("name", GREEK.get(letter, letter), 0 if offset else token.gap))
        letters[-1].run = offset > 0
        if len(token.text) > 1 and token.end - token.start == len(token.text):
            letters[-1].start, letters[-1].end = token.start + offset, token.start + offset + 1
    return letters
