"""The loop of a child process: take a request, report on it, say that it is over."""

import importlib
import multiprocessing
import os
import signal
import threading
import traceback
from ctypes import c_longlong
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import NoReturn

from autoopt.errors import InputError
from autoopt.tuning import collect_garbage_seldom

WARM_UP = 0  # the number of the job that every child starts with


@dataclass(frozen=True)
class Finished:
    """The last report on a job. `lost` means that it took its process with it."""

    error: str | None = None
    lost: bool = False


@dataclass(frozen=True)
class Channel:
    """A running job's line to the window."""

    job: int
    reports: Connection
    stop_up_to: c_longlong

    def send(self, report: object) -> None:
        self.reports.send((self.job, report))

    def stopped(self) -> bool:
        return self.stop_up_to.value >= self.job


def serve(
    module: str, setup: tuple, requests: Connection, reports: Connection, stop_up_to: c_longlong
) -> NoReturn:
    """Answer requests with the `handle` function of `module` for as long as the window lives."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C in a terminal is the window's affair
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    collect_garbage_seldom()
    if os.name == "posix":  # the lock that Pyomo makes then has no name to leak when we are killed
        multiprocessing.set_start_method("fork", force=True)
    tasks = importlib.import_module(module)
    # Warming up comes in steps, so that a request never waits for libraries that it does not need.
    steps = tasks.warm_up(*setup)
    warm = False
    while True:
        while not warm and not requests.poll():
            try:
                warm = next(steps, None) is None
            except Exception:  # the request that needs the faulty part will report it
                warm = True
            if warm:
                reports.send((WARM_UP, Finished()))
        try:
            job, request = requests.recv()
        except EOFError:
            os._exit(0)
        channel = Channel(job, reports, stop_up_to)
        try:
            tasks.handle(request, channel)
        except InputError as error:
            channel.send(Finished(str(error)))
        except OSError as error:
            channel.send(Finished(f"{error.filename or 'A file'}: {error.strerror or error}."))
        except Exception as error:
            traceback.print_exc()
            channel.send(Finished(f"AutoOpt failed here ({type(error).__name__}: {error})."))
        else:
            channel.send(Finished())


def _leave_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(0)
