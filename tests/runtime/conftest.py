"""The bundled picture in each of the forms in which people save pictures."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from autoopt.examples import EXAMPLES


def _rotated_by_exif(image, path):
    exif = Image.Exif()
    exif[0x0112] = 6
    image.transpose(Image.Transpose.ROTATE_90).save(path, exif=exif, quality=90)


def _transparent(image, path):
    ink = Image.new("RGBA", image.size, "black")
    ink.putalpha(image.point(lambda grey: 255 - grey))
    ink.save(path)


def _clear_palette(image, path):
    palette = image.point(lambda grey: grey < 128).convert("P")
    palette.putpalette([0, 0, 0, 10, 10, 10])
    palette.save(path, transparency=0)


def _deep(bits, kind):
    return lambda image, path: Image.fromarray(
        (np.asarray(image) / 255 * (2**bits - 1)).astype(kind)
    ).save(path)


def _fax(image, path):
    squeezed = image.resize((image.width * 2, round(image.height * 2 * 98 / 204)))
    squeezed.convert("1", dither=None).save(path, compression="group3", dpi=(204, 98))


def _with_preview(image, path):
    image.convert("RGB").save(path, "MPO", save_all=True, append_images=[image.reduce(4)])


FORMS = {
    "exif.jpg": _rotated_by_exif,
    "transparent.png": _transparent,
    "palette.gif": _clear_palette,
    "16-bit.png": _deep(16, "uint16"),
    "12-bit.tif": _deep(12, ">u2"),
    "float.tif": _deep(1, "float32"),
    "cmyk.jpg": lambda image, path: image.convert("CMYK").save(path, quality=90),
    "fax.tif": _fax,
    "web.webp": Image.Image.save,
    "web.avif": Image.Image.save,
    "scanner.pgm": Image.Image.save,
    "paint.bmp": Image.Image.save,
    "portrait-mode.jpg": _with_preview,
    "IMG_0001.HEIC": lambda _, path: shutil.copy(Path(__file__).parent / "data/phone.heic", path),
    "really-a-png.jpg": lambda image, path: image.save(path, "PNG"),
    "no-extension": lambda image, path: image.save(path, "PNG"),
    "SCAN.PNG": Image.Image.save,
    "задача ü 问题.png": Image.Image.save,
    "scanned.pdf": lambda image, path: image.save(path, resolution=200, quality=90),
}


@pytest.fixture(params=FORMS)
def ordinary_picture(request, tmp_path):
    path = tmp_path / request.param
    FORMS[request.param](Image.open(EXAMPLES["picture"].path).convert("L"), path)
    return path
