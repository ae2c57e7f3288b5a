"""Writes a formulation's rows as LaTeX, with their places in the picture and their doubts."""

import itertools
from collections.abc import Iterator, Sequence

from autoopt.reading import layout, leftovers
from autoopt.reading.content import Role, may_constrain
from autoopt.reading.doubts import row_doubts
from autoopt.reading.layout import Block
from autoopt.reading.row import Row
from autoopt.reading.vocabulary import SUBJECT_TO, UNKNOWN
from autoopt.transcript import Alternative, Doubt, Origin, Span, Transcript

BREAK = " \\\\\n"
_LEFT_OUT = "This was left out, but may be part of the problem."
_NEARBY = 6.0  # digit heights within which writing is shown as left out


def transcript(block: Block, others: Sequence[Row]) -> Transcript:
    """`others` are the document's rows that are in no formulation."""
    latex, spans = "", dict[Row, Span]()
    for separator, row in _sequence(block.rows):
        latex += separator
        spans[row] = Span(len(latex), len(latex) + len(row.content.latex))
        latex += row.content.latex

    doubts = [doubt for row, span in spans.items() for doubt in row_doubts(row, span.start)]
    for row in filter(spans.__contains__, block.unsure):
        message = "This stands apart from the other rows, and may be no part of the problem."
        doubts.append(Doubt(message, spans[row], row.box, (Alternative(""),)))
    end = Span(len(latex), len(latex))
    for row in block.spurned:
        doubts.append(Doubt(_LEFT_OUT, end, row.box, (Alternative(BREAK + row.content.latex),)))

    left_out = []
    for sheet, same in itertools.groupby(block.rows, lambda row: row.sheet):
        part = Block(list(same))
        for row, box in leftovers.unexplained(part.rows):
            doubts.append(Doubt("Some ink here was not read.", spans.get(row, end), box))
        for row in others:
            if row.sheet is sheet and part.distance(row) < _NEARBY:
                left_out.append(row.box)
                if row not in block.spurned and _may_be_a_row(row, part):
                    doubts.append(Doubt(_LEFT_OUT, end, row.box))
    origins = tuple(Origin(span, row.box) for row, span in spans.items())
    doubts.sort(key=lambda doubt: doubt.span)
    return Transcript(latex, tuple(doubts), origins, tuple(left_out))


def _may_be_a_row(row: Row, block: Block) -> bool:
    """Illegible writing on a level of its own among the rows, or a sentence that restricts them."""
    among = block.top < row.middle < block.bottom + 2 and block.overlap(row) > 4
    alone = not any(map(row.is_level_with, block.rows))
    unread = UNKNOWN in row.reading or row.recognition.scores[row.reading] < -4
    if may_constrain(row.reading) and row.role == Role.WORDS:
        return block.rows[0].middle < row.middle < block.bottom + 3 and block.overlap(row) > 0
    return among and alone and unread and row.middle > block.rows[0].middle + 3.5


def _sequence(rows: Sequence[Row]) -> Iterator[tuple[str, Row]]:
    """The rows in the order of a formulation, each with what separates it from the one before."""
    rows = layout.in_order(rows)
    first = next((i for i, row in enumerate(rows) if row.role == Role.OBJECTIVE), 0)
    last = first + 1
    while last < len(rows) and layout.continues(rows[last - 1], rows[last]):
        last += 1
    rows = rows[first:last] + rows[:first] + rows[last:]

    # Beside a tall brace, "s.t." stands level with any row. It belongs before the first.
    simple = sum(row.role == Role.OBJECTIVE for row in rows) == 1
    keywords = [row for row in rows if row.content.tokens == (SUBJECT_TO,)]
    if simple and keywords:
        rows = [row for row in rows if row not in keywords]
        if not any(SUBJECT_TO in row.content.tokens for row in rows):
            rows.insert(last - first, keywords[0])
    while len(rows) > 1 and rows[-1].role == Role.KEYWORD:
        rows.pop()

    yield "", rows[0]
    for previous, row in itertools.pairwise(rows):
        if layout.continues(previous, row) or (previous.role == Role.KEYWORD):
            yield " ", row
        elif previous.is_level_with(row) and layout.qualifies(row):
            yield r" \quad ", row
        else:
            yield BREAK, row
