"""The pages of a PDF, typeset or scanned, rendered as pictures, and the text that it holds."""

import math
import threading
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2 as pdfium
from PIL.Image import Image

from autoopt.errors import InputError
from autoopt.inputs.documents import Document, Letter
from autoopt.inputs.limits import check_pixels

_DOTS_PER_POINT = 200 / 72
# Phone apps save a photo as a page of one point to the pixel, which needs no enlarging.
_MOST_PIXELS = 12_000_000
_LONGEST_SIDE = 20_000
_MOST_LETTERS = 200_000
_MARKS = "\0\x02\ufffe\r"  # PDFium joins a word that was broken over two lines, and marks the place
_LOCK = threading.RLock()  # PDFium is not thread-safe, even across documents


class Pdf(Document):
    def __init__(self, content: bytes, password: str | None = None) -> None:
        try:
            with _LOCK:
                self._document = pdfium.PdfDocument(content, password)
                weakref.finalize(self, _close, self._document)
                self._count = len(self._document)
        except pdfium.PdfiumError as error:
            if error.err_code != pdfium.raw.FPDF_ERR_PASSWORD:
                raise InputError("The PDF is damaged or cut short.") from None
            if password:
                raise InputError("The password does not open this PDF.") from None
            raise InputError("The PDF is encrypted, and needs its password.") from None

    def __len__(self) -> int:
        return self._count

    def page(self, index: int) -> Image:
        with self._opened(index) as page:
            for image in _images(page):
                check_pixels(*image.get_px_size())
            with closing(page.render(scale=_scale(page))) as bitmap:
                return bitmap.to_pil().convert("RGB")

    def letters(self, index: int) -> list[Letter]:
        with self._opened(index) as page, closing(page.get_textpage()) as text:
            if _is_scanned(page):
                return []
            size = [math.ceil(side * _scale(page)) for side in page.get_size()]
            to_pixels = pdfium.PdfPosConv(page, (0, 0, *size, 0)).to_bitmap
            letters = []
            for place in range(min(text.count_chars(), _MOST_LETTERS)):
                left, bottom, right, top = text.get_charbox(place)
                sign = chr(pdfium.raw.FPDFText_GetUnicode(text, place))
                if "\ud800" <= sign <= "\udfff":  # half of a mathematical letter
                    sign = "\ufffd"
                if sign not in _MARKS:
                    letters.append(Letter(sign, *to_pixels((left + right) / 2, (bottom + top) / 2)))
            return letters

    def has_pictures(self, index: int) -> bool:
        with self._opened(index) as page:
            return any(True for _ in _images(page))

    @contextmanager
    def _opened(self, index: int) -> Iterator[pdfium.PdfPage]:
        try:
            with _LOCK, closing(self._document[index]) as page:
                yield page
        except (pdfium.PdfiumError, ValueError, ZeroDivisionError):
            raise InputError(f"Page {index + 1} of the PDF is damaged.") from None


def _close(document: pdfium.PdfDocument) -> None:
    with _LOCK:
        document.close()


def _scale(page: pdfium.PdfPage) -> float:
    width, height = page.get_size()
    return min(
        _DOTS_PER_POINT,
        math.sqrt(_MOST_PIXELS / (width * height)),
        _LONGEST_SIDE / max(width, height),
    )


def _images(page: pdfium.PdfPage) -> Iterator[pdfium.PdfImage]:
    return page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])


def _is_scanned(page: pdfium.PdfPage) -> bool:
    """Any text over a scan is another program's guess at it."""
    places = (image.get_bounds() for image in _images(page))
    areas = ((right - left) * (top - bottom) for left, bottom, right, top in places)
    return sum(areas) > math.prod(page.get_size()) / 2
