"""Names that are written as several tokens, and the capital sigma that is a sum."""

from collections.abc import Collection

from autoopt.notation.syntax.tokens import Token, closing, has, kind_at, merged
from autoopt.notation.syntax.vocabulary import OPERAND_ENDS


def with_joined_names(tokens: list[Token], known: Collection[str]) -> list[Token]:
    texts = {token.text for token in tokens}
    if "\\Sigma" in texts:
        tokens = [
            t.but("big", "sum", t.gap) if _is_sum(tokens, n) else t for n, t in enumerate(tokens)
        ]
    if "\\Delta" in texts and "Delta" not in known:
        tokens = _with_changes(tokens)
    return _with_numbered_indices(tokens) if not texts.isdisjoint("ijk") else tokens


def _is_sum(tokens: list[Token], position: int) -> bool:
    if tokens[position].text != "\\Sigma":
        return False
    leads = kind_at(tokens, position - 1) not in OPERAND_ENDS - {"num"} | {"top"}
    if kind_at(tokens, position + 1) != "_":
        return leads and [kind_at(tokens, position + n) for n in (1, 2)] == ["name", "_"]
    end = min(closing(tokens, position + 2), len(tokens) - 1)
    script = tokens[position + 2 : end + 1]
    is_running = all(token.text in "{ijkt}" for token in script) and len(script) in (1, 3)
    return has(script[1:], "rel") or (
        is_running and leads and kind_at(tokens, end + 1) in ("name", "(", "^")
    )


def _with_changes(tokens: list[Token]) -> list[Token]:
    """A capital delta that is always followed by a letter forms one name with it."""
    places = {n for n, token in enumerate(tokens) if token.text == "\\Delta"}
    if any(kind_at(tokens, n + 1) != "name" for n in places):
        return tokens
    return [
        merged(tokens[n : n + 2], "name", f"\\Delta {tokens[n + 1].text}") if n in places else token
        for n, token in enumerate(tokens)
        if n - 1 not in places
    ]


def _with_numbered_indices(tokens: list[Token]) -> list[Token]:
    """The i_1 of x_{i_1} is one index."""
    found = {}
    for position, token in enumerate(tokens):
        if token.text in ("i", "j", "k") and kind_at(tokens, position + 1) == "_":
            end = closing(tokens, position + 2)
            number = "".join(part.text for part in tokens[position + 2 : end + 1]).strip("{}")
            if number.isdigit():
                found[position] = end + 1, f"{token.text}_{{{number}}}"
    bound = {
        name
        for end, name in found.values()
        if end < len(tokens) and tokens[end].text in ("=", "in")
    }
    inner = {name for n, (_, name) in found.items() if kind_at(tokens, n - 1) in ("{", ",")}
    tokens = list(tokens)
    for position, (end, name) in reversed(found.items()):
        if name in bound & inner:
            tokens[position:end] = [merged(tokens[position:end], "name", name)]
    return tokens
