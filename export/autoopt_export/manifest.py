"""Writing the manifest that `autoopt.inference.Models` checks a model's folder against."""

import json
from pathlib import Path
from typing import Any

from autoopt.inference.manifest import FORMAT, MANIFEST, sha256
from autoopt_export.checkpoints import replacing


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
    with replacing(folder / MANIFEST) as draft:
        draft.write_text(json.dumps(fields, indent=2) + "\n", encoding="utf-8")
    return folder / MANIFEST
