"""From a transcript to a model: by the grammar, or by the language model where that refuses."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from autoopt import notation
from autoopt.errors import InputError
from autoopt.options import Options
from autoopt.sources import models_for
from autoopt.transcript import Doubt, Span, Transcript


def translate(transcript: Transcript, options: Options) -> tuple[Transcript, notation.Translation]:
    """The transcript that was translated, with every stage's doubts, and its translation."""
    if not transcript.latex and transcript.doubts:  # a word problem that made no model
        raise InputError(transcript.doubts[0].message)
    if options.translator == "llm" and not transcript.text:
        return _by_grammar(_rewritten(transcript, options), options)
    try:
        return _by_grammar(transcript, options)
    except InputError:
        if options.translator == "auto" and _deserves_second_opinion(transcript, options):
            with suppress(InputError):  # the grammar's refusal is the more precise one
                return _by_grammar(_rewritten(transcript, options), options)
        raise


def _by_grammar(
    transcript: Transcript, options: Options
) -> tuple[Transcript, notation.Translation]:
    data: dict[str, Any] | None
    if files := options.data_files:
        data = notation.read_data([Path(file) for file in files], transcript.latex)
    else:
        data = dict(options.data) if isinstance(options.data, Mapping) else None
    translation = notation.translate(transcript.latex, data, options.roles)
    known = {(doubt.message, doubt.span) for doubt in transcript.doubts}
    added = tuple(
        _located(doubt, transcript)
        for doubt in translation.doubts
        if (doubt.message, doubt.span) not in known
    )
    return replace(transcript, doubts=transcript.doubts + added), translation


def _located(doubt: Doubt, transcript: Transcript) -> Doubt:
    """The grammar sees only LaTeX, so its doubts get their place in the source from the origins."""
    around = [o for o in transcript.origins if o.span.start <= doubt.span.start < o.span.end]
    if not around:
        return doubt
    origin = min(around, key=lambda o: (o.span.end < doubt.span.end, o.span.end - o.span.start))
    return replace(doubt, box=origin.box, words=origin.words)


def _deserves_second_opinion(transcript: Transcript, options: Options) -> bool:
    """Only if there is a language model to ask, and the fault is in the text and not the data."""
    from autoopt import translator

    if not options.llm and not translator.is_installed(models_for(options)):
        return False
    try:
        notation.parse(transcript.latex, roles=options.roles)
    except InputError:
        return True
    return False


def _rewritten(transcript: Transcript, options: Options) -> Transcript:
    """Doubts about the reading still stand, though their spans are lost with the old text."""
    from autoopt import translator

    llm = Path(options.llm) if options.llm else None
    rewritten = translator.translate(transcript.latex, models_for(options), llm)
    whole = Span(0, len(rewritten.latex))
    earlier = tuple(replace(doubt, span=whole, alternatives=()) for doubt in transcript.doubts)
    return replace(rewritten, doubts=rewritten.doubts + earlier, left_out=transcript.left_out)
