"""Many inputs, in order and in flat memory: in this process, in several, or on any executor."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import suppress
from pathlib import Path
from typing import Any

from autoopt.api import solve
from autoopt.errors import InputError
from autoopt.inputs import files_in, read_file
from autoopt.options import Options
from autoopt.result import Result
from autoopt.sources import Source, is_path, name_of


def solve_many(
    sources: "Iterable[Source] | str | os.PathLike[str]",
    *,
    jobs: int | None = None,
    executor: Executor | None = None,
    ahead: int = 32,
    **options: Any,
) -> Iterator[Result]:
    """One result for each input, in order. A folder stands for the inputs in it.

    With `jobs`, that many worker processes share the inputs, and a native crash costs only the
    input that caused it. An `executor` is sent each file's content, so its workers need no shared
    disk for them. At most `ahead` inputs are in flight. With neither, all runs in this process.
    """
    Options(**options)
    if jobs is not None and executor is not None:
        raise ValueError("Give jobs or an executor, not both.")
    if ahead < 1 or (jobs is not None and jobs < 1):
        raise ValueError("jobs and ahead must be at least 1.")
    inputs = expand([sources] if isinstance(sources, str | os.PathLike) else sources)
    if executor is not None:
        return _in_order(executor, map(_portable, inputs), ahead, options)
    if jobs is not None:
        return _in_workers(jobs, inputs, max(ahead, 4 * jobs), options)
    return (solve(source, **options) for source in inputs)


def expand(sources: Iterable[Source]) -> Iterator[Source]:
    """An empty folder is passed on as it is, to get an error of its own."""
    for source in sources:
        is_folder = is_path(source) and Path(name_of(source)).is_dir()
        if is_folder and (files := files_in(Path(name_of(source)))):
            yield from files
        else:
            yield source


def _portable(source: Source) -> Source:
    if is_path(source):
        with suppress(InputError):  # the worker will name the cause
            return read_file(name_of(source))
    return source


def _in_order(
    executor: Executor, inputs: Iterable[Source], ahead: int, options: dict[str, Any]
) -> Iterator[Result]:
    pending: deque[tuple[str, Future[Result]]] = deque()
    try:
        for source in inputs:
            pending.append((name_of(source), _submit(executor, source, options)))
            if len(pending) >= ahead:
                yield _outcome(*pending.popleft())
        while pending:
            yield _outcome(*pending.popleft())
    finally:
        for _, future in pending:
            future.cancel()


def _submit(executor: Executor, source: Source, options: dict[str, Any]) -> Future[Result]:
    try:
        return executor.submit(solve, source, **options)
    except BrokenExecutor as error:
        refused: Future[Result] = Future()
        refused.set_exception(error)
        return refused


def _outcome(name: str, future: Future[Result]) -> Result:
    try:
        return future.result()
    except Exception as error:
        message = (
            f"The process that was solving this crashed or was killed ({type(error).__name__})."
        )
        return Result(input=name, message=message)


def _in_workers(
    jobs: int, inputs: Iterable[Source], ahead: int, options: dict[str, Any]
) -> Iterator[Result]:
    from autoopt.workers import Workers

    with Workers(jobs) as workers:
        yield from _in_order(workers, inputs, ahead, options)
