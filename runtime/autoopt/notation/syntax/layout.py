"""Tokens to rows: environments are taken apart, and wrapped rows are joined."""

from dataclasses import dataclass, field

from autoopt.errors import InputError
from autoopt.notation.limits import MAX_NESTING
from autoopt.notation.syntax.tokens import CELL, SPACED, WIDE, Notes, Token, has
from autoopt.notation.syntax.vocabulary import CLOSERS, OPENERS, OPERAND_ENDS, OPERAND_STARTS

_PROSE = ("document", "itemize", "enumerate", "center", "frame", "problem", "example", "exercise")
_UNFINISHED = ("+", "-", "*", "/", "rel", "or", "implies", "to", "big", "setop", "arg", "forall")
_SPACING = {"&": CELL, "quad": WIDE, "line": SPACED, "edge": SPACED, "blank": 0}


@dataclass
class Row:
    tokens: list[Token] = field(default_factory=list)
    depth: int = 0  # of environments, at its end
    floor: int = 0  # the least depth since the row before
    soft: bool = False  # only a line break parts it from the row before
    opening: int | None = None  # where its outermost environment starts, if it is the first in it


class _Tail:
    """The state of the statement that a row ends in."""

    def __init__(self) -> None:
        self.open = 0  # brackets
        self.kinds: set[str] = set()  # of the tokens outside brackets

    def read(self, tokens: list[Token]) -> None:
        for token in tokens:
            self.open += (token.kind in OPENERS) - (token.kind in CLOSERS)
            if self.open <= 0 and token.kind in ("st", "where", ";"):
                self.kinds.clear()
            elif self.open <= 0:
                self.kinds.add(token.kind)

    @property
    def is_whole(self) -> bool:
        return not self.kinds or not self.kinds.isdisjoint(("rel", "sense", "domain", "text"))


def rows_of(tokens: list[Token], notes: Notes) -> list[Row]:
    rows: list[Row] = []
    tail = _Tail()
    for row in _cut(_with_structures(tokens)):
        if not rows or not _continues(rows[-1], tail, row):
            rows.append(row)
            tail = _Tail()
        else:
            last, first = rows[-1].tokens[-1], row.tokens[0]
            is_doubtful = last.text in ("<=", ">=", "+", "-") and first.kind != "rel"
            if is_doubtful and tail.is_whole and any(t.text in ("<=", ">=") for t in row.tokens):
                notes.doubt("This row ends with a sign, and was joined to the next.", last.span)
            if (
                first.kind in ("+", "-")
                and [t.kind for t in rows[-1].tokens[-2:]] == ["rel", "num"]
                and "sense" not in tail.kinds
            ):
                notes.doubt(
                    "This row has no relation, and was joined to the one before.", first.span
                )
            first.gap = SPACED
            is_repeated = last.text == first.text and last.kind in ("+", "-", "*", "rel")
            rows[-1].tokens += row.tokens[is_repeated:]
            rows[-1].depth = row.depth
            if is_repeated and last.kind == "-":
                notes.doubt("The minus sign at this break was taken to be repeated.", first.span)
        tail.read(row.tokens)
    return rows


def _with_structures(tokens: list[Token]) -> list[Token]:
    """With matrices, piecewise functions and alternatives as brackets. Other environments stay."""
    result: list[Token] = []
    starts: list[int] = []
    for position, token in enumerate(tokens):
        if token.kind in ("begin", "end") and token.text in _PROSE:
            result.append(token.but("row"))
        elif token.kind == "begin":
            if len(starts) >= MAX_NESTING:
                message = f"Environments are nested deeper than the limit of {MAX_NESTING}."
                raise InputError(message, token.span)
            starts.append(len(result))
            result.append(token)
        elif token.kind == "end":
            if not starts or result[starts[-1]].text != token.text:
                raise InputError(f"This \\end{{{token.text}}} closes nothing.", token.span)
            following = [t for t in tokens[position + 1 : position + 9] if t.kind not in _SPACING]
            _close(result, starts.pop(), token, following)
        else:
            result.append(token)
    if starts:
        opener = result[starts[-1]]
        raise InputError(f"This \\begin{{{opener.text}}} is never closed.", opener.span)
    return result


def _close(result: list[Token], start: int, end: Token, following: list[Token]) -> None:
    opener, inside = result[start], [t for t in result[start + 1 :] if t.kind != "line"]
    earlier = [n for n in range(max(start - 9, 0), start) if result[n].kind not in _SPACING]
    before = [result[n].kind for n in earlier]
    after = [token.kind for token in following]
    braced = before[-1:] == ["\\{"] and after[:1] != ["\\}"]
    bracketed = before[-1:] in (["("], ["["], ["‖"]) and after[:1] in ([")"], ["]"], ["‖"])
    if braced:
        del result[earlier[-1]], before[-1]
        start -= 1
    while inside and inside[-1].kind == "row":
        inside.pop()
    states = has(inside, "rel", "sense", "st", "domain")
    if (braced or "cases" in opener.text) and _is_piecewise(inside, before[-1:]):
        result[start:] = [opener.but("cases", gap=opener.gap), *inside, end.but("close")]
    elif before[-1:] == ["sense"] and (braced or "cases" in opener.text) and _are_named(inside):
        result[start:] = [token.but(",") if token.kind == "row" else token for token in inside]
    elif inside and not states and (bracketed or ("matrix" in opener.text and not braced)):
        if opener.text == "vmatrix":
            raise InputError("Determinants are not supported.", opener.span)
        result[start:] = [opener.but("matrix", gap=opener.gap), *inside, end.but("close")]
    elif "or" in (*before[-1 - bracketed :], *after[: 1 + bracketed]):
        joined = [token.but(";") if token.kind == "row" else token for token in inside]
        result[start:] = [opener.but("("), *joined, end.but(")")]
    else:
        result.append(end)


