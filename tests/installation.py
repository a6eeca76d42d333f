"""An installation that is driven from outside, as its administrator would."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager

from tests.environment import ROOT


class Installation:
    def __init__(self, home, database="", **environment):
        self.home, self.database = home, database
        self.environment = {**os.environ, "TELLERS_HOME": str(home), "DATABASE_URL": database, **environment}

    def run(self, *args, status=0):
        result = subprocess.run(_command(args), env=self.environment, capture_output=True, text=True, timeout=300)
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
