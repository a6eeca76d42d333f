"""Links go in; samples, pools, gold and scores come out. Nothing here needs Django. See docs/library.md."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from benchmark.formats import read_links
    from benchmark.scoring.notebook import score
    from benchmark.server import open_project

__all__ = ["open_project", "read_links", "score"]
_MODULES = {
    "open_project": "benchmark.server",
    "read_links": "benchmark.formats",
    "score": "benchmark.scoring.notebook",
}


def __getattr__(name: str) -> object:
    """Imports on first use, so that commands which score nothing start without NumPy."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
