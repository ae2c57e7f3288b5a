"""`autoopt-export tensorrt MODEL`, which is the same for every model that exports to ONNX."""

import argparse
from pathlib import Path

import onnx

from autoopt.errors import InputError
from autoopt.inference import Models
from autoopt.inference.devices import require_tensorrt
from autoopt.inference.doctor import check_network, networks_of
from autoopt.inference.engine import cache_path
from autoopt.inference.float_graph import float_graph
from autoopt_export.operators import unsupported


def build_engines(model: str, arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        f"autoopt-export tensorrt {model}",
        description="Build this machine's engines ahead of their first use, and check them.",
    )
    parser.add_argument("--models", type=Path, help="an exported folder; by default the shipped")
    parser.add_argument(
        "--operators", action="store_true", help="only check the operators, which needs no GPU"
    )
    args = parser.parse_args(arguments)
    models = Models(args.models, "cpu")
    if not (names := networks_of(models, model)):
        raise InputError(f"{models.location(model)} has no ONNX network to build an engine from.")
    for name in names:
        path = models.path(f"{name}.onnx")
        if args.operators:
            if found := ", ".join(sorted(unsupported(float_graph(onnx.load(path))))):
                raise InputError(f"{path} uses what TensorRT is not known to support: {found}.")
            print(f"{name}: every operator is in TensorRT's table.")
            continue
        platform = require_tensorrt()
        cpu, engine = check_network(models, name, ["cpu", "tensorrt"])
        if not engine.usable:
            raise InputError(engine.reason)
        print(
            f"{name}: {engine.milliseconds:.2f} ms with {platform}, {cpu.milliseconds:.2f} ms on "
            f"the CPU, difference {engine.difference:.1e}, {cache_path(path)}"
        )
