"""The window's end of a child process: a queue of jobs that can be stopped, and a restart."""

import contextlib
import itertools
import multiprocessing
import threading
from collections import deque
from collections.abc import Callable
from ctypes import c_longlong
from dataclasses import dataclass
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from autoopt_desktop.child import WARM_UP, Finished, serve

# How long a job has to notice that it should end, before its process is ended for it. A stopped
# job's best point is worth a longer wait, and so is a process that is still loading libraries.
STOP_GRACE_MS = 5000
CANCEL_GRACE_MS = 1500


@dataclass(eq=False)
class Job:
    """A request, and who hears of it. A cancelled job has no listener."""

    number: int
    request: object
    listener: Callable[[Any], None] | None


class _Process:
    """One child, with a thread for each direction so that a full pipe never blocks the window."""

    def __init__(
        self, module: str, setup: tuple, deliver: Callable[["_Process", int, object], None]
    ) -> None:
        # Forking a process that runs Qt is unsafe, and the other platforms spawn in any case.
        context = multiprocessing.get_context("spawn")
        their_requests, requests = context.Pipe(duplex=False)
        reports, their_reports = context.Pipe(duplex=False)
        self.stop_up_to = context.RawValue(c_longlong, WARM_UP)
        self.outbox: SimpleQueue[object] = SimpleQueue()
        self.child = context.Process(
            target=serve,
            args=(module, setup, their_requests, their_reports, self.stop_up_to),
            daemon=True,
        )
        self.child.start()
        their_requests.close()
        their_reports.close()
        threading.Thread(target=self._write, args=(requests,), daemon=True).start()
        self.reader = threading.Thread(target=self._read, args=(reports, deliver), daemon=True)
        self.reader.start()

    def _write(self, requests: Connection) -> None:
        with requests, contextlib.suppress(OSError):
            while (message := self.outbox.get()) is not None:
                requests.send(message)

    def _read(
        self, reports: Connection, deliver: Callable[["_Process", int, object], None]
    ) -> None:
        with reports, contextlib.suppress(EOFError, OSError):
            while True:
                deliver(self, *reports.recv())
        self.outbox.put(None)
        deliver(self, WARM_UP, Finished(lost=True))


class Worker(QObject):
    """Runs requests one at a time in a warm child that serves `module`."""

    _reported = Signal(object, int, object)

    def __init__(self, module: str, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.warm = False
        self.setup: tuple = ()  # the arguments of the module's `warm_up`
        self._module = module
        self._process: _Process | None = None
        self._numbers = itertools.count(WARM_UP + 1)
        self._waiting: deque[Job] = deque()
        self._running: Job | None = None
        self._proven = False  # whether this process has ever reported
        self._grace = QTimer(self, singleShot=True)
        self._grace.timeout.connect(self._kill)
        self._reported.connect(self._receive)

    @property
    def pid(self) -> int | None:
        return self._process.child.pid if self._process else None

    @property
    def idle(self) -> bool:
        return self._running is None

    def start(self) -> _Process:
        if self._process is None:
            self.warm = self._proven = False
            self._process = _Process(self._module, self.setup, self._reported.emit)
        return self._process

    def submit(self, request: object, listener: Callable[[Any], None]) -> Job:
        """Queue a request. The listener gets each report, and `Finished` last."""
        job = Job(next(self._numbers), request, listener)
        self._waiting.append(job)
        self._advance()
        return job

    def stop(self, job: Job) -> None:
        """Ask a job to end with what it has. One that does not listen loses its process."""
        if job is self._running:
            self.start().stop_up_to.value = job.number
            is_worth_waiting = job.listener or not self.warm
            self._grace.start(STOP_GRACE_MS if is_worth_waiting else CANCEL_GRACE_MS)
        elif job in self._waiting:
            self._waiting.remove(job)
            if job.listener:
                job.listener(Finished())

    def cancel(self, job: Job) -> None:
        """Stop a job and hear no more of it, which is why a stale result can never be shown."""
        job.listener = None
        self.stop(job)

    def close(self) -> None:
        self._grace.stop()
        self._waiting.clear()
        process, self._process, self._running = self._process, None, None
        if process:
            process.child.kill()
            process.child.join()
            process.reader.join()

    def _advance(self) -> None:
        if self._running is None and self._waiting:
            self._running = job = self._waiting.popleft()
            self.start().outbox.put((job.number, job.request))

    def _kill(self) -> None:
        if self._process and not self._proven:
            self._grace.start()  # still loading: a new process would be no sooner
        elif self._process:
            self._process.child.kill()

    def _receive(self, process: _Process, number: int, report: object) -> None:
        if process is not self._process:
            return
        if isinstance(report, Finished) and report.lost:
            self._process = None
            # A child that cannot even start would otherwise be started again for ever.
            if self._proven:
                self.start()
        else:
            self._proven = True
            if number == WARM_UP:
                self.warm = True
                return
        job = self._running
        if isinstance(report, Finished):
            self._grace.stop()
            self._running = None
            self._advance()
        if job and job.listener:
            job.listener(report)
