"""Which models are present, and whether each is sound."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from autoopt.inference.manifest import ModelError
from autoopt.inference.models import NAMES, Models


@dataclass(frozen=True)
class ModelStatus:
    name: str
    state: Literal["ready", "absent", "needs install", "damaged"]
    size: int = 0
    location: Path | None = None
    problem: str = ""


def list_models(models: Models) -> list[ModelStatus]:
    """Every file is checked against its hash."""
    return [_status(models, name) for name in NAMES]


def _status(models: Models, name: str) -> ModelStatus:
    if not models.has(name):
        hint = "Optional: a whole-picture reader that you train." if name == "paper" else ""
        return ModelStatus(name, "absent", problem=hint)
    location, missing = models.location(name), ""
    try:
        manifest = models.manifest(name)
        paths = [manifest.checked(file) for file in manifest.hashes]
        if name == "translator":
            from autoopt.translator import base, missing_part

            missing = missing_part(models)
            if not missing and base.BASE_FILE not in manifest.hashes:
                paths.append(base.installed())
    except ModelError as error:
        return ModelStatus(name, "damaged", location=location, problem=str(error))
    size = sum(path.stat().st_size for path in paths)
    return ModelStatus(name, "needs install" if missing else "ready", size, location, missing)
