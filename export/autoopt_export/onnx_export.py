"""Exporting a PyTorch module to ONNX, with a check that the file computes what the module does."""

import logging
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx
import torch

from autoopt.errors import InputError
from autoopt.inference.network import CpuNetwork
from autoopt.inference.shapes import InputShape, describe, disagreement
from autoopt_export.checkpoints import replacing
from autoopt_export.onnx_weights import store_as_int8

OPSET = 18
GRAPH_TOLERANCE = 1e-3

Example = Mapping[str, torch.Tensor]


class Axis(NamedTuple):
    """A dimension whose size varies. TensorRT's engines take sizes from `least` to `most`."""

    name: str
    least: int
    usual: int
    most: int


@dataclass(frozen=True)
class Parity:
    """The largest difference from PyTorch over the examples, as a share of the output's range."""

    graph: float  # with the weights in full precision
    stored: float  # of the file as written


class ParityError(InputError):
    """An export does not compute what its PyTorch module does."""


def export_onnx(
    module: torch.nn.Module,
    path: Path,
    examples: Sequence[Example],
    outputs: Sequence[str],
    axes: Mapping[str, Mapping[int, Axis]],
    *,
    int8: bool = True,
    integer_products: Callable[[str], bool] = lambda name: False,
    tolerance: float = 0.1,
) -> Parity:
    """Write `module` to `path`, or leave `path` as it was if the two disagree.

    An example holds the arguments of `forward` by name. The first is traced, so each of its varying
    sizes must be at least 2; all are compared, so the others should have other sizes. Weights keep
    their PyTorch names. With `int8`, matrices and kernels are stored in a byte each and restored to
    floats at load, except for the linear layers whose weight's name `integer_products` accepts:
    those also multiply in int8, which is faster and less exact.
    """
    was_training = module.training
    module.eval()
    try:
        with torch.no_grad():
            expected = [_arrays(module(**example)) for example in examples]
        model = _trace(module, examples[0], outputs, axes)
    finally:
        module.train(was_training)
    onnx.helper.set_model_props(model, describe(_shapes(examples[0], axes)))

    def compare(limit: float, stage: str) -> float:
        network = CpuNetwork(model.SerializeToString())
        found = [network.run(**{k: v.numpy() for k, v in example.items()}) for example in examples]
        error = max(map(disagreement, expected, found))
        if error > limit:
            raise ParityError(
                f"{path} was not written: {stage}, it differs from PyTorch by {error:.2g} of an "
                f"output's range, and the limit is {limit:g}."
            )
        return error

    graph_error = stored_error = compare(GRAPH_TOLERANCE, "in full precision")
    if int8:
        store_as_int8(model, set(module.state_dict()), integer_products)
        stored_error = compare(tolerance, "with int8 weights")
    with replacing(path) as draft:
        draft.write_bytes(model.SerializeToString())
    return Parity(graph_error, stored_error)


def _arrays(result: torch.Tensor | Sequence[torch.Tensor]) -> list[np.ndarray]:
    return [tensor.numpy() for tensor in ([result] if isinstance(result, torch.Tensor) else result)]


def _shapes(example: Example, axes: Mapping[str, Mapping[int, Axis]]) -> dict[str, InputShape]:
    shapes = {}
    for name, tensor in example.items():
        array, varying = tensor.numpy(), axes.get(name, {})
        sizes = [varying.get(i, Axis("", n, n, n)) for i, n in enumerate(array.shape)]
        shapes[name] = InputShape(
            least=[axis.least for axis in sizes],
            usual=[axis.usual for axis in sizes],
            most=[axis.most for axis in sizes],
            example=list(array.shape),
            dtype=array.dtype.name,
            low=float(np.nan_to_num(array.min())),
            high=float(np.nan_to_num(array.max())),
        )
    return shapes


def _trace(
    module: torch.nn.Module,
    example: Example,
    outputs: Sequence[str],
    axes: Mapping[str, Mapping[int, Axis]],
) -> onnx.ModelProto:
    import onnx_ir
    import onnxscript.optimizer

    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            module,
            kwargs=dict(example),
            output_names=list(outputs),
            dynamic_shapes={
                name: {i: axis.name for i, axis in axes.get(name, {}).items()} for name in example
            },
            opset_version=OPSET,
            optimize=False,
            verbose=False,
        )
    assert program is not None
    # The optimizer would fold weights into nameless constants. It leaves those alone that have no
    # value, and ONNX Runtime does the same folding when it loads the file.
    graph, names = program.model.graph, set(module.state_dict())
    inputs = len(graph.inputs)
    weights = [(v, v.const_value) for name, v in graph.initializers.items() if name in names]
    for value, _ in weights:
        graph.initializers.pop(str(value.name))
        value.const_value = None
        graph.inputs.append(value)
    onnxscript.optimizer.optimize(program.model)
    while len(graph.inputs) > inputs:
        graph.inputs.pop()
    for value, tensor in weights:
        if value.uses():
            value.const_value = tensor
            graph.register_initializer(value)
    model = onnx_ir.to_proto(program.model)
    # Stack traces are most of a small graph's size, and they hold the exporting machine's paths.
    del model.graph.value_info[:]
    parts = model.graph
    for part in (parts, *parts.node, *parts.input, *parts.output, *parts.initializer):
        part.ClearField("metadata_props")
        part.ClearField("doc_string")
    return model
