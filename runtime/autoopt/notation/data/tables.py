"""A table of cells as the value of one symbol."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from autoopt.errors import InputError
from autoopt.notation.data.values import label
from autoopt.notation.limits import MAX_CELLS, MAX_DATA_BYTES
from autoopt.notation.meaning.parameters import Parameter

Table = list[list[Any]]
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|[-+]?inf(inity)?", re.IGNORECASE)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:([.,' ])\d{3})(?:\1\d{3})*(?:(?!\1)[.,](\d+))?")
_AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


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
    unquoted = re.sub(r'"[^"]*"', "", text[:100_000])
    delimiter = next((mark for mark in "\t;" if mark in unquoted), ",")
    try:
        rows = list(
            csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        )
    except csv.Error as error:
        raise InputError(f"{path.name} is not a CSV table: {error}.") from None
    return {path.stem: cleaned(rows, "," if delimiter == ";" else "")}


def _workbook(path: Path) -> dict[str, Table]:
    from openpyxl import load_workbook

    content = _content(path)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(item.file_size for item in archive.infolist()) > MAX_DATA_BYTES:
                raise InputError(f"{path.name} unpacks to more than {MAX_DATA_BYTES // 10**6} MB.")
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            return {sheet.title: cleaned(_rows(sheet, path), ".") for sheet in book.worksheets}
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError):
        raise InputError(f"{path.name} is damaged, or is not an xlsx workbook.") from None


def _rows(sheet: Any, path: Path) -> Table:
    sheet.reset_dimensions()
    rows, cells = [], 0
    for row in sheet.iter_rows(values_only=True):
        rows.append(list(row))
        if (cells := cells + len(row) + 1) > MAX_CELLS:
            raise InputError(f"A sheet of {path.name} has more than {MAX_CELLS:,} cells.")
    return rows


def cleaned(rows: Sequence[Sequence[Any]], mark: str = "") -> Table:
    """With numbers as such and empty cells as None. `mark` is the likely decimal mark."""
    texts = {_bare(cell) for row in rows for cell in row if isinstance(cell, str)}
    sure = [text for text in texts if not _AMBIGUOUS.fullmatch(text)]
    shown = {
        found[1]
        for text in sure
        if (
            found := re.fullmatch(
                r"[-+]?(?:[\d.,' ]*\d)([.,])(\d{1,2}|\d{4,})|[-+]?0([.,])\d+", text
            )
        )
        and found[1]
    }
    shown |= {text.lstrip("+-")[1] for text in sure if re.fullmatch(r"[-+]?0[.,]\d+", text)}
    if len(shown) == 1:
        mark = shown.pop()
    elif mark == ",":
        mark = "?"
    table = [[_cell(cell, mark) for cell in row] for row in rows]
    for row in table:
        while row and row[-1] is None:
            row.pop()
    margin = min(
        (next(n for n, c in enumerate(row) if c is not None) for row in table if row), default=0
    )
    return [row[margin:] for row in table]


def _bare(text: str) -> str:
    return re.sub(r"[\u00a0\u202f]", " ", text).replace("−", "-").strip(" \t\ufeff$€£¥")


def _cell(cell: Any, mark: str) -> Any:
    if not isinstance(cell, str):
        return cell if cell is None or isinstance(cell, int | float) else str(cell)
    text = _bare(cell)
    if text.endswith("%") and isinstance(share := _cell(text[:-1], mark), float):
        return share / 100
    if _AMBIGUOUS.fullmatch(text):
        if mark == "?" or (not mark and "," in text):
            raise InputError(
                f"{text} may be a decimal or thousands. Write it without separators, or with more digits."
            )
        return float(
            text.replace(",", ".") if text[-4] == (mark or ".") else re.sub("[.,]", "", text)
        )
    if grouped := _GROUPED.fullmatch(text):
        whole = re.sub(r"[.,' ]", "", text.removesuffix(grouped[2] or ""))
        return float(f"{whole}.{grouped[2] or 0}")
    return (
        float(text.replace(",", "."))
        if _NUMBER.fullmatch(text.replace(",", "."))
        else cell.strip() or None
    )


def read_table(source: Path | Sequence[Sequence[Any]], parameter: Parameter) -> Any:
    """The symbol's value from a file with one table, or from rows of cells."""
    if isinstance(source, Path):
        tables = sheets_of(source)
        table = tables.get(parameter.key) or next(filter(any, tables.values()), [])
    else:
        table = cleaned(source)
    return value_from(table, parameter)


