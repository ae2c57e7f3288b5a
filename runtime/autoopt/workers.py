"""Worker processes that fail one at a time.

In a ProcessPoolExecutor, one crash fails every waiting task and ends the pool. Here each thread
drives a process of its own, so a crash fails one task and the next task gets a new process.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from autoopt.tuning import collect_garbage_seldom


class Workers(ThreadPoolExecutor):
    def __init__(self, jobs: int) -> None:
        super().__init__(jobs)
        self._threads_each = max(1, _cores() // jobs) if jobs > 1 else None
        self._workers: dict[int, tuple[BaseProcess, Connection]] = {}
        self._starting = threading.Lock()
        self._closed = False

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return super().submit(self._run, (function, args, kwargs))

    def __exit__(self, *exception: object) -> None:
        """Whoever leaves wants no more results, so running tasks are not waited for."""
        with self._starting:
            self._closed = True
            for process, _ in self._workers.values():
                process.kill()
        self.shutdown(cancel_futures=True)
        for process, connection in self._workers.values():
            process.join()
            connection.close()

    def _run(self, task: object) -> Any:
        process, connection = self._worker()
        try:
            connection.send(task)
            return connection.recv()
        except (EOFError, OSError):
            process.join()
            raise ChildProcessError(f"exit status {process.exitcode}") from None

    def _worker(self) -> tuple[BaseProcess, Connection]:
        with self._starting:
            if self._closed:
                raise ChildProcessError("stopped")
            thread = threading.get_ident()
            if thread not in self._workers or not self._workers[thread][0].is_alive():
                context = multiprocessing.get_context("spawn")
                ours, theirs = context.Pipe()
                process = context.Process(
                    target=_serve, args=(theirs, self._threads_each), daemon=True
                )
                process.start()
                theirs.close()
                self._workers[thread] = process, ours
            return self._workers[thread]


def _cores() -> int:
    """Those that this process may use, which in a container are fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _serve(connection: Connection, threads: int | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    collect_garbage_seldom()
    if os.name == "posix":
        # Nothing is forked here, but the lock that Pyomo makes then has no name to leak on a kill.
        multiprocessing.set_start_method("fork", force=True)
    if threads:
        for variable in "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM":
            os.environ.setdefault(variable, str(threads))
    try:
        while True:
            function, args, kwargs = connection.recv()
            connection.send(function(*args, **kwargs))
    except (EOFError, BrokenPipeError):
        return  # the parent is gone
