"""Signs of life on a terminal's standard error. They leave nothing behind."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from autoopt.result import Progress, Result
from autoopt.wording import number


def _display(*columns: bars.ProgressColumn | str) -> bars.Progress:
    return bars.Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )


@contextmanager
def searching() -> Iterator[Callable[[Progress], None]]:
    with _display(bars.SpinnerColumn(), "{task.description}", bars.TimeElapsedColumn()) as display:
        task = display.add_task("Reading", total=None)

        def update(state: Progress) -> None:
            best = f", best so far {number(state.objective)} (Ctrl-C keeps it)"
            text = f"Solving with {state.stage}{'' if state.objective is None else best}"
            display.update(task, description=text)

        yield update


@contextmanager
def with_bar(show: Callable[[Result], None], total: int) -> Iterator[Callable[[Result], None]]:
    columns = bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeRemainingColumn()
    with _display("Solving", *columns) as display:
        task = display.add_task("", total=total)

        def show_above(result: Result) -> None:
            display.stop()
            show(result)
            display.advance(task)
            display.start()

        yield show_above


@contextmanager
def downloading() -> Iterator[Callable[[int, int], None]]:
    columns = bars.BarColumn(), bars.DownloadColumn(), bars.TimeRemainingColumn()
    with _display("Downloading", *columns) as display:
        task = display.add_task("", total=None)
        yield lambda done, total: display.update(task, completed=done, total=total)