def _is_text(cell: Any) -> bool:
    return isinstance(cell, str)


def value_from(table: Table, parameter: Parameter) -> Any:
    """None if nothing is filled in."""
    rows, key, rank = [row for row in table if row], parameter.key, len(parameter.shape)
    cells = [cell for row in rows for cell in row if cell is not None]
    if parameter.kind == "set":
        return _set(rows, rank) if rows else None
    if not rank and len(cells) == 1:
        return cells[0]
    if all(map(_is_text, cells)):
        return None
    if parameter.kind == "random":
        rows = rows[all(map(_is_text, rows[0])) :]
        values = [row[0] if len(row) == 2 else row[:-1] for row in rows]
        return {"values": values, "probabilities": [row[-1] for row in rows]}
    if not rank:
        numbers = [cell for cell in cells if not _is_text(cell)]
        return numbers[0] if len(numbers) == 1 else numbers
    has_header = len(rows) > 1 and all(c is None or _is_text(c) for c in rows[0])
    if rank == 1:
        return _vector(rows, has_header, key)
    is_long = all(len(row) == rank + 1 for row in rows[has_header:])
    if is_long and (rank > 2 or _are_records(rows, has_header)):
        return _unique([(tuple(map(label, row[:-1])), row[-1]) for row in rows[has_header:]], key)
    return _matrix(rows, has_header, key)


def _set(rows: Table, rank: int) -> Any:
    if rank:
        return [[cell for cell in row if cell is not None] for row in rows]
    return rows[0] if len(rows) == 1 else [row[0] if len(row) == 1 else row for row in rows]


def _are_records(rows: Table, has_header: bool) -> bool:
    """Whether three columns are two indices and a value, and not a matrix."""
    body = rows[has_header:]
    if all(_is_text(row[1]) for row in body):
        return True
    is_repeating = len({row[0] for row in body}) < len(body)
    is_whole = all(
        isinstance(c, int | float) and c % 1 == 0 or _is_text(c) for row in body for c in row[:2]
    )
    return (
        has_header
        and is_whole
        and (str(rows[0][-1]).lower() == "value" or (is_repeating and rows[0][0] in ("i", "from")))
    )


def _unique(pairs: list[tuple[Any, Any]], key: str) -> dict[Any, Any]:
    if len(table := dict(pairs)) < len(pairs):
        raise InputError(f"{key} has the same label twice.")
    return table


def _vector(rows: Table, has_header: bool, key: str) -> Any:
    if (
        has_header
        and len(rows) == 2
        and len(rows[0]) == len(rows[1]) > 1
        and not _is_text(rows[1][0])
    ):
        return _unique(list(zip(map(label, rows[0]), rows[1], strict=True)), key)
    rows = rows[has_header:]
    if len(rows) == 1 and not _is_text(rows[0][0]):
        return rows[0]
    if all(len(row) == 1 for row in rows):
        return [row[0] for row in rows]
    firsts = [row[0] for row in rows]
    is_counted = has_header or firsts == list(range(1, len(rows) + 1))
    if all(len(row) <= 2 for row in rows) and (is_counted or all(map(_is_text, firsts))):
        return _unique([(label(row[0]), row[1] if row[1:] else None) for row in rows], key)
    return rows[0][1:] if len(rows) == 1 else rows  # too wide, which the check of shapes reports


def _matrix(rows: Table, has_header: bool, key: str) -> Any:
    has_corner = len(rows) > 1 and (
        rows[0][0] is None
        or (
            _is_text(rows[0][0])
            and not all(_is_text(row[0]) for row in rows[1:])
            and not has_header
        )
    )
    body = rows[has_header or has_corner :]
    has_labels = has_corner or all(_is_text(row[0]) for row in body)
    values: list[Any] = [row[has_labels:] for row in body]
    if has_header or has_corner:
        width = max(map(len, values))
        columns = [label(name) for name in rows[0][len(rows[0]) - width :] if name is not None]
        if len(columns) == width:
            values = [
                _unique(list(zip(columns, row + [None] * width, strict=False)), key)
                for row in values
            ]
    return (
        _unique([(label(r[0]), v) for r, v in zip(body, values, strict=True)], key)
        if has_labels
        else values
    )
