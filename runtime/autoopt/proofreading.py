"""Checks the digits that were read from a typeset PDF against the text that the PDF holds.

That text has lost its layout and often its signs, so it cannot replace the reading. Its digits are
exact, though not always in order: a superscript may come before or after its subscript.
"""

import functools
import re
from dataclasses import replace

from autoopt.corrections import replace_span
from autoopt.inputs import Document
from autoopt.transcript import Box, Doubt, Span, Transcript

_DIGIT = re.compile(r"[0-9]|(?<=[0-9])\.(?=[0-9])")  # or a decimal point
_LABELS = re.compile(r"^\s*(?:\(?[\w.]{1,6}[):]|\d+\.\s)|\([\w.]{1,6}\)\s*$")


def proofread(transcript: Transcript, document: Document) -> Transcript:
    """One misread digit in a row is put right. Any other difference becomes a doubt."""
    letters = functools.cache(document.letters)
    for origin in () if transcript.text else transcript.origins:
        if box := origin.box:
            printed = "".join(
                sign
                for sign, x, y in letters(box.page)
                if box.left <= x <= box.right and box.top <= y <= box.bottom
            )
            if _DIGIT.search(printed):  # otherwise the row is a picture, or its font has no names
                transcript = _checked(transcript, origin.span, box, " ".join(printed.split()))
    return transcript


def _checked(transcript: Transcript, row: Span, box: Box, printed: str) -> Transcript:
    """The LaTeX keeps its length, so that the other rows' spans stay valid."""
    places = list(_DIGIT.finditer(transcript.latex, *row))
    read = [place[0] for place in places]
    candidates = [_DIGIT.findall(text) for text in (printed, _LABELS.sub("", printed))]
    if read in candidates:
        return _without_other_digits(transcript, row)
    if any(sorted(digits) == sorted(read) for digits in candidates):
        return transcript
    for digits in (digits for digits in candidates if len(digits) == len(read)):
        wrong = [pair for pair in zip(places, digits, strict=True) if pair[0][0] != pair[1]]
        if len(wrong) == 1:
            [(place, digit)] = wrong
            confirmed = _without_other_digits(transcript, row)
            return replace_span(confirmed, Span(*place.span()), digit)
    doubt = Doubt(f"The numbers differ from the PDF's own text, “{printed[:80]}”.", row, box)
    return replace(transcript, doubts=(*transcript.doubts, doubt))


def _without_other_digits(transcript: Transcript, row: Span) -> Transcript:
    """Readings of the row with other digits are ruled out, and so is a doubt that had no more."""
    doubts = []
    for doubt in transcript.doubts:
        if row.start <= doubt.span.start < row.end and doubt.alternatives:
            own = _DIGIT.findall(transcript.latex, *doubt.span)
            # An alternative without a probability is no other reading, but a row to leave out.
            left = tuple(
                item
                for item in doubt.alternatives
                if item.probability is None or _DIGIT.findall(item.latex) == own
            )
            doubts += [replace(doubt, alternatives=left)] * bool(left)
        else:
            doubts.append(doubt)
    return replace(transcript, doubts=tuple(doubts))
