"""Deciding from tiny grey frames when a page is being held still."""

SAMPLE = (80, 60)
HOLD_SECONDS = 1.0
_FIRST_SECONDS = 1.0  # for the camera to focus, and the user to aim
_MOVED = 12  # grey levels by which a pixel must change to be more than noise


def looks_like_page(frame: bytes) -> bool:
    """Whether the middle of a frame is mostly one shade, with some marks on it.

    A wall or a covered lens has no marks, and a room has no one shade.
    """
    width, height = SAMPLE
    rows = [
        frame[y * width + width // 6 : (y + 1) * width - width // 6]
        for y in range(height // 6, height - height // 6)
    ]
    pixels = sorted(b"".join(rows))
    ground = pixels[len(pixels) // 2]
    plain = sum(abs(pixel - ground) < 30 for pixel in pixels)
    # Writing is thin, so unlike an edge or a shadow it differs from both its neighbours alike.
    strokes = sum(
        abs(2 * here - above - below) - abs(above - below) > 20
        for upper, row, lower in zip(rows, rows[2:], rows[4:], strict=False)
        for above, here, below in zip(upper, row, lower, strict=True)
    )
    return ground > 40 and plain > 0.7 * len(pixels) and strokes > 0.01 * len(pixels)


class Steadiness:
    """Frames are compared with the first of a still spell, so that a slow drift counts too."""

    def __init__(self) -> None:
        self._anchor = b""
        self._since = 0.0
        self._ready_at: float | None = None

    def update(self, frame: bytes, now: float) -> float:
        """How much of the holding time has passed, from 0 to 1."""
        if self._ready_at is None:
            self._ready_at = now + _FIRST_SECONDS
        moved = sum(abs(a - b) > _MOVED for a, b in zip(frame, self._anchor, strict=False))
        if not self._anchor or moved > 0.03 * len(frame) or not looks_like_page(frame):
            self._anchor, self._since = frame, now
        return min(max(now - max(self._since, self._ready_at), 0) / HOLD_SECONDS, 1)
