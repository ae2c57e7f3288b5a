"""Labelled examples on disk: a table of pictures, LaTeX and Pyomo, such as AutoOpt-11k."""

import csv
import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autoopt.errors import InputError
from autoopt_export.checkpoints import replacing

if TYPE_CHECKING:
    from PIL.Image import Image

SPLITS = ("train", "validation", "test")
TABLES = (".jsonl", ".csv", ".xlsx")
PICTURES = (".png", ".jpg", ".jpeg")
# A column counts if its heading contains one of these words, in any letter case.
_HEADINGS = {
    "picture": ("image", "picture", "file"),
    "latex": ("latex",),
    "pyomo": ("pyomo",),
    "split": ("split",),
}


@dataclass(frozen=True)
class Labelled:
    latex: str
    pyomo: str = ""
    picture: Path | None = None
    split: str = ""

    def page(self) -> "Image":
        """The picture, upright and flattened exactly as the app would."""
        from autoopt.inputs.pictures import open_picture

        assert self.picture
        try:
            if (picture := open_picture(self.picture.read_bytes())) is None:
                raise InputError("It is not a picture.")
            return picture.page(0)
        except InputError as error:
            raise InputError(f"{self.picture}: {error}") from error


def read_labels(source: Path, split: str | None, needs: str) -> list[Labelled]:
    """The examples of one split, or of all, that have a `needs` ("picture" or "pyomo").

    `source` is a table, or a folder with one. Pictures are found by name anywhere below it.
    """
    tables = [source] if source.is_file() else sorted(source.glob("*"))
    tables = [path for path in tables if path.suffix.lower() in TABLES]
    if len(tables) != 1:
        raise InputError(f"{source} should be or hold one table of labels ({', '.join(TABLES)}).")
    [table] = tables
    pictures = _pictures(table.parent) if needs == "picture" else {}
    examples = []
    for number, row in enumerate(_rows(table), 1):
        cells = {field: _cell(row, words) for field, words in _HEADINGS.items()}
        if not cells["latex"] or not cells[needs]:
            continue
        name = cells["picture"].replace("\\", "/")
        found = pictures.get(name, [])
        if needs == "picture" and len(found) != 1:
            raise InputError(f"{table}, example {number}: {len(found)} pictures are named {name}.")
        stated = cells["split"].lower()
        part = "validation" if stated in ("val", "valid", "dev") else stated
        if part not in (*SPLITS, ""):
            raise InputError(f"{table}, example {number}: {stated!r} is not one of {SPLITS}.")
        part = part or _split_of(cells["latex"])
        if split in (part, None):
            examples.append(Labelled(cells["latex"], cells["pyomo"], next(iter(found), None), part))
    if not examples:
        wanted = f"{split} example" if split else "example"
        raise InputError(f"{table} has no {wanted} with both LaTeX and a {needs} column.")
    return examples


def write_labels(table: Path, examples: Iterable[Labelled]) -> None:
    with replacing(table) as draft, draft.open("w", encoding="utf-8") as file:
        for example in examples:
            picture = example.picture and example.picture.relative_to(table.parent).as_posix()
            row = vars(example) | {"picture": picture}
            print(json.dumps({key: value for key, value in row.items() if value}), file=file)


def _split_of(latex: str) -> str:
    """80, 10 and 10 in 100, by label, so that two pictures of one problem share a split."""
    tenth = int(hashlib.sha256("".join(latex.split()).encode()).hexdigest(), 16) % 10
    return SPLITS[max(0, tenth - 7)]


def _pictures(folder: Path) -> dict[str, list[Path]]:
    named: dict[str, list[Path]] = {}
    for path in folder.rglob("*"):
        if path.suffix.lower() in PICTURES:
            for name in {path.relative_to(folder).as_posix(), path.name, path.stem}:
                named.setdefault(name, []).append(path)
    return named


def _cell(row: dict[Any, Any], words: tuple[str, ...]) -> str:
    values = (v for key, v in row.items() if any(word in str(key).lower() for word in words))
    value = next(values, None)
    return "" if value is None else str(value).replace("\r\n", "\n").strip()


def _rows(table: Path) -> Iterator[dict[Any, Any]]:
    from zipfile import BadZipFile

    try:
        if table.suffix.lower() == ".xlsx":
            import openpyxl

            headings, *rows = openpyxl.load_workbook(table, data_only=True).worksheets[0].values
            yield from (dict(zip(headings, row, strict=True)) for row in rows)
            return
        with table.open(encoding="utf-8-sig", newline="") as file:
            if table.suffix.lower() == ".csv":
                yield from csv.DictReader(file)
            else:
                yield from (dict(json.loads(line)) for line in file if line.strip())
    except UnicodeDecodeError as error:
        raise InputError(f"{table} is not saved as UTF-8.") from error
    except (ValueError, TypeError, csv.Error, BadZipFile) as error:
        raise InputError(f"{table} is not a table of labels: {error}") from error
