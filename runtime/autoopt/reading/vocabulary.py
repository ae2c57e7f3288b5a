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
LETTERS = frozenset((*string.ascii_letters, *GREEK))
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
SENSES = _commands("max min")
SCRIPTS = ("_{", "^{")
GROUPS = (*SCRIPTS, r"\frac{", r"\sqrt{", r"\sqrt[", TEXT, *ACCENTS)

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


def gather(tokens: Sequence[str]) -> list[tuple[str, int]]:
    """The tokens with each piece of text joined into one, and the index at which each starts."""
    gathered: list[tuple[str, int]] = []
    in_text = False
    for i, token in enumerate(tokens):
        if in_text:
            gathered[-1] = gathered[-1][0] + token, gathered[-1][1]
        else:
            gathered.append((token, i))
        in_text = token == TEXT or (in_text and token != "}")
    return gathered


def spell(tokens: Sequence[str]) -> list[str]:
    """Gathered tokens as LaTeX, each with the spaces that make a row easy to edit."""
    pieces: list[str] = []
    open_groups: list[str] = []
    previous = "("
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        in_script = bool(open_groups) and open_groups[-1] in SCRIPTS
        is_sign = token in "+-" and previous in (*RELATIONS, *OPENING, *GROUPS, ",", "&", "}{")
        piece = token
        if not in_script and not is_sign and (token in _SPACED or token.startswith(TEXT)):
            piece = f" {token} "
        elif token == "," and not open_groups:
            piece = ", "
        elif token[0] == "\\" and token[-1].isalpha() and following[:1].isalnum():
            piece = token + " "
        if token in GROUPS:
            open_groups.append(token)
        elif token == "}" and open_groups:
            open_groups.pop()
        if not pieces or pieces[-1].endswith(" "):
            piece = piece.lstrip()
        if following in (*SCRIPTS, ",", ""):
            piece = piece.rstrip()
        pieces.append(piece)
        previous = token
    return pieces


def to_latex(tokens: Sequence[str]) -> str:
    return "".join(spell([token for token, _ in gather(tokens)]))


_SPACED = {*RELATIONS, *OPERATORS, *BEGINS, *ENDS, *SENSES, "&", "\\\\", r"\quad", r"\forall"}
