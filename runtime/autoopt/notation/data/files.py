"""Data files: JSON, and CSV or xlsx tables whose names tell which symbols they hold."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from autoopt.errors import InputError
from autoopt.notation.data.layouts import Layout
from autoopt.notation.data.sheets import sheets_of, text_of
from autoopt.notation.data.values import normalized
from autoopt.notation.formulation import parse


def read_data(paths: Iterable[Path], latex: str) -> dict[str, Any]:
    """The value of each symbol. The formulation tells how the cells of a table are meant."""
    data: dict[str, Any] = {}
    for path in paths:
        found = _json(path) if path.suffix.lower() == ".json" else _tables(path, latex)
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

    def infinite(word: str) -> float:
        if word == "NaN":
            raise InputError(f"{path.name} has NaN where a number is needed.")
        return float(word)

    try:
        data = json.loads(text_of(path), object_pairs_hook=unique, parse_constant=infinite)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path.name} is not valid JSON: {error.msg} at line {error.lineno}."
        ) from None
    except (RecursionError, ValueError):
        raise InputError(f"{path.name} is nested too deeply, or has too long a number.") from None
    if not isinstance(data, dict):
        raise InputError(f'{path.name} must give each symbol by name, as in {{"c": [1, 2]}}.')
    return data


def _tables(path: Path, latex: str) -> dict[str, Any]:
    sheets, formulation = sheets_of(path), parse(latex)
    data: dict[str, Any] = {}
    for name, table in sheets.items():
        # The model may have both a and A, so case is overlooked only where nothing else fits.
        found = Layout(formulation).values(name, table)
        for key, value in found or Layout(formulation, str.casefold).values(name, table):
            if key in data:
                raise InputError(f"{path.name} gives {key} twice.")
            data[key] = value
    if not data:
        names = ", ".join(parameter.key for parameter in formulation.parameters) or "none"
        raise InputError(
            f"{path.name} names no symbol of the model ({names}). Put a symbol's name above each "
            "column or before each block of rows, or name the sheet or file after it."
        )
    return data
