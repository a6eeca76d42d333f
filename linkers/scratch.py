"""Folders for work in progress, which do not pile up when their process is killed."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock


@contextmanager
def scratch_folder(parent: Path, prefix: str) -> Iterator[Path]:
    """Like a `TemporaryDirectory`, but it first removes those of this prefix that no living process uses."""
    for folder in parent.iterdir():
        if re.fullmatch(rf"{re.escape(prefix)}\w{{8}}", folder.name) and folder.is_dir():
            with suppress(OSError):  # it is in use
                with FileLock(folder / ".in-use", timeout=0):
                    pass
                shutil.rmtree(folder)
    with TemporaryDirectory(prefix=prefix, dir=parent) as name, FileLock(Path(name, ".in-use")):
        yield Path(name)
