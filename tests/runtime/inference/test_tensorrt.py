"""The choice of device, the cache and the self-check, against stand-ins for NVIDIA's libraries.

The stand-ins prove our own logic and nothing about TensorRT. The last two tests need the hardware.
"""

import ctypes
import enum
import sys
from importlib.machinery import ModuleSpec
from types import SimpleNamespace as Fake

import numpy as np
import pytest

from autoopt.inference import ModelError, Models, engine
from autoopt.inference.devices import require_tensorrt
from autoopt.inference.doctor import check_devices
from autoopt.inference.gpu import Gpu
from autoopt.inference.network import CpuNetwork

ONES = np.ones((4, 3), np.float32)
Status = enum.Enum("Status", ["cudaSuccess", "cudaErrorNoDevice"])


class Nvidia:
    """Host memory in place of the GPU's, and ONNX Runtime in place of an engine."""

    def __init__(self):
        self.gpu, self.status, self.error = b"Card A", Status.cudaSuccess, 0.0
        self.parses, self.works = True, True
        self.builds, self.runs, self.profiles, self.memory = 0, 0, [], []
        self.shapes, self.addresses = {}, {}

    def cuda(self):
        def allocate(size):
            self.memory.append(ctypes.create_string_buffer(size))
            return Status.cudaSuccess, ctypes.addressof(self.memory[-1])

        def copy(target, source, size, kind, stream):
            ctypes.memmove(target, source, size)
            return (Status.cudaSuccess,)

        def properties(device):
            return self.status, Fake(name=self.gpu, major=9, minor=0)

        return Fake(
            cudaError_t=Status,
            cudaMemcpyKind=Fake(cudaMemcpyHostToDevice=1, cudaMemcpyDeviceToHost=2),
            cudaGetDevice=lambda: (self.status, 0),
            cudaGetDeviceProperties=properties,
            cudaStreamCreate=lambda: (self.status, 1),
            cudaMalloc=allocate,
            cudaMemcpyAsync=copy,
            **dict.fromkeys(
                ["cudaFree", "cudaStreamSynchronize", "cudaStreamDestroy"], lambda _: (self.status,)
            ),
        )

    def tensorrt(self):
        def parser(network, logger):
            def parse(graph):
                network.graph = graph
                self.builds += 1
                return self.parses

            return Fake(parse=parse, num_errors=1, get_error=lambda i: Fake(desc=lambda: "no Mul"))

        builder = Fake(
            create_network=lambda flags: Fake(
                num_inputs=1, get_input=lambda i: Fake(name="x", shape=(-1, 3))
            ),
            create_optimization_profile=lambda: Fake(set_shape=lambda *s: self.profiles.append(s)),
            create_builder_config=lambda: Fake(clear_flag=id, add_optimization_profile=id),
            build_serialized_network=lambda network, config: b"plan" + network.graph,
        )
        return Fake(
            __spec__=ModuleSpec("tensorrt", None),
            __version__="10.16",
            Logger=type("Logger", (int,), {"ERROR": 1}),
            NetworkDefinitionCreationFlag=Fake(STRONGLY_TYPED=1),
            BuilderFlag=Fake(TF32=7),
            Builder=lambda logger: builder,
            OnnxParser=parser,
            Runtime=lambda logger: Fake(deserialize_cuda_engine=self.engine),
            nptype=lambda kind: kind,
        )

    def engine(self, plan):
        def view(name):
            pointer = ctypes.cast(self.addresses[name], ctypes.POINTER(ctypes.c_float))
            return np.ctypeslib.as_array(pointer, self.shapes["x"])

        def execute(stream):
            view("y")[:] = CpuNetwork(plan[4:]).run(x=view("x"))[0] + self.error
            self.runs += 1
            return self.works

        context = Fake(
            set_input_shape=lambda name, shape: not self.shapes.update({name: shape}),
            set_tensor_address=lambda name, address: not self.addresses.update({name: address}),
            get_tensor_shape=lambda name: self.shapes["x"],
            execute_async_v3=execute,
        )
        loaded = Fake(
            num_io_tensors=2,
            get_tensor_name="xy".__getitem__,
            get_tensor_dtype=lambda name: np.float32,
            create_execution_context=lambda: context,
        )
        return loaded if plan.startswith(b"plan") else None


