"""Finding input files, and telling from their content what they hold."""

import codecs
import io
import os
import re
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import BinaryIO

from autoopt.errors import InputError
from autoopt.inputs.documents import Document
from autoopt.inputs.limits import MAX_FILE_BYTES, MAX_TEXT_BYTES

PICTURE_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jfif", ".tif", ".tiff", ".bmp", ".gif", ".webp"),
    *(".heic", ".heif", ".avif", ".jp2", ".pbm", ".pgm", ".ppm"),
)
SUFFIXES = (*PICTURE_SUFFIXES, ".pdf", ".tex", ".md", ".txt")

_BINARY = re.compile(rb"[\x00-\x08]|\AP[1-6]\r?\n(?:#.*\n)*\d+\s+\d+\s")
_REMEDIES = {
    (".doc", ".docx", ".odt", ".rtf", ".pages", ".ppt", ".pptx", ".odp", ".html", ".htm"): (
        "Save it as a PDF, or copy the problem into a .txt file"
    ),
    (".svg", ".eps", ".ps", ".djvu", ".dng"): "Save it as a PDF or a PNG picture",
    (".csv", ".tsv", ".json", ".xls", ".xlsx", ".ods"): "If it holds values, give it as data",
}


@dataclass(frozen=True)
class Text:
    """LaTeX, plainly typed mathematics or a word problem. It is never taken for a file's name."""

    text: str


@dataclass(frozen=True)
class File:
    """A file's content, under the name that its result will carry."""

    name: str
    content: bytes = field(repr=False)


def files_in(folder: Path) -> list[Path]:
    """The inputs in a folder and below it, with scan-2 before scan-10, and nothing hidden."""
    found = [
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in SUFFIXES
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and not path.is_dir()
    ]
    return sorted(
        found, key=lambda path: (re.sub(r"\d+", lambda n: n[0].zfill(20), str(path).lower()), path)
    )


def read_file(path: str | os.PathLike[str]) -> File:
    if Path(path).is_dir():
        if files_in(Path(path)):
            raise InputError("This is a folder, where one file is needed.")
        raise InputError("The folder holds no picture, PDF, .tex, .md or .txt file.")
    try:
        with Path(path).open("rb") as stream:
            _check_size(os.fstat(stream.fileno()).st_size, MAX_FILE_BYTES, "file")
            return read_stream(stream, os.fspath(path))
    except FileNotFoundError:
        raise InputError("There is no such file.") from None
    except OSError as error:
        raise InputError(f"The file cannot be opened: {error.strerror}.") from None


def read_stream(stream: BinaryIO, name: str) -> File:
    """A pipe has no size to check beforehand, so it is read in pieces up to the limit."""
    content = io.BytesIO()
    while piece := stream.read(1 << 20):
        content.write(piece)
        _check_size(content.tell(), MAX_FILE_BYTES, "file")
    return File(name, content.getvalue())


def load(source: File | str | os.PathLike[str], password: str | None = None) -> Text | Document:
    """The text or the pages of a file. Its content decides, since extensions are often wrong."""
    file = source if isinstance(source, File) else read_file(source)
    content, suffix = file.content, PurePath(file.name).suffix.lower()
    if not content:
        raise InputError("The file is empty.")
    if re.search(rb"%PDF-\d", content[:1024]):
        from autoopt.inputs.pdf import Pdf

        return Pdf(content, password)
    if not _is_text(content):
        from autoopt.inputs.pictures import open_picture

        if picture := open_picture(content):
            return picture
    for suffixes, remedy in _REMEDIES.items():
        if suffix in suffixes:
            raise InputError(f"A {suffix} file cannot be read as a problem. {remedy}.")
    if suffix in (*PICTURE_SUFFIXES, ".pdf"):
        kind = "PDF" if suffix == ".pdf" else "picture"
        raise InputError(f"The file is damaged, or is not the {kind} that its name says.")
    if not _is_text(content):
        raise InputError("The file is not a picture, a PDF or UTF-8 text.")
    _check_size(len(content), MAX_TEXT_BYTES, "text")
    return Text(_decode(content))


def _is_text(content: bytes) -> bool:
    """Pictures have control bytes in their headers, or a PNM's size. "BMW makes" is no bitmap."""
    return not _BINARY.search(content[:4096]) or content.startswith(
        (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    )


def _decode(content: bytes) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"Line {line} is not UTF-8 text. Save the file as UTF-8.") from None


def _check_size(size: int, limit: int, kind: str) -> None:
    if size > limit:
        raise InputError(f"The {kind} is larger than the limit of {limit // 10**6} MB.")
