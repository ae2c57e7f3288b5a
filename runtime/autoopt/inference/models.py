"""The models of one run, each found, checked and loaded when it is first needed."""

import os
import threading
from functools import partial
from pathlib import Path
from typing import Any

from autoopt.inference.devices import DEVICES, open_network, require_tensorrt
from autoopt.inference.manifest import MANIFEST, Manifest, ModelError
from autoopt.inference.network import Network

SHIPPED = Path(__file__).parent.parent / "models"
NAMES = ("reader", "words", "translator", "paper")


class Models:
    """A folder with one subfolder for each model. Those that it lacks are the shipped ones.

    Files are named `model/file`, such as `words/vocabulary.json`.
    """

    def __init__(self, folder: str | os.PathLike[str] | None = None, device: str = "auto") -> None:
        if device not in DEVICES:
            raise ValueError(f"device must be one of {', '.join(DEVICES)}, not {device!r}")
        self.folder = SHIPPED if folder is None else Path(folder)
        self.device = device
        self.fallbacks: dict[str, str] = {}  # why `auto` put each network on the CPU
        self._manifests: dict[str, Manifest] = {}
        self._paths: dict[str, Path] = {}
        self._networks: dict[str, Network] = {}
        self._loading = threading.Lock()
        if folder is not None and not any((self.folder / name).is_dir() for name in NAMES):
            raise ModelError(
                f"{self.folder} holds no model: it should have a folder named "
                f"{', '.join(NAMES[:-1])} or {NAMES[-1]}, with a {MANIFEST} in it."
            )
        if device == "tensorrt":
            require_tensorrt()

    def location(self, model: str) -> Path:
        """The folder that this model is taken from."""
        own = self.folder / model
        return own if own.is_dir() else SHIPPED / model

    def has(self, model: str) -> bool:
        return self.location(model).is_dir()

    def manifest(self, model: str) -> Manifest:
        if model not in self._manifests:
            self._manifests[model] = Manifest.read(self.location(model), model)
        return self._manifests[model]

    def about(self, model: str) -> dict[str, Any]:
        """The settings and figures that the model's export recorded."""
        return self.manifest(model).about

    def path(self, name: str) -> Path:
        """The path of a file, checked against its model's manifest."""
        if name not in self._paths:
            model, _, file = name.partition("/")
            self._paths[name] = self.manifest(model).checked(file)
        return self._paths[name]

    def network(self, name: str) -> Network:
        """The network in the file `name.onnx`."""
        with self._loading:
            if name not in self._networks:
                record = partial(self.fallbacks.__setitem__, name)
                self._networks[name] = open_network(self.path(f"{name}.onnx"), self.device, record)
            return self._networks[name]
