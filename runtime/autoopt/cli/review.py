"""`autoopt solve --review`: one question for each doubt and suggestion, then solve again."""

import sys
from dataclasses import replace
from typing import Any

from rich.text import Text

from autoopt import api
from autoopt.cli.report import Report, alternative_text, console_for, doubt_text, plain
from autoopt.corrections import replace_span
from autoopt.result import Result
from autoopt.sources import Source
from autoopt.transcript import Doubt


def reviewed(source: Source, options: dict[str, Any]) -> Result:
    first = api.solve(source, **options)
    head, *others = (_review(result, options) for result in (first, *first.others))
    return replace(head, others=tuple(others))


def _review(result: Result, options: dict[str, Any]) -> Result:
    console, name = console_for(sys.stderr), result.input
    by_grammar: dict[str, Any] = options | {"translator": "grammar"}
    answered: set[tuple[str, str]] = set()

    def key(item: Any) -> tuple[str, str]:
        """Spans move with each correction, and the grammar raises its own doubts anew."""
        return item.message, result.latex[slice(*item.span)]

    if result.doubts or result.suggestions:
        Report(sys.stderr).problem(result)
    try:
        while True:
            transcript = result.transcript
            if doubt := next((d for d in result.doubts if key(d) not in answered), None):
                console.print(Text("\n") + doubt_text(result, doubt))
                for index, alternative in enumerate(doubt.alternatives, 1):
                    console.print(Text(f"  {index}) ") + alternative_text(alternative))
                latex = _correction(doubt)
                if latex is None:
                    if sum(key(other) == key(doubt) for other in result.doubts) == 1:
                        answered.add(key(doubt))
                    result = replace(
                        result, doubts=tuple(d for d in result.doubts if d is not doubt)
                    )
                    continue
                transcript = replace_span(transcript, doubt.span, latex)
            elif offer := next((s for s in result.suggestions if key(s) not in answered), None):
                answered.add(key(offer))
                console.print(Text("\n") + plain(offer.message, "cyan"))
                if not _ask("Apply this? [y/N] ").lower().startswith("y"):
                    continue
                transcript = replace_span(transcript, offer.span, offer.latex)
            else:
                break
            changed = api.solve(transcript, **by_grammar)
            if changed.status == "error" and result.status != "error":  # a slip loses nothing
                console.print(plain(f"That cannot be used. {changed.message}", "red"))
            else:
                result = changed
    except EOFError:
        console.print()  # what was not asked stays a doubt
    console.print()
    return replace(
        result, input=name, doubts=tuple(d for d in result.doubts if key(d) not in answered)
    )


def _correction(doubt: Doubt) -> str | None:
    """None if the reading is confirmed."""
    choices = {str(i): item.latex for i, item in enumerate(doubt.alternatives, 1)}
    takes = "a number for that reading, " * bool(choices)
    while reply := _ask(f"Enter if it is right, {takes}e to type it: "):
        if reply in choices:
            return choices[reply]
        if reply.lower() == "e":
            return _ask("LaTeX in its place: ")
    return None


def _ask(prompt: str) -> str:
    print(prompt, end="", file=sys.stderr, flush=True)
    return input().strip()
