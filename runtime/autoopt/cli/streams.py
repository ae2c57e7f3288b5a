"""Standard input as a source, and a standard output that only we write to."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import TextIO

from autoopt.batch import expand
from autoopt.inputs.files import read_stream
from autoopt.options import Options, PathName
from autoopt.outputs import check_target
from autoopt.sources import Source, name_of


class _GivenPath(os.PathLike[str]):
    """A path that is never taken for text, and keeps its spelling, as `Path` would not."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __fspath__(self) -> str:
        return self._name


def sources_of(names: Sequence[str]) -> list[Source]:
    if "-" in names and sys.stdin.isatty():
        end = "Ctrl-Z and Enter" if os.name == "nt" else "Ctrl-D"
        print(f"Type the problem, then press {end} on a new line.", file=sys.stderr)
    piped = read_stream(sys.stdin.buffer, "-") if "-" in names else None
    return list(expand(piped if piped and name == "-" else _GivenPath(name) for name in names))


def protect_inputs(target: str | None, sources: Sequence[Source], options: Options) -> None:
    if target:
        # Standard input may have been redirected from the very file.
        names = ["/dev/stdin" if name == "-" else name for name in map(name_of, sources)]
        inputs: list[PathName] = [*names, *options.data_files]
        check_target(target, [*inputs, options.llm] if options.llm else inputs)


@contextmanager
def own_stdout() -> Iterator[TextIO]:
    """Native solvers write to descriptor 1 directly, so it points at standard error meanwhile."""
    usual: TextIO = sys.stdout
    if sys.stdout is not sys.__stdout__:  # captured by a caller in this process
        with redirect_stdout(sys.stderr):
            yield usual
        return
    usual.flush()
    with os.fdopen(os.dup(1), "w", encoding="utf-8", errors="replace") as stream:
        os.dup2(2, 1)
        try:
            yield stream
        finally:
            usual.flush()
            os.dup2(stream.fileno(), 1)
