"""A table of cells as the value of one symbol."""

import math
import re
from collections.abc import Sequence
from itertools import accumulate, zip_longest
from pathlib import Path
from typing import Any

from autoopt.errors import InputError
from autoopt.notation.data.sheets import Table, cleaned, sheets_of
from autoopt.notation.data.values import label
from autoopt.notation.meaning.parameters import Parameter

_TOTAL = re.compile(r"(grand |sub)?(total[es]?|totaal|sum(a|me)?|somm[ae]|gesamt):?", re.IGNORECASE)
_UNIT = re.compile(r"[(\[].*[)\]]|units?", re.IGNORECASE)


def read_table(source: Path | Sequence[Sequence[Any]], parameter: Parameter) -> Any:
    """The symbol's value from a file with one table, or from rows of cells."""
    if isinstance(source, Path):
        tables = sheets_of(source)
        table = tables.get(parameter.key) or next(filter(any, tables.values()), [])
    else:
        table = cleaned(source)
    return value_from(without_comments(table), parameter)


def without_comments(table: Table) -> Table:
    """A name such as #1 is no comment. A table that was copied from Markdown has a fence."""
    return [row for row in table if row and not re.match(r"#+(\s|$)|```", str(row[0]))]


def is_number(cell: Any) -> bool:
    return isinstance(cell, int | float)


def _is_text(cell: Any) -> bool:
    return isinstance(cell, str)


def value_from(table: Table, parameter: Parameter) -> Any:
    """None if nothing is filled in."""
    rows, key, rank = [row for row in table if row], parameter.key, len(parameter.shape)
    if parameter.kind == "set":
        return _set(rows, rank) if rows else None
    numbers = [cell for row in rows for cell in row if is_number(cell)]
    if not numbers:
        cells = [cell for row in rows for cell in row if cell is not None]
        return cells[0] if not rank and len(cells) == 1 else None
    if not rank and parameter.kind != "random":
        return numbers[0] if len(numbers) == 1 else numbers
    header, body = _headed(rows)
    if header:
        header, *body = _transposed(without_totals(_transposed([header, *body]), key))
    body = _squared(without_totals(body, key))
    if parameter.kind == "random":
        body = _checked(body, key)
        values = [row[0] if len(row) == 2 else row[:-1] for row in body]
        return {"values": values, "probabilities": [row[-1] for row in body]}
    if rank == 1:
        return _vector(header, body, parameter)
    if len(body[0]) == rank + 1 and (rank > 2 or _are_records(header, body)):
        return records(body, key)
    return _matrix(header, body, parameter)


def _set(rows: Table, rank: int) -> Any:
    if rank:
        return [[cell for cell in row if cell is not None] for row in rows]
    return rows[0] if len(rows) == 1 else [row[0] if len(row) == 1 else row for row in rows]


def _headed(rows: Table) -> tuple[list[Any], Table]:
    """The header is the fullest row above the numbers. Those above it are titles."""
    first = next(n for n, row in enumerate(rows) if any(map(is_number, row)))
    if not first:
        return [], rows
    at = max(range(first), key=lambda n: sum(map(_is_text, rows[n][1:])))
    header, body = rows[at], without_units(rows[at + 1 :])
    width = max(map(len, body))
    is_labelled = all(_is_text(row[0]) for row in body)
    if len(header) == 1 and width > 1 and (is_labelled or len(body) == 1 or width > 2):
        return [], body  # a title alone
    # R leaves out the corner above the rows' names.
    return [None] * (is_labelled and len(header) == width - 1) + header, body


def without_units(body: Table) -> Table:
    """A first row with no numbers is left out only if it cannot be a row of missing values."""
    if len(body) < 2 or any(map(is_number, body[0])):
        return body
    texts = list(filter(_is_text, body[0]))
    is_units = texts and (body[0][0] is None or any(map(_UNIT.fullmatch, texts)))
    return body[1:] if is_units else body


def without_totals(rows: Table, key: str) -> Table:
    kept: Table = []
    for row in rows:
        if not (row and _is_text(row[0]) and _TOTAL.fullmatch(row[0])):
            kept.append(row)
        elif any(map(is_number, row)) and not _adds_up(kept, row):
            raise InputError(
                f"“{row[0]}” in the table of {key} is not the sum of the other entries. "
                "Remove it, or give it another name."
            )
    return kept


def _adds_up(above: Table, total: list[Any]) -> bool:
    """Whether in some column it is the sum of the numbers just above it."""
    return any(
        math.isclose(running, value, rel_tol=1e-3)
        for n, value in enumerate(total)
        if is_number(value)
        for running in accumulate(r[n] for r in reversed(above) if n < len(r) and is_number(r[n]))
    )