@pytest.fixture
def nvidia(monkeypatch, tmp_path):
    nvidia = Nvidia()
    monkeypatch.setitem(sys.modules, "tensorrt", nvidia.tensorrt())
    monkeypatch.setitem(sys.modules, "cuda", Fake(__spec__=ModuleSpec("cuda", None)))
    monkeypatch.setitem(sys.modules, "cuda.bindings", Fake(runtime=nvidia.cuda()))
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *a, **k: tmp_path / "cache")
    engine._library.cache_clear()
    yield nvidia
    engine._library.cache_clear()


def scale(folder, device="auto"):
    return Models(folder, device).network("reader/scale")


def test_without_the_library_auto_uses_the_cpu_and_tensorrt_fails(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "tensorrt", None)
    models = Models(folder)
    assert models.network("reader/scale").device == "cpu"
    assert "not installed" in models.fallbacks["reader/scale"]
    with pytest.raises(ModelError, match="not installed"):
        Models(folder, "tensorrt")


def test_without_a_gpu_the_reason_is_given(folder, nvidia):
    nvidia.status = Status.cudaErrorNoDevice
    assert scale(folder).device == "cpu"
    with pytest.raises(ModelError, match="cudaErrorNoDevice"):
        Models(folder, "tensorrt")


def test_an_engine_serves_its_profile_and_the_cpu_the_rest(folder, nvidia):
    network = scale(folder)
    assert (network.device, nvidia.profiles) == ("tensorrt", [("x", [1, 3], [2, 3], [8, 3])])
    strided = np.arange(24, dtype=np.float32).reshape(3, 8).T
    assert np.array_equal(network.run(x=strided)[0], 2 * strided)
    assert network.run(x=np.ones((9, 3), np.float32))[0].sum() == 54
    assert nvidia.runs == 2  # The self-check, and the call that fits.


def test_engines_are_cached_by_model_version_and_gpu(export_doubling, folder, nvidia):
    changes = [
        lambda: setattr(nvidia, "gpu", b"Card B"),
        lambda: setattr(sys.modules["tensorrt"], "__version__", "10.17"),
        lambda: export_doubling(3),
        lambda: engine.cache_path(folder / "reader" / "scale.onnx").write_bytes(b"cut short"),
    ]
    scale(folder)
    for builds, change in enumerate(changes, 2):
        change()
        assert scale(folder).device == scale(folder).device == "tensorrt"
        assert nvidia.builds == builds


@pytest.mark.parametrize(
    ("fault", "value", "reason"),
    [("error", 0.05, "differs"), ("error", np.nan, "differs"), ("parses", False, "no Mul")],
)
def test_a_bad_engine_is_never_used_nor_built_twice(folder, nvidia, fault, value, reason):
    setattr(nvidia, fault, value)
    for models in (Models(folder), Models(folder)):
        assert models.network("reader/scale").device == "cpu"
        assert reason in models.fallbacks["reader/scale"]
    assert nvidia.builds == 1
    with pytest.raises(ModelError, match=rf"scale\.onnx.*{reason}"):
        scale(folder, "tensorrt")
    nvidia.error, nvidia.parses = 0, True
    assert scale(folder, "tensorrt").device == scale(folder).device == "tensorrt"


def test_auto_moves_to_the_cpu_when_the_gpu_fails_later(folder, nvidia):
    models = Models(folder)
    network, strict = models.network("reader/scale"), scale(folder, "tensorrt")
    nvidia.works = False
    assert network.run(x=ONES)[0].sum() == 24
    assert (network.device, list(models.fallbacks)) == ("cpu", ["reader/scale"])
    with pytest.raises(ModelError, match="cannot run"):
        strict.run(x=ONES)


def test_an_int8_input_reaches_the_engine_as_floats(export_doubling, nvidia):
    network = scale(export_doubling(dtype="int8"), "tensorrt")
    assert network.run(x=np.full((2, 3), -100, np.int8))[0].tolist() == [[-200] * 3] * 2
    assert nvidia.runs == 2


def test_arrays_survive_a_trip_through_a_real_gpu():
    try:
        gpu = Gpu()
    except (ImportError, RuntimeError, ModelError) as error:
        pytest.skip(f"no usable NVIDIA GPU: {error}")
    for rows in (0, 3, 100_000, 5):
        array = np.random.default_rng(rows).random((4, rows), np.float32).T
        assert gpu.upload("x", array) != 0
        assert np.array_equal(gpu.download("x", np.empty(array.shape, np.float32)), array)


def test_the_shipped_networks_agree_with_the_cpu_on_real_tensorrt():
    try:
        require_tensorrt()
    except ModelError as error:
        pytest.skip(str(error))
    checks = check_devices(Models(device="tensorrt"))
    assert "tensorrt" in {check.device for check in checks}
    assert [check for check in checks if not check.usable] == []
