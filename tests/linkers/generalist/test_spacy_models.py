import asyncio
import hashlib
import json
import shutil
import socket
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from subprocess import PIPE, Popen

import pytest
import spacy

from linkers.errors import UserError
from linkers.generalist import spacy_models
from linkers.generalist.languages import LANGUAGES
from tests.environment import ROOT, require

NAME = LANGUAGES["fi"].model
VERSION = f"{spacy.util.get_minor_version(spacy.__version__)}.0"


@pytest.fixture
def channel(tmp_path, monkeypatch):
    """A channel in a folder, whose Finnish model is a blank pipeline."""
    require(not spacy.util.is_package(NAME), f"an environment without {NAME}")
    packages = tmp_path / "channel" / "noarch"
    packages.mkdir(parents=True)
    spacy.blank("fi").to_disk(tmp_path / "blank")
    archive = packages / f"spacy-model-{NAME}-{VERSION}-0.tar.bz2"
    with tarfile.open(archive, "w:bz2") as tar:
        tar.add(tmp_path / "blank", f"site-packages/{NAME}/{NAME}-{VERSION}")
    record = {"name": f"spacy-model-{NAME}", "version": VERSION, "build": "0", "build_number": 0, "subdir": "noarch"}
    record |= {"size": 41_000_000, "sha256": hashlib.sha256(archive.read_bytes()).hexdigest()}
    too_new = {"too-new-99.0-0.tar.bz2": record | {"version": "99.0"}}
    (packages / "repodata.json").write_text(json.dumps({"packages": {archive.name: record} | too_new}))
    monkeypatch.setattr(spacy_models, "CHANNEL", packages.parent.as_uri())
    return packages


def contents(folder):
    return [path.name for path in folder.iterdir() if path.is_dir()]


def test_a_model_is_announced_and_fetched_once(channel, tmp_path):
    told = []
    for _ in range(2):
        assert spacy_models.load_recogniser("fi", tmp_path / "models", told.append).lang == "fi"
    [message] = told
    assert NAME in message
    assert "41 MB" in message
    assert len(contents(tmp_path / "models")) == 1


def test_two_processes_share_one_download(channel, tmp_path):
    code = (
        "import sys, pathlib; from linkers.generalist import spacy_models as models; models.CHANNEL = sys.argv[1];"
        "print('ready', flush=True); input(); models.load_recogniser('fi', pathlib.Path(sys.argv[2]), print)"
    )
    command = [sys.executable, "-c", code, spacy_models.CHANNEL, tmp_path / "models"]
    with ExitStack() as stack:
        both = [stack.enter_context(Popen(command, cwd=ROOT, stdin=PIPE, stdout=PIPE, text=True)) for _ in range(2)]
        assert [process.stdout.readline() for process in both] == ["ready\n"] * 2
        for process in both:
            print(file=process.stdin, flush=True)
        assert "".join(process.stdout.read() for process in both).count("Fetching") == 1
    assert [process.returncode for process in both] == [0, 0]


def test_fetching_works_inside_an_event_loop(channel, tmp_path):
    async def notebook_cell():
        return spacy_models.load_recogniser("fi", tmp_path / "models", print)

    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(asyncio.run, notebook_cell()).result().lang == "fi"


@pytest.mark.parametrize(
    "spoil",
    [
        lambda packages: shutil.rmtree(packages.parent),
        lambda packages: (packages / "repodata.json").write_text("{}"),
        lambda packages: next(packages.glob("*.bz2")).write_bytes(b"cut short"),
    ],
    ids=["no channel", "no such model", "bad archive"],
)
def test_a_failed_fetch_gives_the_way_out_and_leaves_nothing(channel, tmp_path, spoil):
    spoil(channel)
    with pytest.raises(UserError, match=f"^The spaCy model {NAME} could not be fetched.*spacy download {NAME}`.$"):
        spacy_models.load_recogniser("fi", tmp_path / "models", print)
    assert contents(tmp_path / "models") == []


def test_a_channel_that_never_answers_is_given_up_on(channel, tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setattr(spacy_models, "CHANNEL", f"http://127.0.0.1:{silent.getsockname()[1]}/channel")
        monkeypatch.setattr(spacy_models, "LOOKUP_SECONDS", 0.2)
        with pytest.raises(UserError, match="did not answer in time"):
            spacy_models.load_recogniser("fi", tmp_path / "models", print)


def test_without_a_folder_nothing_is_fetched(channel):
    with pytest.raises(UserError, match="not installed"):
        spacy_models.load_recogniser("fi", None, print)


def test_an_installed_package_comes_first(channel, tmp_path, monkeypatch):
    site = tmp_path / "site"
    (site / f"{NAME}-{VERSION}.dist-info").mkdir(parents=True)
    (site / f"{NAME}-{VERSION}.dist-info" / "METADATA").write_text(f"Name: {NAME}\nVersion: {VERSION}\n")
    (site / f"{NAME}.py").write_text("import spacy\nload = lambda **options: spacy.blank('et')\n")
    monkeypatch.syspath_prepend(site)
    assert spacy_models.load_recogniser("fi", tmp_path / "models", print).lang == "et"
    assert not (tmp_path / "models").exists()
