"""What a graph records about its inputs: the sizes that each may take, and a typical value."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass

import numpy as np

METADATA_KEY = "autoopt.inputs"


@dataclass(frozen=True)
class InputShape:
    """One input. The three sizes make TensorRT's profile; the rest describes a valid example."""

    least: list[int]
    usual: list[int]
    most: list[int]
    example: list[int]
    dtype: str
    low: float
    high: float

    def admits(self, shape: tuple[int, ...]) -> bool:
        sizes = zip(self.least, shape, self.most, strict=True)
        return all(least <= size <= most for least, size, most in sizes)


def describe(shapes: Mapping[str, InputShape]) -> dict[str, str]:
    return {METADATA_KEY: json.dumps({name: asdict(shape) for name, shape in shapes.items()})}


def input_shapes(metadata: Mapping[str, str]) -> dict[str, InputShape]:
    return {name: InputShape(**shape) for name, shape in json.loads(metadata[METADATA_KEY]).items()}


def probe(shapes: Mapping[str, InputShape]) -> dict[str, np.ndarray]:
    """Seeded inputs in the range of the export's example, on which two devices can be compared."""
    random = np.random.default_rng(0)
    arrays = {}
    values: np.ndarray
    for name, shape in shapes.items():
        if np.dtype(shape.dtype).kind == "f":
            values = random.uniform(shape.low, shape.high, shape.example)
        else:
            values = random.integers(int(shape.low), int(shape.high) + 1, shape.example)
        arrays[name] = np.asarray(values, shape.dtype)
    return arrays


def disagreement(expected: list[np.ndarray], found: list[np.ndarray]) -> float:
    """The largest difference in any output, as a share of that output's range (at least 1)."""
    worst = 0.0
    for first, second in zip(expected, found, strict=True):
        if first.shape != second.shape:
            return float("inf")
        # Masked scores are infinite or huge: they must match, but they do not set the scale.
        ordinary = np.abs(first.astype(np.float64)) < 1e4
        if not np.allclose(first[~ordinary], second[~ordinary], rtol=1e-2):
            return float("inf")
        reference = first[ordinary].astype(np.float64)
        difference = np.abs(reference - second[ordinary]).max(initial=0)
        if np.isnan(difference):
            return float("inf")
        worst = max(worst, float(difference / np.abs(reference).max(initial=1)))
    return worst
