"""Data synthesis, training and export of the models that AutoOpt runs."""
