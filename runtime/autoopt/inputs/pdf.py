"""The pages of a PDF, typeset or scanned, rendered as pictures."""

import math
import threading

import pypdfium2 as pdfium
from PIL.Image import Image

from autoopt.errors import InputError

_DOTS_PER_POINT = 200 / 72
# Phone apps save a photo as a page of one point to the pixel, which needs no enlarging.
_MOST_PIXELS = 12_000_000
_LONGEST_SIDE = 20_000
_LOCK = threading.RLock()  # PDFium is not thread-safe, even across documents


class Pdf:
    def __init__(self, content: bytes, password: str | None = None) -> None:
        try:
            with _LOCK:
                self._document = pdfium.PdfDocument(content, password)
                self._count = len(self._document)
        except pdfium.PdfiumError as error:
            if error.err_code != pdfium.raw.FPDF_ERR_PASSWORD:
                raise InputError("The PDF is damaged or cut short.") from None
            if password:
                raise InputError("The password does not open this PDF.") from None
            raise InputError("The PDF is encrypted, and needs its password.") from None

    def __len__(self) -> int:
        return self._count

    def __del__(self) -> None:
        if hasattr(self, "_document"):
            with _LOCK:
                self._document.close()

    def page(self, index: int) -> Image:
        try:
            with _LOCK:
                page = self._document[index]
                width, height = page.get_size()
                scale = min(
                    _DOTS_PER_POINT,
                    math.sqrt(_MOST_PIXELS / (width * height)),
                    _LONGEST_SIDE / max(width, height),
                )
                bitmap = page.render(scale=scale)
                picture = bitmap.to_pil().convert("RGB")
                bitmap.close()
                page.close()
                return picture
        except (pdfium.PdfiumError, ValueError, ZeroDivisionError):
            raise InputError(f"Page {index + 1} of the PDF is damaged.") from None
