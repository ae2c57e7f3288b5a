"""The user's choices, in a file beside the history."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings

from autoopt.options import CHOICES

THEMES = ("system", "light", "dark")
LONGEST_LIMIT = 86_400


@dataclass(frozen=True)
class Settings:
    device: str = "auto"
    models: str = ""  # the bundled ones
    method: str = "auto"
    time_limit: int = 0  # none
    theme: str = "system"
    camera: str = ""
    capture_when_steady: bool = True

    def options(self) -> dict[str, Any]:
        """Keyword arguments for the library."""
        return {
            "device": self.device,
            "models": self.models or None,
            "method": self.method,
            "time_limit": self.time_limit or None,
        }


def open_file(folder: Path) -> QSettings:
    return QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat)


def load(file: QSettings) -> Settings:
    """A value that is not allowed gives way to its default, so that the window always opens."""
    allowed: dict[str, Any] = {
        **CHOICES,
        "theme": THEMES,
        "time_limit": range(LONGEST_LIMIT + 1),
    }
    values: dict[str, Any] = {}
    for item in fields(Settings):
        value = file.value(item.name, item.default, type(item.default))
        if item.name not in allowed or value in allowed[item.name]:
            values[item.name] = value
    return Settings(**values)


def save(file: QSettings, settings: Settings) -> None:
    for name, value in vars(settings).items():
        file.setValue(name, value)
