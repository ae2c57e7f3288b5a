"""Trained models: where their files are, whether those are sound, and what runs them."""

from autoopt.inference.devices import DEVICES
from autoopt.inference.manifest import ModelError
from autoopt.inference.models import SHIPPED, Models
from autoopt.inference.network import Network

__all__ = ["DEVICES", "SHIPPED", "ModelError", "Models", "Network"]
