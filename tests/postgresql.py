"""A throwaway PostgreSQL that listens on a socket only."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from tests.environment import require


@contextmanager
def cluster(durable=False):
    """Yields a function that makes an empty database and returns its address. If `durable`, commits reach the disk."""
    initdb = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None) or shutil.which("initdb")
    require(initdb, "PostgreSQL")
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    numbers = count()
    with tempfile.TemporaryDirectory(prefix="tellers-postgres-", dir="/tmp") as folder:  # a socket's path is short

        def run(program, *args):
            command = [Path(initdb).with_name(program), *args]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        def new_database():
            run("createdb", "-h", folder, "-U", "postgres", name := f"tellers{next(numbers)}")
            return f"postgres://postgres@/{name}?host={folder}"

        if user:
            shutil.chown(folder, user)
        run("initdb", "-D", "data", "-U", "postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "-D", "data", "-l", "log", "-o", f"-k {folder} -h '' -c fsync={durable}", "start")
        try:
            yield new_database
        finally:
            run("pg_ctl", "-D", "data", "stop", "--mode", "immediate")
