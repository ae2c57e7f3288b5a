import onnx
import pytest
from onnx import parser

from autoopt.inference import Models
from autoopt.inference.doctor import networks_of
from autoopt.inference.float_graph import float_graph, widened
from autoopt.inference.network import CpuNetwork
from autoopt.inference.shapes import disagreement, input_shapes, probe
from autoopt_export.cli import main
from autoopt_export.operators import unsupported


@pytest.mark.parametrize("model", ["reader", "words"])
def test_the_shipped_networks_keep_to_tensorrts_table(model, capsys):
    status = main(["tensorrt", model, "--operators"])
    assert (status, capsys.readouterr().err) == (0, "")


@pytest.mark.parametrize("model", ["reader", "words"])
def test_the_graphs_for_tensorrt_compute_what_the_shipped_ones_do(model):
    models = Models(device="cpu")
    for name in networks_of(models, model):
        stored = models.network(name)
        plain = CpuNetwork(float_graph(onnx.load(models.path(f"{name}.onnx"))).SerializeToString())
        inputs = probe(input_shapes(stored.metadata))
        found = plain.run(**{key: widened(array) for key, array in inputs.items()})
        # The stored graph may round its products to 8 bits.
        assert disagreement(stored.run(**inputs), found) < 0.15, name


@pytest.mark.parametrize(
    ("graph", "faults"),
    [
        ("(float[3] x, int64 a) => (float[3] y) { y = CumSum(x, a) }", set()),
        ("(int64[3] x, int64 a) => (int64[3] y) { y = CumSum(x, a) }", {"CumSum on INT64"}),
        ("(int8[3] x) => (float[3] y) { y = Cast<to=1>(x) }", {"Cast on INT8"}),
        ("(float[3, 3] x) => (float y) { y = Det(x) }", {"Det"}),
    ],
)
def test_an_operator_is_checked_with_its_type(graph, faults):
    model = parser.parse_model(f'<ir_version: 10, opset_import: ["" : 18]> g {graph}')
    assert unsupported(model) == faults
