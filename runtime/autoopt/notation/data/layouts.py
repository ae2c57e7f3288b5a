"""Which cells of a sheet belong to which symbol: all of them, a column, or a block of rows."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise, takewhile
from typing import Any

from autoopt.errors import InputError
from autoopt.notation.data.sheets import Table
from autoopt.notation.data.tables import (
    are_labels,
    is_number,
    records,
    value_from,
    without_comments,
    without_totals,
    without_units,
)
from autoopt.notation.formulation import Formulation
from autoopt.notation.meaning.parameters import Parameter
from autoopt.notation.spelling import spelling

Values = Iterator[tuple[str, Any]]


class Layout:
    def __init__(self, formulation: Formulation, fold: Callable[[str], str] = str) -> None:
        self._fold = fold
        self._wanted = {parameter.key: parameter for parameter in formulation.parameters}
        keys = [symbol.key for symbol in formulation.symbols]
        spelt = [fold(spelling(key)) for key in keys]
        self._keys = {s: key for s, key in zip(spelt, keys, strict=True) if spelt.count(s) == 1}

    def values(self, name: str, table: Table) -> list[tuple[str, Any]]:
        """Each symbol's value in the sheet of that name. A sheet of notes has none."""
        rows = without_comments(table)
        starts = [n for n, row in enumerate(rows) if self._key(row[0]) in self._wanted]
        if key := self._key(name):
            # The rows of a table may be named like symbols: a, b, c.
            is_labelled = len(starts) < len(rows) - 1 and all(
                isinstance(row[0], str) for row in rows[1:]
            )
            if len(starts) < 2 or is_labelled:
                is_titled = bool(rows) and len(rows[0]) == 1 and self._key(rows[0][0]) == key
                return list(self._block(key, rows[is_titled:]))
        for n, row in enumerate(takewhile(lambda row: not any(map(is_number, row)), rows)):
            heads = [self._key(cell) for cell in row]
            is_corner = heads[0] is not None and self._rank(heads[0]) > 1
            given = sum(head in self._wanted for head in heads)
            if any(heads[1:]) and not is_corner and given > (len(starts) > 1):
                return list(self._columns(heads, rows[n + 1 :]))
        return list(self._blocks(rows))

    def _key(self, cell: Any) -> str | None:
        """The symbol that a heading names, as in "p", "p =", "p (kg)" or "Profit (p)"."""
        if not isinstance(cell, str):
            return None
        bracketed = re.fullmatch(r"(.*?) [(\[](.*)[)\]]", cell)
        names = (cell.rstrip(" =:"), *(bracketed.groups() if bracketed else ()))
        return next(filter(None, (self._keys.get(self._fold(spelling(n))) for n in names)), None)

    def _rank(self, key: str) -> int:
        return len(self._wanted[key].shape) if key in self._wanted else 0

    def _parameter(self, key: str, cells: Table) -> Parameter:
        """A symbol that was taken for a variable has the shape that its table has."""
        if key in self._wanted:
            return self._wanted[key]
        rank = (sum(map(bool, cells)) > 1) + (max(map(len, cells), default=0) > 1)
        return Parameter(key, ("n",) * rank, "array" if rank else "number")

    def _blocks(self, rows: Table) -> Values:
        """A block starts at a row that starts with a symbol. What is above the first is a title."""
        keys = {n: key for n, row in enumerate(rows) if (key := self._key(row[0]))}
        for start, end in pairwise([*keys, len(rows)]):
            (_, *first), *rest = rows[start:end]
            rest = without_totals(rest, keys[start])
            if first and all(row[0] is None for row in rest):
                rest = [row[1:] for row in rest]
            elif first and self._rank(keys[start]) > 1:  # the symbol is the table's corner
                first = [None, *first]
            yield from self._block(keys[start], [first, *rest] if first else rest)

    def _block(self, key: str, rows: Table) -> Values:
        """A matrix may have a vector in its last column or row, as a transport table has."""
        if self._rank(key) == 2 and len(rows) > 1 and not any(map(is_number, rows[0])):
            header, *body = rows
            if (bottom := self._key(body[-1][0])) and self._rank(bottom) == 1 and body[1:]:
                yield bottom, value_from([body.pop()[1:]], self._wanted[bottom])
            if (side := self._key(header[-1])) and self._rank(side) == 1 and header[2:]:
                last = len(header) - 1
                yield from self._columns([None] * last + [side], body)
                header, body = header[:last], [row[:last] for row in body]
            rows = [header, *body]
        yield key, value_from(rows, self._parameter(key, rows))

    def _columns(self, heads: list[str | None], rows: Table) -> Values:
        """Each symbol heads a column, and columns may differ in length. The first hold labels."""
        rows = without_totals(without_units(rows), next(filter(None, heads)))
        rows = [row + [None] * (len(heads) - len(row)) for row in rows]
        for place, key in enumerate(heads):
            if key is None:
                continue
            length = max((n for n, row in enumerate(rows, 1) if row[place] is not None), default=0)
            column = [[row[place]] for row in rows[:length]]
            parameter = self._parameter(key, column)
            rank = len(parameter.shape)
            if parameter.kind != "array" or not column:
                if [None] in column:
                    raise InputError(f"The column {key} has an empty cell among its entries.")
                yield key, value_from(column, parameter)
                continue
            names = [row[0] for row in rows[:length]]
            is_named = heads[0] is None or parameter.shape[0] == f"|{heads[0]}|"
            if rank > 1 or (is_named and are_labels(names, parameter)):
                yield key, records([[*row[:rank], row[place]] for row in rows[:length]], key)
            else:  # a heading of its own keeps a first cell of text from passing for one
                yield key, value_from([[key], *column], parameter)
