"""Sheets as the reader sees them."""

import io

from PIL import Image

from autoopt.errors import InputError
from autoopt.inputs import File, Text, load
from autoopt_desktop.problem import Sheet

_TURNS = {
    1: Image.Transpose.ROTATE_270,
    2: Image.Transpose.ROTATE_180,
    3: Image.Transpose.ROTATE_90,
}


def picture_of(sheet: Sheet) -> Image.Image:
    document = load(File("picture.png", sheet.content))
    if isinstance(document, Text):
        raise InputError("The picture is damaged.")
    picture = document.page(0)
    if sheet.crop:
        picture = picture.crop(sheet.crop[:4])
    return picture.transpose(_TURNS[sheet.turns]) if sheet.turns else picture


def encoded(picture: Image.Image) -> bytes:
    """Lossless, so that the window and the command read the same pixels."""
    content = io.BytesIO()
    picture.save(content, "PNG", compress_level=1)
    return content.getvalue()
