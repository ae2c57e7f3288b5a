"""Pictures to LaTeX: lines are found, read one at a time, and assembled into formulations."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image

    from autoopt.inference import Models
    from autoopt.reading.document import Reading


def read(pages: Iterable["Image"], models: "Models") -> "Reading":
    """Each formulation on the pages, or their running text. InputError if there is no writing."""
    # Training imports this package's vocabulary and pixels, and needs nothing else of it.
    from autoopt.reading import document

    return document.read(pages, models)