def _transposed(rows: Table) -> Table:
    return [list(column) for column in zip_longest(*rows)]


def _squared(rows: Table) -> Table:
    """Rows of one length, which is that of the longest that holds anything."""
    columns = _transposed(rows)
    while len(columns) > 1 and all(cell is None for cell in columns[-1]):
        columns.pop()
    return _transposed(columns)


def _checked(rows: Table, key: str, labels: int = 0) -> Table:
    """The rows' values, which follow that many labels."""
    for number, row in enumerate(rows, 1):
        for place, cell in enumerate(row):
            if cell is None or (place >= labels and not is_number(cell)):
                found = "an empty cell" if cell is None else f"the text “{cell[:40]}”"
                names = ", ".join(str(label(name)) for name in row[:labels] if name is not None)
                where = f"the row “{names}”" if names else f"row {number}"
                needed = "a number" if place >= labels else "a name"
                raise InputError(
                    f"The table of {key} has {found} in {where}, where {needed} is needed."
                )
    return [row[labels:] for row in rows]


def records(rows: Table, key: str) -> dict[Any, Any]:
    """Each row is an entry: its one or more labels, then its value."""
    count = len(rows[0]) - 1
    values = [value for [value] in _checked(rows, key, count)]
    return _unique([tuple(row[:-1]) if count > 1 else row[0] for row in rows], values, key)


def _unique(names: Sequence[Any], values: Sequence[Any], key: str) -> dict[Any, Any]:
    table: dict[Any, Any] = {}
    for name, value in zip(map(label, names), values, strict=True):
        if name in table:
            raise InputError(f"The table of {key} has the label “{name}” twice.")
        table[name] = value
    return table


def are_labels(cells: Sequence[Any], parameter: Parameter, dimension: int = 0) -> bool:
    """Numbers are labels if they count the rows, or can be the members of a set."""
    if any(map(_is_text, cells)):
        return sum(map(_is_text, cells)) > sum(map(is_number, cells))
    if None in cells:
        return False
    is_over_a_set = parameter.shape[dimension].startswith("|")
    if is_over_a_set and all(cell % 1 == 0 for cell in cells):
        return len(set(cells)) == len(cells)
    return sorted(cells) == list(range(1, len(cells) + 1))


def _vector(header: list[Any], body: Table, parameter: Parameter) -> Any:
    key, width = parameter.key, len(body[0])
    if len(body) == 1 and (width != 2 or is_number(body[0][0])):
        named = int(width > 1 and not is_number(body[0][0]))
        [values] = _checked(body, key, named)
        names = header[named:]
        has_names = len(names) == len(values) > 1 and None not in names
        return _unique(names, values, key) if has_names else values
    if width == 1:
        return [value for [value] in _checked(body, key)]
    firsts = [row[0] for row in body]
    if header[1:] == [None]:
        raise InputError(
            f"The table of {key} has one heading over two columns. "
            "If its numbers have decimal commas, save it as xlsx or write points."
        )
    if width == 2 and (header or are_labels(firsts, parameter)):
        return records(body, key)
    return body  # too wide, which the check of shapes reports


def _are_records(header: list[Any], body: Table) -> bool:
    """Whether three columns are two indices and a value, and not a matrix."""
    if all(_is_text(row[1]) for row in body):
        return True
    is_repeating = len({row[0] for row in body}) < len(body)
    first, last = (str(name).lower() for name in (header[0], header[-1])) if header else ("", "")
    return last == "value" or (is_repeating and first in ("i", "from"))


def _matrix(header: list[Any], body: Table, parameter: Parameter) -> Any:
    key, (corner, *top) = parameter.key, body[0]
    if not header and len(body) > 1 and top and not is_number(corner):
        is_in_a_column_of_names = _is_text(corner) and all(_is_text(row[0]) for row in body)
        if not is_in_a_column_of_names and (corner is None or are_labels(top, parameter, 1)):
            sides = [row[0] for row in body[1:]]
            if are_labels(sides, parameter) and None not in top:  # a header of numbers
                header, body = [None, *top], body[1:]
    firsts = [row[0] for row in body]
    is_cornered = bool(header) and header[0] is None
    has_labels = is_cornered or (any(map(_is_text, firsts)) and are_labels(firsts, parameter))
    if header:  # a column that has a name and no values is not passed over
        body = [row + [None] * (len(header) - len(row)) for row in body]
    values: list[Any] = _checked(body, key, int(has_labels))
    names = header[has_labels:]
    if len(names) == len(values[0]) and None not in names:
        values = [_unique(names, row, key) for row in values]
    return _unique(firsts, values, key) if has_labels else values
