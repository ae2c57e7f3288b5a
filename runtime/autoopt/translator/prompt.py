"""What the language model is shown: LaTeX without its layout, which is half its tokens.

Training and inference share this, so a change here needs a new adapter.
"""

import html
import re
import unicodedata
from collections.abc import Callable

ANSWER_FOLLOWS = "\n# Pyomo\n"

_END = r"(?![A-Za-z])"
_GROUP = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
_MACRO = re.compile(
    rf"\\(?:(?:re)?newcommand|DeclareMathOperator|def)\*?\s*\{{?(\\[A-Za-z]+)\}}?\s*{_GROUP}"
)
_MATRIX = re.compile(r"\\begin\{([bp]matrix)\}(.*?)\\end\{\1\}", re.DOTALL)
_WORDS = re.compile(rf"\\(?:text(?:rm|bf|it|sf|tt|normal)?|[mh]box|emph)\s*{_GROUP}")
_FONT = re.compile(
    r"\\(?:math(?:rm|bf|it|sf|tt|cal|op)|boldsymbol|bm|operatorname\*?|boxed)"
    rf"(?:\s*{_GROUP}|\s+(\\?\w))"
)
_SIGNS = str.maketrans(
    {"≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "−": "-", "–": "-", "·": "*", "⋅": "*", "×": "*"}
    | {"∈": " in ", "∀": " for all ", "∑": r"\sum", "→": "->", "²": "^2", "³": "^3", "\r": ""}
    | {"ℝ": r"\R ", "ℤ": r"\Z ", "ℕ": r"\N ", "\ufeff": ""}
    | {chr(0x2080 + digit): f"_{digit}" for digit in range(10)}
)
_STEPS: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"\\(?:label|tag|eqref|[hv]space|[hv]?phantom|color)\*?\{[^{}]*\}", " "),
    (r"\\(?:documentclass|usepackage)(?:\[[^\]]*\])?\{[^{}]*\}", " "),
    (r"\\begin\{(?:array|tabular|alignat|alignedat)\*?\}(?:\[\w\])?" + _GROUP, "\n"),
    (r"\\\\(?:\[[\d.]+\w\w\])?|\\(?:begin|end)\{\w+\*?\}|\$\$|\\[\[\]]|```\w*", "\n"),
    (r"(?<=\d)\\,(?=\d{3})", ""),
    (r"(?<=\d)\{,\}(?=\d)", ","),
    (r"\\left\s*\\(?:\{|lbrace)(?=\s*\n)|\\(?:left|right)\s*\.", " "),
    (r"\\[lr]?Vert" + _END + r"|\\\|", "||"),
    (r"\\(?:[lr]?vert|mid)" + _END, "|"),
    (r"\\(?:left|right|[bB]igg?[lr]?|(?:no)?limits|(?:display|text)style)" + _END, ""),
    (
        r"\\(?:q?quad|nonumber|notag|hline|enspace|item|[rb][mf])" + _END + r"|\\[,;:! ()]|[&~$]",
        " ",
    ),
    (r"\\le(?:q|qq|qslant)?" + _END, "<="),
    (r"\\ge(?:q|qq|qslant)?" + _END, ">="),
    (r"\\(?:to|(?:long)?rightarrow)" + _END, "->"),
    (r"\\(?:cdot|times|ast)" + _END, "*"),
    (r"\\(?:[lc]?dots[cb]?)" + _END, "..."),
    (r"\\(?:top|intercal)" + _END, "T"),
    (r"\\in" + _END, " in "),
    (r"\\forall" + _END, " for all "),
    (r"\\(min|max|log|ln|exp|sin|cos|tan)" + _END, r" \1 "),
    (r"\\mathbb\s*(?:\{\s*(\w)\s*\}|(\w))", lambda match: f"\\{match[1] or match[2]} "),
    (r"\\[dt]?frac\s*(\d)\s*(\d)", r"\\frac{\1}{\2}"),
    (r"\\[dt]frac", r"\\frac"),
    (r"\\([{}%_])", r"\1"),
    (r"[^\S\n]+", " "),
    (r"([_^]) ?\{ ?(\w) ?\}", r"\1\2 "),
    (r" *([-+*/=<>_^]|\n) *", r"\1"),
    (r"(?<=[({\[|]) +| +(?=[)}\],;:|])", ""),
    (r"(?<=\d)(?<![_^]\d) +(?=[A-Za-z](?![^\W\d_]|\.\w|=| in ))", ""),
    (r" +", " "),
    (r" ?[,;]*\n(?:[\n,; ]|\.(?![\d.]))*", "\n"),
]


def compact(latex: str) -> str:
    """One row a line, with relations in ASCII. No number, symbol or word is removed."""
    text = unicodedata.normalize("NFC", latex).translate(_SIGNS)
    text = re.sub(r"&(?:lt|gt|amp);", lambda entity: html.unescape(entity[0]), text)
    text = re.sub(r"(?<![\\\d])%.*", "", text)
    macros = {name: body for name, body in _MACRO.findall(text) if len(body) <= 100}
    text = re.sub(r"\\[A-Za-z]+", lambda name: macros.get(name[0], name[0]), _MACRO.sub("", text))
    text = _MATRIX.sub(_nested_lists, text)
    if "\\\\" in text:  # Rows are marked, so a line break in the source is only a space.
        text = re.sub(r"(?<!\n)\n(?!\n)", " ", text)
    for _ in range(3):
        text = _WORDS.sub(r" \1 ", _FONT.sub(lambda font: f" {font[1] or font[2] or ''} ", text))
    for pattern, replacement in _STEPS:
        text = re.sub(pattern, replacement, text)
    return text.strip(" \n,;")


def _nested_lists(matrix: re.Match[str]) -> str:
    rows = [row.split() for row in matrix[2].split("\\\\") if row.strip()]
    return "[[" + "],[".join(" ".join(row).replace("&", ",") for row in rows) + "]]"


def prompt(text: str, instruction: str = "") -> str:
    """The text that a fine-tuned model continues, for the result of `compact`."""
    return instruction + text + ANSWER_FOLLOWS
