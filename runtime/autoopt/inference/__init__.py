"""Trained models: where their files are, whether those are sound, and what runs them."""

from autoopt.inference.manifest import ModelError
from autoopt.inference.models import DEVICES, SHIPPED, Models
from autoopt.inference.network import Network

__all__ = ["DEVICES", "SHIPPED", "ModelError", "Models", "Network"]
