import json
import os
import subprocess
import sys

import httpx
import pytest

from linkers.generalist.kb.store import KnowledgeBase
from linkers.links import Link, LinkedSpeech
from linkers.readers.nif import parse_nif, write_nif
from tests import stand_ins
from tests.environment import ROOT
from tests.samples import DEBATE
from tests.stand_ins import serving

TURTLE = {"Content-Type": "text/turtle;charset=UTF-8"}


@pytest.fixture(scope="module")
def nif(tmp_path_factory):
    """The table of names that `tellers nif` serves, and its address."""
    folder = tmp_path_factory.mktemp("nif")
    table = folder / "names.csv"
    table.write_text("name,uri\nHarlingen,https://en.wikipedia.org/wiki/Harlingen\nZeewijk,Q903\n")
    options = ["--system", f"dictionary={table}", "--language", "nl", "--port", "0"]
    command, environment = [sys.executable, ROOT / "manage.py", "nif", *options], {"TELLERS_HOME": str(folder)}
    with subprocess.Popen(command, env=os.environ | environment, stdout=subprocess.PIPE, text=True) as server:
        yield table, server.stdout.readline().strip()
        server.kill()


def spans(result):
    speeches = map(json.loads, result.stdout.splitlines())
    return [(speech["id"], link["start"], link["end"], link["uri"]) for speech in speeches for link in speech["links"]]


def test_a_served_system_gives_the_links_that_it_gives_in_process(tellers, nif):
    table, address = nif
    expected = spans(tellers("link", DEBATE, "--system", f"dictionary={table}"))
    assert expected and spans(tellers("link", DEBATE, "--system", f"nif={address}")) == expected


def test_gerbil_gets_uris_that_it_knows_and_its_own_spans(nif):
    def ask(*given):
        document = LinkedSpeech("http://example.org/d", "😀 Harlingen en de stad Zeewijk", given)
        reply = httpx.post(nif[1], content=write_nif([document]), headers=TURTLE).text
        assert "<http://example.org/d#char=0,30>" in reply and "taConfidence" not in reply
        return [(link.start, link.end, link.entity.uris[-1]) for link in parse_nif(reply, "reply")[0].links]

    zeewijk = "http://www.wikidata.org/entity/Q903"
    assert ask() == [(2, 11, "http://dbpedia.org/resource/Harlingen"), (23, 30, zeewijk)]
    assert ask(Link(12, 14, None), Link(18, 30, None)) == [(18, 30, zeewijk)]


def test_a_bad_request_is_told_what_to_send(nif):
    assert nif[1].startswith("http://127.0.0.1:")
    assert (httpx.get(nif[1]).status_code, httpx.post(nif[1], data={"text": "a"}).status_code) == (405, 415)
    assert {httpx.post(nif[1], content=body, headers=TURTLE).status_code for body in (b"", b"<a", b"\xff")} == {400}


def test_systems_are_defined_tried_listed_and_removed(tellers, tmp_path):
    tellers("load", DEBATE)
    with serving(stand_ins.rel) as server:
        (tmp_path / "rel.jsonl").write_text(tellers("link", DEBATE, "--system", f"rel={server.url}").stdout)
        assert f"sends the text to {server.url}" in tellers("system", "add", "live", "--rel", server.url).stdout
        assert "Paris is https://en.wikipedia.org/wiki/Paris" in tellers("system", "try", "live").stdout
    tellers("system", "add", "kept", "--output", tmp_path / "rel.jsonl")
    tellers("system", "remove", "live")
    listed = tellers("system").stdout
    assert "from rel.jsonl" in listed and server.url not in listed


def test_one_command_downloads_a_dump_and_builds_from_it(tellers, home, monkeypatch):
    with serving(stand_ins.files(stand_ins.DUMP_FILES)) as server:
        monkeypatch.setenv("TELLERS_DUMPS_URL", server.url)
        result = tellers("kb", "download", "--language", "NL")
    assert f"Downloading {server.url}/nlwiki/" in result.stderr
    [file] = (home / "knowledge-bases").iterdir()
    assert KnowledgeBase(file).search("de stad")[0].uris == (
        "https://nl.wikipedia.org/wiki/Zeewijk",
        "http://www.wikidata.org/entity/Q903",
    )
    assert not (home / "downloads/nlwiki").exists()
