"""The process for quick work: opening files, making previews and typesetting."""

from collections.abc import Iterator

from PIL import Image

from autoopt.inputs import Text, load, read_file
from autoopt.inputs.pictures import Picture, as_page
from autoopt_desktop.child import Channel
from autoopt_desktop.messages import Open, Page, Pixels, Preview, Show, Typeset
from autoopt_desktop.problem import Sheet
from autoopt_desktop.tasks.pictures import Sheets, encoded, sheet_of
from autoopt_desktop.tasks.typesetting import typeset

_PREVIEW_SIDE = 2400  # a page of a PDF keeps all its pixels
_THUMBNAIL = (168, 120)


def warm_up() -> Iterator[bool]:
    typeset(r"\max \min x_1 + y^2 - 3z \le 4567890 \ge")  # the font's glyphs are read on first use
    yield True


def handle(request: Open | Pixels | Show | Typeset, channel: Channel) -> None:
    match request:
        case Open():
            channel.send(_open(request))
        case Pixels(size, content):
            channel.send(Page(Sheet(encoded(as_page(Image.frombytes("RGBA", size, content))))))
        case Show(sheet):
            channel.send(_preview(Sheets([sheet]).page(0)))
        case Typeset(pieces):
            channel.send({latex: typeset(latex) for latex in pieces})


def _open(request: Open) -> str | Page:
    file = read_file(request.path)
    document = load(file, request.password)
    if isinstance(document, Text):
        return document.text
    if isinstance(document, Picture) and len(document) == 1:
        return Page(Sheet(file.content))
    return Page(sheet_of(document, min(request.page, len(document) - 1)), len(document))


def _preview(picture: Image.Image) -> Preview:
    size = picture.size
    shown = picture.reduce(-(-max(size) // _PREVIEW_SIDE))
    pixels = Pixels(shown.size, shown.convert("RGBA").tobytes())
    shown.thumbnail(_THUMBNAIL)
    return Preview(size, pixels, encoded(shown))
