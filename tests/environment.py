"""Loaded before Django's settings, so that no test can touch a real installation."""

import atexit
import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from platformdirs import user_cache_path

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "fixtures"
SHARED = ROOT.parent / "shared"
MODELS = user_cache_path("tellers-tests", ensure_exists=True)  # spaCy's models are fetched once, not once a run


def new_home(folder):
    """Make `folder` a data folder that has the cached spaCy models."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "models").symlink_to(MODELS, target_is_directory=True)
    return folder


def require(available, what):
    """Skip on a user's machine, and fail in CI, where everything must be there."""
    if available:
        return
    if os.environ.get("CI"):
        pytest.fail(f"CI needs {what}")
    pytest.skip(f"needs {what}")


# The tests start hundreds of processes, and each would otherwise compile every library that it imports.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

_home = new_home(Path(tempfile.mkdtemp(prefix="tellers-tests-")))
atexit.register(shutil.rmtree, _home, ignore_errors=True)
os.environ["TELLERS_HOME"] = str(_home)
os.environ.pop("DATABASE_URL", None)
if "TELLERS_TEST_DATABASE_URL" in os.environ:
    os.environ["DATABASE_URL"] = os.environ["TELLERS_TEST_DATABASE_URL"]
