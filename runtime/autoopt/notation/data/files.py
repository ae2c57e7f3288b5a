"""Data files: JSON, and CSV or xlsx tables whose names tell which symbols they hold."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from autoopt.errors import InputError
from autoopt.notation.data.tables import Table, sheets_of, text_of, value_from
from autoopt.notation.data.values import label, normalized
from autoopt.notation.formulation import parse
from autoopt.notation.meaning.parameters import Parameter
from autoopt.notation.spelling import spelling


def read_data(paths: Iterable[Path], latex: str) -> dict[str, Any]:
    """The value of each symbol. The formulation tells how the cells of a table are meant."""
    data: dict[str, Any] = {}
    for path in paths:
        found = _json(path) if path.suffix.lower() == ".json" else _Tables(latex, path).data()
        for key, value in normalized(found).items():
            if data.setdefault(key, value) != value:
                raise InputError(f"{key} has other values in {path.name} than in the file before.")
    return data


def _json(path: Path) -> dict[str, Any]:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        seen: dict[str, Any] = {}
        for key, value in pairs:
            if seen.setdefault(key, value) != value:
                raise InputError(f"{path.name} gives {key} twice.")
        return seen

    try:
        data = json.loads(text_of(path), object_pairs_hook=unique)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path.name} is not valid JSON: {error.msg} at line {error.lineno}."
        ) from None
    except (RecursionError, ValueError):
        raise InputError(f"{path.name} is nested too deeply, or has too long a number.") from None
    if not isinstance(data, dict):
        raise InputError(f'{path.name} must give each symbol by name, as in {{"c": [1, 2]}}.')
    return data


class _Tables:
    def __init__(self, latex: str, path: Path) -> None:
        self.path, self.sheets = path, sheets_of(path)
        formulation = parse(latex)
        self.keys = {spelling(symbol.key): symbol.key for symbol in formulation.symbols}
        self.wanted = {parameter.key: parameter for parameter in formulation.parameters}

    def data(self) -> dict[str, Any]:
        data: dict[str, Any] = {}
        for name, table in self.sheets.items():
            for key, cells in self._blocks(name, table):
                if key in data:
                    raise InputError(f"{self.path.name} gives {key} twice.")
                data[key] = value_from(cells, self.wanted.get(key) or _as_laid_out(key, cells))
        if not data:
            names = ", ".join(self.wanted) or "none"
            remedy = (
                "Start each block of rows with a symbol's name, or name the sheet or file after it"
            )
            raise InputError(f"{self.path.name} names no symbol of the model ({names}). {remedy}.")
        return data

    def _key(self, cell: Any) -> str | None:
        return self.keys.get(spelling(cell.rstrip(" =:"))) if isinstance(cell, str) else None

    def _blocks(self, name: str, table: Table) -> Iterator[tuple[str, Table]]:
        rows = [row for row in table if row and not str(row[0]).startswith("#")]
        if not rows:
            return
        heads = [self._key(cell) for cell in rows[0]]
        starts = [n for n, row in enumerate(rows) if self._key(row[0]) in self.wanted]
        is_labelled = (
            len(starts) < len(rows) - 1
            and all(isinstance(r[0], str) for r in rows[1:])
            and starts != [0]
        )
        if (key := self._key(name)) and (len(starts) < 2 or is_labelled):
            is_titled = rows[0] == [rows[0][0]] and heads[0] == key
            yield key, rows[is_titled:]
        elif sum(head in self.wanted for head in heads) > (len(starts) > 1) and any(heads[1:]):
            yield from self._columns(heads, rows)
        else:
            starts = [n for n, row in enumerate(rows) if self._key(row[0])]
            for start, end in zip(starts, [*starts[1:], len(rows)], strict=True):
                first, *rest = rows[start:end]
                is_indented = all(row[0] is None for row in rest) and len(first) > 1
                block = [first[1:], *(row[is_indented:] for row in rest)]
                key = self._key(first[0]) or ""
                if (
                    len(first) > 2
                    and rest
                    and not is_indented
                    and all(len(row) == len(first) for row in rest)
                ):
                    block[0] = [None, *first[1:]]
                yield key, block

    def _columns(self, heads: list[str | None], rows: Table) -> Iterator[tuple[str, Table]]:
        """Each symbol heads a column. A first column under another name holds the labels."""
        first = self.wanted.get(heads[0] or "")
        has_labels = heads[0] is None or (first is not None and first.kind == "set")
        for place, key in enumerate(heads):
            filled = [row for row in rows[1:] if place < len(row) and row[place] is not None]
            if key and has_labels and place and len(filled) > 1:
                yield key, [["label", "value"], *([label(row[0]), row[place]] for row in filled)]
            elif key:
                yield (
                    key,
                    [
                        [row[place] if place < len(row) else None]
                        for row in rows[1 : len(filled) + 1]
                    ],
                )


def _as_laid_out(key: str, cells: Table) -> Parameter:
    """A symbol that was taken for a variable has the shape that its table has."""
    rows = [row for row in cells if row]
    rank = (len(rows) > 1) + (max(map(len, rows), default=0) > 1)
    return Parameter(key, ("n",) * rank, "array" if rank else "number")
