"""Decimal commas and thousands separators, told from the commas of lists."""

import re

from autoopt.errors import InputError
from autoopt.notation.syntax.tokens import SPACED, Notes, Token, extent
from autoopt.notation.syntax.vocabulary import CLOSERS, OPENERS

_CLAUSE_ENDS = (",", ";", "row", "line", "quad", "edge", "st", "and", "or", "forall", "end", "text")
_TWO_READINGS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([., '])\d{3})(?:\1\d{3})*(?:(?!\1)[.,](\d+))?")
_FOREIGN = re.compile(r"(?i)miz[az]|miere|suje|u\.?d\.?n|s\.\s?a|sogg|neben|υπ")
_REACH = 200


def with_numbers(tokens: list[Token], notes: Notes) -> list[Token]:
    tokens = _gathered(tokens)
    marked = [token for token in tokens if token.kind == "num" and not token.text.isdigit()]
    unsure = [token for token in marked if _TWO_READINGS.fullmatch(token.text)]
    marks = {_settle(token, notes) for token in marked if not _TWO_READINGS.fullmatch(token.text)}
    for token in unsure:
        mark = token.text[-4]
        decimal, grouped = token.text.replace(",", "."), token.text.replace(mark, "")
        other = "." if mark == "," else ","
        is_decimal = mark in marks or (mark == "." and other not in marks)
        is_round = mark == "." and (token.text.endswith("00") or _is_foreign(tokens, notes))
        token.text = decimal if is_decimal else grouped
        if (
            (mark == "," and marks - {""} != {"."})
            or "," in marks
            or (is_round and "." not in marks)
        ):
            alternative = grouped if is_decimal else decimal.rstrip("0").rstrip(".")
            message = f"{notes.quote(token.span)} was read as {float(token.text):g}"
            notes.doubt(f"{message}, but could be {alternative}.", token.span, alternative)
    return tokens


def _is_foreign(tokens: list[Token], notes: Notes) -> bool:
    """Whether the keywords are of a language that may group digits with points."""
    keywords = (notes.source(token.span) for token in tokens[:500] if token.kind in ("sense", "st"))
    return any(map(_FOREIGN.search, keywords))


def _settle(token: Token, notes: Notes) -> str:
    """Rewrite a number that has one reading. The result is the decimal mark that it shows."""
    text = token.text
    if grouped := _GROUPED.fullmatch(text):
        fraction = grouped[2] or ""
        digits = re.sub(r"\D", "", text.removesuffix(fraction))
        token.text = f"{digits}.{fraction}" if fraction else digits
        return text[-len(fraction) - 1] if fraction else {",": ".", ".": ","}.get(grouped[1], "")
    if len(re.findall("[., ']", text)) > 1:
        if re.fullmatch(r"[\d.]+", text):
            return ""  # perhaps the number of a section, which the parser refuses in a statement
        raise InputError(f"{notes.quote(token.span)} is not a number.", token.span)
    token.text = text.replace(",", ".")
    return "," if "," in text else "." if "." in text else ""


def _gathered(tokens: list[Token]) -> list[Token]:
    """With the parts of each number as one token, whose text still has its marks."""
    result: list[Token] = []
    lists = [False]
    for position, token in enumerate(tokens):
        if token.kind in OPENERS:
            lists.append(_holds_list(tokens, position, lists[-1]))
        elif token.kind in CLOSERS and len(lists) > 1:
            lists.pop()
        if token.kind in ("name", "(") and not token.gap and _ends_in_product_dot(result):
            result[-1] = result[-1].but("*", "*")
        if token.kind != "num" or not result:
            result.append(token)
            continue
        last = result[-1]
        start = len(result) - (1 if last.kind == "num" else 2)
        first = result[start] if start >= 0 else last
        before = result[start - 1] if start > 0 else first.but("row")
        is_index = before.kind in ("_", "^") or (before.kind == "name" and not first.gap)
        mark = ""
        if first.kind != "num" or is_index:
            pass
        elif last.kind == "num":
            spaced = token.gap == SPACED and re.match(r"\d{3}(?!\d)", token.text)
            mark = (
                " "
                if spaced and not lists[-1] and re.fullmatch(r"[1-9]\d{0,2}( \d{3})*", first.text)
                else ""
            )
        elif last.text == "{,}":
            mark = ","
        elif not last.gap and not token.gap and last.kind == "'":
            mark = "'"
        elif not last.gap and not token.gap and last.kind == "," and not lists[-1]:
            mark = "" if _separates(result, start, tokens, position) else ","
        if mark:
            token = token.but("num", first.text + mark + token.text, first.gap)
            token.start = extent([first, token]).start
            del result[start:]
        result.append(token)
    return result


def _ends_in_product_dot(done: list[Token]) -> bool:
    """Whether "3." is the start of "3.x", and not the number of a row or the end of a bound."""
    kinds = [token.kind for token in done[-3:]]
    return kinds[1:] == ["num", "."] and kinds[0] not in ("_", "name", "rel") and not done[-1].gap


def _holds_list(tokens: list[Token], opener: int, outer: bool) -> bool:
    kind = tokens[opener].kind
    before = tokens[opener - 1] if opener else tokens[opener]
    inside = []
    for token in tokens[opener + 1 : opener + _REACH]:
        if token.kind in CLOSERS:
            break
        inside.append(token.kind)
    plain = set(inside) <= {"num", ",", ";", "-", "dots", "inf"}
    if ";" in inside:
        return kind == "[" and before.text == "=" and plain
    if kind == "{":
        return before.kind in ("_", "accent") or before.text == "in"
    if before.kind == "sense" or before.text == "in":
        earlier = [token.kind for token in tokens[:opener][-200:-1]]
        return before.text == "in" or "sense" in earlier or "st" in earlier
    return kind == "\\{" or (plain and before.kind not in ("fn", "*")) or (outer and plain)


def _separates(done: list[Token], start: int, tokens: list[Token], position: int) -> bool:
    """Whether the comma between two numbers ends a statement, or belongs to "i = 1,2"."""
    first, second = done[start].text, tokens[position].text
    if "." in first and not _GROUPED.fullmatch(f"{first},{second}"):
        return True
    ahead = tokens[position + 1 : position + _REACH]
    behind: list[Token] = []
    for token in reversed(done[max(start - _REACH, 0) : start]):
        if token.kind in _CLAUSE_ENDS[1:]:
            break
        behind.append(token)
    if not re.fullmatch(r"\d{3}(\.\d+)?", second):
        goes_on = [token.kind for token in ahead[:2]] in ([",", "num"], [",", "dots"])
        if (goes_on and not ahead[1].gap) or (goes_on and ahead[1].kind == "dots"):
            return True
        if [token.kind for token in ahead[:1]] == ["dots"]:
            return True
        if behind and behind[0].kind == "," and not done[start].gap:
            return True
    if len(behind) > 1 and behind[0].text in ("=", "in") and behind[1].kind == "name":
        letter = behind[1].text
        scripts = (n for n, token in enumerate(tokens) if token.kind == "_")
        is_index = any(token.text == letter for n in scripts for token in tokens[n + 1 : n + 5])
        if (is_index or letter in "ijk") and (
            len(behind) == 2 or behind[2].kind not in ("+", "-", "num", "*")
        ):
            return letter not in "xyz"
    kinds = [token.kind for token in behind]
    if kinds[:1] == ["-"]:
        del kinds[0]
    if kinds[:1] != ["rel"] or "name" not in kinds:
        return False
    ends = (n for n, token in enumerate(ahead) if token.kind in (*_CLAUSE_ENDS, "("))
    rest = ahead[: next(ends, len(ahead))]
    return any(token.kind == "rel" for token in rest) and not rest[0].gap * (rest[0].kind == "name")
