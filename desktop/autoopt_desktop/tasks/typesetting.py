"""LaTeX to outlines that Qt can draw."""

import re
from typing import Any
from xml.etree import ElementTree

import ziamath

from autoopt_desktop.messages import EM, Formula

ziamath.config.svg2 = False  # QtSvg knows no <symbol>
LONGEST = 4000  # characters; longer rows are shown as text
_BREAK_BEFORE = frozenset("+−-=≤≥<>∈∀")
# A sign that has no left operand would be spaced as if it had one.
_SIGN = re.compile(r"((?:[=<>(\[,&]|\\(?:[gln]eq?|quad|[{\\]))\s*)([-+])")
_UNKNOWN_COMMAND = re.compile(r"\\[a-zA-Z]")


def typeset(latex: str) -> Formula | None:
    """The formula, or None where the LaTeX cannot be drawn faithfully."""
    if len(latex) > LONGEST:
        return None
    try:
        math = ziamath.Latex(_SIGN.sub(r"\1{\2}", latex), size=EM)
        svg = math.svgxml()
    except Exception:  # the converter has no common base for its errors
        return None
    if any(_UNKNOWN_COMMAND.search(text) for text in math.mathml.itertext()):
        return None
    left, top, width, height = map(float, svg.attrib["viewBox"].split())
    breaks = tuple(x - left for x in _breaks(math.node, 0.0))
    for shape in svg.iter():  # in a PDF, Qt fills even an outline that has no colour
        shape.attrib.setdefault("stroke-width", "1" if "stroke" in shape.attrib else "0")
    return Formula(ElementTree.tostring(svg, encoding="unicode"), width, -top, height + top, breaks)


def _breaks(node: Any, offset: float) -> list[float]:
    """Where a line may end: before each sign that is outside all brackets and scripts."""
    if node.mtag != "mrow":
        return []
    if len(node.nodes) == 1:
        return _breaks(node.nodes[0], offset + node.nodexy[0][0])
    return [
        offset + x
        for child, (x, _) in list(zip(node.nodes, node.nodexy, strict=False))[1:]
        if child.mtag == "mo" and child.string in _BREAK_BEFORE
    ]
