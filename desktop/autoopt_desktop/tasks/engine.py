"""The process that reads and solves, on the library's own calls."""

import contextlib
import importlib
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import autoopt
from autoopt import InputError, Options, Progress, Result, Text, answers, naming, notation, outputs
from autoopt.examples import EXAMPLES
from autoopt.result import failure
from autoopt.sources import models_for
from autoopt.translation import translate
from autoopt_desktop import cells
from autoopt_desktop.child import Channel
from autoopt_desktop.messages import (
    Export,
    Plot,
    Read,
    ReadData,
    Rewritable,
    Rewritten,
    Solve,
    Symbols,
    Understood,
    is_plottable,
)
from autoopt_desktop.problem import Draft, Problem
from autoopt_desktop.tasks.pictures import Sheets

_PROGRESS_SECONDS = 0.04


def warm_up(options: dict[str, Any]) -> Iterator[bool]:
    """In the order in which things are likely to be needed."""
    autoopt.solve(Text("max x + y st x + 2y <= 4, 3x + y <= 6"), **options)
    yield True
    with contextlib.suppress(InputError):
        autoopt.read(EXAMPLES["picture"].path, **options)
    yield True
    importlib.import_module("autoopt_desktop.tasks.region")
    yield True
    with contextlib.suppress(InputError):
        autoopt.read(EXAMPLES["words"].path, **options)
    yield True
    autoopt.solve(Text(r"\min e^x + (x - y)^2 \text{ s.t. } x + y \ge 1"), **options)
    yield True


def handle(request: Solve | Export | ReadData, channel: Channel) -> None:
    match request:
        case Solve(problem, options, rewrite):
            if (read := _read(problem, options, channel)) and rewrite:
                read = _rewrite(read, options, channel)
            if read and read.draft:
                _solve(read.draft, options, channel)
        case Export():
            channel.send(_export(request))
        case ReadData(draft, path, symbol):
            channel.send(_as_json(_load(draft, Path(path), symbol)))


def _load(draft: Draft, path: Path, symbol: str | None) -> dict[str, Any]:
    wanted = {item.key: item for item in _bare(draft).parameters}
    if symbol is None or symbol not in wanted or path.suffix.lower() == ".json":
        return notation.read_data([path], draft.transcript.latex)
    if (value := notation.read_table(path, wanted[symbol])) is None:
        raise InputError(f"{path.name} holds no values for {symbol}.")
    return {symbol: value}


def _as_json(value: Any) -> Any:
    """With every label as text, as the history stores it. A pair is written "(1, 2)"."""
    if isinstance(value, dict):
        return {str(label): _as_json(item) for label, item in value.items()}
    return list(map(_as_json, value)) if isinstance(value, list | tuple) else value


def _read(problem: Problem, options: dict[str, Any], channel: Channel) -> Problem | None:
    if not problem.unread:
        return problem
    try:
        pictured = problem.unread == "sheets"
        source = Sheets(problem.sheets) if pictured else Text(problem.text)
        transcripts = autoopt.read(source, **options)
    except Exception as error:
        channel.send(failure(error))
        return None
    chosen = min(problem.chosen, len(transcripts) - 1)
    if pictured:  # of joined pages, the formulation that runs over them is the one that is meant
        pages = [len({o.box.page for o in item.origins if o.box}) for item in transcripts]
        chosen = pages.index(max(pages))
    channel.send(Read(transcripts, chosen))
    return problem.with_reading(transcripts, chosen)


def _rewrite(problem: Problem, options: dict[str, Any], channel: Channel) -> Problem:
    draft = problem.drafts[problem.chosen]
    transcript, _ = translate(draft.transcript, Options(**options, translator="llm"))
    channel.send(Rewritten(transcript))
    return problem.rewritten(transcript)


def _solve(draft: Draft, chosen: dict[str, Any], channel: Channel) -> None:
    data, complaints = _data(draft)
    options = Options(**chosen, translator="grammar", data=data or None, roles=draft.roles or None)
    reported = -_PROGRESS_SECONDS

    def on_model(model: Result) -> None:
        channel.send(Symbols.of(model, complaints))
        if not model.missing:
            channel.send(Understood(model))

    def progress(state: Progress) -> None:
        nonlocal reported
        if time.monotonic() - reported >= _PROGRESS_SECONDS:
            reported = time.monotonic()
            channel.send(state)

    hooks = answers.Hooks(on_model, progress, channel.stopped)
    result = answers.answer(draft.transcript, options, hooks)
    if data and not result.rows:
        result = _blame_data(result, draft, complaints, channel)
    if complaints and result.status == "needs_data":
        result = replace(result, message=next(iter(complaints.values())))
    channel.send(result)

    # The rest only adds to an answer that is already shown.
    if result.latex and not (result.rows or result.text):
        from autoopt import translator

        if translator.is_installed(models_for(options)):
            channel.send(Rewritable())
    if is_plottable(result) and (result.stopped or not channel.stopped()):
        from autoopt_desktop.tasks.region import region_of

        channel.send(Plot(region_of(translate(result.transcript, options)[1], result)))
    if (weighed := answers.weigh(result, options, channel.stopped)) is not result:
        channel.send(replace(weighed, seconds=result.seconds))


def _blame_data(
    result: Result, draft: Draft, complaints: dict[str, str], channel: Channel
) -> Result:
    """A half-filled table is no fault in the model, whose rows and tables must stay in view."""
    with contextlib.suppress(InputError):
        model = naming.described(naming.transcribed(Result(), draft.transcript), _bare(draft))
        channel.send(Symbols.of(model, complaints))
        return replace(model, status="needs_data", message=result.message)
    return result


def _bare(draft: Draft) -> notation.Translation:
    """The translation without data, in which what the user gave data for is a parameter."""
    given = dict.fromkeys((*draft.data, *filter(draft.tables.get, draft.tables)), "parameter")
    return notation.translate(draft.transcript.latex, None, given | draft.roles)


def _data(draft: Draft) -> tuple[dict[str, Any], dict[str, str]]:
    """The value of each symbol that has one, and what is wrong with each table that has none."""
    data: dict[str, Any] = {}
    complaints: dict[str, str] = {}
    if not (draft.data or draft.tables):
        return data, complaints
    with contextlib.suppress(InputError):  # solving will report what is wrong with the LaTeX
        for parameter in _bare(draft).parameters:
            if parameter.key in draft.data:
                data[parameter.key] = draft.data[parameter.key]
            elif table := draft.tables.get(parameter.key):
                try:
                    data[parameter.key] = notation.read_table(cells.squared(table), parameter)
                except InputError as error:
                    complaints[parameter.key] = str(error)
    return data, complaints


def _export(request: Export) -> str:
    """The text, or the path once it has been written."""
    draft, result, path = request.draft, request.result, request.path
    if request.kind in ("csv", "xlsx"):
        if path:
            outputs.save_tables(result, path)
            return path
        return "\n".join(cells.to_clipboard(table) for table in outputs.tables(result).values())
    if request.kind == "latex":
        text = draft.transcript.latex + "\n"
    elif request.kind == "pyomo":
        text = result.pyomo
    else:
        text = autoopt.convert(
            draft.transcript, request.kind, data=_data(draft)[0], roles=draft.roles
        )
    if path:
        outputs.write_atomically(path, text)
    return path or text
