"""From statements as written to what they mean: indices, definitions, levels and roles."""
