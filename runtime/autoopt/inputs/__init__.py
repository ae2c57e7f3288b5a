"""Files as people save them, turned into text or upright pages."""

from autoopt.inputs.documents import Document, page_ranges, select_pages
from autoopt.inputs.files import (
    PICTURE_SUFFIXES,
    SUFFIXES,
    File,
    Text,
    files_in,
    load,
    read_file,
)

__all__ = [
    "PICTURE_SUFFIXES",
    "SUFFIXES",
    "Document",
    "File",
    "Text",
    "files_in",
    "load",
    "page_ranges",
    "read_file",
    "select_pages",
]
