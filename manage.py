#!/usr/bin/env python3
"""The same program as `tellers`."""

import sys

from annotator.commands.main import main

if __name__ == "__main__":
    sys.exit(main())
