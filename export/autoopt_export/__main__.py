"""`python -m autoopt_export`, the form that `accelerate launch` and `torchrun` start."""

import sys

from autoopt_export.cli import main

if __name__ == "__main__":
    sys.exit(main())
