"""The examples in docs/library.md and docs/api.md do what those pages say."""

import os
import shutil
import subprocess
import sys
import zipfile

import httpx
import pytest

from tests.browser.harness import PASSWORD, Server
from tests.environment import FIXTURES, ROOT, require
from tests.examples import run_examples

# What the annotators would do in their browsers, from the demo's labels.
ANNOTATE = """
from annotator.demo.labels import answer_from_labels
from annotator.demo.setup import DEMO
from annotator.rounds.seats import take_seat
for invitation in Invitation.objects.all():
    take_seat(invitation, User.objects.create_user(f"Model {invitation.seat.number}", is_model=True))
for seat in Seat.objects.all():
    answer_from_labels(seat, DEMO / "labels.tsv")
"""


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    (tmp_path / "fixtures").symlink_to(FIXTURES)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("page", ["library.md", "../tests/examples_of_0.1.0.md"])
def test_the_libraries_work_from_a_notebook_without_django(checkout, page):
    command = [sys.executable, "-m", "tests.examples", page]
    result = subprocess.run(command, env={**os.environ, "PYTHONPATH": str(ROOT)}, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "Precision" in (checkout / "figure.svg").read_text()
    assert "model-labelled" in (checkout / "scores.tex").read_text()


def test_a_script_gets_from_files_to_scores(checkout, home, monkeypatch):
    require(shutil.which("curl"), "curl")

    def annotate(code, names):
        if "/progress" in code:
            assert [httpx.get(link).status_code for link in names["invitations"]] == [200, 200]
            server.command("django", "shell", "-c", ANNOTATE)

    with Server(home, "--no-demo") as server, httpx.Client() as browser:
        form = {"csrfmiddlewaretoken": browser.get(server.link).cookies["tellers_csrf"]}
        browser.post(server.link, data={**form, "username": "Rhea", "password": PASSWORD})
        monkeypatch.setenv("TELLERS_URL", server.url)
        monkeypatch.setenv("TELLERS_TOKEN", server.command("token", "create", "rhea", "examples").strip())
        names = run_examples("api.md", annotate)
        names["client"].close()

    assert names["overall"][0]["value"] == 1  # both seats gave the same labels
    assert "model-labelled" in (checkout / "scores.tex").read_text()
    assert (checkout / "figure.pdf").read_bytes().startswith(b"%PDF")
    assert any(name.endswith("/gold.tsv") for name in zipfile.ZipFile(checkout / "neleval.zip").namelist())
