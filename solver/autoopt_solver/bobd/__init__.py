"""Bilevel optimization based decomposition: a genetic algorithm above a local solver."""
