"""What the child processes do. The window imports nothing from here."""
