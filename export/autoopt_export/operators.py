"""Checking a graph against the operator table of TensorRT 10.15's ONNX parser, without TensorRT."""

import onnx
from onnx import TensorProto

_FLOATS = {TensorProto.FLOAT}
_NUMBERS = _FLOATS | {TensorProto.INT32, TensorProto.INT64}
_ANY = _NUMBERS | {TensorProto.BOOL}

# The part of the table that our networks could need, by the types that each operator works on.
_GROUPS = {
    """AveragePool BatchNormalization Ceil Clip Conv ConvTranspose Cos CumSum Einsum Erf Exp Floor
    Gelu Gemm GlobalAveragePool GroupNormalization GRU HardSigmoid HardSwish InstanceNormalization
    IsInf LayerNormalization LeakyRelu Log LogSoftmax LSTM MatMul MaxPool Reciprocal Resize Round
    Sigmoid Sin Softmax Softplus Sqrt Tanh""": _FLOATS,
    """Abs Add ArgMax DepthToSpace Div Equal Greater GreaterOrEqual IsNaN Less LessOrEqual Max Min
    Mod Mul Neg Pad Pow Range ReduceL2 ReduceMax ReduceMean ReduceMin ReduceSum Relu ScatterElements
    ScatterND Sign SpaceToDepth Sub""": _NUMBERS,
    """And Cast CastLike Concat Constant ConstantOfShape Expand Flatten Gather GatherElements
    GatherND Identity Not Or Reshape Shape Slice Split Squeeze Tile Transpose Trilu Unsqueeze
    Where""": _ANY,
}
_TYPES = {name: types for names, types in _GROUPS.items() for name in names.split()}


def unsupported(model: onnx.ModelProto) -> set[str]:
    """The operators that the table lacks, or lacks for the type that they are given."""
    graph = onnx.shape_inference.infer_shapes(model, check_type=True).graph
    values = (*graph.input, *graph.value_info, *graph.output)
    types = {value.name: value.type.tensor_type.elem_type for value in values}
    types |= {tensor.name: tensor.data_type for tensor in graph.initializer}
    found = set()
    for node in graph.node:
        if node.op_type not in _TYPES:
            found.add(node.op_type)
        elif node.input and (given := types[node.input[0]]) not in _TYPES[node.op_type]:
            found.add(f"{node.op_type} on {TensorProto.DataType.Name(given)}")
        elif node.op_type == "ScatterND" and any(
            field.name == "reduction" and field.s != b"none" for field in node.attribute
        ):
            found.add("ScatterND with a reduction")
    return found
