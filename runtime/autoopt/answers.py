"""From a transcript to its result: translate, solve, and try what else it might have said."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

import autoopt_solver
from autoopt import naming
from autoopt.corrections import replace_span
from autoopt.options import Options
from autoopt.result import Progress, Result, Seconds, failure
from autoopt.transcript import Transcript
from autoopt.translation import translate

# Alternatives are a courtesy, and must not make the answer itself feel slow.
_MOST_TRIALS = 10
_TRIAL_SECONDS = 1.0


@dataclass(frozen=True)
class Hooks:
    """The callbacks of `autoopt.solve` that follow one formulation."""

    on_model: Callable[[Result], None] | None = None
    progress: Callable[[Progress], None] | None = None
    stop: Callable[[], bool] | None = None


def answer(transcript: Transcript, options: Options, hooks: Hooks, analyse: bool = True) -> Result:
    start = time.perf_counter()
    try:
        transcript, translation = translate(transcript, options)
        result = naming.described(naming.transcribed(Result(), transcript), translation)
    except Exception as error:
        result = naming.transcribed(failure(error), transcript)
        return replace(result, seconds=Seconds(translate=time.perf_counter() - start))
    translated = time.perf_counter()
    if hooks.on_model:
        hooks.on_model(result)
    if translation.model is not None:

        def report(state: autoopt_solver.Progress) -> None:
            if hooks.progress:
                hooks.progress(naming.progress(state, translation))

        try:
            solution = autoopt_solver.solve(
                translation.model,
                method=options.method,
                seed=options.seed,
                time_limit=options.time_limit,
                preset=options.preset,
                ipopt=options.ipopt,
                progress=report if hooks.progress else None,
                stop=hooks.stop,
                analyse=analyse,
            )
            result = naming.solved(result, solution, translation)
        except Exception as error:
            result = replace(result, status="error", message=failure(error).message)
    return replace(result, seconds=Seconds(0, translated - start, time.perf_counter() - translated))


def weigh(result: Result, options: Options, stop: Callable[[], bool] | None = None) -> Result:
    """The result with `changes_answer` filled in for its doubts' likeliest alternatives."""
    trials = sorted(
        (rank, -(alternative.probability or 0.5), index)
        for index, doubt in enumerate(result.doubts)
        for rank, alternative in enumerate(doubt.alternatives)
        if alternative.changes_answer is None
    )
    if not trials or result.stopped:
        return result
    start = time.perf_counter()
    effects: dict[tuple[int, int], bool | None] = {}
    for rank, _, index in trials[:_MOST_TRIALS]:
        left = _TRIAL_SECONDS - (time.perf_counter() - start)
        if left <= 0 or (stop and stop()):
            break
        doubt = result.doubts[index]
        changed = replace_span(result.transcript, doubt.span, doubt.alternatives[rank].latex)
        settings = replace(options, time_limit=left, translator="grammar")
        other = answer(changed, settings, Hooks(stop=stop), analyse=False)
        if other.stopped:
            break
        effects[index, rank] = not _agree(result, other) if other.has_verdict else None
    doubts = tuple(
        replace(
            doubt,
            alternatives=tuple(
                replace(item, changes_answer=effects.get((index, rank), item.changes_answer))
                for rank, item in enumerate(doubt.alternatives)
            ),
        )
        for index, doubt in enumerate(result.doubts)
    )
    seconds = replace(result.seconds, solve=result.seconds.solve + time.perf_counter() - start)
    return replace(result, doubts=doubts, seconds=seconds)


def _agree(one: Result, other: Result) -> bool:
    def numbers(result: Result) -> list[float]:
        front = (value for point in result.front for value in point.objectives)
        return [result.objective or 0.0, *map(result.variables.__getitem__, names), *front]

    names = list(one.variables)
    return (
        (one.status, len(one.front)) == (other.status, len(other.front))
        and one.variables.keys() == other.variables.keys()
        and all(
            math.isclose(a, b, rel_tol=1e-5, abs_tol=1e-6)
            for a, b in zip(numbers(one), numbers(other), strict=True)
        )
    )
