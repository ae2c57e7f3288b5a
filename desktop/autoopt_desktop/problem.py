"""A problem as the user has it: its source and corrections, as one frozen value.

Every change gives a new value, which is all that undo and the history need.
"""

import uuid
from dataclasses import dataclass, field, replace
from os.path import commonprefix
from typing import Any, Literal

from autoopt.corrections import replace_span
from autoopt.transcript import Box, Doubt, Span, Transcript
from autoopt_desktop import geometry

Cells = tuple[tuple[str, ...], ...]


def new_key() -> str:
    return uuid.uuid4().hex


@dataclass(frozen=True)
class Sheet:
    """An encoded picture, which is cropped and then turned clockwise before it is read."""

    content: bytes = field(repr=False)
    number: int = 0  # of the page in its document
    turns: int = 0
    crop: Box | None = None
    is_typeset: bool = False  # whether the content also holds the letters of a PDF's page

    def cropped(self, part: Box, shown: geometry.Size) -> "Sheet":
        """The sheet cut down to a part of how it is shown now."""
        box = geometry.turned(part, shown, -self.turns)
        x, y = self.crop[:2] if self.crop else (0, 0)
        return replace(self, crop=Box(box.left + x, box.top + y, box.right + x, box.bottom + y))


@dataclass(frozen=True)
class Draft:
    """One formulation, with all that the user has added to it."""

    transcript: Transcript
    offset: int | None = None  # where it stands word for word in the problem's text, if it does
    data: dict[str, Any] = field(default_factory=dict)  # values from files, by symbol
    tables: dict[str, Cells] = field(default_factory=dict)  # typed or pasted, for other symbols
    roles: dict[str, str] = field(default_factory=dict)
    confirmed: tuple[str, ...] = ()  # the marks of the parser's doubts, which every solve raises
    words_at: int = 0  # where a word problem starts in the problem's text

    def extent(self, page: int) -> Box | None:
        """The part of a sheet that the formulation covers."""
        boxes = [o.box for o in self.transcript.origins if o.box and o.box.page == page]
        return geometry.around(boxes) if boxes else None

    def close_up(self, page: int, size: geometry.Size) -> Box:
        """That part with a margin, or the whole sheet."""
        box = self.extent(page) or geometry.whole(size)
        pad = max(box.right - box.left, box.bottom - box.top) // 10
        return geometry.clip(geometry.grown(box, pad, pad), size)

    def with_cells(self, symbol: str, cells: Cells) -> "Draft":
        data = {key: value for key, value in self.data.items() if key != symbol}
        return replace(self, data=data, tables=self.tables | {symbol: cells})

    def with_data(self, data: dict[str, Any]) -> "Draft":
        tables = {key: cells for key, cells in self.tables.items() if key not in data}
        return replace(self, data=self.data | data, tables=tables)


@dataclass(frozen=True)
class Problem:
    key: str = field(default_factory=new_key)
    name: str = ""
    sheets: tuple[Sheet, ...] = ()
    document: str | None = None  # the file, if it has further pages
    page_count: int = 1
    text: str = ""
    unread: Literal["sheets", "text"] | None = None  # what has changed since `drafts` were read
    drafts: tuple[Draft, ...] = ()
    chosen: int = 0
    corrected: bool = False

    @property
    def draft(self) -> Draft | None:
        return self.drafts[self.chosen] if self.drafts else None

    def with_draft(self, draft: Draft) -> "Problem":
        drafts = (*self.drafts[: self.chosen], draft, *self.drafts[self.chosen + 1 :])
        return replace(self, drafts=drafts, corrected=True)

    def with_sheets(self, sheets: tuple[Sheet, ...]) -> "Problem":
        """Reading again discards corrections, so a corrected problem keeps its own entry."""
        key = new_key() if self.corrected else self.key
        return Problem(key, self.name, sheets, self.document, self.page_count, unread="sheets")

    def with_text(self, text: str) -> "Problem":
        return replace(self, text=text, unread="text")

    def with_reading(self, transcripts: tuple[Transcript, ...], chosen: int) -> "Problem":
        """Data, roles and confirmations outlive a change of the text that they belong to."""
        prose = "\n\n".join(filter(None, (transcript.text for transcript in transcripts)))
        text = prose if self.unread == "sheets" else self.text
        drafts, searched = [], 0
        for index, transcript in enumerate(transcripts):
            old = self.drafts[index] if index < len(self.drafts) else Draft(transcript)
            written = transcript.text or transcript.latex
            start = text.find(written, searched)
            searched = max(searched, start + len(written))
            offset = None if transcript.text or start < 0 else start
            drafts.append(
                replace(old, transcript=transcript, offset=offset, words_at=max(start, 0))
            )
        return replace(self, text=text, unread=None, drafts=tuple(drafts), chosen=chosen)

    def edited(self, span: Span, latex: str) -> "Problem":
        """The problem with a piece of the chosen formulation replaced."""
        draft = self.drafts[self.chosen]
        if draft.offset is not None:
            start, end = draft.offset + span.start, draft.offset + span.end
            return self.with_text(self.text[:start] + latex + self.text[end:])
        transcript = replace_span(draft.transcript, span, latex)
        return self.with_draft(replace(draft, transcript=transcript))

    def rewritten(self, transcript: Transcript) -> "Problem":
        """With the language model's LaTeX, which stands apart from what was typed."""
        draft = self.drafts[self.chosen]
        return self.with_draft(replace(draft, transcript=transcript, offset=None))

    def confirming(self, doubt: Doubt) -> "Problem":
        draft = self.drafts[self.chosen]
        transcript = draft.transcript
        others = tuple(
            other
            for other in transcript.doubts
            if (other.span, other.message) != (doubt.span, doubt.message)
        )
        if len(others) < len(transcript.doubts):
            return self.with_draft(replace(draft, transcript=replace(transcript, doubts=others)))
        confirmed = (*draft.confirmed, mark(doubt, transcript.latex))
        return self.with_draft(replace(draft, confirmed=confirmed))


def mark(doubt: Doubt, latex: str) -> str:
    """What identifies a doubt while edits elsewhere move it about."""
    return f"{latex[doubt.span.start : doubt.span.end]}\n{doubt.message}"


def difference(old: str, new: str) -> tuple[Span, str]:
    """The shortest piece of `old` and its replacement that give `new`."""
    start = len(commonprefix([old, new]))  # noqa: RUF071 (characters are meant, not folders)
    tail = len(commonprefix([old[start:][::-1], new[start:][::-1]]))  # noqa: RUF071
    return Span(start, len(old) - tail), new[start : len(new) - tail]
