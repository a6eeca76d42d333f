"""Tellers installed outside the checkout serves the same pages, scripts and demo."""

import shutil
import subprocess
import sys
import sysconfig
from urllib.request import urlopen

import pytest

from tests.browser.harness import Server
from tests.environment import ROOT, require


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_tellers_serves_the_demo(origin, home, tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    offline = ["--no-deps", "--no-build-isolation", "--no-index"]
    if origin == "wheel":
        subprocess.run([*pip, "wheel", *offline, "--wheel-dir", tmp_path, ROOT], check=True)
        [source] = tmp_path.glob("tellers-*.whl")
    else:
        require(shutil.which("git") and (ROOT / ".git").exists(), "a git checkout")
        source = f"git+{ROOT.as_uri()}"
    installed = tmp_path / "installed"
    subprocess.run([*pip, "install", *offline, "--target", installed, source], check=True)
    script = next(installed.glob(f"{sysconfig.get_path('scripts').rpartition('/')[2]}/tellers*"))

    with Server(home, program=[script], environment={"PYTHONPATH": str(installed)}) as server:
        assert b"Create the first account" in urlopen(server.link).read()
        assert b"The independent round" in urlopen(f"{server.url}/static/rounds/workbench.js").read()
        assert "Demo: your turn" in server.command("project", "list")
    assert (home / "secret-key").stat().st_mode & 0o077 == 0
