"""The reader's tokens, shared by training and inference.

Every spelling of a keyword ("Maximize", "sujeito a") is one token, which a scribble still gives.
Other words are spelled out inside `\\text{`, without their accents.
"""

import re
import string
from collections.abc import Sequence

END = "<end>"  # also the decoder's start and the CTC blank
SUBJECT_TO = r"\text{s.t.}"
NOTE = r"\note"  # an equation number, a bullet, a tick or a star beside a row
UNKNOWN = r"\unknown"  # a sign or a script that the vocabulary lacks, or crossed-out writing
TEXT = r"\text{"


def _commands(names: str) -> tuple[str, ...]:
    return tuple("\\" + name for name in names.split())


GREEK = _commands(
    "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi chi "
    "psi omega Gamma Delta Theta Lambda Pi Sigma Phi Psi Omega ell"
)
FUNCTIONS = _commands("sin cos tan log ln exp arg lim det sup inf arctan sinh cosh tanh Pr")
RELATIONS = tuple("=<>") + _commands(
    "le ge ne in notin subset subseteq to Rightarrow leftarrow succeq preceq sim approx"
)
OPERATORS = tuple("+-*") + _commands("cdot times pm div cup cap setminus vee wedge")
LARGE = _commands("sum prod int")
ACCENTS = _commands("bar{ hat{ tilde{")
NUMBER_SETS = tuple(rf"\mathbb{{{letter}}}" for letter in "RZNEPB")
OPENING = tuple("([") + _commands("{ lfloor lceil langle")
CLOSING = tuple(")]") + _commands("} rfloor rceil rangle")
ENVIRONMENTS = ("bmatrix", "pmatrix", "cases")
BEGINS = tuple(rf"\begin{{{name}}}" for name in ENVIRONMENTS)
ENDS = tuple(rf"\end{{{name}}}" for name in ENVIRONMENTS)
GROUPS = ("_{", "^{", r"\frac{", r"\sqrt{", r"\sqrt[", TEXT, *ACCENTS)

TOKENS = (
    END,
    *string.digits,
    *string.ascii_letters,
    *" .,:;!?'\"/|&",
    *("{,}", "}", "}{", "]{", "\\\\", SUBJECT_TO, NOTE, UNKNOWN),
    *_commands("max min quad dots forall exists infty top partial nabla | % $"),
    *GREEK,
    *FUNCTIONS,
    *RELATIONS,
    *OPERATORS,
    *LARGE,
    *NUMBER_SETS,
    *OPENING,
    *CLOSING,
    *BEGINS,
    *ENDS,
    *GROUPS,
)
INDEX = {token: i for i, token in enumerate(TOKENS)}

_LONG = sorted((token for token in TOKENS if not token[-1].isalpha()), key=len, reverse=True)
_TOKEN = re.compile("|".join(map(re.escape, _LONG)) + r"|\\[A-Za-z]+|.")


def tokenize(latex: str) -> list[str]:
    """Split LaTeX that is written in the reader's own style. Spaces count only inside text."""
    tokens = []
    in_text = False
    for token in _TOKEN.findall(latex):
        in_text = token == TEXT or (in_text and token != "}")
        if in_text or token != " ":
            tokens.append(token)
    return tokens


def spell(tokens: Sequence[str]) -> list[str]:
    """Each token as it is written in LaTeX, with the spaces that make a row easy to edit."""
    pieces = []
    open_groups: list[str] = []
    previous = "("
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        inside = open_groups[-1] if open_groups else ""
        is_sign = token in "+-" and previous in (*RELATIONS, *OPENING, *GROUPS, ",", "&", "}{")
        piece = token
        if inside == TEXT:
            pass
        elif inside not in ("_{", "^{") and token in _SPACED and not is_sign:
            piece = f" {token} "
        elif token == "," and not inside:
            piece = ", "
        elif token[0] == "\\" and token[-1].isalpha() and following[:1].isalnum():
            piece = token + " "
        if token in GROUPS:
            open_groups.append(token)
        elif token == "}" and open_groups and open_groups.pop() == TEXT and following:
            piece = "} "
        if token == TEXT and pieces:
            piece = " " + piece
        if not pieces or pieces[-1].endswith(" "):
            piece = piece.lstrip() or piece
        if following in ("_{", "^{", ""):
            piece = piece.rstrip() or piece
        pieces.append(piece)
        previous = token
    return pieces


def to_latex(tokens: Sequence[str]) -> str:
    return "".join(spell(tokens))


_SPACED = {*RELATIONS, *OPERATORS, *BEGINS, *ENDS, SUBJECT_TO, "&", "\\\\"}
_SPACED |= set(_commands("max min quad forall"))
