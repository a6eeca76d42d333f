"""Folders for work in progress, which do not pile up when their process is killed."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

_IN_USE = ".in-use"


@contextmanager
def scratch_folder(parent: Path, prefix: str, *, is_shared: bool = False) -> Iterator[Path]:
    """Like a `TemporaryDirectory`, but it first removes those of this prefix that no living process uses.

    In a shared parent an empty one stays, since another process may have just made it and be about to lock it.
    """
    from filelock import FileLock  # slow to import

    for other in parent.iterdir():
        if re.fullmatch(rf"{re.escape(prefix)}\w{{8}}", other.name) and other.is_dir() and not other.is_symlink():
            with suppress(OSError):  # it is in use, or another user's
                if is_shared and all(path.name == _IN_USE for path in other.iterdir()):
                    continue
                FileLock(other / _IN_USE, timeout=0).acquire().lock.release()
                shutil.rmtree(other)
    # On Windows, a file that an error has left open cannot be deleted, and that must not hide the error.
    with (
        TemporaryDirectory(prefix=prefix, dir=parent, ignore_cleanup_errors=True) as name,
        FileLock(Path(name, _IN_USE)),
    ):
        yield Path(name)
