"""Training and export of the word-problem models: the three-encoder teacher and its student."""
