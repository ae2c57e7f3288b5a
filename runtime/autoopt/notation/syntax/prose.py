"""Sentences around the mathematics: which of their keywords count."""

from autoopt.notation.syntax.tokens import BREAKS, SPACED, Notes, Token, kind_at, merged
from autoopt.notation.syntax.vocabulary import (
    OPERAND_ENDS,
    OPERAND_STARTS,
    OPERATORS,
)

_SYMBOL = ("name", "num", "_", "{", "}", "&")


def without_prose(tokens: list[Token], notes: Notes) -> list[Token]:
    """Within a sentence, only the keywords that bear on the mathematics beside it are kept."""
    result: list[Token] = []
    weak: list[Token] = []
    start = 0
    while start < len(tokens):
        end = start
        while end < len(tokens) and _is_in_sentence(tokens, end):
            end += 1
        stretch = tokens[start : max(end, start + 1)]
        start += len(stretch)
        if not any(token.kind == "text" for token in stretch):
            result += stretch
            continue
        following = next((t for t in tokens[end : end + 9] if t.kind not in (*BREAKS, ":")), None)
        leads = following is not None and following.kind in OPERAND_STARTS - {"sense"} | {"-"}
        if size := _described(result, stretch):
            stretch = [merged([*result[-size:], *stretch], "text", "")]
            del result[-size:]
        if result and result[-1].kind in ("to", "back", "implies") and stretch[0].kind == "text":
            result.pop()  # an arrow that points at a remark
        senses = [token for token in stretch if token.kind == "sense"]
        if leads and len({token.text for token in senses}) > 1:
            first, last = (notes.quote(senses[n].span) for n in (0, -1))
            notes.doubt(
                f"Both {first} and {last} are asked for. The latter was taken.", senses[0].span
            )
        trails = bool(result) and result[-1].kind in (*OPERAND_ENDS, "edge")
        for place, token in enumerate(stretch):
            is_last = all(other.kind in ("filler", ",") for other in stretch[place + 1 :])
            if token.kind == "sense" and leads and not any(t.kind == "." for t in stretch[place:]):
                weak += [] if is_last else [token]
            elif not (
                token.kind in ("domain", "all", ".", "aside")
                or (token.kind in ("st", "where") and (leads or not place))
                or (token.kind in ("and", "big") and is_last and leads)
                or (token.kind == "forall" and is_last and _is_quantifier(tokens[end : end + 4]))
                or (token.kind in ("forall", "if", "else") and not place and trails)
            ):
                text = token.text if token.kind in ("text", "num") else ""
                if result and result[-1].kind == "text":
                    earlier = result.pop()
                    token = merged([earlier, token], "text", f"{earlier.text} {text}".strip())
                else:
                    token = token.but("text", text, max(token.gap, SPACED))
            result.append(token)
    if weak and sum(token.kind == "sense" for token in result) > len(weak):
        for token in weak:  # "we maximize the profit", before the model says so itself
            token.kind = "text"
    return result


def _described(done: list[Token], stretch: list[Token]) -> int:
    """How many tokens make the "x =" of "x = number of chairs"."""
    if (
        not done
        or done[-1].text not in ("=", ":=", "-")
        or any(t.kind == "domain" for t in stretch)
    ):
        return 0
    kinds = [token.kind for token in done[-9:-1]][::-1]
    size = next((n for n, kind in enumerate(kinds) if kind not in _SYMBOL), len(kinds))
    starts = size == len(kinds) or kinds[size] in (*BREAKS, "where", ",", ";", "&", "and", "text")
    is_symbol = size and kinds[size - 1] == "name" and starts
    return size + 1 if is_symbol and (done[-1].text != "-" or stretch[0].gap) else 0


def _is_quantifier(following: list[Token]) -> bool:
    return any(token.kind == "rel" or token.text in ("i", "j", "k", "t") for token in following)


def _is_in_sentence(tokens: list[Token], position: int) -> bool:
    token = tokens[position]
    if token.kind in ("text", "aside") or (token.worded and token.kind != "name"):
        return True
    if not (token.upright or token.outside):
        return token.kind in ("unknown", "!") and kind_at(tokens, position - 1) == "text"
    if token.kind == "num":
        sides = {kind_at(tokens, position - 1), kind_at(tokens, position + 1)}
        return not sides & {*OPERATORS, "name", "(", "dots"}
    return token.kind in (",", ".", "unknown", "!", "joiner", "%")
