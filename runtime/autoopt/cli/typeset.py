"""LaTeX as one line of Unicode, for reading in a terminal. What is not known stays as it is."""

import re
import unicodedata
from collections import deque

_SIGNS = {
    **dict.fromkeys(("le", "leq", "leqslant"), " ≤ "),
    **dict.fromkeys(("ge", "geq", "geqslant"), " ≥ "),
    **dict.fromkeys(("ne", "neq"), " ≠ "),
    **dict.fromkeys(("dots", "ldots", "cdots"), "…"),
    **dict.fromkeys(("|", "Vert", "lVert", "rVert"), "‖"),
    **dict.fromkeys(("vert", "lvert", "rvert"), "|"),
    **dict.fromkeys(("quad", "qquad", ",", ";", ":", " "), " "),
    **dict.fromkeys(("left", "right", "big", "Big", "limits", "displaystyle", "!"), ""),
    **{"in": " ∈ ", "notin": " ∉ ", "subseteq": " ⊆ ", "setminus": " ∖ ", "mid": " | "},
    **{"cdot": "·", "times": "×", "pm": " ± ", "to": " → ", "infty": "∞", "top": "T"},
    **{"sum": " ∑", "prod": " ∏", "forall": " ∀", "exists": " ∃", "cup": " ∪ ", "cap": " ∩ "},
    **{"lor": " ∨ ", "vee": " ∨ ", "land": " ∧ ", "wedge": " ∧ ", "sim": " ∼ ", "ell": "ℓ"},
    **{"lfloor": "⌊", "rfloor": "⌋", "lceil": "⌈", "rceil": "⌉", "langle": "⟨", "rangle": "⟩"},
    **{"lambda": "λ", "Lambda": "Λ", "prime": "′", "\\": "; ", "implies": " ⇒ "},
}
_NAMED = re.compile(r"(arg)?(min|max)|(arc)?(sin|cos|tan|cot|sec|csc)h?|exp|log|ln|arg|Pr|det")
_WORDS = {"text", "textrm", "textit", "textbf", "mbox"}
_STYLES = {"mathrm", "mathit", "mathbf", "mathcal", "mathsf", "boldsymbol", "operatorname"}
_ACCENTS = {"bar": "\u0304", "overline": "\u0305", "hat": "\u0302", "tilde": "\u0303"}
_SETS = {"R": "ℝ", "Z": "ℤ", "N": "ℕ", "Q": "ℚ", "E": "𝔼", "P": "ℙ", "B": "𝔹"}
_SCRIPTS = {
    "_": dict(
        zip("0123456789+-=()aehijklmnoprstuvx,", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ,", strict=True)
    ),
    "^": dict(zip("0123456789+-()ijkmnT′*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁱʲᵏᵐⁿᵀ′*", strict=True)),
}
_LONGEST = 4000


def typeset(latex: str) -> str:
    tokens = deque(re.findall(r"\\[A-Za-z]+|\\.|.", latex[:_LONGEST], re.DOTALL))
    pieces = []
    try:
        while tokens:
            pieces.append(_piece(tokens))
    except RecursionError:
        return latex[:_LONGEST]
    text = " ".join("".join(pieces).split())
    # A sign is unary at the start, and after a relation, a bracket or a word like "max".
    text = re.sub(r"(^|[=≤≥<>≠(\[{,·] ?|\b(?:min|max) ) ?([-+]) ", r"\1\2", text)
    return re.sub(r" ([,;)])|(\() ", r"\1\2", text) + "…" * (len(latex) > _LONGEST)


def _piece(tokens: deque[str]) -> str:
    token = tokens.popleft()
    if token == "{":
        pieces = []
        while tokens and (tokens[0] != "}" or not tokens.popleft()):
            pieces.append(_piece(tokens))
        return "".join(pieces)
    if token in _SCRIPTS:
        return _script(token, _argument(tokens))
    if token.startswith("\\") and len(token) > 1:
        return _command(token[1:], tokens)
    if token in "+-=<>":
        return f" {token} "
    return {",": ", ", "&": " ", "~": " ", "$": "", "}": ""}.get(token, token)


def _argument(tokens: deque[str]) -> str:
    while tokens and tokens[0].isspace():
        tokens.popleft()
    return " ".join(_piece(tokens).split()) if tokens else ""


def _script(kind: str, text: str) -> str:
    tight = re.sub(r"(?<![^\W\d]) | (?![^\W\d])", "", text)
    if all(letter in _SCRIPTS[kind] for letter in tight):
        return "".join(map(_SCRIPTS[kind].__getitem__, tight))
    return f"{kind}{tight}" if len(tight) == 1 else f"{kind}({tight})"


def _command(name: str, tokens: deque[str]) -> str:
    if name in _SIGNS:
        return _SIGNS[name]
    if _NAMED.fullmatch(name):
        return f" {name}{'' if tokens and tokens[0] in '(_^' else ' '}"
    if name in ("frac", "dfrac", "tfrac"):
        return f"({_whole(_argument(tokens))}/{_whole(_argument(tokens))})"
    if name == "sqrt":
        degree = ""
        if tokens and tokens[0] == "[":
            while tokens and not degree.endswith("]"):
                degree += tokens.popleft()
        return f"{_script('^', degree[1:-1])}√({_argument(tokens)})"
    if name in _WORDS:
        return _piece(tokens) if tokens else ""
    if name in _STYLES:
        text = _argument(tokens)
        return f" {text}" if name == "mathit" and len(text) > 1 else text
    if name in _ACCENTS:
        return _argument(tokens) + _ACCENTS[name]
    if name == "mathbb":
        return _SETS.get(letter := _argument(tokens), letter)
    if name in ("begin", "end"):
        is_bracketed = re.search("matrix|cases", _argument(tokens))
        return ("[" if name == "begin" else "]") if is_bracketed else " "
    if len(name) == 1 and not name.isalpha():
        return name
    try:
        size = "CAPITAL" if name[0].isupper() else "SMALL"
        return unicodedata.lookup(f"GREEK {size} LETTER {name.removeprefix('var').upper()}")
    except KeyError:
        return f"\\{name} "


def _whole(text: str) -> str:
    """Brackets wherever a fraction's part could be misread without them."""
    return text if re.fullmatch(r"[\d.]+|[^\W\d][₀-₉⁰¹²³⁴-⁹]*", text) else f"({text})"
