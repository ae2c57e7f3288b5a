"""Pictures to LaTeX."""
