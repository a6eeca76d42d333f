"""Makes Linux refuse, as Windows does, to rename, replace or delete a file that is open or mapped into memory."""

import errno
import os
import sys
from contextlib import suppress
from pathlib import Path

import psutil

ERROR_SHARING_VIOLATION = 32


def refuse_open_files(*others):
    """From now on, in this process. What the processes with the ids `others` have open counts too."""

    def audit(event, args):
        if event not in ("os.rename", "os.remove"):
            return
        names, folders = args[: len(args) // 2], args[len(args) // 2 :]
        for name, folder in zip(names, folders, strict=True):
            path = Path("" if folder < 0 else f"/proc/self/fd/{folder}", os.fsdecode(name)).resolve()
            if any(file.is_relative_to(path) for file in open_files(os.getpid(), *others)):
                error = PermissionError(errno.EACCES, "The file is being used by another process", str(path))
                error.winerror = ERROR_SHARING_VIOLATION
                raise error

    sys.addaudithook(audit)


def open_files(*ids):
    for id in ids:
        with suppress(psutil.NoSuchProcess):
            yield from (Path(file.path) for file in psutil.Process(id).open_files())
            lines = Path(f"/proc/{id}/maps").read_text().splitlines()
            yield from {Path(line[line.index("/") :]) for line in lines if "/" in line and ".so" not in line}
