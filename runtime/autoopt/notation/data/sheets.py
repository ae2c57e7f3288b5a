"""The cells of CSV and xlsx files, with numbers as people and spreadsheets write them."""

import csv
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from autoopt.errors import InputError
from autoopt.notation.limits import MAX_CELLS, MAX_DATA_BYTES

Table = list[list[Any]]

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|[-+]?inf(inity)?", re.IGNORECASE)
_FRACTION = re.compile(r"([-+]?[1-9]\d{0,8})/([1-9]\d{0,8})")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:([.,' ])\d{3})(?:\1\d{3})*(?:(?!\1)[.,](\d+))?")
_AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_DECIMAL = re.compile(r"[-+]?(?:[\d.,' ]*\d([.,])(?:\d{1,2}|\d{4,})|0([.,])\d+)")
_PLAIN = str.maketrans("\u00a0\u202f−．，’", "  -.,'")
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(LookupError, SyntaxError, TypeError, ValueError),
)


def text_of(path: Path) -> str:
    try:
        return _content(path).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is not UTF-8 text. Save it as UTF-8, or as xlsx.") from None


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_DATA_BYTES + 1)
    except OSError as error:
        raise InputError(f"The data file {path.name} cannot be read: {error.strerror}.") from None
    if len(content) > MAX_DATA_BYTES:
        raise InputError(f"{path.name} is larger than the limit of {MAX_DATA_BYTES // 10**6} MB.")
    return content


def sheets_of(path: Path) -> dict[str, Table]:
    """The tables in a file, by the name of their sheet. A CSV file's one table has its name."""
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return _workbook(path)
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise InputError(f"Save {path.name} as xlsx or CSV.")
    text = re.sub(r"\Asep=.\r?\n", "", text_of(path))
    delimiter = _delimiter(text)
    try:
        lines = io.StringIO(text, newline="")
        rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"{path.name} is not a CSV table: {error}.") from None
    # Semicolons come from places where 1.250 may be either number.
    return {path.stem: cleaned(rows, "" if delimiter == ";" else ".")}


def _delimiter(text: str) -> str:
    """Commas also occur within the cells of other tables, and the others within a stray text."""
    lines = re.sub(r'"[^"]*"', "", text[:100_000]).splitlines()
    for mark in "\t;":
        votes = (1 if mark in line else -("," in line) for line in lines if line[:1] != "#")
        if sum(votes) > 0:
            return mark
    return ","


def _workbook(path: Path) -> dict[str, Table]:
    from openpyxl import load_workbook

    content = _content(path)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(item.file_size for item in archive.infolist()) > MAX_DATA_BYTES:
                raise InputError(f"{path.name} unpacks to more than {MAX_DATA_BYTES // 10**6} MB.")
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            return {sheet.title: cleaned(_rows(sheet, path)) for sheet in book.worksheets}
    except _DAMAGE:
        raise InputError(f"{path.name} is damaged, or is not an xlsx workbook.") from None


def _rows(sheet: Any, path: Path) -> Table:
    sheet.reset_dimensions()
    rows, cells = [], 0
    for row in sheet.iter_rows(values_only=True):
        rows.append(list(row))
        if (cells := cells + len(row) + 1) > MAX_CELLS:
            raise InputError(f"A sheet of {path.name} has more than {MAX_CELLS:,} cells.")
    return rows


def cleaned(rows: Sequence[Sequence[Any]], point: str = ".") -> Table:
    """With numbers as such, empty cells as None, and no empty margins.

    The decimal mark is the one that the table's unmistakable numbers have. Where there are none,
    "1.250" is a decimal if `point` is given, and "1,250" is refused.
    """
    texts = {cell: _bare(cell) for row in rows for cell in row if isinstance(cell, str)}
    decimals = filter(None, (_DECIMAL.fullmatch(text.rstrip(" %")) for text in texts.values()))
    marks = {found[1] or found[2] for found in decimals}
    mark = marks.pop() if len(marks) == 1 else None
    values: dict[str, Any] = {}
    for cell, text in texts.items():
        if not mark and _AMBIGUOUS.fullmatch(text) and text[-4] != point:
            raise InputError(
                f"{text} may be a decimal or thousands. "
                "Write it without separators, or with more digits."
            )
        number = _number(text, mark or ".")
        values[cell] = (cell.strip() or None) if number is None else number
    table = [[values[c] if isinstance(c, str) else _stored(c) for c in row] for row in rows]
    for row in table:
        while row and row[-1] is None:
            row.pop()
    indents = (next(n for n, cell in enumerate(row) if cell is not None) for row in table if row)
    margin = min(indents, default=0)
    return [row[margin:] for row in table]


def _stored(cell: Any) -> Any:
    """A date is text, so that a fraction that a spreadsheet took for one is refused."""
    return cell if cell is None or isinstance(cell, int | float) else str(cell)


def _bare(text: str) -> str:
    return text.translate(_PLAIN).strip(" \t\ufeff$€£¥")


def _number(text: str, mark: str) -> float | None:
    if text.endswith("%") and (share := _number(text[:-1].rstrip(), mark)) is not None:
        return share / 100
    if fraction := _FRACTION.fullmatch(text):
        return int(fraction[1]) / int(fraction[2])
    is_decimal = _AMBIGUOUS.fullmatch(text) and text[-4] == mark
    if not is_decimal and (grouped := _GROUPED.fullmatch(text)):
        whole = re.sub(r"[.,' ]", "", text.removesuffix(grouped[2] or ""))
        return float(f"{whole}.{grouped[2] or 0}")
    text = text.replace(",", ".")
    return float(text) if _NUMBER.fullmatch(text) else None
