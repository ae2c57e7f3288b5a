"""Sheets as the reader sees them."""

import io
import json
from collections.abc import Sequence

from PIL import Image, PngImagePlugin

from autoopt.errors import InputError
from autoopt.inputs import Document, File, Text, load
from autoopt.inputs.documents import Letter
from autoopt.transcript import Box
from autoopt_desktop import geometry
from autoopt_desktop.problem import Sheet

_TURNS = {
    1: Image.Transpose.ROTATE_270,
    2: Image.Transpose.ROTATE_180,
    3: Image.Transpose.ROTATE_90,
}
_LETTERS = "AutoOpt letters 1"  # the PNG text that keeps a PDF page's own characters
_MOST_LETTERS = 20_000


class Sheets(Document):
    """The sheets of a problem, cropped and turned."""

    def __init__(self, sheets: Sequence[Sheet]) -> None:
        self._sheets = sheets

    def __len__(self) -> int:
        return len(self._sheets)

    def page(self, index: int) -> Image.Image:
        sheet = self._sheets[index]
        document = load(File("picture.png", sheet.content))
        if isinstance(document, Text):
            raise InputError("The picture is damaged.")
        picture = document.page(0)
        if sheet.crop:
            picture = picture.crop(sheet.crop[:4])
        return picture.transpose(_TURNS[sheet.turns]) if sheet.turns else picture

    def letters(self, index: int) -> list[Letter]:
        sheet = self._sheets[index]
        if not sheet.is_typeset:
            return []
        with Image.open(io.BytesIO(sheet.content)) as picture:
            left, top, right, bottom, _ = part = sheet.crop or geometry.whole(picture.size)
            letters = json.loads(picture.info[_LETTERS])
        found = []
        for sign, x, y in letters:
            if geometry.holds(part, (x, y)):
                spot = Box(x - left, y - top, x - left, y - top)
                spot = geometry.turned(spot, (right - left, bottom - top), sheet.turns)
                found.append(Letter(sign, spot.left, spot.top))
        return found


def sheet_of(document: Document, number: int) -> Sheet:
    """One page, since the history keeps what was read and not the whole book."""
    notes, letters = PngImagePlugin.PngInfo(), document.letters(number)
    if is_typeset := 0 < len(letters) <= _MOST_LETTERS:
        notes.add_text(_LETTERS, json.dumps(letters), zip=True)
    return Sheet(encoded(document.page(number), notes), number, is_typeset=is_typeset)


def encoded(picture: Image.Image, notes: PngImagePlugin.PngInfo | None = None) -> bytes:
    """Lossless, so that the window and the command read the same pixels."""
    content = io.BytesIO()
    picture.save(content, "PNG", compress_level=1, pnginfo=notes)
    return content.getvalue()
