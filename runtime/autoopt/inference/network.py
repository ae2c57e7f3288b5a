"""The interface to a neural network, and its implementation on the CPU with ONNX Runtime."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from autoopt.inference.manifest import ModelError

if TYPE_CHECKING:
    import numpy as np

# ONNX Runtime uploads usage data unless this is set before it is first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


class Network(Protocol):
    """Named arrays in, the graph's outputs in order out. Safe to call from several threads."""

    device: str

    def run(self, **arrays: "np.ndarray") -> "list[np.ndarray]": ...


def thread_limit() -> int:
    """The number of threads that OMP_NUM_THREADS allows, or 0 for one on each core."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return int(limit) if limit.isdecimal() else 0


class CpuNetwork:
    """An ONNX graph, given as a file or as its bytes, on ONNX Runtime's CPU provider."""

    device = "cpu"

    def __init__(self, graph: Path | bytes) -> None:
        import onnxruntime

        self._name = graph if isinstance(graph, Path) else "The graph"
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4  # Failures arrive as exceptions.
        options.intra_op_num_threads = thread_limit()
        # Idle workers would otherwise spin, and take a core from the solver that runs next.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # Without VNNI, products of full-range int8 weights overflow; this avoids that kernel.
        options.add_session_config_entry("session.x64quantprecision", "1")
        # Shapes change with nearly every call, so a memory plan for each shape is never reused.
        options.enable_mem_pattern = False
        try:
            self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        except Exception as error:  # The library's errors share no narrower base class.
            raise self._failure("cannot be loaded by ONNX Runtime", error) from error

    @property
    def metadata(self) -> dict[str, str]:
        return self._session.get_modelmeta().custom_metadata_map

    def run(self, **arrays: "np.ndarray") -> "list[np.ndarray]":
        try:
            return self._session.run(None, arrays)
        except Exception as error:
            raise self._failure("does not take the inputs that it was given", error) from error

    def _failure(self, fault: str, error: Exception) -> ModelError:
        return ModelError(f"{self._name} {fault}: {' '.join(str(error).split())}")
