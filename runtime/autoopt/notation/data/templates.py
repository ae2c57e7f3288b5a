"""A file to fill in, with a place for each value that is missing."""

import io
import json
from typing import TYPE_CHECKING, Any

from autoopt.errors import InputError
from autoopt.notation.meaning.parameters import Parameter

if TYPE_CHECKING:
    from autoopt.notation.model.translation import Translation

_MOST_PLACES = 10_000
_LAYOUTS = (
    "",
    " Write them in one row.",
    " Write one row of the table in each row.",
    " Write each entry in a row: its indices, then its value.",
)


def template(translation: "Translation", kind: str) -> bytes:
    """`kind` is json or xlsx."""
    wanted = [item for item in translation.missing if item.kind != "function"]
    if kind not in ("json", "xlsx"):
        raise InputError(f"A template is a .json or an .xlsx file, not .{kind}.")
    if not wanted:
        raise InputError(translation.message if translation.missing else "The model needs no data.")
    if kind == "xlsx":
        return _workbook(wanted)
    lines = (f"  {json.dumps(item.key)}: {json.dumps(_blank(item))}" for item in wanted)
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def _blank(parameter: Parameter) -> Any:
    if parameter.kind == "random":
        return {"values": [None, None], "probabilities": [None, None]}
    blank: Any = [] if parameter.kind == "set" else None
    places = 1
    for size in reversed(parameter.sizes):
        length = size if size and places * size <= _MOST_PLACES else 1
        blank, places = [blank] * length, places * length
    return blank


def _workbook(wanted: list[Parameter]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font

    book = Workbook()
    for place, parameter in enumerate(wanted):
        sheet = book.create_sheet() if place else book.worksheets[0]
        is_title = len(parameter.key) < 30 and not set(parameter.key) & set("\\/?*[]:'")
        is_new = parameter.key.lower() not in map(str.lower, book.sheetnames)
        sheet.title = parameter.key if is_title and is_new else f"symbol {place + 1}"
        sheet["A1"] = (
            f"# {parameter.key} is {parameter.description}.{_layout(parameter)} Start in A3."
        )
        sheet["A2"] = parameter.key
        sheet["A1"].font, sheet["A2"].font = Font(italic=True), Font(bold=True)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _layout(parameter: Parameter) -> str:
    if parameter.kind == "random":
        return " Write each outcome in a row: its value, then its probability."
    return _LAYOUTS[min(len(parameter.shape) + (parameter.kind == "set"), 3)]
