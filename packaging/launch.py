"""The entry point of both frozen programs, which differ only in name and in having a console."""

import multiprocessing
import os
import sys
from pathlib import Path

if __name__ == "__main__":
    # A windowed program on Windows has no standard streams, and libraries assume that it does.
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115
    multiprocessing.freeze_support()
    if Path(sys.executable).stem == "autoopt":
        from autoopt.cli import main as command

        sys.exit(command())

    from autoopt_desktop.app import main as window

    sys.exit(window())
