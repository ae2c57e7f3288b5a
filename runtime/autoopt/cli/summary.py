"""One file for a whole batch, written as the results arrive so that memory stays flat."""

import codecs
import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from autoopt.outputs import csv_line, open_atomically
from autoopt.result import Result

SUMMARY_SUFFIXES = (".csv", ".json", ".jsonl")
_COLUMNS = (
    *("input", "problem", "status", "objective", "needs_review", "variables", "message"),
    *("doubts", "suggestions", "method", "seconds", "latex"),
)


@contextmanager
def summary(path: str) -> Iterator[Callable[[Result], object]]:
    """Gives the function that records one result."""
    with open_atomically(path) as stream:
        match Path(path).suffix.lower():
            case ".csv":
                # Without the byte-order mark, Excel takes UTF-8 for a Windows code page.
                stream.write(codecs.BOM_UTF8 + csv_line(_COLUMNS).encode())
                yield lambda result: stream.write("".join(_rows(result)).encode(errors="replace"))
            case ".jsonl":
                yield lambda result: stream.write(f"{result.to_json()}\n".encode())
            case _:
                separators = itertools.chain(["\n"], itertools.repeat(",\n"))
                stream.write(b"[")
                yield lambda result: stream.write(f"{next(separators)}{result.to_json()}".encode())
                stream.write(b"\n]\n")


def _rows(first: Result) -> Iterator[str]:
    for index, result in enumerate((first, *first.others), 1):
        yield csv_line(
            (
                *(result.input, index, result.status, result.objective, result.needs_review),
                "; ".join(f"{name} = {value:.10g}" for name, value in result.variables.items()),
                result.message,
                " | ".join(doubt.message for doubt in result.doubts),
                " | ".join(suggestion.message for suggestion in result.suggestions),
                result.method,
                round(result.seconds.total, 3),
                result.latex,
            )
        )
