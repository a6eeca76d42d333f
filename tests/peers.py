"""Other people's tools, to check ours against."""

import collections
import collections.abc
from importlib import import_module


def neleval(module):
    collections.Sequence = collections.abc.Sequence  # where Python 2 had it, and neleval still looks
    return import_module(f"neleval.{module}")
