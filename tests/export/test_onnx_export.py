import onnx
import pytest
import torch
from torch import nn

from autoopt.errors import InputError
from autoopt.inference import Models
from autoopt.inference.float_graph import INTEGER_PRODUCT, float_graph
from autoopt.inference.network import CpuNetwork
from autoopt.inference.shapes import disagreement, input_shapes, probe
from autoopt_export.manifest import write_manifest
from autoopt_export.onnx_export import Axis, ParityError, export_onnx
from autoopt_export.onnx_weights import load_weights


class Small(nn.Module):
    """One layer of each kind that the shipped models use."""

    def __init__(self, width=64):
        super().__init__()
        self.convolve = nn.Sequential(nn.Conv2d(1, width, 5, 2), nn.BatchNorm2d(width), nn.ReLU())
        self.attend = nn.TransformerEncoderLayer(width, 4, 128, batch_first=True)
        self.embed = nn.Embedding(50, width)
        self.head = nn.Linear(width, 50, bias=False)
        self.head.weight = self.embed.weight
        self.pooled = nn.Linear(width, 32)

    def forward(self, image, token):
        columns = self.convolve(image).mean(2).transpose(1, 2) + self.embed(token)[:, None]
        columns = self.attend(columns)
        return self.head(columns), self.pooled(columns.mean(1))


def example(batch, width):
    return {"image": torch.rand(batch, 1, 16, width), "token": torch.randint(50, (batch,))}


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    torch.manual_seed(0)
    module, path = Small(), tmp_path_factory.mktemp("models") / "reader" / "small.onnx"
    module(**example(4, 32))  # Moves the running statistics away from their defaults.
    batch = Axis("batch", 1, 4, 16)
    parity = export_onnx(
        module,
        path,
        [example(2, 32), example(1, 75)],
        ["scores", "pooled"],
        {"image": {0: batch, 3: Axis("width", 16, 64, 512)}, "token": {0: batch}},
        integer_products=lambda name: "linear" in name or "pooled" in name,
    )
    write_manifest(path.parent)
    return module.eval(), path, parity


def test_the_runtime_computes_what_pytorch_does_at_a_new_size(exported):
    module, path, parity = exported
    inputs = example(3, 120)
    network = Models(path.parent.parent, "cpu").network("reader/small")
    found = network.run(**{name: tensor.numpy() for name, tensor in inputs.items()})
    assert disagreement([out.detach().numpy() for out in module(**inputs)], found) < 0.03
    assert parity.graph < 1e-4 < parity.stored < 0.03


def test_weights_take_about_a_byte_each_and_the_file_holds_no_paths(exported):
    module, path, _ = exported
    assert path.stat().st_size < 1.7 * sum(weight.numel() for weight in module.parameters())
    assert b".py" not in path.read_bytes()
    assert [node.op_type for node in onnx.load(path).graph.node].count(INTEGER_PRODUCT) == 3


def test_training_can_resume_from_the_file(exported):
    module, path, _ = exported
    fresh = Small()
    assert load_weights(fresh, path) == []
    for name, weight in module.state_dict().items():
        if weight.is_floating_point():
            assert (fresh.state_dict()[name] - weight).abs().max() <= weight.abs().max() / 250


def test_weights_of_another_architecture_are_refused(exported):
    with pytest.raises(InputError, match=r"small\.onnx belongs to another architecture"):
        load_weights(Small(32), exported[1])
    with pytest.raises(InputError, match="No weight"):
        load_weights(nn.Linear(2, 2), exported[1])


def test_the_float_graph_is_standard_onnx_for_the_same_function(exported):
    stored = CpuNetwork(exported[1])
    plain = float_graph(onnx.load(exported[1]))
    onnx.checker.check_model(plain, full_check=True)
    assert onnx.TensorProto.INT8 not in {tensor.data_type for tensor in plain.graph.initializer}
    inputs = probe(input_shapes(stored.metadata))
    found = CpuNetwork(plain.SerializeToString()).run(**inputs)
    assert disagreement(stored.run(**inputs), found) < 0.03


def test_an_export_that_disagrees_leaves_the_old_file(tmp_path):
    path = tmp_path / "layer.onnx"
    path.write_bytes(b"old")
    with pytest.raises(ParityError, match=r"layer\.onnx was not written"):
        inputs = [{"input": torch.rand(2, 64)}]
        export_onnx(nn.Linear(64, 64), path, inputs, ["y"], {}, tolerance=1e-6)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]
