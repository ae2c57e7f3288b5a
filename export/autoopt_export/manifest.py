"""The last step of every export. The format itself is defined beside the code that reads it."""

from autoopt.inference.manifest import write_manifest

__all__ = ["write_manifest"]
