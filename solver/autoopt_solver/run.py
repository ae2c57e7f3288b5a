"""One call of `solve`: its options, its clock, its progress reports and its ways of stopping."""

import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

from autoopt_solver.options import Options, Progress


class Run:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.names: dict[int, str] = {}
        """Of the user's variables, whose positions hold in every extension of the problem."""
        self.sense = 1.0
        self.unit = 1.0
        """What a value of 1 in the problem being solved is worth in the user's objective."""
        self.stopped: Literal["time_limit", "interrupted"] | None = None
        self.work = 0.0
        """Estimated microseconds, counted from iterations and sizes, so the same on any machine."""
        self._began = time.perf_counter()
        self._best = math.inf
        self._last: tuple[object, ...] = ()
        self._muted = False
        self._failure: BaseException | None = None

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._began

    @property
    def remaining(self) -> float:
        limit = self.options.time_limit
        return math.inf if limit is None else max(limit - self.seconds, 0.0)

    def halted(self) -> bool:
        if self.stopped is None:
            if self.options.stop is not None and self._call(self.options.stop):
                self.stopped = "interrupted"
            elif self.remaining == 0:
                self.stopped = "time_limit"
        return self.stopped is not None

    def report(
        self,
        stage: str,
        value: float = math.inf,
        bound: float = -math.inf,
        generation: int | None = None,
        upper: tuple[int, ...] | None = None,
    ) -> None:
        """Tell the caller about a new stage, a better value or another generation."""
        if self.options.progress is None or self._muted:
            return
        self._best, bound = min(self._best, self.unit * value), self.unit * bound
        state = (stage, self._best, generation)
        if state == self._last:
            return
        self._last = state
        above = set(upper or ())
        levels = [] if upper is None else list(self.names.items())
        self._call(
            self.options.progress,
            Progress(
                stage,
                self.seconds,
                self.sense * self._best if math.isfinite(self._best) else None,
                self.sense * bound if math.isfinite(bound) else None,
                generation,
                tuple(name for index, name in levels if index in above),
                tuple(name for index, name in levels if index not in above),
            ),
        )

    def _call(self, callback: Callable[..., object], *args: object) -> object:
        """An exception cannot pass through a native solver, so it waits for `raise_failure`."""
        try:
            return callback(*args)
        except BaseException as error:
            self._failure, self.stopped = self._failure or error, "interrupted"
            return None

    def raise_failure(self) -> None:
        if self._failure is not None:
            raise self._failure

    @contextmanager
    def muted(self) -> Iterator[None]:
        """For subproblems, whose objective values would mean nothing to the caller."""
        before, self._muted = self._muted, True
        try:
            yield
        finally:
            self._muted = before

    @contextmanager
    def catching_interrupts(self) -> Iterator[None]:
        """Let Ctrl-C stop the search, unless the program has its own handler for it."""
        if (
            threading.current_thread() is not threading.main_thread()
            or signal.getsignal(signal.SIGINT) is not signal.default_int_handler
        ):
            yield
            return

        def interrupt(*_: object) -> None:
            self.stopped = "interrupted"
            # A second Ctrl-C then raises as usual.
            signal.signal(signal.SIGINT, signal.default_int_handler)

        signal.signal(signal.SIGINT, interrupt)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, signal.default_int_handler)
