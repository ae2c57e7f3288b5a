"""Exporting a translator to GGUF, checked on llama.cpp, and loading a shipped adapter back."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import gguf
import numpy as np
import torch

from autoopt.errors import InputError
from autoopt.inference.shapes import disagreement
from autoopt.translator import base
from autoopt.translator.convert import convert, finish, gguf_name, row_order
from autoopt.translator.llama import Llama
from autoopt.translator.prompt import compact, prompt
from autoopt.translator.translation import ADAPTER_FILE
from autoopt_export.checkpoints import replacing_files
from autoopt_export.manifest import write_manifest
from autoopt_export.onnx_export import ParityError
from autoopt_export.training import IGNORED
from autoopt_export.translator.model import Translator
from autoopt_export.translator.terms import Pair

# The base is rounded to 8 bits. A wrong layout or scale gives several times this difference.
TOLERANCE = 0.15


def export_gguf(
    model: Translator, settings: dict[str, Any], folder: Path, pairs: Sequence[Pair]
) -> float:
    """Write the adapter, and any base that `autoopt models install` does not provide.

    Returns the largest difference from PyTorch's logits on `pairs`, as a share of their range.
    """
    with replacing_files(folder) as draft:
        adapter = draft / ADAPTER_FILE if model.adapters() else None
        if adapter:
            _write_adapter(model, adapter)
        if adapter and settings["base"] == base.REPOSITORY:
            language = base.installed()
        else:
            language = draft / base.BASE_FILE
            _write_base(model, settings, language)
        difference = _parity(model, Llama(language, adapter), pairs)
        if difference > TOLERANCE:
            raise ParityError(
                f"{folder} was not written: llama.cpp differs from PyTorch by {difference:.2g} of "
                f"the logits' range, and the limit is {TOLERANCE}."
            )
        recorded = {key: settings[key] for key in ("rank", "instruction")}
        name = Path(settings["base"]).name if Path(settings["base"]).is_dir() else settings["base"]
        write_manifest(draft, base=name, **recorded, parity=round(difference, 4))
    return difference


def _write_base(model: Translator, settings: dict[str, Any], path: Path) -> None:
    plain = Translator(settings["base"], 0) if model.adapters() else model
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        plain.language.save_pretrained(scratch)
        plain.tokenizer.save_pretrained(scratch)
        convert(Path(scratch), path, settings["splitter"])


def _write_adapter(model: Translator, path: Path) -> None:
    config = model.language.config.to_dict()
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_type(gguf.GGUFType.ADAPTER)
    writer.add_string(gguf.Keys.Adapter.TYPE, "lora")
    adapters = model.adapters()
    # llama.cpp scales the product by alpha / rank, and training does not scale it.
    writer.add_float32(gguf.Keys.Adapter.LORA_ALPHA, len(next(iter(adapters.values())).a))
    for name, adapter in adapters.items():
        a, b = (weight.detach().numpy().astype(np.float16) for weight in (adapter.a, adapter.b))
        writer.add_tensor(f"{gguf_name(name, config)}.lora_a", a)
        writer.add_tensor(f"{gguf_name(name, config)}.lora_b", b[row_order(name, len(b), config)])
    finish(writer)


def load_adapter(model: Translator, path: Path) -> None:
    """Fill the adapters from an exported file, so that training can go on from it."""
    config = model.language.config.to_dict()
    stored = {tensor.name: tensor.data for tensor in gguf.GGUFReader(path).tensors}
    for name, adapter in model.adapters().items():
        a, b = (stored.get(f"{gguf_name(name, config)}.lora_{half}") for half in "ab")
        if a is None or b is None or (a.shape, b.shape) != (adapter.a.shape, adapter.b.shape):
            raise InputError(f"{path} is an adapter for another base or rank: {name} differs.")
        adapter.a.data = torch.tensor(a).float()
        adapter.b.data = torch.tensor(b[np.argsort(row_order(name, len(b), config))]).float()


@torch.no_grad()
def _parity(model: Translator, llama: Llama, pairs: Sequence[Pair]) -> float:
    model.eval()
    worst = 0.0
    for pair in pairs:
        question = model.question(pair.latex)
        if llama.opened(prompt(compact(pair.latex), model.instruction)) != question:
            raise ParityError("llama.cpp splits text into other tokens than the base's tokenizer.")
        batch = model.collate([pair])
        tokens, count = batch["inputs"][0].tolist(), int((batch["labels"] != IGNORED).sum())
        found = [llama.logits(question).copy()]
        for length in range(len(question) + 1, len(question) + count):
            found.append(llama.logits(tokens[:length], length - 1).copy())
        worst = max(worst, disagreement([model.scores(**batch).numpy()], [np.stack(found)]))
    return worst
