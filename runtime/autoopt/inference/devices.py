"""Choosing what runs a network."""

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from autoopt.inference.manifest import ModelError
from autoopt.inference.network import CpuNetwork, Network

if TYPE_CHECKING:
    import numpy as np

DEVICES = ("auto", "cpu", "tensorrt")


def require_tensorrt() -> str:
    """The TensorRT version and GPU in use. Without TensorRT this imports nothing."""
    if not all(map(find_spec, ("tensorrt", "cuda", "onnx"))):
        raise ModelError(
            "TensorRT cannot be used: it is not installed (it is AutoOpt's `tensorrt` extra)."
        )
    from autoopt.inference.engine import platform

    try:
        return platform()
    except ModelError as error:
        raise ModelError(f"TensorRT cannot be used: {error}.") from error


def open_network(path: Path, device: str, record: Callable[[str], None]) -> Network:
    """With `auto`, whatever rules out TensorRT, now or later, is passed to `record`."""
    cpu = CpuNetwork(path)
    if device == "cpu":
        return cpu
    try:
        require_tensorrt()
        from autoopt.inference.engine import EngineNetwork

        try:
            engine = EngineNetwork(path, cpu, retry=device == "tensorrt")
        except ModelError as error:
            raise ModelError(f"TensorRT cannot be used for {path}: {error}.") from error
    except ModelError as error:
        if device == "tensorrt":
            raise
        record(str(error))
        return cpu
    return engine if device == "tensorrt" else _WithFallback(engine, cpu, record)


class _WithFallback:
    """Moves to the CPU for good when the GPU fails, as it may once another program fills it."""

    def __init__(self, engine: Network, cpu: Network, record: Callable[[str], None]) -> None:
        self._current, self._cpu, self._record = engine, cpu, record
        self.device = engine.device

    def run(self, **arrays: "np.ndarray") -> "list[np.ndarray]":
        try:
            return self._current.run(**arrays)
        except ModelError as error:
            self._record(f"TensorRT stopped working: {error}.")
            self._current, self.device = self._cpu, self._cpu.device
            return self._cpu.run(**arrays)
