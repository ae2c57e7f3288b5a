"""The AutoOpt paper's whole-picture reader (M1): its model, training and export."""
