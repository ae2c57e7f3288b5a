"""LaTeX to outlines that Qt can draw."""

import re
from typing import Any
from xml.etree import ElementTree

import ziamath

from autoopt_desktop.messages import EM, Formula

ziamath.config.svg2 = False  # QtSvg knows no <symbol>
LONGEST = 4000  # characters; longer rows are shown as text
_BREAK_BEFORE = frozenset("+−-=≤≥<>∈")
_CLAUSE_BEFORE, _CLAUSE_AFTER = frozenset("∀∨⇒⟹"), frozenset(";:")
_ADJUSTMENTS = (
    # A sign that has no left operand would be spaced as if it had one.
    (re.compile(r"((?:[=<>(\[,&]|\\(?:[gln]eq?|quad|[{\\]))\s*)([-+])"), r"\1{\2}"),
    # The converter cannot put a script on a bare matrix.
    (re.compile(r"(?s)\\begin\{(.matrix)\}(?:(?!\\end).)*\\end\{\1\}(?=\s*[\^_])"), r"{\g<0>}"),
    # A name that is a word needs space after its coefficient.
    (re.compile(r"(?<=[\d}])\s*(?=\\mathit)"), r"\\,"),
)
_UNKNOWN_COMMAND = re.compile(r"\\[a-zA-Z]")


def typeset(latex: str) -> Formula | None:
    """The formula, or None where the LaTeX cannot be drawn faithfully."""
    if len(latex) > LONGEST:
        return None
    try:
        for pattern, replacement in _ADJUSTMENTS:
            latex = pattern.sub(replacement, latex)
        math = ziamath.Latex(latex, size=EM)
        svg = math.svgxml()
    except Exception:  # the converter has no common base for its errors
        return None
    if any(_UNKNOWN_COMMAND.search(text) for text in math.mathml.itertext()):
        return None
    left, top, width, height = map(float, svg.attrib["viewBox"].split())
    breaks = {x - left: is_clause for x, is_clause in _breaks(math.node, 0.0)}
    for shape in svg.iter():  # in a PDF, Qt fills even an outline that has no colour
        shape.attrib.setdefault("stroke-width", "1" if "stroke" in shape.attrib else "0")
    return Formula(ElementTree.tostring(svg, encoding="unicode"), width, -top, height + top, breaks)


def _breaks(node: Any, offset: float) -> list[tuple[float, bool]]:
    """Where a line may end outside all fractions and scripts, and whether a clause ends there."""
    if node.mtag != "mrow":
        return []
    if len(node.nodes) == 1:
        return _breaks(node.nodes[0], offset + node.nodexy[0][0])
    signs = [getattr(child, "string", "") for child in node.nodes]
    found = []
    for before, sign, (x, _) in zip(signs, signs[1:], node.nodexy[1:], strict=False):
        is_clause = before in _CLAUSE_AFTER or sign in _CLAUSE_BEFORE
        if is_clause or sign in _BREAK_BEFORE:
            found.append((offset + x, is_clause))
    return found
