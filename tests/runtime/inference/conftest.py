import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

from autoopt.inference.manifest import write_manifest
from autoopt.inference.shapes import InputShape, describe


@pytest.fixture
def export_doubling(tmp_path):
    """Writes a models folder whose `reader/scale` multiplies up to eight rows by a factor."""

    def export(factor=2, dtype="float32"):
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        x = helper.make_tensor_value_info("x", kind, ["rows", 3])
        y = helper.make_tensor_value_info("y", onnx.TensorProto.FLOAT, ["rows", 3])
        weight = numpy_helper.from_array(np.float32(factor), "factor")
        cast = helper.make_node("Cast", ["x"], ["floats"], to=onnx.TensorProto.FLOAT)
        product = helper.make_node("Mul", ["floats", "factor"], ["y"])
        graph = helper.make_graph([cast, product], "scale", [x], [y], [weight])
        model = helper.make_model(graph, ir_version=10, opset_imports=[helper.make_opsetid("", 18)])
        shape = InputShape([1, 3], [2, 3], [8, 3], [2, 3], dtype, 0, 1)
        helper.set_model_props(model, describe({"x": shape}))
        folder = tmp_path / "my models" / "reader"
        folder.mkdir(parents=True, exist_ok=True)
        onnx.save(model, folder / "scale.onnx")
        write_manifest(folder, steps=7)
        return folder.parent

    return export


@pytest.fixture
def folder(export_doubling):
    return export_doubling()
