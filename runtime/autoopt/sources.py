"""From whatever the user gave to LaTeX: pictures go to the reader, and prose to the tagger."""

import functools
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypeAlias

from autoopt.errors import InputError
from autoopt.inputs import SUFFIXES, File, Text, load, select_pages
from autoopt.options import Options, PathName
from autoopt.transcript import Box, Doubt, Span, Transcript

if TYPE_CHECKING:
    from PIL.Image import Image

    from autoopt.inference import Models

Source: TypeAlias = "PathName | File | Text | Transcript | Image | Sequence[Image]"


def is_path(source: Source) -> bool:
    """A string is a path if that file exists, or if it looks like one that was mistyped."""
    if not isinstance(source, str):
        return isinstance(source, os.PathLike)
    return "\n" not in source and (
        os.path.exists(source)  # noqa: PTH110 (Path.exists raises for a long text)
        or source.lower().endswith(SUFFIXES)
        or re.fullmatch(r"[\w./~-]+", source) is not None
    )


def name_of(source: Source) -> str:
    if isinstance(source, File):
        return source.name
    return os.fspath(source) if isinstance(source, str | os.PathLike) and is_path(source) else ""


def models_for(options: Options) -> "Models":
    return _models(options.models, options.device)


@functools.lru_cache(maxsize=2)
def _models(folder: PathName | None, device: str) -> "Models":
    from autoopt.inference import Models

    return Models(folder, device)


def transcribe(source: Source, options: Options) -> tuple[Transcript, ...]:
    """At least one transcript, or InputError."""
    if isinstance(source, Transcript):
        return (source,)
    if isinstance(source, str) and not is_path(source):
        source = Text(source)
    if isinstance(source, Text):
        return _from_text(source.text, options)
    if isinstance(source, str | os.PathLike | File):
        content = load(source, options.password)
        if isinstance(content, Text):
            return _from_text(content.text, options)
        chosen = select_pages(options.pages, len(content))
        return _from_pages(map(content.page, chosen), chosen, options)

    from autoopt.inputs.pictures import as_page

    pages = source if isinstance(source, Sequence) else [source]
    chosen = select_pages(options.pages, len(pages))
    return _from_pages((as_page(pages[index]) for index in chosen), chosen, options)


def _from_text(text: str, options: Options) -> tuple[Transcript, ...]:
    from autoopt import notation, words

    if not text.strip():
        raise InputError("There is no text to solve.")
    if words.is_prose(text):
        return (words.formulate(text, models_for(options)),)
    return tuple(Transcript(text[start:end]) for start, end in notation.split(text))


def _from_pages(
    pages: Iterable["Image"], numbers: list[int], options: Options
) -> tuple[Transcript, ...]:
    from autoopt import reading, words

    found = reading.read(pages, models_for(options))
    transcripts = found.transcripts
    if not transcripts:
        if not words.is_prose(found.prose):
            raise InputError("No optimization problem was found in the picture.")
        problem = words.formulate(found.prose, models_for(options))
        misread = tuple(_in_model(doubt, problem) for doubt in found.prose_doubts)
        transcripts = (replace(problem, doubts=misread + problem.doubts),)
    return tuple(_renumbered(transcript, numbers) for transcript in transcripts)


def _in_model(doubt: Doubt, problem: Transcript) -> Doubt:
    """A doubt about a word in a picture, moved to the part of the LaTeX that the word became."""
    word = doubt.span
    spans = (
        origin.span
        for origin in problem.origins
        if origin.words and origin.words.start < word.end and word.start < origin.words.end
    )
    return Doubt(doubt.message, next(spans, Span(0, 0)), doubt.box, words=word)


def _renumbered(transcript: Transcript, numbers: list[int]) -> Transcript:
    """The reader counts the pages that it was given, and the user those of the document."""

    def moved(box: Box) -> Box:
        return box._replace(page=numbers[box.page])

    return replace(
        transcript,
        doubts=tuple(replace(item, box=item.box and moved(item.box)) for item in transcript.doubts),
        origins=tuple(
            replace(item, box=item.box and moved(item.box)) for item in transcript.origins
        ),
        left_out=tuple(map(moved, transcript.left_out)),
    )
