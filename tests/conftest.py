import os
import subprocess
import sys

import pytest
from hypothesis import settings

from tests.environment import ROOT, SHARED, new_home, require

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of real debates, registers and gold standards, which are not ours to ship."""
    require((SHARED / "data").is_dir(), "the real data in ../shared/data")
    return SHARED / "data"


@pytest.fixture
def home(tmp_path):
    return new_home(tmp_path / "home")


@pytest.fixture
def tellers(home):
    """Run the real program in a data folder of its own."""

    def run(*args, status=0):
        environment = {**os.environ, "TELLERS_HOME": str(home)}
        environment.pop("DATABASE_URL", None)
        command = [sys.executable, ROOT / "manage.py", *map(str, args)]
        result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
        assert result.returncode == status, result.stderr
        assert "Traceback" not in result.stderr
        return result

    return run
