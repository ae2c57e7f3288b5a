"""From a picture, LaTeX or a word problem to its checked optimum."""
