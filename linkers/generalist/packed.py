"""Opens a source that may be compressed."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from linkers.errors import BadFile

_COMPRESSIONS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}


@contextmanager
def unpacked(path: Path) -> Iterator[tuple[BinaryIO, BinaryIO]]:
    """Its content, and the file itself, whose position shows the progress."""
    try:
        with path.open("rb") as file:
            start = file.peek(8)
            unpack = next((unpack for magic, unpack in _COMPRESSIONS.items() if start.startswith(magic)), None)
            yield unpack(file) if unpack else file, file
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise BadFile(path, getattr(error, "strerror", None) or f"cannot be unpacked: {error}.") from error


def first_bytes(path: Path) -> bytes:
    with unpacked(path) as (content, _):
        return content.read(1 << 14)
