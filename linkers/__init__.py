"""A file goes in, links come out: `link(read_debates("debates/"))`. Nothing here needs Django or a database."""

from importlib import import_module

TYPE_CHECKING = False  # importing `typing` would slow the start of every command
if TYPE_CHECKING:
    from linkers.sources import read_debates
    from linkers.systems import link

__all__ = ["link", "read_debates"]
_MODULES = {"link": "linkers.systems", "read_debates": "linkers.sources"}


def __getattr__(name: str) -> object:
    """Imports on first use, so that `import linkers.errors` does not load every reader."""
    if name not in _MODULES:
        raise AttributeError(f"module 'linkers' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
