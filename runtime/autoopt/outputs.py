"""Files that we write: whole or not at all, never over an input, and with text kept as text."""

import csv
import io
import math
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias

from autoopt.errors import InputError
from autoopt.options import PathName
from autoopt.result import Result

Cell: TypeAlias = str | float | bool | None
Table: TypeAlias = list[Sequence[Cell]]  # the first row is the header


def check_target(path: PathName, inputs: Iterable[PathName]) -> None:
    """Refuse, before any work is done, a target that is an input under any name or link."""
    target = Path(path)
    if target.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file to write.")
    if target.exists() and any(Path(other).exists() and target.samefile(other) for other in inputs):
        raise InputError(f"{path} is an input, and will not be overwritten. Choose another name.")


@contextmanager
def open_atomically(path: PathName) -> Iterator[BinaryIO]:
    """A stream whose content replaces the file only if the block ends without an error."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.part")
    try:
        if Path(path).exists() and not Path(path).is_file():  # a pipe or device is not replaced
            with Path(path).open("wb") as stream:
                yield stream
            return
        try:
            with draft.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, draft)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None


def write_atomically(path: PathName, content: bytes | str) -> None:
    with open_atomically(path) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)


def tables(first: Result) -> dict[str, Table]:
    """The answer and its sensitivity report, as in a spreadsheet solver, for each formulation."""
    if not first.others:
        return _tables(first)
    return {
        f"{title} {number}": table
        for number, result in enumerate((first, *first.others), 1)
        for title, table in _tables(result).items()
    }


def _tables(result: Result) -> dict[str, Table]:
    found: dict[str, Table] = {
        "Answer": [
            ("Status", "Objective", "Needs review", "Method", "Message"),
            (result.status, result.objective, result.needs_review, result.method, result.message),
        ]
    }
    report = result.sensitivity
    if report and report.variables:
        found["Variables"] = [
            ("Variable", "Value", "Reduced cost", "Coefficient", "Lowest", "Highest"),
            *(
                (item.name, item.value, item.reduced_cost, item.cost, *(item.cost_range or ()))
                for item in report.variables
            ),
        ]
    elif result.variables:
        found["Variables"] = [("Variable", "Value"), *result.variables.items()]
    if report and report.constraints:
        found["Constraints"] = [
            ("Constraint", "Value", "Slack", "Binding", "Shadow price", "Lowest", "Highest"),
            *(
                (c.row.latex, c.value, c.slack, c.binding, c.shadow_price, *(c.rhs_range or ()))
                for c in report.constraints
            ),
        ]
    if result.front:
        names = list(result.front[0].variables)
        objectives = [f"Objective {i}" for i, _ in enumerate(result.front[0].objectives, 1)]
        found["Front"] = [
            (*objectives, *names),
            *((*point.objectives, *map(point.variables.get, names)) for point in result.front),
        ]
    if result.conflict:
        found["Conflict"] = [("In conflict",), *((row.latex,) for row in result.conflict)]
    if result.ray:
        found["Ray"] = [("Variable", "Direction"), *result.ray.items()]
    if result.doubts:
        found["Doubts"] = [("To check",), *((doubt.message,) for doubt in result.doubts)]
    return found


def save_tables(result: Result, path: PathName) -> None:
    """A workbook with one sheet for each table, or a CSV file with one table below another."""
    if Path(path).suffix.lower() == ".xlsx":
        write_atomically(path, workbook(tables(result)))
    else:
        text = "\r\n".join("".join(map(csv_line, table)) for table in tables(result).values())
        write_atomically(path, text.encode("utf-8-sig"))


def csv_line(row: Sequence[Cell]) -> str:
    """A spreadsheet would run text that starts like a formula, unless an apostrophe precedes it."""
    line = io.StringIO()
    csv.writer(line).writerow(
        f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@")) else cell
        for cell in row
    )
    return line.getvalue()


def workbook(sheets: dict[str, Table]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Font

    book = Workbook(write_only=True)
    for title, table in sheets.items():
        sheet = book.create_sheet(title)
        sheet.column_dimensions["A"].width = 32
        for index, row in enumerate(table):
            cells = []
            for value in row:
                if isinstance(value, float) and not math.isfinite(value):
                    value = str(value)
                if isinstance(value, str):
                    text = value.encode(errors="replace").decode()
                    cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", text))
                    cell.data_type = "s"  # otherwise text that starts with "=" becomes a formula
                else:
                    cell = WriteOnlyCell(sheet, value)
                if index == 0:
                    cell.font = Font(bold=True)
                cells.append(cell)
            sheet.append(cells)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
