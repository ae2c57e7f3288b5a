"""Sheets as the window shows them. They are decoded in a child process."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, QRectF, Signal
from PySide6.QtGui import QImage

from autoopt.transcript import Box
from autoopt_desktop.geometry import Size
from autoopt_desktop.messages import Pixels, Preview, Show
from autoopt_desktop.problem import Sheet
from autoopt_desktop.worker import Worker

_KEPT = 10
_LAYOUT = QImage.Format.Format_RGBA8888


@dataclass(frozen=True)
class Shown:
    size: Size  # to which boxes refer; the image may be smaller
    image: QImage
    thumbnail: bytes

    def part(self, box: Box) -> QRectF:
        """Where a box lies in the image."""
        scale = self.image.width() / self.size[0]
        left, top, right, bottom = (edge * scale for edge in box[:4])
        return QRectF(left, top, right - left, bottom - top)


def pixels_of(image: QImage) -> Pixels:
    plain = image.convertToFormat(_LAYOUT)
    return Pixels((plain.width(), plain.height()), bytes(plain.constBits()))


class Previews(QObject):
    """Asking for a sheet that is not there yet orders it."""

    arrived = Signal()

    def __init__(self, clerk: Worker, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._clerk = clerk
        self._known: dict[Sheet, Shown | None] = {}

    def get(self, sheet: Sheet) -> Shown | None:
        if sheet not in self._known:
            self._clerk.submit(Show(sheet), lambda report: self._receive(sheet, report))
        self._known[sheet] = shown = self._known.pop(sheet, None)  # the latest used comes last
        return shown

    def _receive(self, sheet: Sheet, report: object) -> None:
        # A sheet that cannot be decoded cannot be read either, and the answer says why.
        if isinstance(report, Preview):
            raw = QImage(report.pixels.content, *report.pixels.size, _LAYOUT)
            image = raw.convertToFormat(QImage.Format.Format_RGB32)
            self._known[sheet] = Shown(report.size, image, report.thumbnail)
            while len(self._known) > _KEPT:
                del self._known[next(iter(self._known))]
            self.arrived.emit()
