"""Tables of text, as a spreadsheet copies them and as the data grids hold them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from autoopt.notation.data import values
from autoopt_desktop.problem import Cells

MOST_CELLS = 50_000  # in one paste; more come from a file
_FORMULA = re.compile(r"(?!-[\d.]+(e[-+]?\d+)?$)\s*[-+=@]")


def from_clipboard(text: str) -> Cells:
    return trimmed(csv.reader(io.StringIO(text), dialect="excel-tab"))


def to_clipboard(rows: Iterable[Sequence[object]]) -> str:
    """A spreadsheet would run a row such as -x + y as a formula, unless an apostrophe leads it."""
    text = io.StringIO()
    csv.writer(text, dialect="excel-tab", lineterminator="\n").writerows(
        [f"'{cell}" if _FORMULA.match(str(cell)) else cell for cell in row] for row in rows
    )
    return text.getvalue()


def trimmed(rows: Iterable[Sequence[str]]) -> Cells:
    """Without the empty cells at the end of each row, and the empty rows at the end."""
    kept = [[cell.strip() for cell in row] for row in rows]
    for row in kept:
        while row and not row[-1]:
            row.pop()
    while kept and not kept[-1]:
        kept.pop()
    return tuple(map(tuple, kept))


def squared(cells: Cells) -> list[list[str]]:
    """Rows of equal length, as a spreadsheet would hold them."""
    width = max(map(len, cells), default=0)
    return [[*row, *[""] * (width - len(row))] for row in cells]


def placed(cells: Cells, block: Cells, top: int, left: int) -> Cells:
    """The table with `block` written over it, grown as far as that needs."""
    rows = [list(row) for row in cells] + [[] for _ in range(top + len(block) - len(cells))]
    for row, new in zip(rows[top:], block, strict=False):
        row += [""] * (left - len(row))
        row[left : left + len(new)] = new
    return trimmed(rows)


def of_value(value: Any) -> Cells:
    """A value of a data file, laid out as it would be typed."""
    if isinstance(value, dict) and "probabilities" in value:
        pairs = zip(value["values"], value["probabilities"], strict=False)
        return tuple((*_flat(outcome), _text(chance)) for outcome, chance in pairs)
    if isinstance(value, list) and not any(map(_is_nested, value)):
        return (tuple(map(_text, value)),)
    if isinstance(value, list) and all(
        isinstance(row, list) and not any(map(_is_nested, row)) for row in value
    ):
        return tuple(tuple(map(_text, row)) for row in value)
    records = tuple(_records(value))
    if not (records and _is_nested(value)):
        return records
    if len(records[0]) == 2:  # the head tells labels that are numbers from values
        is_named = all(label[:1].isalpha() for label, _ in records)
        return records if is_named else (("label", "value"), *records)
    if all(len(record) == 3 for record in records):
        entries = {record[:2]: record[2] for record in records}
        rows, columns = (dict.fromkeys(pair[axis] for pair in entries) for axis in (0, 1))
        if len(entries) == len(rows) * len(columns):
            return (("", *columns), *((r, *(entries[r, c] for c in columns)) for r in rows))
        return (("from", "to", "value"), *records)
    return records


def _records(value: Any) -> Iterator[tuple[str, ...]]:
    """One row for each entry: its indices, and then its value."""
    if not _is_nested(value):
        yield (_text(value),)
        return
    for index, item in value.items() if isinstance(value, dict) else enumerate(value, 1):
        for record in _records(item):
            yield (*_label_parts(index), *record)


def _label_parts(label: Any) -> list[str]:
    parts = values.label(label)
    return [str(part) for part in (parts if isinstance(parts, tuple) else (parts,))]


def _flat(value: Any) -> list[str]:
    return [record[-1] for record in _records(value)]


def _is_nested(value: Any) -> bool:
    return isinstance(value, list | dict)


def _text(value: Any) -> str:
    return "" if value is None else str(value).removesuffix(".0")
