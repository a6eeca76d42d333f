"""Reads files that may be compressed with gzip, bzip2 or xz."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from linkers.errors import BadFile
from linkers.readers.files.text import HEAD_BYTES

COMPRESSIONS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
DAMAGE = (OSError, EOFError, lzma.LZMAError, zlib.error)  # what reading them can raise


def decompressed(file: BinaryIO) -> BinaryIO:
    """A stream of the decompressed content, or the file itself if it is not compressed."""
    start = file.read(8)
    file.seek(0)
    return next((unpack(file) for magic, unpack in COMPRESSIONS.items() if start.startswith(magic)), file)


@contextmanager
def unpacking(file: str | Path) -> Iterator[None]:
    """Turns an error in reading or decompressing into a `BadFile`."""
    try:
        yield
    except DAMAGE as error:
        cause = getattr(error, "strerror", None) or "cannot be unpacked: it is damaged or cut off"
        raise BadFile(file, cause) from None


@contextmanager
def unpacked(path: Path) -> Iterator[tuple[BinaryIO, BinaryIO]]:
    """Opens a file. Yields its decompressed content and the raw file, whose position shows the progress."""
    with unpacking(path), path.open("rb") as file:
        yield decompressed(file), file


def first_bytes(path: Path) -> bytes:
    with unpacked(path) as (content, _):
        return content.read(HEAD_BYTES)
