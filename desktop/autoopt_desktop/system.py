"""What to tell a user whose system lacks something that Qt needs."""

import ctypes
import os
import re
import sys
from pathlib import Path

# Debian names a library's package after it, except for these.
_PACKAGES = {
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgthread-2.0.so.0": "libglib2.0-0",
    "libz.so.1": "zlib1g",
}


def advice(error: Exception) -> str:
    """What to do about a library that failed to load."""
    found = re.search(r"(lib[\w.+-]+?)\.so\.(\d+): cannot open", str(error))
    if found is None:
        return f"A part of Qt could not be loaded ({error}). Installing AutoOpt again restores it."
    name, version = found.groups()
    library = f"{name}.so.{version}"
    usual = f"{name.lower()}{'-' if name[-1].isdigit() else ''}{version}"
    return (
        f"The system library {library} is missing. On Debian or Ubuntu, install it with "
        f"“sudo apt install {_PACKAGES.get(library, usual)}”; on Fedora, with "
        f"“sudo dnf install '{library}()(64bit)'”."
    )


def obstacle() -> str | None:
    """Why no window can open, found out beforehand since Qt would abort the process."""
    try:
        from PySide6 import QtCore, QtWidgets  # noqa: F401
    except ImportError as error:
        return advice(error)
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if sys.platform != "linux" or platform not in ("", "xcb"):
        return None
    if not platform and os.environ.get("WAYLAND_DISPLAY"):
        return None
    if not os.environ.get("DISPLAY"):
        return "There is no screen to open a window on. In a terminal, use “autoopt solve FILE”."
    plugins = QtCore.QLibraryInfo.path(QtCore.QLibraryInfo.LibraryPath.PluginsPath)
    if (plugin := Path(plugins, "platforms", "libqxcb.so")).exists():
        try:
            ctypes.CDLL(str(plugin))
        except OSError as error:
            return advice(error)
    return None
