"""The calls that the command and the window are built on."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from autoopt.examples import EXAMPLES
from autoopt.options import Options
from autoopt.result import Progress, Result, Seconds, failure
from autoopt.sources import Source, name_of, transcribe
from autoopt.transcript import Transcript


def solve(
    source: Source,
    *,
    on_read: Callable[[tuple[Transcript, ...]], None] | None = None,
    on_model: Callable[[Result], None] | None = None,
    progress: Callable[[Progress], None] | None = None,
    stop: Callable[[], bool] | None = None,
    **options: Any,
) -> Result:
    """Read, translate and solve one input. `options` are the fields of `Options`.

    `source` is a path, a picture, a list of pages, text, or a `Transcript` that may have been
    edited. `on_read` gets the reading and `on_model` each understood model before solving starts,
    `progress` follows a long search, and once `stop()` is true the best point so far is returned.
    A bad input gives the status "error" and raises nothing. Models stay loaded between calls.
    """
    from autoopt.answers import Hooks, answer, weigh

    settings, name, start = Options(**options), name_of(source), time.perf_counter()
    try:
        transcripts = transcribe(source, settings)
    except Exception as error:
        return replace(failure(error), input=name, seconds=Seconds(time.perf_counter() - start))
    reading_time = time.perf_counter() - start
    if on_read:
        on_read(transcripts)
    results: list[Result] = []
    for transcript in transcripts:
        # One Ctrl-C stops the later formulations as well.
        is_interrupted = bool(results) and results[-1].stopped == "interrupted"
        hooks = Hooks(on_model, progress, (lambda: True) if is_interrupted else stop)
        result = answer(transcript, settings, hooks)
        if settings.try_alternatives:
            result = weigh(result, settings, stop)
        results.append(replace(result, input=name))
    first, *others = results
    return replace(first, seconds=replace(first.seconds, read=reading_time), others=tuple(others))


def read(source: Source, **options: Any) -> tuple[Transcript, ...]:
    """Each formulation in the input as LaTeX, without solving. Raises InputError."""
    return transcribe(source, Options(**options))


def warm_up(**options: Any) -> None:
    """Load the libraries and models now, so that the first real input is answered at once."""
    for name in "picture", "words":
        solve(EXAMPLES[name].path, **options)
