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

__all__ = ["formulate", "install", "is_installed", "translate"]


def is_installed(models: Models) -> bool:
    """Whether everything that `translate` needs is present. Nothing is loaded or verified."""
    own_base = models.location("translator") / base.BASE_FILE
    has_base = own_base.is_file() or base.folder().is_dir()
    return models.has("translator") and has_base and find_spec("llama_cpp") is not None


def translate(latex: str, models: Models, llm: Path | None = None) -> Transcript:
    """Messy notation as plain LaTeX. `llm` is a GGUF instruction model to use in place of ours."""
    from autoopt.translator.translation import load

    return load(models, llm).translate(latex)


def formulate(text: str, models: Models, llm: Path) -> Transcript:
    """A word problem as LaTeX, by the GGUF instruction model `llm`."""
    from autoopt.translator.translation import load

    return load(models, llm).formulate(text)
