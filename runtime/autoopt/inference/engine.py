"""Networks on TensorRT 10: building an engine from an ONNX file, caching it, and running it.

This follows NVIDIA's documentation and has not been run with TensorRT itself. That is one reason
why no engine is used before its output has been compared with the CPU's.
"""

import hashlib
import os
import threading
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import platformdirs

from autoopt.inference.float_graph import float_graph, widened
from autoopt.inference.gpu import Gpu
from autoopt.inference.manifest import ModelError, sha256
from autoopt.inference.network import CpuNetwork
from autoopt.inference.shapes import InputShape, disagreement, input_shapes, probe

# Both sides compute in float32, so they differ only in the order of their sums.
TOLERANCE = 2e-3


@cache
def _library() -> tuple[Any, Any]:
    """TensorRT keeps the first logger that it is given, so that one must live to the end."""
    import tensorrt

    return tensorrt, tensorrt.Logger(tensorrt.Logger.ERROR)


def platform() -> str:
    """TensorRT's version and the GPU's name, to which an engine is tied."""
    try:
        return f"TensorRT {_library()[0].__version__} on {Gpu().name}"
    except (ImportError, OSError, RuntimeError) as error:
        raise ModelError(f"its libraries cannot be loaded ({error})") from error


def cache_path(path: Path) -> Path:
    key = hashlib.sha256(f"{sha256(path)} {platform()}".encode()).hexdigest()[:24]
    folder = platformdirs.user_cache_path("autoopt", appauthor=False) / "engines"
    return folder / f"{path.stem}-{key}.engine"


def _build(graph: onnx.ModelProto, shapes: Mapping[str, InputShape]) -> bytes:
    trt, logger = _library()
    builder = trt.Builder(logger)
    network = builder.create_network(1 << int(trt.NetworkDefinitionCreationFlag.STRONGLY_TYPED))
    parser = trt.OnnxParser(network, logger)
    if not parser.parse(graph.SerializeToString()):
        reasons = "; ".join(parser.get_error(i).desc() for i in range(parser.num_errors))
        raise ModelError(f"its parser refuses the graph: {reasons}")
    profile = builder.create_optimization_profile()
    for tensor in map(network.get_input, range(network.num_inputs)):
        if -1 in tuple(tensor.shape):
            shape = shapes[tensor.name]
            profile.set_shape(tensor.name, shape.least, shape.usual, shape.most)
    config = builder.create_builder_config()
    # TF32 is on by default and keeps ten bits, which can move a close reading.
    config.clear_flag(trt.BuilderFlag.TF32)
    if any(shape.least != shape.most for shape in shapes.values()):
        config.add_optimization_profile(profile)
    if (plan := builder.build_serialized_network(network, config)) is None:
        raise ModelError("it cannot build an engine")
    return bytes(plan)


def _store(path: Path, content: bytes) -> None:
    """Without a cache the next run is slower, and no less right."""
    draft = path.with_suffix(f".{os.getpid()}")
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        draft.replace(path)


class EngineNetwork:
    """An engine that has agreed with the CPU. Sizes outside its profile go to the CPU.

    With `retry`, a build that failed in an earlier run is tried again; it can take minutes.
    """

    device = "tensorrt"

    def __init__(self, path: Path, cpu: CpuNetwork, retry: bool) -> None:
        plan = cache_path(path)
        failure = plan.with_suffix(".failed")
        if not retry and failure.is_file():
            raise ModelError(failure.read_text(encoding="utf-8"))
        graph = float_graph(onnx.load(path))
        self._cpu, self._gpu, self._running = cpu, Gpu(), threading.Lock()
        self._shapes = input_shapes(cpu.metadata)
        self._outputs = [output.name for output in graph.graph.output]
        try:
            self._load(plan, graph)
            inputs = {name: widened(array) for name, array in probe(self._shapes).items()}
            expected = CpuNetwork(graph.SerializeToString()).run(**inputs)
            self.difference = disagreement(expected, self._execute(inputs))
            if self.difference > TOLERANCE:
                raise ModelError(f"it differs from the CPU by {self.difference:.2g}")
        except (ModelError, RuntimeError, ValueError, TypeError) as error:
            with suppress(OSError):
                plan.unlink()
            _store(failure, str(error).encode())
            raise ModelError(str(error)) from error
        with suppress(OSError):
            failure.unlink()

    def _load(self, plan: Path, graph: onnx.ModelProto) -> None:
        trt, logger = _library()
        self._runtime = trt.Runtime(logger)  # It must outlive its engine.
        self._engine = None
        if plan.is_file():
            self._engine = self._runtime.deserialize_cuda_engine(plan.read_bytes())
        if self._engine is None:
            built = _build(graph, self._shapes)
            _store(plan, built)
            self._engine = self._runtime.deserialize_cuda_engine(built)
        if self._engine is None or (context := self._engine.create_execution_context()) is None:
            raise ModelError("it cannot load its own engine")
        self._context = context
        names = map(self._engine.get_tensor_name, range(self._engine.num_io_tensors))
        self._types = {name: trt.nptype(self._engine.get_tensor_dtype(name)) for name in names}

    def run(self, **arrays: np.ndarray) -> list[np.ndarray]:
        if all(shape.admits(arrays[name].shape) for name, shape in self._shapes.items()):
            return self._execute(arrays)
        return self._cpu.run(**arrays)

    def _execute(self, arrays: Mapping[str, np.ndarray]) -> list[np.ndarray]:
        context, gpu, accepted = self._context, self._gpu, []
        with self._running:
            for name in arrays.keys() & self._types.keys():
                array = arrays[name].astype(self._types[name], copy=False)
                accepted.append(context.set_input_shape(name, array.shape))
                accepted.append(context.set_tensor_address(name, gpu.upload(name, array)))
            if not all(accepted):
                raise ModelError("TensorRT refuses the inputs' sizes")
            results = {
                name: np.empty(tuple(context.get_tensor_shape(name)), self._types[name])
                for name in self._outputs
            }
            for name, array in results.items():
                accepted.append(context.set_tensor_address(name, gpu.buffer(name, array.nbytes)))
            if not (all(accepted) and context.execute_async_v3(gpu.stream)):
                raise ModelError("TensorRT cannot run the network")
            return [gpu.download(name, array) for name, array in results.items()]
