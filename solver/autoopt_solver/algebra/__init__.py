"""Expressions, and what can be shown about them: derivatives, ranges and curvature."""
