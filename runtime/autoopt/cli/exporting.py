"""`autoopt convert`, `template` and `entities`: what was read, without solving it."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from autoopt import words
from autoopt.cli.streams import protect_inputs, sources_of
from autoopt.conversion import FORMATS, chosen
from autoopt.errors import InputError
from autoopt.options import Options
from autoopt.outputs import write_atomically
from autoopt.sources import models_for, name_of, prose_of
from autoopt.transcript import Transcript

if TYPE_CHECKING:
    from autoopt.notation import Translation


def convert(call: Namespace) -> int:
    from autoopt import notation

    suffix = Path(call.output or "").suffix.lower()
    to = call.to or next((name for name in FORMATS if FORMATS[name] == suffix), "")
    if not to:
        call.parser.error(f"choose a format with --to: {', '.join(FORMATS)}")
    return _export(
        call, lambda translation: notation.convert(translation, to).encode(), to == "latex"
    )


def template(call: Namespace) -> int:
    from autoopt import notation

    if call.output and Path(call.output).exists() and not call.force:
        raise InputError(f"{call.output} exists, and may hold your values. --force replaces it.")
    kind = Path(call.output or "data.json").suffix.lower().removeprefix(".")
    return _export(call, lambda translation: notation.template(translation, kind))


def _export(
    call: Namespace, write: Callable[["Translation"], bytes], is_for_editing: bool = False
) -> int:
    from autoopt.translation import translate

    options = Options(**call.options)
    source, *others = sources_of([call.input])
    if others:
        call.parser.error("give one file, not a folder")
    protect_inputs(call.output, [source], options)
    transcript, content, status = Transcript(""), None, 0
    try:
        transcript = chosen(source, call.problem, options)
        transcript, translation = translate(transcript, options)
        content = write(translation)
    except InputError as error:
        _complain(call.input, error, transcript.latex)
        status = 1
        if is_for_editing and transcript.origins:  # a misreading is mended in the LaTeX
            content = f"{transcript.latex}\n".encode()
    for doubt in transcript.doubts:
        message = f"Check the reading. {doubt.message}"
        _complain(call.input, InputError(message, doubt.span), transcript.latex)
    if content is not None and call.output:
        write_atomically(call.output, content)
    elif content is not None:
        sys.stdout.write(content.decode())
    return status


def _complain(name: str, error: InputError, latex: str = "") -> None:
    from autoopt.cli.report import complaint, plain

    print(plain(f"{name}: {complaint(str(error), latex, error.span)}").plain, file=sys.stderr)


def entities(call: Namespace) -> int:
    from autoopt.cli.report import Report

    options, status = Options(**call.options), 0
    if call.conll:
        print(words.CONLL_HEADER, end="")
    for source in sources_of(call.inputs):
        name = name_of(source)
        try:
            text = prose_of(source, options)
            found = words.entities(text, models_for(options))
        except InputError as error:
            _complain(name, error)
            if call.json:
                print(
                    json.dumps({"input": name, "message": str(error), "text": "", "entities": []})
                )
            status = 1
            continue
        if call.conll:
            print(words.conll(text, found), end="")
        elif call.json:
            tags = [{"label": entity.label, "words": entity.words._asdict()} for entity in found]
            print(json.dumps({"input": name, "message": None, "text": text, "entities": tags}))
        else:
            Report(sys.stdout, full=True).entities(name, text, found)
    return status
