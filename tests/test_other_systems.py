"""What Linux can show of Windows and macOS: encodings, file names, shells and ports. See also test_open_files.py."""

import ast
import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from urllib.request import urlopen
from zipfile import ZipFile

import pytest

from annotator.corpus.definitions import checked_name
from annotator.site.http import attachment
from linkers import file_system
from linkers.errors import UserError
from linkers.readers.files.paths import find_files
from tests.browser.harness import PROGRAM, Server
from tests.environment import FIXTURES, ROOT
from tests.ferry_debate import REGISTER, write_debate
from tests.installation import Installation, give_empty_database, wait_for

# Where each call takes its encoding, if it is not named.
ENCODING_AT = {"read_text": 0, "write_text": 1, "open": 2, "TextIOWrapper": 1}
BINARY_OPENERS = {"os", "tarfile", "indexed_bzip2", "archive", "packed"}


def uses_the_locales_encoding(call):
    owner, _, name = ast.unparse(call.func).rpartition(".")
    options = {keyword.arg for keyword in call.keywords}
    if "encoding" in options:
        return False
    if owner == "subprocess":
        return "text" in options
    if name == "open" and (owner in BINARY_OPENERS or re.search(r"'[rwxa]\+?b'", ast.unparse(call))):
        return False
    return name in ENCODING_AT and len(call.args) <= ENCODING_AT[name]


def test_all_text_is_read_and_written_in_a_named_encoding():
    assert uses_the_locales_encoding(ast.parse("path.write_text(text)", mode="eval").body)
    assert not [
        f"{file.relative_to(ROOT)}:{node.lineno}"
        for package in ("annotator", "benchmark", "linkers")
        for file in (ROOT / package).rglob("*.py")
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name | ast.Attribute)
        if uses_the_locales_encoding(node)
    ]


def test_output_is_utf_8_whatever_the_code_page(home, tmp_path):
    run = tmp_path / "Łódź.jsonl"
    run.write_bytes((gold := FIXTURES / "identifiers/gold.jsonl").read_bytes())
    environment = Installation(home, PYTHONIOENCODING="cp1252").environment
    scored = subprocess.run([*PROGRAM, "score", gold, run], env=environment, capture_output=True, check=True)
    assert "Łódź" in scored.stdout.decode()


def test_wildcards_and_the_home_folder_are_expanded_without_a_shell(home, tmp_path):
    gold = FIXTURES / "identifiers/gold.jsonl"
    (runs := tmp_path / "runs [new]").mkdir()
    for name in ("first.jsonl", "second.jsonl", "third.txt"):
        (runs / name).write_bytes(gold.read_bytes())
    tellers = Installation(home, HOME=str(tmp_path)).run
    scored = tellers("score", gold, "~/runs [new]/*.jsonl").stdout
    assert [name in scored for name in ("first", "second", "third")] == [True, True, False]
    assert "*.csv" in tellers("score", gold, runs / "*.csv", status=1).stderr


def test_an_archives_names_are_changed_to_what_windows_can_store(tmp_path, monkeypatch):
    monkeypatch.setattr(file_system, "IS_WINDOWS", True)
    with ZipFile(tmp_path / "days.zip", "w") as archive:
        for name in ("may./sitting 10:30.txt", "may./why?.txt", "aux.txt", "context.txt"):
            archive.writestr(name, name)
    with find_files([tmp_path / "days.zip"]) as files:
        found = {file.name.partition("days.zip/")[2]: file.path.read_text() for file in files}
    assert found == {
        "_aux.txt": "aux.txt",
        "context.txt": "context.txt",
        "may_/sitting 10_30.txt": "may./sitting 10:30.txt",
        "may_/why_.txt": "may./why?.txt",
    }


def test_no_system_or_knowledge_base_gets_the_name_of_a_device():
    assert checked_name("Con 2") == "con-2"
    with pytest.raises(UserError, match="Windows allows no file named con"):
        checked_name("Con")


def test_sqlite_opens_a_file_of_any_name(tmp_path):
    with closing(sqlite3.connect(file := tmp_path / "C:\\é 50% #1?.kb")) as database:
        database.execute("PRAGMA user_version = 7")
    with closing(sqlite3.connect(file_system.read_only_uri(file), uri=True)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (7,)


def test_a_download_has_its_type_whatever_the_machine_calls_it(monkeypatch):
    monkeypatch.setitem(sys.modules["mimetypes"].types_map, ".zip", "application/x-zip-compressed")
    types = [attachment(b"", f"study.{suffix}")["Content-Type"] for suffix in ("zip", "csv", "svg")]
    assert types == ["application/zip", "text/csv", "image/svg+xml"]


def test_a_backup_from_windows_finds_its_knowledge_base(home, tmp_path):
    old = Installation(home)
    give_empty_database(home)
    old.python(r"KnowledgeBaseFile.objects.create(path=r'C:\Users\Ada\tellers\knowledge-bases\nl.kb')")
    old.run("backup", tmp_path / "linux.zip")
    with ZipFile(tmp_path / "linux.zip") as linux, ZipFile(tmp_path / "windows.zip", "w") as windows:
        for name in linux.namelist():
            manifest = json.dumps({"home": r"C:\Users\Ada\tellers"})
            windows.writestr(name, manifest if name == "backup.json" else linux.read(name))
    (new := Installation(tmp_path / "new")).run("restore", tmp_path / "windows.zip")
    assert new.python("print(KnowledgeBaseFile.objects.get().path)") == str(new.home / "knowledge-bases/nl.kb")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_worker_waits_on_its_pipe_apart_from_standard_input(home):
    """On Windows, NumPy never loads while a thread reads standard input."""
    give_empty_database(home)
    command = [*PROGRAM, "worker", "--until-input-closes"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=Installation(home).environment) as worker:
        try:
            wait_for((home / "worker.lock").exists)
            assert Path(f"/proc/{worker.pid}/fd/0").readlink() == Path("/dev/null")
            worker.stdin.close()
            assert worker.wait(60) == 0
        finally:
            worker.kill()


def test_commands_print_links_to_the_port_of_the_server(home):
    with Server(home, "--no-demo") as server:
        server.command("load", write_debate(home), REGISTER)
        created = server.command("project", "create", "Ferry", "--shortest=0", "--system=members")
        invitations = re.findall(r"http\S+", created)
        assert [link.partition("/join/")[0] for link in invitations] == [server.url] * 2
        assert b"Ferry" in urlopen(invitations[0]).read()
        assert "is in use" in Installation(home).run("serve", "--port", server.port, status=1).stderr
    with Installation(home).running("serve", "--port", 0, "--no-demo") as server:
        link = server.stdout.readline().strip()
        assert b"Create the first account" in urlopen(link).read()
        assert (home / "server-address").read_text() == link.partition("/welcome/")[0]
