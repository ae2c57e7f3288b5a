"""Reads pages, and gathers what is on them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from PIL.Image import Image

from autoopt.errors import InputError
from autoopt.inference import Models
from autoopt.reading import agreement, finding, layout, mending, prose, transcription
from autoopt.reading.content import Role
from autoopt.reading.finding import Found
from autoopt.reading.recognition import LONGEST_LINE
from autoopt.reading.row import Row
from autoopt.reading.sheet import Sheet, in_parallel, upright
from autoopt.transcript import Doubt, Transcript

_BLANK = 12  # grey levels between the lightest and the darkest pixel
_MOST_LINES = 600
_PARAGRAPH = 25.0  # digit heights of a line of words that is read only if it may matter


@dataclass(frozen=True)
class Reading:
    """Each formulation of a document or, where there is none, its running text."""

    transcripts: tuple[Transcript, ...]
    prose: str = ""
    prose_doubts: tuple[Doubt, ...] = ()


def read(pages: Iterable[Image], models: Models) -> Reading:
    """Raises InputError where the pages hold no writing."""
    greys = ((number, finding.to_grey(page)) for number, page in enumerate(pages))
    sheets = [upright(grey, n, models) for n, grey in greys if grey.max() - grey.min() > _BLANK]
    document = [_rows(sheet, skim=True) for sheet in sheets]
    if not document:
        raise InputError("The picture is blank.")
    rows = [row for page in document for row in page]
    blocks = layout.formulations(document)
    is_legible = any(len(row.reading) > 3 and row.recognition.is_legible for row in rows)
    has_goal = any(row.is_displayed for block in blocks for row in block.having(Role.OBJECTIVE))
    has_rows = any(len(block.rows) > 2 or block.is_whole for block in blocks)
    if not (is_legible or has_goal or has_rows):
        raise InputError("No writing could be read in the picture.")
    if not _outweighs_prose(blocks, rows):
        rows = [row for sheet in sheets for row in _rows(sheet, skim=False)]
        in_parallel(
            lambda row: row.recognition.look_again(), [row for row in rows if _has_digits(row)]
        )
        return Reading((), *prose.running_text(rows))
    used = {row for block in blocks for row in block.rows}
    others = [row for row in rows if row not in used]
    for block in blocks:
        agreement.reconcile(block.rows)
    return Reading(tuple(transcription.transcript(block, others) for block in blocks))


def _has_digits(row: Row) -> bool:
    return any(map(str.isdigit, row.reading))


def _outweighs_prose(blocks: Sequence[layout.Block], rows: Iterable[Row]) -> bool:
    """A word problem may have a stray "x = 3", or a line that starts with "maximize"."""
    if any(block.is_whole for block in blocks):
        return True
    signs = sum(len(row.content.tokens) for block in blocks for row in block.rows)
    return signs > max(4, sum(row.content.words for row in rows) / 4)


def _rows(sheet: Sheet, skim: bool) -> list[Row]:
    """A skim passes over the paragraphs that are far from a page's formulations."""
    if len(sheet.lines) > _MOST_LINES:
        raise InputError(f"A page may have {_MOST_LINES} lines of writing. Crop this one.")
    if len(sheet.lines) < len(sheet.survey.lines):
        raise InputError(f"A line may be {LONGEST_LINE} times as long as a digit is high.")

    def rows_of(lines: Iterable[Found]) -> list[Row]:
        return [Row(sheet, read) for read in sheet.read(found.line for found in lines)]

    long = [f for f in sheet.lines if f.mathematical < 0.1 and f.line.length > _PARAGRAPH]
    rows = rows_of(found for found in sheet.lines if found not in long)
    if skim and any(row.role == Role.OBJECTIVE for row in rows):
        formulas = [row.line for row in rows if row.role in (Role.OBJECTIVE, Role.STATEMENT)]
        long = [
            f
            for f in long
            if any(
                abs(f.line.y(x.left) - x.y(x.left)) < x.above + x.below + 3 * sheet.digit
                for x in formulas
            )
        ]
    rows = mending.mended(rows + rows_of(long))

    mathematical = [row for row in rows if row.role not in (Role.WORDS, Role.NOTE, Role.KEYWORD)]
    in_parallel(lambda row: row.recognition.look_again(), mathematical)
    for row in mathematical:
        row.choose()
    return rows
