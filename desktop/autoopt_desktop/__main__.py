"""`python -m autoopt_desktop`."""

import sys

from autoopt_desktop.app import main

if __name__ == "__main__":
    sys.exit(main())
