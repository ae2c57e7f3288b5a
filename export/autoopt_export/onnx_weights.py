"""Weights in an ONNX file: stored as int8 under their PyTorch names, and loaded back from there."""

from collections.abc import Callable, Collection
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from autoopt.errors import InputError
from autoopt.inference.float_graph import INTEGER_PRODUCT, SCALE, float_weights

# Smaller tensors save next to nothing, and tend to be the sensitive ones: first layers and heads.
SMALLEST = 1024


def store_as_int8(
    model: onnx.ModelProto, names: Collection[str], integer_products: Callable[[str], bool]
) -> None:
    """Replace each large weight `W` by int8 `W` and a float `W.scale` for each output channel."""
    graph = model.graph
    restoring, scales = [], {}
    for tensor in list(graph.initializer):
        name, weight = tensor.name, numpy_helper.to_array(tensor)
        if name not in names or weight.dtype != np.float32:
            continue
        if weight.ndim < 2 or weight.size < SMALLEST:
            continue
        first = next((i for i, size in enumerate(weight.shape) if size > 1), 0)
        peak = np.abs(weight).max(axis=tuple(range(first + 1, weight.ndim)), keepdims=True)
        scale = np.where(peak > 0, peak / 127, 1).astype(np.float32)
        tensor.CopyFrom(numpy_helper.from_array(np.rint(weight / scale).astype(np.int8), name))
        graph.initializer.append(numpy_helper.from_array(scale, name + SCALE))
        # ONNX Runtime folds these two once, at load; DequantizeLinear would run with each call.
        restoring += [
            helper.make_node("Cast", [name], [f"{name}.cast"], to=onnx.TensorProto.FLOAT),
            helper.make_node("Mul", [f"{name}.cast", name + SCALE], [f"{name}.float"]),
        ]
        scales[name] = scale

    chosen = {name for name, scale in scales.items() if scale.ndim == 2 and integer_products(name)}
    nodes = _with_integer_products(model, {name: scales[name] for name in chosen})
    for node in nodes:
        if not node.output[0].endswith(".int8"):
            node.input[:] = [f"{name}.float" if name in scales else name for name in node.input]
    needed, kept = {output.name for output in graph.output}, []
    for node in reversed(restoring + nodes):
        if needed.intersection(node.output):
            needed.update(node.input)
            kept.append(node)
    del graph.node[:]
    graph.node.extend(reversed(kept))
    if chosen:
        model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def _with_integer_products(
    model: onnx.ModelProto, scales: dict[str, np.ndarray]
) -> list[onnx.NodeProto]:
    """The graph's nodes, with `x @ W.T` done in int8 for each weight in `scales`."""
    graph, nodes = model.graph, []
    for name in sorted(scales):
        if scales[name].size > 1:
            flat = numpy_helper.from_array(scales[name].ravel(), f"{name}.columns")
            graph.initializer.append(flat)
            nodes.append(helper.make_node("Transpose", [name], [f"{name}.int8"], perm=[1, 0]))
    ready = {node.input[0] for node in nodes}
    transposed = {
        node.output[0]: node.input[0]
        for node in graph.node
        if node.op_type == "Transpose" and node.input[0] in ready
    }
    for node in graph.node:
        settings = {field.name: helper.get_attribute_value(field) for field in node.attribute}
        linear = {"alpha": 1, "beta": 1, "transA": 0, "transB": 1}
        if node.op_type == "MatMul" and node.input[1] in transposed:
            name = transposed[node.input[1]]
        elif (
            node.op_type == "Gemm"
            and node.input[1] in ready
            and linear | {"transB": 0} | settings == linear
        ):
            name = node.input[1]
        else:
            nodes.append(node)
            continue
        [result], bias = node.output, node.input[2:]
        product = f"{result}.product" if bias else result
        operands = [node.input[0], f"{name}.int8", f"{name}.columns"]
        nodes.append(helper.make_node(INTEGER_PRODUCT, operands, [product], domain="com.microsoft"))
        if bias:
            nodes.append(helper.make_node("Add", [product, *bias], [result]))
    return nodes


def load_weights(module: torch.nn.Module, *paths: Path, strict: bool = True) -> list[str]:
    """Fill `module` from files that `export_onnx` wrote for it, so that training can go on.

    Returns the names of the parameters that no file holds; with `strict` there must be none.
    """
    state, filled = module.state_dict(), set()
    for path in paths:
        for name, weight in float_weights(onnx.load(path)).items():
            if name not in state:
                continue
            if weight.shape != state[name].shape:
                raise InputError(
                    f"{path} belongs to another architecture: {name} has the shape {weight.shape} "
                    f"there and {tuple(state[name].shape)} here."
                )
            state[name].copy_(torch.from_numpy(weight.copy()))
            filled.add(state[name].data_ptr())  # Tied weights have two names and one store.
    missing = [name for name, value in module.named_parameters() if value.data_ptr() not in filled]
    if missing and strict:
        raise InputError(f"No weight {missing[0]} is in {', '.join(map(str, paths))}.")
    return missing
