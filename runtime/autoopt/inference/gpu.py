"""Memory and a stream on an NVIDIA GPU, through the CUDA runtime's own Python bindings."""

import weakref
from typing import Any

import numpy as np

from autoopt.inference.manifest import ModelError


class Gpu:
    """The current device, with a named buffer for each tensor. Use it from one thread at a time."""

    def __init__(self) -> None:
        from cuda.bindings import runtime

        self._cuda = runtime
        self._buffers: dict[str, tuple[int, int]] = {}
        properties = self._call("cudaGetDeviceProperties", self._call("cudaGetDevice"))
        self.name = f"{properties.name.decode()} (sm_{properties.major}{properties.minor})"
        self.stream = int(self._call("cudaStreamCreate"))
        # At exit the driver frees everything, and may already be gone.
        weakref.finalize(self, _release, runtime, self._buffers, self.stream).atexit = False

    def _call(self, function: str, *arguments: Any) -> Any:
        """Each binding returns its status, followed by its result if it has one."""
        status, *results = getattr(self._cuda, function)(*arguments)
        if status != self._cuda.cudaError_t.cudaSuccess:
            raise ModelError(f"CUDA reports {status.name} from {function}")
        return results[0] if results else None

    def buffer(self, name: str, size: int) -> int:
        """The address of at least `size` bytes. TensorRT wants one even for an empty tensor."""
        address, capacity = self._buffers.get(name, (0, -1))
        if capacity < size:
            if self._buffers.pop(name, None):
                self._call("cudaFree", address)
            capacity = max(2 * size, 256)
            address = int(self._call("cudaMalloc", capacity))
            self._buffers[name] = address, capacity
        return address

    def upload(self, name: str, array: np.ndarray) -> int:
        """CUDA stages ordinary memory before it returns, so `array` need not outlive the call."""
        address, packed = self.buffer(name, array.nbytes), np.ascontiguousarray(array)
        kind = self._cuda.cudaMemcpyKind.cudaMemcpyHostToDevice
        self._call("cudaMemcpyAsync", address, packed.ctypes.data, array.nbytes, kind, self.stream)
        return address

    def download(self, name: str, array: np.ndarray) -> np.ndarray:
        """Fill `array`, once the stream's earlier work is done."""
        address, kind = self._buffers[name][0], self._cuda.cudaMemcpyKind.cudaMemcpyDeviceToHost
        self._call("cudaMemcpyAsync", array.ctypes.data, address, array.nbytes, kind, self.stream)
        self._call("cudaStreamSynchronize", self.stream)
        return array


def _release(runtime: Any, buffers: dict[str, tuple[int, int]], stream: int) -> None:
    for address, _ in buffers.values():
        runtime.cudaFree(address)
    runtime.cudaStreamDestroy(stream)
