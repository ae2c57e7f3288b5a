"""The sizes past which an input is refused, each checked before the memory is spent."""

MAX_FILE_BYTES = 256_000_000
MAX_TEXT_BYTES = 4_000_000
MAX_PIXELS = 120_000_000
MAX_PAGES = 100
