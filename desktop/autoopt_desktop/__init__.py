"""The AutoOpt window."""
