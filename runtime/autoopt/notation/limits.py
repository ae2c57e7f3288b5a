"""Sizes past which a formulation is refused, before any time or memory is spent on it."""

MAX_CHARACTERS = 500_000
MAX_EXPANSION = 100_000  # tokens that macros, and nodes that definitions, may add
MAX_NESTING = 40
MAX_GOALS = 200  # objectives in one text
MAX_QUANTIFIERS = 50  # in one row
MAX_TERMS = 5_000_000  # in the model, once sums and quantifiers are written out
MAX_LISTED = 1_000  # an indexed bound with more cases stays one statement
MAX_DATA_BYTES = 100_000_000
MAX_CELLS = 3_000_000  # in one sheet
