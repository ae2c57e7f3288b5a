"""From text to rows of statements, as written."""
