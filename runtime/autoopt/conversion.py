"""A problem in another form, without solving it."""

from typing import Any

from autoopt.errors import InputError
from autoopt.options import Options
from autoopt.sources import Source, transcribe
from autoopt.transcript import Transcript
from autoopt.wording import count

FORMATS = {"latex": ".tex", "pyomo": ".py", "lp": ".lp", "mps": ".mps", "nl": ".nl"}


def convert(source: Source, to: str, *, problem: int | None = None, **options: Any) -> str:
    """The problem as one of FORMATS. Raises InputError. `read` gives a picture's doubts."""
    from autoopt import notation
    from autoopt.translation import translate

    if to not in FORMATS:
        raise ValueError(f"The format is one of {', '.join(FORMATS)}, not {to!r}.")
    settings = Options(**options)
    return notation.convert(translate(chosen(source, problem, settings), settings)[1], to)


def chosen(source: Source, problem: int | None, options: Options) -> Transcript:
    """The formulation with that number, counted from 1, which may be left out if there is one."""
    transcripts = transcribe(source, options)
    if problem is None and len(transcripts) == 1:
        return transcripts[0]
    if problem is None or not 1 <= problem <= len(transcripts):
        raise InputError(f"The input holds {count(len(transcripts), 'problem')}. Choose by number.")
    return transcripts[problem - 1]
