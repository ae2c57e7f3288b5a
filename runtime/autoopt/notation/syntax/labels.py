"""The labels and tags at the ends of a row, which leave no trace in the model."""

import re

from autoopt.notation.spelling import shown
from autoopt.notation.syntax.tokens import CELL, Notes, Token, extent, has, top_level
from autoopt.notation.syntax.vocabulary import (
    OPERAND_ENDS,
    STATEMENT_STARTS,
)

_TAG = re.compile(r"[\d.]+[a-z']?|[ivx]{2,4}|i|[A-Z]{1,4}_?\{?\d*\}?'?|\*+|[^\W\d]{3,}\d*")


def without_labels(tokens: list[Token], notes: Notes) -> list[Token]:
    """The row without "(1)", "a)", "c1:" and their like, at either end."""
    start = next((n for n, token in enumerate(tokens) if token.kind not in ("st", "aside")), 0)
    tokens = tokens[:start] + tokens[start + label_length(tokens[start:]) :]
    kinds = [token.kind for token in tokens[start : start + 4]]
    if kinds == ["(", "num", ")", "name"] and tokens[start + 1].text in tuple("23456789"):
        span = extent(tokens[start : start + 3])
        notes.doubt("This was read as a factor. Is it the number of the row?", span, "")
    end = len(tokens)
    while end and tokens[end - 1].kind in (".", ",", ";", "aside"):
        end -= 1
    colon = next((n for n in range(end - 2, max(end - 8, 2), -1) if tokens[n].kind == ":"), 0)
    is_symbol = all(
        token.kind in ("name", "_", "{", "}", "num") for token in tokens[colon + 1 : end]
    )
    if (
        colon
        and is_symbol
        and tokens[colon + 1].kind == "name"
        and tokens[colon].gap
        and has(tokens[:colon], "rel")
        and not has(tokens[:colon], "forall", ",")
    ):
        return tokens[:colon]  # the name of its multiplier
    if end > 3 and tokens[end - 1].kind in (")", "]"):
        opener = next((n for n in range(end - 2, 0, -1) if tokens[n].kind in ("(", "[")), 0)
        inside, before = tokens[opener + 1 : end - 1], tokens[opener - 1]
        text = shown("".join(token.text for token in inside))
        follows = before.kind in (*OPERAND_ENDS, ",", ".", "domain", "dots", "sense", "text")
        is_wide = tokens[opener].gap >= CELL and not has(inside, "rel", "+", "-", "domain", "sense")
        cut = opener
        while cut > 1 and tokens[cut - 1].kind in ("dots", ".", "-", "to"):
            cut -= 1
        is_led = cut < opener - (before.kind == "-")
        is_number = (tokens[opener].gap or is_led) and re.fullmatch(
            r"[\d.]+[a-z]?|[ivx]{2,4}|\*+", text
        )
        is_whole = has(tokens[:opener], "rel", "domain", "sense") and before.kind != "sense"
        if opener and (follows or is_led) and is_whole and (is_wide or is_number):
            return tokens[:cut]
    return tokens


def label_length(tokens: list[Token]) -> int:
    kinds = [token.kind for token in tokens[:12]]
    if ":" in kinds[1:] and kinds[0] in ("name", "text", "num", "(", "aside"):
        colon = kinds.index(":", 1)
        head = tokens[:colon]
        signs = ("rel", "sense", "forall", "+", "domain", "st", "where")
        if not has(head, *signs) and any(n == colon for n, _ in top_level(tokens)):
            is_remark = not tokens[colon + 1 :] or any(token.kind == "text" for token in head[1:])
            return 0 if is_remark else colon + 1
    opened = kinds[:1] in (["("], ["["])
    end = next((n for n, kind in enumerate(kinds) if kind in (")", "]", ".")), 0)
    if not 0 < end < len(tokens) - 1:
        return 0
    text, following = shown("".join(token.text for token in tokens[opened:end])), tokens[end + 1]
    is_tag = _TAG.fullmatch(text) or re.fullmatch(
        r"[a-h]|[a-zA-Z]\d+" if not opened else "[a-h]", text
    )
    if kinds[end] == "." and (opened or not text.isdigit()):
        return 0
    apart = following.gap or not opened or following.kind in ("sense", "-")
    return (
        end + 1
        if is_tag and apart and following.kind in (*STATEMENT_STARTS, "st", ":", "text")
        else 0
    )
