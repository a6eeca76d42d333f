"""An installation that is driven from outside, as its administrator would."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.environment import ROOT
from tests.warm_start import run_command

DATABASE = "tellers.sqlite3"


class Installation:
    def __init__(self, home, database="", **environment):
        self.home, self.database = home, database
        self.environment = {**os.environ, "TELLERS_HOME": str(home), "DATABASE_URL": database, **environment}

    def run(self, *args, status=0):
        result = run_command(args, self.environment)
        assert result.returncode == status, result.stderr
        assert "Traceback" not in result.stderr
        return result

    def python(self, code):
        """What this prints, with Django set up and the tables left as they are."""
        return self.run(*shell(code)).stdout.strip()

    @contextmanager
    def running(self, *args):
        with subprocess.Popen(_command(args), env=self.environment, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield process
            finally:
                process.kill()


def give_empty_database(home):
    """Spare a data folder the migrations, which take longer than most commands."""
    if not (home / DATABASE).exists():
        (home / DATABASE).write_bytes(_empty_database())


@cache
def _empty_database():
    with TemporaryDirectory() as folder:
        Installation(folder).run("account", "list")
        return Path(folder, DATABASE).read_bytes()


def shell(code):
    return "django", "shell", "--verbosity=0", "--command", code


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return result


def _command(args):
    return [sys.executable, ROOT / "manage.py", *map(str, args)]