def _are_named(inside: list[Token]) -> bool:
    """Whether these rows are objectives, with no sign but the "=" after a name."""
    return not has(inside, "st") and all(t.text == "=" for t in inside if t.kind == "rel")


def _is_piecewise(inside: list[Token], before: list[str]) -> bool:
    if has(inside, "sense", "st"):
        return False
    for token in inside:
        if token.kind in ("if", "forall", "else"):
            return token is not inside[0]
        if token.kind in ("rel", "row"):
            break
    if before not in (["rel"], ["+"], ["-"], ["*"], ["sense"], ["("], ["num"]):
        return False
    cell = next((n for n, token in enumerate(inside) if token.kind in ("&", "quad", ",")), 0)
    is_value = cell > 0 and not has(inside[:cell], "rel", "row")
    starts = cell + 1 < len(inside) and inside[cell + 1].kind not in ("rel", "+")
    return is_value and starts


def _cut(tokens: list[Token]) -> list[Row]:
    rows: list[Row] = []
    row, gap, depth, floor, structures = Row(), 0, 0, 0, 0
    opening: int | None = None
    for position, token in enumerate(tokens):
        kind = token.kind
        structures += (kind in ("matrix", "cases")) - (kind == "close")
        is_display = kind == "edge" and token.text != "inline"
        if structures and kind in ("&", "row"):
            row.tokens.append(token)
        elif kind in ("row", "begin", "end", "line") or is_display:
            if opening is None and not depth and (kind == "begin" or token.text == "open"):
                opening = token.start
            depth += (kind == "begin") - (kind == "end")
            floor = min(floor, depth)
            if row.tokens:
                rows.append(row)
                row = Row(soft=True)
            row.soft &= kind == "line"
        elif (
            kind in ("iff", "implies")
            and not row.tokens
            and not depth
            and _is_before_goal(tokens[position + 1 :][:9])
        ):
            opening = token.start  # an arrow from one form of the problem to the next
        elif kind in _SPACING:
            gap = max(gap, _SPACING[kind], token.gap)
        else:
            if not row.tokens:
                row.floor, row.opening, floor, opening = floor, opening, depth, None
            token.gap, gap, row.depth = max(token.gap, gap), 0, depth
            row.tokens.append(token)
    return [*rows, row] if row.tokens else rows


def _is_before_goal(following: list[Token]) -> bool:
    layout = (*_SPACING, "begin", "row")
    return next((token.kind for token in following if token.kind not in layout), "") == "sense"


def _continues(earlier: Row, tail: _Tail, row: Row) -> bool:
    last, first = earlier.tokens[-1], row.tokens[0]
    is_script = [token.kind for token in earlier.tokens[-2:-1]] in (["_"], ["^"])
    if tail.open > 0 and not _has_interval(earlier.tokens[-20:]):
        return row.soft or last.kind not in OPERAND_ENDS or first.kind in ("+", "-", *CLOSERS, "*")
    if _lists_declared(earlier.tokens, row.tokens):
        return True
    if first.kind == "text" and _awaits_body(earlier.tokens):
        return has(row.tokens, "name") and not has(row.tokens, "sense", "st")
    if first.kind in ("st", "where", "text", "aside"):
        return False
    if last.kind in _UNFINISHED and not is_script:
        return not (last.kind == "-" and "text" in tail.kinds)
    if _awaits_body(earlier.tokens):
        return True
    if first.kind in ("rel", "*", "/", "or", "implies", "to"):
        return True
    stop = next((n for n, t in enumerate(row.tokens) if t.kind in ("st", "where")), None)
    head = row.tokens[:stop]
    is_whole = tail.is_whole
    if first.kind in ("+", "-"):
        return not is_whole or not has(head, "rel", "domain", "text")
    if last.kind == "," and not is_whole:
        return True
    if row.soft and row.depth and first.kind in OPERAND_STARTS:
        # Inside an environment, a line break means nothing unless it parts two whole statements.
        return first.kind != "sense" and not (is_whole and has(head, "rel", "domain"))
    return False


def _lists_declared(earlier: list[Token], later: list[Token]) -> bool:
    """Whether a word such as "integer" is parted from its list, before or after it."""
    if earlier[0].kind == "domain" and all(token.kind in ("domain", ":") for token in earlier):
        return all(token.kind in ("name", "num", ",", "_", "{", "}") for token in later)
    is_addition = later[0].kind == "and" and all(t.kind in ("and", "domain", ".") for t in later)
    return is_addition and has(earlier[-50:], ",")


def _has_interval(tokens: list[Token]) -> bool:
    """Whether the open bracket is that of [0, 1[."""
    return any(token.text == "in" for token in tokens) and tokens[-1].kind == "["


def _awaits_body(tokens: list[Token]) -> bool:
    """Whether the row ends in "max", "max:", "max_x" or a sum's limits."""
    position = len(tokens) - 1
    while position > 0 and tokens[position].kind in (":", "text", "filler"):
        position -= 1
    while position > 1:
        start, depth = position, 0
        while start > 0 and (depth := depth + _closes(tokens[start])):
            start -= 1
        if start < 1 or tokens[start - 1].kind not in ("_", "^"):
            break
        position = start - 2
    is_last = position > 0 and tokens[position - 1].kind == "to"
    return position >= 0 and tokens[position].kind in ("sense", "big") and not is_last


def _closes(token: Token) -> int:
    return (token.kind == "}") - (token.kind == "{")
