"""Undoing the int8 storage of a graph's weights, for TensorRT and for further training."""

import numpy as np
import onnx
from onnx import helper, numpy_helper

SCALE = ".scale"
INTEGER_PRODUCT = "DynamicQuantizeMatMul"


def float_weights(model: onnx.ModelProto) -> dict[str, np.ndarray]:
    """The graph's constants by name, with each int8 weight multiplied by its scale."""
    arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    return {
        name: array * arrays[name + SCALE] if name + SCALE in arrays else array
        for name, array in arrays.items()
    }


def widened(array: np.ndarray) -> np.ndarray:
    return array.astype(np.float32) if array.dtype == np.int8 else array


def _without_clip(node: onnx.NodeProto) -> list[onnx.NodeProto]:
    """TensorRT's Clip takes only floats, and its Max and Min take integers too."""
    if node.op_type != "Clip":
        return [node]
    values, low, high = [*node.input, "", ""][:3]
    raised = f"{node.output[0]}.raised"
    return [
        helper.make_node("Max", [values, low or values], [raised]),
        helper.make_node("Min", [raised, high or raised], node.output),
    ]


def float_graph(model: onnx.ModelProto) -> onnx.ModelProto:
    """The same function in standard operators on float weights, and on `widened` inputs.

    TensorRT takes int8 only through DequantizeLinear, and has no dynamic quantization.
    """
    weights = float_weights(model)
    stored = {name for name in weights if name + SCALE in weights}
    result = onnx.ModelProto()
    result.CopyFrom(model)
    graph = result.graph
    for tensor in (value.type.tensor_type for value in graph.input):
        if tensor.elem_type == onnx.TensorProto.INT8:
            tensor.elem_type = onnx.TensorProto.FLOAT
    restoring = {f"{name}.{step}" for name in stored for step in ("cast", "float")}
    renamed = {f"{name}.float": name for name in stored}
    kept = (node for node in graph.node if node.output[0] not in restoring)
    nodes = [part for node in kept for part in _without_clip(node)]
    for node in nodes:
        node.input[:] = [renamed.get(name, name) for name in node.input]
        if node.op_type == INTEGER_PRODUCT:
            node.op_type, node.domain = "MatMul", ""
            del node.input[2:]
    used = {name for node in nodes for name in node.input}
    del graph.node[:], graph.initializer[:], result.opset_import[:]
    graph.node.extend(nodes)
    graph.initializer.extend(numpy_helper.from_array(weights[n], n) for n in weights if n in used)
    result.opset_import.extend(entry for entry in model.opset_import if not entry.domain)
    return result
