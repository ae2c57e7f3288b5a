"""The list of a model's files with their hashes: writing it, and checking a folder against it."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autoopt.errors import InputError

FORMAT = 1
MANIFEST = "manifest.json"


class ModelError(InputError):
    """A model's file is missing, damaged or made for something else, or its device is unusable."""


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_manifest(folder: Path, **about: Any) -> Path:
    """Hash the files in `folder`, whose name is the model's. `about` holds settings and figures.

    Cards and notices are left out, so that editing one does not make the model look damaged.
    """
    files = {
        path.relative_to(folder).as_posix(): sha256(path)
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and path.name not in (MANIFEST, "NOTICE", "LICENSE")
        and path.suffix != ".md"
        and not path.name.startswith(".")
    }
    fields = {"format": FORMAT, "model": folder.resolve().name, "files": files, "about": about}
    draft = folder / f".{MANIFEST}"
    draft.write_text(json.dumps(fields, indent=2) + "\n", encoding="utf-8")
    return draft.replace(folder / MANIFEST)


@dataclass(frozen=True)
class Manifest:
    """What an export wrote to one model's folder."""

    folder: Path
    hashes: dict[str, str]
    about: dict[str, Any]

    @classmethod
    def read(cls, folder: Path, model: str) -> "Manifest":
        path = folder / MANIFEST
        try:
            fields = json.loads(path.read_bytes())
            if fields["format"] != FORMAT:
                raise ModelError(
                    f"{path} is in format {fields['format']!r}, and this version of AutoOpt reads "
                    f"format {FORMAT}. Export the model again with this version."
                )
            if fields["model"] != model:
                raise ModelError(f"{path} describes the model {fields['model']!r}, not {model!r}.")
            return cls(folder, dict(fields["files"]), dict(fields["about"]))
        except OSError as error:
            raise ModelError(f"{path} cannot be read: {error.strerror}.") from error
        except (ValueError, KeyError, TypeError) as error:
            raise ModelError(f"{path} is damaged.") from error

    def checked(self, name: str) -> Path:
        """The path of one file, provided that it is the one that was exported."""
        path = self.folder / name
        if name not in self.hashes:
            raise ModelError(f"{path} is needed, but {self.folder / MANIFEST} does not list it.")
        try:
            found = sha256(path)
        except OSError as error:
            raise ModelError(f"{path} cannot be read: {error.strerror}.") from error
        if found != self.hashes[name]:
            raise ModelError(
                f"{path} is damaged or comes from another export: it does not match {MANIFEST}."
            )
        return path
