import datetime
import hashlib
import random
from dataclasses import replace

import pytest

from linkers.errors import UserError
from linkers.remote.dumps import download_dump
from tests.stand_ins import Response, files, in_turn, serving

OLD_LAYOUT = "/nlwiki/latest/nlwiki-latest-pages-articles-multistream.xml.bz2"
PROPERTIES = "/nlwiki/latest/nlwiki-latest-page_props.sql.gz"
CONTENT = random.Random(1).randbytes(10_000)


@pytest.fixture
def server(monkeypatch):
    with serving(files({OLD_LAYOUT: CONTENT})) as server:
        monkeypatch.setenv("TELLERS_DUMPS_URL", server.url)
        yield server


def download(folder):
    return [file.read_bytes() for file in download_dump("nl", folder, lambda *_: None, lambda message: None)]


def export(parts):
    """Last month's, as when this month's is not complete yet."""
    month = (datetime.date.today().replace(day=1) - datetime.timedelta(days=1)).replace(day=1)
    folder = f"/other/mediawiki_content_current/nlwiki/{month}/xml/bzip2/"
    sums = "".join(f"{hashlib.sha256(content).hexdigest()}  {name}\n" for name, content in parts.items())
    return {folder + name: content for name, content in (parts | {"SHA256SUMS": sums.encode()}).items()}


def interrupt(server, folder):
    whole = server.answer
    server.answer = lambda request: (
        Response(status=503) if "Range" in request.headers else replace(whole(request), cut_at=4_000)
    )
    with pytest.raises(UserError, match="503"):
        download(folder)
    server.answer, server.requests = whole, []


def test_the_monthly_export_is_preferred_and_its_names_stay_in_the_folder(server, tmp_path):
    parts = {"nlwiki-p1p9.xml.bz2": b"one", "nlwiki-p10p19.xml.bz2": b"two", "../outside.xml.bz2": b"three"}
    server.answer = files(export(parts) | {OLD_LAYOUT: CONTENT, PROPERTIES: b"ids"})
    assert download(tmp_path) == [b"one", b"two", b"ids"]


def test_a_download_resumes_where_it_stopped(server, tmp_path):
    interrupt(server, tmp_path)
    assert download(tmp_path) == [CONTENT]
    assert server.requests[0].headers["Range"] == "bytes=3999-"


def test_a_line_that_keeps_dropping_gets_there(server, tmp_path):
    whole = server.answer
    server.answer = lambda request: replace(whole(request), cut_at=700)
    assert download(tmp_path) == [CONTENT]


def test_a_dump_that_changed_meanwhile_is_not_spliced(server, tmp_path):
    interrupt(server, tmp_path)
    server.answer = files({OLD_LAYOUT: b"newer and shorter"})
    assert download(tmp_path) == [b"newer and shorter"]


def test_a_damaged_part_is_refused_and_fetched_anew(server, tmp_path):
    contents = export({"part.xml.bz2": CONTENT})
    server.answer = files(contents | {next(iter(contents)): CONTENT[::-1]})
    with pytest.raises(UserError, match="checksum"):
        download(tmp_path)
    server.answer = files(contents)
    assert download(tmp_path) == [CONTENT]


def test_a_language_without_a_dump_leaves_nothing(server, tmp_path):
    server.answer = in_turn(Response(status=404))
    with pytest.raises(UserError, match="Check the language"):
        download(tmp_path / "dump")
    assert not list(tmp_path.iterdir())
