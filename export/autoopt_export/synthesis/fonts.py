"""The typefaces that printed pages use, and their glyphs as small bitmaps."""

import string
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from fontTools.ttLib import TTFont
from PIL import ImageFont

from autoopt_export.synthesis import glyphs

DIGIT = 30  # pixels of a stored bitmap for each digit height


class Family(NamedTuple):
    """Font files, by stem. `:italic` and `:bold` name a mathematics font's own alphabets."""

    weight: float
    upright: str
    italic: str
    bold: str
    signs: str


def _math(weight: float, stem: str) -> Family:
    return Family(weight, stem, f"{stem}:italic", f"{stem}:bold", stem)


def _text(weight: float, stem: str, signs: str, names: str = "Regular Italic Bold") -> Family:
    upright, italic, bold = (stem + name.strip("_") for name in names.split())
    return Family(weight, upright, italic, bold, signs)


_LATIN, _TERMES, _STIX, _SYMBOL = (
    "latinmodern-math",
    "texgyretermes-math",
    "STIXMath-Regular",
    "LiberationSerif-Regular",
)
_GYRE = "regular italic bold"
FAMILIES = (
    _math(16, _LATIN),
    _math(5, _TERMES),
    _math(5, "texgyrepagella-math"),
    _math(3, _STIX),
    _math(1.5, "texgyreschola-math"),
    _math(1, "texgyrebonum-math"),
    _math(1, "texgyredejavu-math"),
    _math(1.5, "Asana-Math"),
    Family(4, "KaTeX_Main-Regular", "KaTeX_Math-Italic", "KaTeX_Main-Bold", "KaTeX_Main-Regular"),
    Family(2, "lmsans10-regular", f"{_LATIN}:italic", "lmsans10-bold", _LATIN),
    _text(4, "lmsans10-", _LATIN, "regular oblique bold"),
    _text(3, "texgyretermes-", _LATIN, _GYRE),
    _text(3, "texgyrepagella-", _LATIN, _GYRE),
    _text(2, "texgyreheros-", _LATIN, _GYRE),
    _text(0.5, "texgyreadventor-", _STIX, _GYRE),
    _text(7, "LiberationSerif-", _SYMBOL),
    _text(3, "LiberationSerif-", "STIXGeneral-Bold", "Bold BoldItalic Bold"),
    _text(5, "LiberationSans-", "LiberationSans-Regular"),
    _text(1.5, "LiberationSans-", "LiberationSans-Bold", "Bold BoldItalic Bold"),
    _text(1, "LiberationMono-", "LiberationMono-Regular"),
    _text(3, "Carlito-", "Carlito-Regular"),
    _text(5, "Caladea-", _STIX),
    _text(1.5, "OpenSans-", "OpenSans-Regular"),
    _text(1.5, "DejaVuSans", "DejaVuSans", "_ -Oblique -Bold"),
    _text(0.7, "DejaVuSansMono", "DejaVuSansMono", "_ -Oblique -Bold"),
    _text(1, "LinLibertine_", _STIX, "R RI RB"),
    _text(0.7, "ComicNeue-", _SYMBOL, "Bold BoldItalic Bold"),
    _text(0.7, "cmun", _LATIN, "bmr bmo bsr"),
    _text(0.7, "cmun", _LATIN, "orm oti obx"),
    _text(0.7, "cmun", _LATIN, "tt it tb"),
)
VALIDATION_FAMILIES = (
    _text(1, "CharisSIL-", _TERMES),
    _text(1, "FreeSerif", "FreeSerif", "_ Italic Bold"),
    _text(1, "LinBiolinum_", _LATIN, "R RI RB"),
)
_WEB_HANDS = (
    "architects-daughter bad-script caveat cedarville-cursive covered-by-your-grace gaegu "
    "gloria-hallelujah gochi-hand handlee homemade-apple indie-flower kalam mansalva neucha "
    "nanum-pen-script patrick-hand playpen-sans reenie-beanie schoolbell shadows-into-light "
    "shantell-sans"
)
HANDS = (
    *("Breip", "Rufscript010", "KleeOne-Regular", "YuseiMagic-Regular", "ComicNeue-Italic"),
    *(f"{name}-latin-400-normal" for name in _WEB_HANDS.split()),
)
FALLBACKS = (_STIX, "DejaVuSans", "wqy-microhei")
DISPLAY, SCRIPT, BLACKBOARD = (
    "KaTeX_Size2-Regular",
    "KaTeX_Caligraphic-Regular",
    "KaTeX_AMS-Regular",
)

_LETTERS = string.ascii_letters + "".join(c for c in glyphs.CHARACTERS.values() if "Α" <= c <= "ω")
_USUAL = {*_LETTERS, *string.digits, *string.punctuation, *glyphs.ACCENTED, *"ϵϕ⩽⩾≦≧′∗"}
_USUAL |= set(glyphs.CHARACTERS.values())
_RARE = set(glyphs.CHINESE + glyphs.RUSSIAN + glyphs.NOTES + glyphs.STRANGE)


def _code(character: str, alphabet: str) -> str:
    """The character in one of Unicode's mathematical alphabets."""
    name = unicodedata.name(character).replace("LATIN ", "").replace("GREEK ", "")
    name = name.replace("LETTER ", "").replace("LUNATE ", "")
    with suppress(KeyError):
        return unicodedata.lookup(f"MATHEMATICAL {alphabet.upper()} {name}")
    return "ℎ" if (character, alphabet) == ("h", "italic") else "\0"


def rasterize(folders: Iterable[Path]) -> Iterator[tuple[str, str, list[float], np.ndarray]]:
    """Face, character, (left, top, advance) and bitmap, for every listed font in the folders."""
    suffixes = (".otf", ".ttf", ".ttc", ".woff")
    files = {p.stem: p for folder in folders for p in folder.rglob("*") if p.suffix in suffixes}
    faces = {face for family in FAMILIES + VALIDATION_FAMILIES for face in family[1:]}
    for face in sorted({*map(str, faces), *HANDS, *FALLBACKS, DISPLAY, SCRIPT, BLACKBOARD}):
        stem, _, alphabet = face.partition(":")
        if stem not in files:
            continue
        known = TTFont(files[stem], fontNumber=0, lazy=True).getBestCmap()
        probe = ImageFont.truetype(files[stem], 200)
        digit = -probe.getbbox("8", anchor="ls")[1] if ord("8") in known else 135
        size = 200 * DIGIT / (135 if stem.startswith("KaTeX") else digit)
        font = ImageFont.truetype(files[stem], 3 * size)  # oversampled, to escape hinting
        for character in sorted(_USUAL | _RARE if face in FALLBACKS else _USUAL):
            code = _code(character, alphabet) if alphabet else character
            if code == "\0" or ord(code) not in known:
                continue
            mask, (left, top) = font.getmask2(code, "L", anchor="ls")
            if box := mask.getbbox():
                ink = mask.crop(box)
                small = ink.resize(
                    (max(1, round(ink.size[0] / 3)), max(1, round(ink.size[1] / 3))), 4
                )
                bitmap = np.array(small, np.uint8).reshape(small.size[::-1]) // 17 * 17
                metrics = left + box[0], top + box[1], font.getlength(code)
                yield face, character, [round(v / 3 / DIGIT, 3) for v in metrics], bitmap
