"""Synthetic pages of printed and handwritten formulations, with their labels."""
