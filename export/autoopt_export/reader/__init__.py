"""The row finder and the row recognizer: networks, training and export."""
