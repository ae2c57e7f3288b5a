"""Installing from a stand-in for the publisher, on this machine."""

import hashlib
import json
import subprocess
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest

from autoopt import translator
from autoopt.inference import ModelError, Models
from autoopt.translator import base

gguf = pytest.importorskip("gguf")
WEIGHT = np.arange(64, dtype=np.float32).reshape(2, 32) / 4


@pytest.fixture
def published(tmp_path, monkeypatch):
    sizes = ["num_hidden_layers", "num_attention_heads", "num_key_value_heads", "eos_token_id"]
    config = dict.fromkeys([*sizes, "bos_token_id", "max_position_embeddings"], 1)
    config |= {"model_type": "llama", "hidden_size": 32, "intermediate_size": 32, "vocab_size": 2}
    entry = {"dtype": "BF16", "shape": [2, 32], "data_offsets": [0, 128]}
    header = json.dumps({"model.embed_tokens.weight": entry}).encode()
    halves = (WEIGHT.view(np.uint32) >> 16).astype("<u2").tobytes()
    tokenizer = {"model": {"vocab": {"a": 0, "b": 1}, "merges": ["a b"]}, "added_tokens": []}
    files = {
        "config.json": json.dumps(config | {"rms_norm_eps": 1e-5, "rope_theta": 1e4}).encode(),
        "tokenizer_config.json": b"{}",
        "tokenizer.json": json.dumps(tokenizer).encode(),
        "model.safetensors": len(header).to_bytes(8, "little") + header + halves,
    }
    folder = tmp_path / "hub" / base.REPOSITORY / "resolve" / base.REVISION
    folder.mkdir(parents=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
        known = base.Published(len(content), hashlib.sha256(content).hexdigest())
        monkeypatch.setitem(base.FILES, name, known)
    monkeypatch.setattr("platformdirs.user_data_path", lambda *a, **k: tmp_path / "data")
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}/hub")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield folder
    server.shutdown()
    server.server_close()


def test_the_base_is_downloaded_converted_and_fetched_only_once(published):
    assert not translator.is_installed(Models())
    with pytest.raises(ModelError, match="autoopt models install translator"):
        translator.translate("max x", Models())
    steps = []
    path = translator.install(lambda done, total: steps.append(done / total))
    [tensor] = gguf.GGUFReader(path).tensors
    assert np.allclose(gguf.dequantize(tensor.data, tensor.tensor_type), WEIGHT, atol=0.07)
    assert steps == sorted(steps) and steps[-1] == 1
    (published / "model.safetensors").unlink()
    assert translator.install() == path


def test_a_damaged_base_is_named_and_replaced_from_a_folder(published):
    path = translator.install(source=published)
    path.write_bytes(b"GGUF")
    with pytest.raises(ModelError, match=r"base\.gguf is damaged.*install translator"):
        base.installed()
    assert translator.install(source=published) == base.installed()


@pytest.mark.parametrize("content", [None, b"cut short"])
def test_a_failed_download_names_the_file_and_leaves_nothing(published, content):
    (published / "model.safetensors").unlink()
    if content:
        (published / "model.safetensors").write_bytes(content)
    with pytest.raises(ModelError, match=r"model\.safetensors"):
        translator.install()
    assert list(base.folder().parent.iterdir()) == []


def test_converting_needs_no_pytorch():
    code = "import sys, autoopt.translator.convert; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
