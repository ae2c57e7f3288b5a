"""A picture or a PDF as a sequence of pages, and the choice of some of them."""

import re
from typing import TYPE_CHECKING, NamedTuple, Protocol, runtime_checkable

from autoopt.errors import InputError
from autoopt.inputs.limits import MAX_PAGES

if TYPE_CHECKING:
    from PIL.Image import Image


class Letter(NamedTuple):
    """A character, and its centre in the page's pixels."""

    sign: str
    x: int
    y: int


@runtime_checkable
class Document(Protocol):
    """Pages are decoded one at a time, so that a long document needs the memory of one."""

    def __len__(self) -> int: ...

    def page(self, index: int) -> "Image":
        """The page, counted from 0, as an upright RGB or grey picture."""
        ...

    def letters(self, index: int) -> list[Letter]:
        """The text that a typeset page holds. A picture or a scan has none."""
        return []

    def has_pictures(self, index: int) -> bool:
        """Whether the page may show writing that is not among its letters."""
        return True


def page_ranges(pages: str) -> list[tuple[int, int | None]]:
    """The first and last page of each part of a choice such as "2,5-7,10-"."""
    ranges = []
    for part in pages.split(","):
        match = re.fullmatch(r"\s*([1-9]\d{0,8})\s*(?:([-–])\s*(\d{1,9})?\s*)?", part)
        if not match or (match[3] and int(match[3]) < int(match[1])):
            raise ValueError(f"Pages are given like 2,5-7,10- and count from 1, not {pages!r}.")
        first = int(match[1])
        ranges.append((first, int(match[3]) if match[3] else None if match[2] else first))
    return ranges


def select_pages(pages: str | None, count: int) -> list[int]:
    """The indices of the chosen pages, in the document's order."""
    chosen: set[int] = set()
    for first, last in page_ranges(pages or "1-"):
        if (beyond := last or first) > count:
            plural = "s" * (count != 1)
            raise InputError(f"There is no page {beyond}: the file has {count} page{plural}.")
        chosen.update(range(first - 1, last or count))
    if len(chosen) > MAX_PAGES:
        raise InputError(
            f"{len(chosen):,} pages are more than the {MAX_PAGES} that are read at once. "
            "Choose fewer pages."
        )
    return sorted(chosen)
