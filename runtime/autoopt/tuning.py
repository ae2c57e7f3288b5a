"""Settings for a process that is all ours: the command's, or a worker's. The API changes none."""

import atexit
import gc


def collect_garbage_seldom() -> None:
    """Imports and models make many objects and little garbage, and at exit none of it matters."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
