"""The sizes past which an input is refused, each checked before the memory is spent."""

from autoopt.errors import InputError

MAX_FILE_BYTES = 256_000_000
MAX_TEXT_BYTES = 4_000_000
MAX_PIXELS = 120_000_000
MAX_PAGES = 100

TOO_MANY_PIXELS = f"The picture is larger than the limit of {MAX_PIXELS // 10**6} megapixels."


def check_pixels(width: int, height: int) -> int:
    if width * height > MAX_PIXELS:
        raise InputError(TOO_MANY_PIXELS)
    return width * height
