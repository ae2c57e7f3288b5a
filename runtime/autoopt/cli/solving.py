"""`autoopt solve`."""

import signal
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, nullcontext
from signal import SIGTERM
from typing import TextIO

from autoopt import api
from autoopt.batch import solve_many
from autoopt.cli.streams import own_stdout, protect_inputs, sources_of
from autoopt.cli.summary import summary
from autoopt.examples import EXAMPLES
from autoopt.options import Options
from autoopt.outputs import save_tables
from autoopt.result import Result
from autoopt.sources import Source, name_of


def solve(call: Namespace) -> int:
    sources = _sources(call)
    for target in call.output, call.report:
        protect_inputs(target, sources, Options(**call.options))

    status = 0
    with ExitStack() as stack:
        stdout = stack.enter_context(own_stdout())
        record = stack.enter_context(summary(call.output)) if call.output else None
        if record:  # as when a scheduler or a logout ends a long batch
            stack.callback(
                signal.signal, SIGTERM, signal.signal(SIGTERM, signal.default_int_handler)
            )
        show = _printer(call, len(sources), stdout, stack)
        done = 0
        try:
            for result in _results(call, sources):
                if record:
                    record(result)
                done += 1
                show(result)
                if call.report and (result.status != "error" or result.others):
                    save_tables(result, call.report)
                status = max(status, int(not result.has_verdict))
        except (KeyboardInterrupt, BrokenPipeError) as interruption:
            if not done:
                raise
            # What was solved is kept, and the summary says what was not.
            status = 130 if isinstance(interruption, KeyboardInterrupt) else 1
            for source in sources[done:]:
                if record:
                    record(Result(name_of(source), message="The batch was stopped before this."))
    return status


def _sources(call: Namespace) -> list[Source]:
    if call.example:
        if call.inputs:
            call.parser.error("give inputs or --example, not both")
        example = EXAMPLES[call.example]
        call.inputs = [str(example.path)]
        call.options.setdefault("data", example.data)
    if not call.inputs:
        call.parser.error("give a file to solve, or try: autoopt solve --example picture")
    if call.review and (call.json or "-" in call.inputs):
        call.parser.error("--review asks questions, so it cannot go with --json or -")
    if call.report and call.report == call.output:
        call.parser.error("--report and --output need different files")
    sources = sources_of(call.inputs)
    if call.report and len(sources) > 1:
        call.parser.error("--report is for one input. For several, use --output")
    return sources


def _results(call: Namespace, sources: Sequence[Source]) -> Iterator[Result]:
    if call.review:
        from autoopt.cli.review import reviewed

        yield from (reviewed(source, call.options) for source in sources)
    elif len(sources) > 1:
        yield from solve_many(sources, jobs=min(call.jobs, len(sources)), **call.options)
    else:
        # In this process, which starts sooner, and where Ctrl-C reaches the solver.
        if sys.stderr.isatty():
            from autoopt.cli.progress import searching
        with searching() if sys.stderr.isatty() else nullcontext() as progress:
            result = api.solve(sources[0], progress=progress, **call.options)
        yield result


def _printer(
    call: Namespace, count: int, stdout: TextIO, stack: ExitStack
) -> Callable[[Result], None]:
    def show(result: Result) -> None:
        if call.json:
            print(result.to_json(), file=stdout, flush=True)
        elif is_brief:
            report.brief(result)
        else:
            report.show(result)

    is_brief = count > 1 and not call.full and not call.review and (count > 3 or call.output)
    if not call.json:
        from autoopt.cli.report import Report

        report = Report(stdout, call.full)
        if is_brief:
            stack.callback(report.tally)
    if count > 1 and sys.stderr.isatty() and not call.review:
        from autoopt.cli.progress import with_bar

        return stack.enter_context(with_bar(show, count))
    return show
