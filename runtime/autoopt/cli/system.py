"""`autoopt examples`, `models` and `doctor`: what is installed, and whether it works."""

import platform
import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path

from autoopt.errors import InputError
from autoopt.examples import EXAMPLES
from autoopt.options import Options
from autoopt.outputs import write_atomically
from autoopt.sources import models_for


def version() -> str:
    from importlib import metadata

    return metadata.version("autoopt-desktop")


def examples(call: Namespace) -> int:
    folder = Path(call.folder) if call.folder else None
    rows = []
    for name, example in EXAMPLES.items():
        paths = [path for path in (example.path, example.data) if path]
        if folder:
            paths = [_copy(path, folder) for path in paths]
        arguments = " --data ".join(map(str, paths)) if folder else f"--example {name}"
        rows.append((example.title, f"autoopt solve {arguments}"))
    _print_table(("Example", "To solve it"), rows)
    return 0


def _copy(source: Path, folder: Path) -> Path:
    target = folder / source.name
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"The folder {folder} cannot be made: {error.strerror}.") from None
    if target.exists():
        print(f"{target} exists, and was left as it is.", file=sys.stderr)
    else:
        write_atomically(target, source.read_bytes())
    return target


def models(call: Namespace) -> int:
    if call.action == "list":
        return int(not _list_models(call))
    if not call.name:
        call.parser.error("name the model to install: autoopt models install translator")

    from autoopt import translator
    from autoopt.cli.progress import downloading

    with downloading() as progress:
        path = translator.install(progress=progress, source=call.source)
    print(f"The translator is installed in {path}.")
    return 0


def _list_models(call: Namespace) -> bool:
    from autoopt.inference.inventory import list_models

    found = list_models(models_for(Options(**call.options)))
    rows = [
        (m.name, m.state, f"{m.size / 1e6:.1f} MB" if m.size else "", m.problem or m.location or "")
        for m in found
    ]
    _print_table(("Model", "State", "Size", "Details"), rows)
    return all(model.state != "damaged" for model in found)


def doctor(call: Namespace) -> int:
    from autoopt.inference.doctor import check_devices, check_solvers

    print(f"AutoOpt {version()} on Python {platform.python_version()}, {platform.platform()}\n")
    is_sound = _list_models(call)
    print()
    solvers = check_solvers()
    _print_table(
        ("Solver", "Version", "State"),
        [(s.name, s.version or "", s.problem or "ready") for s in solvers],
    )
    print()
    rows = [
        (
            *(check.network, check.device),
            "" if check.milliseconds is None else f"{check.milliseconds:.1f} ms",
            "" if check.difference is None else f"{check.difference:.1e}",
            "ready" if check.usable else check.reason,
        )
        for check in check_devices(models_for(Options(**call.options)))
    ]
    _print_table(("Network", "Device", "Time", "Difference from CPU", "State"), rows)
    return int(not is_sound)


def _print_table(titles: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Plain lines, which stay whole for copying however narrow the terminal is."""
    lines = [[str(cell) for cell in row] for row in (titles, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())
