"""Commands under Windows' rule that an open file cannot be renamed, replaced or deleted."""

import gc
import shutil
import sys
from functools import partial
from urllib.parse import urlsplit

import httpx
import psutil
import pytest

from linkers import file_system
from linkers.errors import BadFile
from linkers.generalist.kb import store
from linkers.generalist.kb.store import KnowledgeBase
from tests.browser.harness import PASSWORD, WITH_QUICK_PASSWORDS, Server
from tests.environment import FIXTURES
from tests.ferry_debate import REGISTER, write_debate
from tests.installation import Installation, give_empty_database, wait_for
from tests.warm_start import run_command
from tests.windows_files import open_files, refuse_open_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

GOLD = "sentence_id\tsentence\tbeg\tend\tlabel\n1-0\tWe left Perth to see Zorbia .\t2\t3\tPerth,_Scotland\n"
SERVER_ON_WINDOWS = WITH_QUICK_PASSWORDS.replace(
    "sys.exit(", "from linkers.generalist.kb import store\nstore.IS_WINDOWS = True\nsys.exit("
)


def as_on_windows(*others):
    store.IS_WINDOWS = True
    gc.disable()  # or it closes a forgotten file by luck
    refuse_open_files(*others)
    file_system.time = None  # to wait for a file is to fail


def run(home, *args, others=(), status=0):
    result = run_command(args, Installation(home).environment, home.parent, partial(as_on_windows, *others))
    assert result.returncode == status, result.stderr
    return result


def build(home, title, out):
    (table := home.parent / "anchors.tsv").write_text(f"mention\tentity\tcount\nthe port\t{title}\t3\n")
    run(home, "kb", "build", table, "--language", "en", "--out", out)
    return out


def test_a_knowledge_base_that_learns_is_built_and_rebuilt(home, tmp_path):
    kb = build(home, "Zeewijk", tmp_path / "en.kb")
    (gold := tmp_path / "gold.tsv").write_text(GOLD)
    run(home, "kb", "build", gold, "--language", "en", "--out", kb)
    assert KnowledgeBase(kb).has_gold()
    assert not list(tmp_path.glob(".en.kb*"))


def test_an_archive_is_loaded_and_backed_up_and_restored(home, tmp_path):
    give_empty_database(home)
    run(home, "load", shutil.make_archive(tmp_path / "sitting", "zip", FIXTURES / "samples/parlamint"))
    run(home, "backup", "backup.zip")
    run(tmp_path / "restored", "restore", "backup.zip")
    assert run(tmp_path / "restored", "corpus", "debates").stdout == run(home, "corpus", "debates").stdout != ""
    assert not list(home.glob(".backup*"))


def test_a_knowledge_base_is_replaced_and_removed_while_people_annotate(home, tmp_path):
    old, new = (build(home, title, tmp_path / f"{title}.kb") for title in ("Zeewijk", "Harbourtown"))
    give_empty_database(home)
    run(home, "load", write_debate(home), REGISTER)
    run(home, "resource", "add-kb", old, "--name", "en")
    created = run(home, "project", "create", "Ferry", "--shortest=0", "--system=members").stdout
    run(home, "run", "Ferry")
    server = Server(home, "--no-demo", program=[sys.executable, "-c", SERVER_ON_WINDOWS])
    with server, httpx.Client(base_url=server.url, timeout=60) as client:
        invitation = urlsplit(next(word for word in created.split() if "/join/" in word)).path
        client.get(invitation)
        account = {"username": "Ada", "password": PASSWORD, "csrfmiddlewaretoken": client.cookies["tellers_csrf"]}
        client.post(invitation, data=account)
        serving = [server.process.pid]

        def search():
            found = client.get("/projects/1/scenes/1/search/", params={"q": "the port"}).raise_for_status().text
            wait_for(lambda: not any(file.suffix == ".kb" for file in open_files(*serving)))
            return found

        assert "Zeewijk" in search()
        run(home, "resource", "add-kb", new, "--name", "en", "--replace", others=serving)
        assert "Zeewijk" in search()  # the project keeps its version
        run(home, "resource", "remove-kb", "en", "--yes", others=serving)
        assert "Zeewijk" in search()


def test_one_that_another_program_has_open_stays_whole(home, tmp_path):
    give_empty_database(home)
    old, new = (build(home, title, tmp_path / f"{title}.kb") for title in ("Zeewijk", "Harbourtown"))
    run(home, "resource", "add-kb", old, "--name", "en")
    in_use = KnowledgeBase(home / "knowledge-bases/en.kb")
    for command in (["add-kb", new, "--name", "en", "--replace"], ["remove-kb", "en", "--yes"]):
        assert " run" in run(home, "resource", *command, others=[psutil.Process().pid], status=1).stderr
    assert not in_use.is_replaced()
    assert not list(in_use.path.parent.glob(".en.*"))


def test_a_build_waits_for_the_file_that_it_replaces(tmp_path, monkeypatch):
    def refuse(*_):
        error = PermissionError()
        error.winerror = 32
        raise error

    (draft := tmp_path / "draft").write_text("hours of work")
    monkeypatch.setattr("pathlib.Path.replace", refuse)
    monkeypatch.setattr("time.sleep", lambda seconds: monkeypatch.undo())
    file_system.replace_when_free(draft, tmp_path / "en.kb", (told := []).append)
    assert (tmp_path / "en.kb").read_text() == "hours of work"
    assert "Waiting to replace en.kb" in told[0]


def test_a_closed_knowledge_base_reopens_only_its_own_file(home, tmp_path):
    kb = KnowledgeBase(build(home, "Zeewijk", tmp_path / "en.kb"))
    kb.close()
    assert kb.search("the port")[0].label == "Zeewijk"
    store.close_knowledge_bases()  # which closes nothing here
    build(home, "Harbourtown", kb.path)
    assert kb.search("the port")[0].label == "Zeewijk"
    kb.close()
    with pytest.raises(BadFile, match="replaced or removed while in use"):
        kb.search("the port")
