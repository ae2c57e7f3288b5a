"""Pictures in any common format and pixel mode, as they look in a viewer."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from PIL import Image, ImageOps, ImageStat, UnidentifiedImageError

from autoopt.errors import InputError
from autoopt.inputs.documents import Document
from autoopt.inputs.limits import TOO_MANY_PIXELS, check_pixels

# Pillow would hand EPS to Ghostscript, so the formats are named. The commonest load first.
_FORMATS = ["PNG", "JPEG", "BMP", "GIF", "PPM", "TIFF", "WEBP", "AVIF", "JPEG2000"]
# A JPEG decodes to half its width in a quarter of the memory. This leaves it 11 megapixels.
_HALVED_FROM = 44_000_000


class Picture(Document):
    """One page, or the pages of a TIFF. Other formats' extra frames are previews or motion."""

    def __init__(self, content: bytes) -> None:
        self._content = content
        with _decoding():
            image = self._open()
            self._count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1

    def __len__(self) -> int:
        return self._count

    def page(self, index: int) -> Image.Image:
        with _decoding():
            image = self._open()
            if index:
                image.seek(index)
            if check_pixels(*image.size) >= _HALVED_FROM and image.format in ("JPEG", "MPO"):
                image.draft(None, (image.width // 2, image.height // 2))
            return as_page(image)

    def _open(self) -> Image.Image:
        formats = _FORMATS
        if self._content[4:8] == b"ftyp":
            import pi_heif

            pi_heif.register_heif_opener()
            formats = ["AVIF", "HEIF"]
        return Image.open(io.BytesIO(self._content), formats=formats)


class Pages(Document):
    """Pictures that a program already holds."""

    def __init__(self, images: Sequence[Image.Image]) -> None:
        if not images or not all(isinstance(image, Image.Image) for image in images):
            raise InputError("An input is a path, a text, a PIL image or a list of PIL images.")
        self._images = images

    def __len__(self) -> int:
        return len(self._images)

    def page(self, index: int) -> Image.Image:
        return as_page(self._images[index])


def open_picture(content: bytes) -> Picture | None:
    """None if the content is in no picture format that is known."""
    try:
        return Picture(content)
    except InputError as error:
        if isinstance(error.__cause__, UnidentifiedImageError):
            return None
        raise


def as_page(image: Image.Image) -> Image.Image:
    """The picture upright, with square pixels, in 8-bit RGB or grey."""
    check_pixels(*image.size)
    with _decoding():
        image.load()
        if image.getexif().get(Image.ExifTags.Base.Orientation, 1) != 1:
            image = ImageOps.exif_transpose(image)
        is_fax, dpi = image.mode == "1", [float(n) for n in image.info.get("dpi", (1, 1))]
        if image.mode.startswith(("I", "F")):
            image = _to_eight_bits(image)
        elif image.has_transparency_data:
            image = _flatten(image.convert("RGBA"))
        elif image.mode not in ("L", "RGB"):
            image = image.convert("L" if is_fax else "RGB")
        # A standard fax has half as many rows to the inch as columns.
        if is_fax and min(dpi) > 0 and 1.5 < dpi[0] / dpi[1] < 2.5:
            image = image.resize((image.width, round(image.height * dpi[0] / dpi[1])))
        return image


def _to_eight_bits(image: Image.Image) -> Image.Image:
    """Scaled by the brightest pixel, since scanners store 10 to 14 bits in these modes too."""
    values = image.convert("F")
    brightest = values.getextrema()[1]
    assert not isinstance(brightest, tuple)
    scale = 255 / brightest if brightest > 0 else 0
    return values.point(lambda value: value * scale + 0.5).convert("L")


def _flatten(image: Image.Image) -> Image.Image:
    """Ink on a clear ground gets a contrasting one. A sheet's clear margins get its own shade."""
    alpha = image.getchannel("A")
    visible = ImageStat.Stat(image.convert("L"), alpha)
    is_light = visible.count[0] > 0 and visible.median[0] > 160
    is_sheet = visible.count[0] > 0.4 * image.width * image.height
    ground = Image.new("RGB", image.size, "white" if is_light == is_sheet else "black")
    ground.paste(image, mask=alpha)
    return ground


@contextmanager
def _decoding() -> Iterator[None]:
    """Decoders report damage with exceptions of every type, and warn of sizes that are allowed."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (InputError, MemoryError):
        raise
    except Image.DecompressionBombError:
        raise InputError(TOO_MANY_PIXELS) from None
    except Exception as error:
        raise InputError("The picture is damaged or cut short.") from error
