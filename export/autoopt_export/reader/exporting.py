"""The reader's three ONNX files, and the way back from them to PyTorch."""

from pathlib import Path

import torch
from torch import nn

from autoopt.reading.pixels import ROW_HEIGHTS
from autoopt.reading.vocabulary import TOKENS
from autoopt_export.onnx_export import Axis, Parity, export_onnx
from autoopt_export.onnx_weights import load_weights
from autoopt_export.reader.networks import Recognizer


def load_shipped(model: nn.Module, folder: Path) -> None:
    if isinstance(model, Recognizer):
        load_weights(model.encoder, folder / "encoder.onnx")
        load_weights(model.decoder, folder / "decoder.onnx")
    else:
        load_weights(model, folder / "finder.onnx")


def _ink(height: int, width: int) -> torch.Tensor:
    """Random bars, which are more like writing than noise is."""
    return 100 * (torch.rand(1, height // 2, width // 8) > 0.9).to(torch.int8).repeat_interleave(
        2, 1
    ).repeat_interleave(8, 2)


def export(model: nn.Module, folder: Path) -> dict[str, Parity]:
    torch.manual_seed(0)
    model.eval()
    if not isinstance(model, Recognizer):
        pages = [{"ink": _ink(256, 448)}, {"ink": _ink(96, 160)}]
        axes = {"ink": {1: Axis("height", 32, 256, 2048), 2: Axis("width", 32, 448, 2048)}}
        return {"finder": export_onnx(model, folder / "finder.onnx", pages, ["maps"], axes)}

    strips = [{"ink": _ink(64, 320)}, {"ink": _ink(48, 200)}]
    axes = {"ink": {1: Axis("height", 48, 48, ROW_HEIGHTS[-1]), 2: Axis("width", 32, 320, 4096)}}
    encoder = export_onnx(
        model.encoder, folder / "encoder.onnx", strips, ["frames", "memory"], axes
    )

    steps = []
    for strip, beams, new, earlier in zip(strips, (3, 1), (5, 1), (4, 7), strict=True):
        with torch.no_grad():
            memory = model.encoder(**strip)[1].contiguous()
            tokens = torch.randint(len(TOKENS), (beams, earlier + new))
            past = model.decoder(tokens[:, :earlier], memory)[1]
        steps.append({"tokens": tokens[:, earlier:].contiguous(), "memory": memory, "past": past})
    beam = Axis("beam", 1, 2, 16)
    axes = {
        "tokens": {0: beam, 1: Axis("new", 1, 1, 256)},
        "memory": {3: Axis("cells", 2, 128, 6000)},
        "past": {1: beam, 3: Axis("earlier", 0, 16, 256)},
    }
    decoder = export_onnx(model.decoder, folder / "decoder.onnx", steps, ["next", "present"], axes)
    return {"encoder": encoder, "decoder": decoder}
