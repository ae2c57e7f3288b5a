"""Turning a Llama-style model from safetensors into GGUF, with NumPy alone."""

import json
import struct
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import gguf
import numpy as np

from autoopt.inference import ModelError

_STORED = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}


def read_safetensors(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    """Each tensor as float32. The safetensors library needs PyTorch for bfloat16."""
    with path.open("rb") as file:
        [length] = struct.unpack("<Q", file.read(8))
        header = json.loads(file.read(length))
        header.pop("__metadata__", None)
        for name, entry in header.items():
            start, end = entry["data_offsets"]
            file.seek(8 + length + start)
            values = np.frombuffer(file.read(end - start), _STORED[entry["dtype"]])
            if entry["dtype"] == "BF16":  # The upper half of a float32.
                values = (values.astype(np.uint32) << 16).view(np.float32)
            yield name, values.astype(np.float32, copy=False).reshape(entry["shape"])


def gguf_name(name: str, config: Mapping[str, Any]) -> str:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    if (found := names.get_name(name, (".weight", ".bias"))) is None:
        raise ModelError(f"The weight {name} is not part of a Llama model.")
    return found


def row_order(name: str, rows: int, config: Mapping[str, Any]) -> np.ndarray:
    """llama.cpp rotates neighbouring channels of a head, and Transformers its two halves."""
    order = np.arange(rows)
    for projection, heads in (("q_proj", "num_attention_heads"), ("k_proj", "num_key_value_heads")):
        if projection in name:
            return order.reshape(config[heads], 2, -1).swapaxes(1, 2).ravel()
    return order


def finish(writer: gguf.GGUFWriter) -> None:
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def convert(folder: Path, target: Path, splitter: str) -> None:
    """Write the model in `folder` to `target` in 8 bits.

    `splitter` is llama.cpp's name for the rule that splits text before the tokenizer's merges.
    """
    config = json.loads((folder / "config.json").read_bytes())
    if config["model_type"] != "llama":
        raise ModelError(f"{folder / 'config.json'} describes {config['model_type']}, not llama.")
    writer = gguf.GGUFWriter(target, "llama")
    _describe_model(writer, config)
    _describe_tokenizer(writer, folder, config, splitter)
    kind = gguf.GGMLQuantizationType.Q8_0
    for path in sorted(folder.glob("*.safetensors")):
        for name, weight in read_safetensors(path):
            weight, name = weight[row_order(name, len(weight), config)], gguf_name(name, config)
            if weight.ndim == 2 and weight.shape[1] % 32 == 0:
                writer.add_tensor(name, gguf.quantize(weight, kind), raw_dtype=kind)
            else:
                writer.add_tensor(name, weight)
    finish(writer)


def _describe_model(writer: gguf.GGUFWriter, config: Mapping[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    # Publishers' files keep these at the top, and Transformers 5 saves them in a group.
    rope = config.get("rope_parameters") or config
    writer.add_rope_freq_base(rope["rope_theta"])
    if rope.get("rope_type") == "linear":
        writer.add_rope_scaling_type(gguf.RopeScalingType.LINEAR)
        writer.add_rope_scaling_factor(rope["factor"])


def _describe_tokenizer(
    writer: gguf.GGUFWriter, folder: Path, config: Mapping[str, Any], splitter: str
) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    tokens = [f"[unused {i}]" for i in range(config["vocab_size"])]
    kinds = [gguf.TokenType.UNUSED] * len(tokens)
    for token, i in tokenizer["model"]["vocab"].items():
        tokens[i], kinds[i] = token, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]], kinds[added["id"]] = added["content"], kind
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(splitter)
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    settings = json.loads((folder / "tokenizer_config.json").read_bytes())
    if template := settings.get("chat_template"):
        writer.add_chat_template(template)
