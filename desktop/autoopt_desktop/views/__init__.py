"""Widgets. They display the state of a `Session` and tell it what the user did."""
