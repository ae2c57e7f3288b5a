"""A language model's second opinion on text that the grammar or the tagger cannot handle.

The model writes a small Pyomo dialect, which is parsed, never run, and compared with the input.
The result is LaTeX for the grammar, and it always carries a doubt.
"""

from importlib.util import find_spec
from pathlib import Path

from autoopt.inference import Models
from autoopt.transcript import Transcript
from autoopt.translator import base
from autoopt.translator.base import install

__all__ = ["formulate", "install", "is_installed", "missing_part", "translate"]


def missing_part(models: Models) -> str:
    """What `translate` still needs, in the user's terms. Nothing is loaded or verified."""
    if find_spec("llama_cpp") is None:
        return base.NEEDS_EXTRA
    own_base = models.location("translator") / base.BASE_FILE
    return "" if own_base.is_file() or base.folder().is_dir() else base.NEEDS_INSTALL


def is_installed(models: Models) -> bool:
    return models.has("translator") and not missing_part(models)


def translate(latex: str, models: Models, llm: Path | None = None) -> Transcript:
    """Messy notation as plain LaTeX. `llm` is a GGUF instruction model to use in place of ours."""
    from autoopt.translator.translation import load

    return load(models, llm).translate(latex)


def formulate(text: str, models: Models, llm: Path) -> Transcript:
    """A word problem as LaTeX, by the GGUF instruction model `llm`."""
    from autoopt.translator.translation import load

    return load(models, llm).formulate(text)
