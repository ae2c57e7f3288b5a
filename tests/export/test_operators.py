import pytest
from onnx import parser

from autoopt_export.cli import main
from autoopt_export.operators import unsupported


@pytest.mark.parametrize("model", ["reader", "words"])
def test_the_shipped_networks_keep_to_tensorrts_table(model, capsys):
    status = main(["tensorrt", model, "--operators"])
    assert (status, capsys.readouterr().err) == (0, "")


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
