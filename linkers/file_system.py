"""Names and replaces files in ways that Windows accepts too."""

import os
import re
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

IS_WINDOWS = sys.platform == "win32"

_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)
_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*\x00-\x1f]|[. ]$')
_IN_USE = (5, 32)  # Windows' ERROR_ACCESS_DENIED and ERROR_SHARING_VIOLATION


def is_device_name(name: str) -> bool:
    """Whether Windows takes a file of this name, such as con.kb, for a device."""
    return bool(_DEVICE.fullmatch(name))


def storable_name(name: str) -> str:
    """A file name from another machine, as this one can store it. On Windows a colon would hide the file's content."""
    if not IS_WINDOWS:
        return name
    return "_" * is_device_name(name) + _NOT_ON_WINDOWS.sub("_", name)


def read_only_uri(database: Path) -> str:
    """SQLite's address of a file that nobody edits. SQLite refuses what `Path.as_uri` makes of a network share."""
    return f"file:{quote(os.fsencode(database), safe='')}?mode=ro&immutable=1"


def write_once(file: Path, content: bytes) -> None:
    """For a file that is named by its content. Another request may be writing it too, or a run reading it."""
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=file.parent) as folder:
            (draft := Path(folder, "draft")).write_bytes(content)
            draft.replace(file)


def replace_when_free(draft: Path, file: Path, tell: Callable[[str], None]) -> None:
    """Windows replaces no file that a program has open. For a draft that took hours to make, waiting beats failing."""
    while True:
        try:
            draft.replace(file)
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
            tell(f"Waiting to replace {file.name}, which is read-only or in use by a run or another program.")
            time.sleep(5)
        else:
            return
