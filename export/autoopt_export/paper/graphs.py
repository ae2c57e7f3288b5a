"""The reader as two ONNX graphs: the encoder, and one step of the decoder with its history."""

import json
from pathlib import Path

import numpy as np
import torch
from torch import nn
from transformers.convert_slow_tokenizer import bytes_to_unicode

from autoopt.inference.shapes import disagreement
from autoopt.paper.decoding import SETTINGS_FILE
from autoopt_export.checkpoints import replacing_files
from autoopt_export.manifest import write_manifest
from autoopt_export.onnx_export import GRAPH_TOLERANCE, Axis, ParityError, export_onnx
from autoopt_export.paper.model import PictureReader


def _heads(values: torch.Tensor, attention: nn.Module) -> torch.Tensor:
    """(places, width) as (heads, places, width of a head)."""
    return values.unflatten(-1, (attention.num_heads, -1)).transpose(0, 1)


def _keys_and_values(states: torch.Tensor, attention: nn.Module) -> torch.Tensor:
    projections = attention.get_submodule("k_proj"), attention.get_submodule("v_proj")
    return torch.stack([_heads(project(states), attention) for project in projections])


def _attend(states: torch.Tensor, seen: torch.Tensor, attention: nn.Module) -> torch.Tensor:
    query = _heads(attention.get_submodule("q_proj")(states), attention)
    weights = (query @ seen[0].transpose(1, 2) / query.shape[-1] ** 0.5).softmax(-1)
    return attention.get_submodule("out_proj")((weights @ seen[1]).transpose(0, 1).flatten(1))


class Encoder(nn.Module):
    """It also projects the picture's keys and values for each decoder layer, once for all steps."""

    def __init__(self, reader: PictureReader) -> None:
        super().__init__()
        self.reader = reader

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        states, layers = self.reader.encode(pixels)[0], self.reader.decoder.model.decoder.layers
        return torch.stack([_keys_and_values(states, layer.encoder_attn) for layer in layers])


class Step(nn.Module):
    """mBART's decoder for one token. `history` is (layers, 2, heads, 1 + tokens so far, width)."""

    def __init__(self, reader: PictureReader) -> None:
        super().__init__()
        self.reader = reader

    def forward(
        self,
        token: torch.Tensor,
        position: torch.Tensor,
        memory: torch.Tensor,
        history: torch.Tensor,
    ) -> tuple[torch.Tensor, torch.Tensor]:
        decoder, latest = self.reader.decoder.model.decoder, []
        places = decoder.embed_positions
        place = nn.functional.embedding(position + places.offset, places.weight)
        states = decoder.layernorm_embedding(decoder.embed_tokens(token) + place)
        for i, layer in enumerate(decoder.layers):
            normal = layer.self_attn_layer_norm(states)
            latest.append(_keys_and_values(normal, layer.self_attn))
            seen = torch.cat([history[i], latest[-1]], dim=2)[:, :, 1:]
            states = states + _attend(normal, seen, layer.self_attn)
            normal = layer.encoder_attn_layer_norm(states)
            states = states + _attend(normal, memory[i], layer.encoder_attn)
            normal = layer.final_layer_norm(states)
            states = states + layer.fc2(layer.activation_fn(layer.fc1(normal)))
        logits = self.reader.decoder.lm_head(decoder.layer_norm(states))
        return logits[0].softmax(-1), torch.stack(latest)


@torch.no_grad()
def _steps(reader: PictureReader, pixels: torch.Tensor) -> list[dict[str, torch.Tensor]]:
    """The inputs of the first steps, after checking that they compute what training did."""
    memory, step = Encoder(reader)(pixels), Step(reader)
    history, token = torch.zeros_like(memory[:, :, :, :1]), torch.tensor([reader.start])
    inputs, found = [], []
    for place in torch.arange(6)[:, None]:
        inputs.append({"token": token, "position": place, "memory": memory, "history": history})
        probabilities, latest = step(**inputs[-1])
        found.append(probabilities)
        history, token = torch.cat([history, latest], dim=3), probabilities.argmax()[None]
    expected = reader.scores(pixels, torch.stack(found).argmax(-1)[None]).softmax(-1)
    if disagreement([expected.numpy()], [np.stack(found)]) > GRAPH_TOLERANCE:
        raise ParityError("The decoder's single steps do not compute what its training did.")
    return inputs


def _pieces(reader: PictureReader) -> list[str]:
    """Each token's bytes, one character for each. Decoding needs no more of the tokenizer."""
    byte_of = {character: chr(byte) for byte, character in bytes_to_unicode().items()}
    pieces = [""] * reader.decoder.config.vocab_size
    for token, i in reader.tokenizer.get_vocab().items():
        if (added := reader.tokenizer.added_tokens_decoder.get(i)) is None:
            pieces[i] = "".join(byte_of[character] for character in token)
        elif not added.special:
            pieces[i] = token.encode().decode("latin-1")
    return pieces


def export_graphs(reader: PictureReader, folder: Path, pixels: torch.Tensor, int8: bool) -> float:
    """Returns the largest difference from PyTorch on the picture `pixels`."""
    reader.eval()
    first, *later = _steps(reader, pixels)
    axes = {"history": {3: Axis("length", 1, min(128, reader.longest), reader.longest)}}
    with replacing_files(folder) as draft:
        encoder = export_onnx(
            Encoder(reader), draft / "encoder.onnx", [{"pixels": pixels}], ["memory"], {}, int8=int8
        )
        outputs = ["probabilities", "latest"]
        steps = [*reversed(later), first]
        decoder = export_onnx(Step(reader), draft / "decoder.onnx", steps, outputs, axes, int8=int8)
        settings = dict(zip(("width", "height"), reader.size, strict=True))
        settings |= {"start": reader.start, "end": reader.end, "longest": reader.longest}
        (draft / SETTINGS_FILE).write_text(json.dumps(settings | {"pieces": _pieces(reader)}))
        difference = max(encoder.stored, decoder.stored)
        write_manifest(draft, parity=round(difference, 6))
    return difference
