"""The AutoOpt paper's reader, which writes the LaTeX of a whole picture in one pass.

No weights ship for it: it replaces the row reader when `--models DIR` holds a `paper` folder.
"""

from autoopt.paper.decoding import read

__all__ = ["read"]
