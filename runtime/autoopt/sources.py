"""From whatever the user gave to LaTeX: pictures go to the reader, and prose to the tagger."""

import functools
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from autoopt import words
from autoopt.errors import InputError
from autoopt.inputs import SUFFIXES, Document, File, Text, load, select_pages
from autoopt.options import Options, PathName
from autoopt.proofreading import proofread
from autoopt.transcript import Box, Doubt, Span, Transcript

if TYPE_CHECKING:
    from PIL.Image import Image

    from autoopt.inference import Models

_RELATION = re.compile("[<>=≤≥⩽⩾≦≧]")

Source: TypeAlias = "PathName | File | Text | Transcript | Document | Image | Sequence[Image]"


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
    return _models(os.fspath(options.models) if options.models else None, options.device)


@functools.lru_cache(maxsize=2)
def _models(folder: str | None, device: str) -> "Models":
    from autoopt.inference import Models

    return Models(folder, device)


def transcribe(source: Source, options: Options) -> tuple[Transcript, ...]:
    """At least one transcript, or InputError."""
    if isinstance(source, Transcript):
        return (source,)
    content = _content(source, options)
    if isinstance(content, Text):
        return _from_text(content.text, options)
    return _from_pages(content, select_pages(options.pages, len(content)), options)


def prose_of(source: Source, options: Options) -> str:
    """The running text of an input, for tagging even where it makes no model."""
    content = _content(source, options)
    if isinstance(content, Text):
        return content.text

    from autoopt import reading

    numbers = select_pages(options.pages, len(content))
    pages = map(content.page, numbers)
    if prose := _typeset_text(content, numbers) or reading.read(pages, models_for(options)).prose:
        return prose
    raise InputError("No word problem was found in the picture.")


def _content(source: Source, options: Options) -> Text | Document:
    if isinstance(source, Transcript):
        return Text(source.text)
    if isinstance(source, str):
        return load(source, options.password) if is_path(source) else Text(source)
    if isinstance(source, Text | Document):
        return source
    if isinstance(source, os.PathLike | File):
        return load(source, options.password)

    from autoopt.inputs.pictures import Pages

    images: Any = source if isinstance(source, Sequence) else [source]  # which Pages checks
    return Pages(images)


def _from_text(text: str, options: Options) -> tuple[Transcript, ...]:
    from autoopt import notation

    if not text.strip():
        raise InputError("There is no text to solve.")
    if words.is_prose(text):
        return _from_prose(text, (), options)
    return (*map(Transcript, notation.split(text)), *_stories(text, options))


def _from_pages(document: Document, numbers: list[int], options: Options) -> tuple[Transcript, ...]:
    """A PDF's own words need no reading. Its mathematics does, since its text has no scripts."""
    typeset = _typeset_text(document, numbers)
    is_prose = words.is_prose(typeset)
    if is_prose and not _RELATION.search(typeset) and not any(map(document.has_pictures, numbers)):
        return _from_prose(typeset, (), options)

    models, pages = models_for(options), map(document.page, numbers)
    if models.has("paper"):
        from autoopt import paper

        transcripts = paper.read(pages, models)
    else:
        from autoopt import reading

        found = reading.read(pages, models)
        if not found.transcripts and is_prose:
            return _from_prose(typeset, (), options)
        if not found.transcripts and not words.is_prose(found.prose):
            raise InputError("No optimization problem was found in the picture.")
        transcripts = found.transcripts or _from_prose(found.prose, found.prose_doubts, options)
    checked = (proofread(_renumbered(item, numbers), document) for item in transcripts)
    return (*checked, *_stories(typeset, options))


def _typeset_text(document: Document, numbers: list[int]) -> str:
    """Nothing if any of the pages is a picture, whose part would be missing."""
    pages = []
    for number in numbers:
        pages.append("".join(letter.sign for letter in document.letters(number)))
        if not pages[-1] and document.has_pictures(number):
            return ""
    return "\n".join(pages)


def _from_prose(prose: str, doubts: Sequence[Doubt], options: Options) -> tuple[Transcript, ...]:
    """`doubts` are the reader's, about words of the prose."""
    parts, problems, start = words.split(prose), [], 0
    for part in parts:
        start = prose.index(part, start)
        problem = (_formulate_one_of_several if parts[1:] else _formulate)(part, options)
        misread = (
            _in_model(doubt, Span(doubt.span.start - start, doubt.span.end - start), problem)
            for doubt in doubts
            if start <= doubt.span.start < start + len(part)
        )
        problems.append(replace(problem, doubts=(*problem.doubts, *misread)))
    return tuple(problems)


def _stories(text: str, options: Options) -> list[Transcript]:
    """The word problems on a sheet that also has formulations."""
    return [_formulate_one_of_several(story, options) for story in words.stories(text)]


def _formulate(text: str, options: Options) -> Transcript:
    """The user's own language model gets a word problem that the tagger doubts or refuses."""
    models = models_for(options)
    if options.llm is None or options.translator == "grammar":
        return words.formulate(text, models)

    from autoopt import translator

    try:
        tagged = words.formulate(text, models)
    except InputError:
        return translator.formulate(text, models, Path(options.llm))
    if tagged.doubts or options.translator == "llm":
        with suppress(InputError):  # the tagger's model, with its doubts, is better than none
            return translator.formulate(text, models, Path(options.llm))
    return tagged


def _formulate_one_of_several(text: str, options: Options) -> Transcript:
    """One that is refused keeps its place and its reason, and does not cost the others."""
    try:
        return _formulate(text, options)
    except InputError as error:
        return Transcript("", (Doubt(str(error), Span(0, 0)),), text=text)


def _in_model(doubt: Doubt, word: Span, problem: Transcript) -> Doubt:
    """A doubt about a word in a picture, moved to the part of the LaTeX that the word became."""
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
