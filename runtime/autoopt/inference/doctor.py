"""Checks of this machine: each network on each device, and each solver's library."""

import importlib
import importlib.metadata
import statistics
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from autoopt.inference.devices import open_network, require_tensorrt
from autoopt.inference.manifest import ModelError
from autoopt.inference.models import NAMES, Models
from autoopt.inference.network import CpuNetwork
from autoopt.inference.shapes import disagreement, input_shapes, probe

_RUNS = 5
_SOLVERS = {"HiGHS": "highspy", "Ipopt": "casadi", "SCIP": "pyscipopt", "GA": "pymoo"}


@dataclass(frozen=True)
class DeviceCheck:
    network: str
    device: str
    usable: bool
    reason: str = ""
    difference: float | None = None  # from the CPU's output, as a share of its range
    milliseconds: float | None = None


@dataclass(frozen=True)
class SolverCheck:
    name: str
    version: str = ""
    problem: str = ""


def networks_of(models: Models, model: str) -> list[str]:
    files = models.manifest(model).hashes
    return [f"{model}/{file.removesuffix('.onnx')}" for file in files if file.endswith(".onnx")]


def check_devices(models: Models) -> list[DeviceCheck]:
    """Run every network on the CPU and, unless the device is `cpu`, on TensorRT."""
    devices, checks = ["cpu"], []
    if models.device != "cpu":
        try:
            require_tensorrt()
            devices.append("tensorrt")
        except ModelError as error:
            checks.append(DeviceCheck("all", "tensorrt", False, str(error)))
    names = []
    for model in filter(models.has, NAMES):
        with suppress(ModelError):  # The list of models reports a damaged manifest.
            names += networks_of(models, model)
    return [check for name in names for check in check_network(models, name, devices)] + checks


def check_network(models: Models, name: str, devices: list[str]) -> Iterator[DeviceCheck]:
    """The median time of one call on a probe input, and the output's distance from the CPU's."""
    for device in devices:
        try:
            path = models.path(f"{name}.onnx")
            cpu = CpuNetwork(path)
            inputs = probe(input_shapes(cpu.metadata))
            network = cpu if device == "cpu" else open_network(path, device, print)
            difference = disagreement(cpu.run(**inputs), network.run(**inputs))
            times = []
            for _ in range(_RUNS):
                started = time.perf_counter()
                network.run(**inputs)
                times.append(1000 * (time.perf_counter() - started))
        except ModelError as error:
            yield DeviceCheck(name, device, False, str(error))
        else:
            shown = None if device == "cpu" else difference
            yield DeviceCheck(name, device, True, "", shown, statistics.median(times))


def check_solvers() -> list[SolverCheck]:
    """Whether each solver's native library loads."""
    return [_solver(name, package) for name, package in _SOLVERS.items()]


def _solver(name: str, package: str) -> SolverCheck:
    try:
        library = importlib.import_module(package)
    except (ImportError, OSError) as error:
        return SolverCheck(name, problem=f"{package} cannot be loaded: {error}")
    version = package
    with suppress(importlib.metadata.PackageNotFoundError):  # A frozen app may have no metadata.
        version += f" {importlib.metadata.version(package)}"
    if package == "casadi" and not library.has_nlpsol("ipopt"):
        return SolverCheck(name, version, "CasADi's Ipopt plug-in cannot be loaded.")
    return SolverCheck(name, version)
