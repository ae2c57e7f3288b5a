"""The base model that the shipped adapter changes: fetching it, and preparing it for llama.cpp.

This is the only code in AutoOpt that uses the network, and only `install` calls it.
"""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import platformdirs

from autoopt.inference import ModelError
from autoopt.inference.manifest import Manifest, write_manifest

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
REVISION = "12fd25f77366fa6b3b4b768ec3050bf629380bac"
SPLITTER = "smollm"
BASE_FILE = "base.gguf"
NEEDS_EXTRA = "The translator needs llama-cpp-python: install AutoOpt with its `llm` extra."
NEEDS_INSTALL = "The translator is not installed. Run `autoopt models install translator`."

Progress = Callable[[int, int], None]


class Published(NamedTuple):
    size: int
    sha256: str


FILES = {
    "config.json": Published(
        861, "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a"
    ),
    "tokenizer_config.json": Published(
        3764, "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df"
    ),
    "tokenizer.json": Published(
        2104556, "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"
    ),
    "model.safetensors": Published(
        269060552, "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c"
    ),
}


def folder() -> Path:
    return platformdirs.user_data_path("autoopt", appauthor=False) / "translator-base"


def installed() -> Path:
    """The prepared base, checked against its manifest."""
    if not folder().is_dir():
        raise ModelError(NEEDS_INSTALL)
    try:
        return Manifest.read(folder(), folder().name).checked(BASE_FILE)
    except ModelError as error:
        raise ModelError(f"{error} Run `autoopt models install translator` again.") from error


def install(progress: Progress = lambda done, total: None, source: Path | None = None) -> Path:
    """Download the base from its publisher, or take it from the folder `source`, and prepare it.

    A sound installation is left as it is, and so is any installation if this one fails.
    """
    try:
        from autoopt.translator.convert import convert
    except ImportError as error:
        raise ModelError(NEEDS_EXTRA) from error
    try:
        return installed()
    except ModelError:
        pass
    try:
        folder().parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder().parent) as scratch:
            draft = Path(scratch) / folder().name
            draft.mkdir()
            _fetch(Path(scratch), source, progress)
            convert(Path(scratch), draft / BASE_FILE, SPLITTER)
            write_manifest(draft, base=REPOSITORY, revision=REVISION)
            shutil.rmtree(folder(), ignore_errors=True)
            draft.rename(folder())
    except OSError as error:
        raise ModelError(f"The translator cannot be installed in {folder()}: {error}") from error
    return folder() / BASE_FILE


def _fetch(target: Path, source: Path | None, progress: Progress) -> None:
    from http.client import HTTPException
    from urllib.request import urlopen

    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    done, total = 0, sum(file.size for file in FILES.values())
    for name, published in FILES.items():
        origin = source / name if source else f"{hub}/{REPOSITORY}/resolve/{REVISION}/{name}"
        digest = hashlib.sha256()
        try:
            stream = origin.open("rb") if isinstance(origin, Path) else urlopen(origin, timeout=60)
            with stream, (target / name).open("wb") as copy:
                while copy.tell() <= published.size and (block := stream.read(1 << 20)):
                    digest.update(block)
                    done += copy.write(block)
                    progress(min(done, total), total)
        except (OSError, HTTPException) as error:
            raise ModelError(f"{origin} could not be fetched: {error}") from error
        if digest.hexdigest() != published.sha256:
            raise ModelError(f"{origin} is incomplete, or is not the file of {REPOSITORY}.")
