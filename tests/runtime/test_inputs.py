"""Each way in which people save a picture gives the pixels of the clean one."""

import io
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from autoopt import File, InputError, Text
from autoopt.examples import EXAMPLES
from autoopt.inputs import files_in, load, page_ranges, select_pages
from autoopt.inputs.limits import MAX_FILE_BYTES, MAX_TEXT_BYTES

DATA = Path(__file__).parent / "data"
CLEAN = Image.open(EXAMPLES["picture"].path).convert("L")


def difference(page):
    """The mean difference from the clean picture, in grey levels. Upside down it is 20."""
    grey = page.convert("L").resize(CLEAN.size, Image.Resampling.BOX)
    return np.abs(np.asarray(grey, float) - np.asarray(CLEAN, float)).mean()


def saved(image, format, **options):
    stream = io.BytesIO()
    image.save(stream, format, **options)
    return stream.getvalue()


def test_each_ordinary_form_gives_the_clean_pixels(ordinary_picture):
    document = load(ordinary_picture)
    page = document.page(0)
    assert len(document) == 1
    assert page.mode in ("L", "RGB")
    assert page.width / page.height == pytest.approx(CLEAN.width / CLEAN.height, rel=0.01)
    assert difference(page) < 4


@pytest.mark.parametrize("format", ["JPEG", "TIFF", "PNG", "WEBP"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    [(3, "ROTATE_180"), (6, "ROTATE_90"), (8, "ROTATE_270"), (2, "FLIP_LEFT_RIGHT")],
)
def test_exif_orientation_is_applied_once(format, orientation, stored):
    exif = Image.Exif()
    exif[0x0112] = orientation
    content = saved(CLEAN.transpose(Image.Transpose[stored]), format, exif=exif)
    assert difference(load(File("photo", content)).page(0)) < 2


def test_light_ink_on_a_clear_ground_stays_visible():
    ink = Image.new("RGBA", CLEAN.size, "white")
    ink.putalpha(CLEAN.point(lambda grey: 255 - grey))
    page = load(File("chalk.png", saved(ink, "PNG"))).page(0)
    assert difference(page.point(lambda grey: 255 - grey)) < 1


@pytest.mark.parametrize("format", ["TIFF", "PDF"])
def test_pages_come_in_order(format):
    shades = [Image.new("L", (80, 60), grey) for grey in (40, 120, 200)]
    document = load(File("scan", saved(shades[0], format, save_all=True, append_images=shades[1:])))
    greys = [document.page(i).convert("L").getpixel((9, 9)) for i in range(len(document))]
    assert greys == pytest.approx([40, 120, 200], abs=3)


def test_a_typeset_page_has_text_and_a_scanned_one_has_none():
    letters = load(DATA / "typeset.pdf").letters(0)
    assert "".join(sign for sign, _, y in letters if y < 470).strip() == "maximize 30x1 + 50x2"
    assert load(File("scan", saved(CLEAN, "PDF"))).letters(0) == []


def test_a_very_large_photo_is_decoded_at_half_its_width():
    page = load(File("photo.jpg", saved(CLEAN.resize((8950, 5580), 0), "JPEG"))).page(0)
    assert page.size == (4475, 2790)
    assert difference(page) < 2


def test_too_many_pixels_are_refused_inside_a_pdf():
    content = saved(CLEAN, "PDF").replace(b"/Width %d" % CLEAN.width, b"/Width 999999")
    with pytest.raises(InputError, match="limit of 120 megapixels"):
        load(File("huge.pdf", content)).page(0)


def test_an_encrypted_pdf_needs_its_password():
    with pytest.raises(InputError, match="needs its password"):
        load(DATA / "encrypted.pdf")
    with pytest.raises(InputError, match="does not open"):
        load(DATA / "encrypted.pdf", "wrong")
    assert load(DATA / "encrypted.pdf", "sésame").page(0).convert("L").getextrema() == (0, 255)


@pytest.mark.parametrize(
    ("pages", "chosen"),
    [(None, [0, 1, 2, 3, 4]), ("2", [1]), ("4-", [3, 4]), ("5, 1–2,2", [0, 1, 4])],
)
def test_choosing_pages(pages, chosen):
    assert select_pages(pages, 5) == chosen


@pytest.mark.parametrize("pages", ["0", "3-2", "a", "", "1,,2", "-3"])
def test_a_malformed_choice_of_pages_is_refused(pages):
    with pytest.raises(ValueError, match="Pages are given like"):
        page_ranges(pages)


def test_pages_past_the_end_or_the_limit_are_refused():
    with pytest.raises(InputError, match="no page 999999999: the file has 5 pages"):
        select_pages("2-999999999", 5)
    with pytest.raises(InputError, match="101 pages"):
        select_pages(None, 101)
    assert select_pages("700", 900) == [699]


@pytest.mark.parametrize("side", [11_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    content = bytearray(saved(CLEAN, "PNG"))
    content[16:24] = struct.pack(">II", side, side)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    with pytest.raises(InputError, match="limit of 120 megapixels"):
        load(File("huge.png", bytes(content))).page(0)


def test_a_poster_sized_page_is_rendered_within_bounds():
    page = load(File("poster.pdf", saved(CLEAN, "PDF", resolution=4))).page(0)
    assert 10e6 < page.width * page.height < 12.1e6


def test_oversized_files_are_refused(tmp_path):
    with (tmp_path / "huge.png").open("wb") as stream:
        stream.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 256 MB"):
        load(tmp_path / "huge.png")
    with pytest.raises(InputError, match="limit of 4 MB"):
        load(File("long.tex", b"x" * (MAX_TEXT_BYTES + 1)))


@pytest.mark.parametrize(
    "content", [b"a\nb\n", b"a\r\nb\r\n", b"a\rb\r", b"\xef\xbb\xbfa\r\nb\r\n"], ids=repr
)
def test_line_ends_and_byte_order_marks_leave_no_trace(content):
    assert load(File("model.tex", content)) == Text("a\nb\n")


@pytest.mark.parametrize("text", ["BMW makes two cars.", "P1 and P2 are products.", "GIF89a"])
def test_text_that_starts_like_a_picture_is_text(text):
    assert load(File("problem.txt", text.encode())) == Text(text)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.png", b"", "empty"),
        ("a.png", saved(CLEAN, "PNG")[:4000], "cut short"),
        ("a.jpg", saved(CLEAN, "JPEG")[:4000], "cut short"),
        ("a.pdf", saved(CLEAN, "PDF")[:400], "cut short"),
        ("a.png", b"<html>Not found</html>", "not the picture that its name says"),
        ("a.docx", b"PK\x03\x04", "Save it as a PDF"),
        ("a.csv", b"1,2,3", "give it as data"),
        ("a.bin", b"\x7fELF\x02\x01", "not a picture, a PDF or"),
        ("a.tex", "max x\nsujet à x < 1".encode("cp1252"), "Line 2 is not UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_file_gets_its_cause(name, content, message):
    with pytest.raises(InputError, match=message):
        load(File(name, content)).page(0)


def test_a_folder_is_listed_as_people_count(tmp_path):
    (tmp_path / "week 2").mkdir()
    for name in "s10.PNG", "s2.png", "._s2.png", "values.csv", "week 2/s1.tex":
        (tmp_path / name).touch()
    assert [path.name for path in files_in(tmp_path)] == ["s2.png", "s10.PNG", "s1.tex"]
