"""The `autoopt` command."""

import io
import os
import sys
from collections.abc import Sequence

from autoopt.cli.arguments import parse
from autoopt.result import failure
from autoopt.tuning import collect_garbage_seldom


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns 0 if every input got a verdict, 1 if not, and 130 after Ctrl-C. A wrong call is 2."""
    collect_garbage_seldom()
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            # A pipe on Windows would otherwise get a code page that has no mathematical signs.
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        call = parse(arguments)
        status = call.run(call)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has left. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        print(f"autoopt: {failure(error).message}", file=sys.stderr)
        return 1
    return status
