"""Releases, scores and the explorer give what the pages and commands give."""

import csv
import gc
import io
import json
import zipfile

import pytest
from django.test import Client

from tests.ferry_debate import PENHALLOW


@pytest.fixture
def browser(owner):
    browser = Client()
    browser.force_login(owner.user)
    return browser


def jsonl(is_right):
    """Twelve debates, which is enough for intervals."""
    links = ([{"start": 0, "end": 3, "uri": "urn:ada" if is_right(n) else "urn:eve"}] for n in range(12))
    lines = ({"id": f"s{n}", "debate": f"d{n}", "text": "Ada spoke.", "links": each} for n, each in enumerate(links))
    return "\n".join(map(json.dumps, lines)).encode()


def test_a_release_leaves_in_every_format(owner, release, browser):
    assert owner("POST", release.rpartition("/")[0]) == owner("GET", release)  # nothing has changed
    for file in ("gold.jsonl", "runs/members.jsonl"):
        assert owner("GET", f"{release}/{file}") == browser.get(f"{release}/{file}").getvalue()
    for format in owner.items("/formats"):
        archive = zipfile.ZipFile(io.BytesIO(owner("GET", f"{release}/formats/{format['name']}.zip")))
        assert len(archive.namelist()) > 1
    assert "Choose from" in owner.refusal("GET", f"{release}/formats/docx.zip")


def test_a_releases_zip_is_imported_whole(owner, release):
    copy = owner.upload("/imports", gold=("all.zip", owner("GET", f"{release}/all.zip"))).json()["release"]
    assert copy["checksum"] == owner("GET", release)["checksum"]
    assert owner.upload("/imports", gold=("gold.jsonl", b"{")).json()["detail"].startswith("gold.jsonl")


def test_the_server_scores_without_pausing_the_collector(owner, release, browser, monkeypatch):
    """The collector is the whole process's, so a pause would hold for every other request's thread too."""
    monkeypatch.setattr(gc, "disable", lambda: pytest.fail("the collector was paused"))
    project, run = release.partition("/releases")[0], owner("GET", f"{release}/runs/members.jsonl")
    assert owner("GET", f"{release}/scores")["runs"]
    assert browser.get(f"{project}/dashboard/").status_code == 200
    assert owner.upload(f"{project}/outputs", file=("mine.jsonl", run)).status_code == 200


def test_scores_are_those_of_the_command(owner, tellers, tmp_path):
    files = {"gold": jsonl(lambda n: True), "good": jsonl(lambda n: n > 2), "poor": jsonl(lambda n: n < 2)}
    gold, good, poor = ((f"{name}.jsonl", content) for name, content in files.items())
    project = f"/projects/{owner.upload('/imports', gold=gold).json()['release']['project_id']}"
    assert "no runs" in owner.refusal("GET", f"{project}/releases/1/scores")
    assert owner.upload(f"{project}/releases/runs", runs=[good, poor]).json()["release"]["number"] == 2

    for name, content in files.items():
        (tmp_path / f"{name}.jsonl").write_bytes(content)
    paths = [tmp_path / f"{name}.jsonl" for name in files]
    printed = json.loads(tellers("score", *paths, "--orders", "--significance", "--json").stdout)
    scores = owner("GET", f"{project}/releases/2/scores")
    assert {key: scores[key] for key in printed} == printed
    low, high = scores["runs"][0]["intervals"]["f1"]
    assert low < scores["runs"][0]["f1"] == 0.75 < high
    difference = owner("GET", f"{project}/releases/2/comparison", run="good", other="poor")
    assert difference["f1_difference"] == pytest.approx(7 / 12)


def test_a_ratio_that_is_only_known_as_a_range_is_one_in_every_download(owner):
    ada, stray = {"start": 0, "end": 3, "uri": "urn:ada", "type": "person"}, {"start": 4, "end": 9, "uri": "urn:eve"}
    gold, run = (
        (f"{name}.jsonl", json.dumps({"id": "s", "text": "Ada spoke.", "links": links}).encode())
        for name, links in {"gold": [ada], "run": [ada, stray]}.items()
    )
    project = owner.upload("/imports", gold=gold, runs=[run]).json()["release"]["project_id"]
    release = f"/projects/{project}/releases/1"

    persons = owner("GET", f"{release}/scores")["runs"][0]["by_type"]["person"]
    assert (persons["precision"], persons["precision_range"], persons["recall"]) == (None, [0.5, 1], 1)
    table = owner("GET", f"{release}/tables/type.csv", ratio="precision").decode("utf-8-sig")
    row = next(csv.DictReader(io.StringIO(table)))
    assert [float(row[column] or -1) for column in ("run", "run at least", "run at most")] == [-1, 0.5, 1]
    assert b"0.500--1.000" in owner("GET", f"{release}/tables/type.tex", ratio="precision")


def test_tables_and_the_figure_are_the_dashboards(owner, release, browser):
    for file in ("tables/scores.csv", "tables/errors.tex", "figure.svg"):
        page = browser.get(f"{release}/dashboard/{file}", {"measure": "exact"})
        assert owner("GET", f"{release}/{file}", measure="exact") == page.content


@pytest.mark.parametrize("query", [{"measure": "best"}, {"system": "nobody"}, {"nil": "maybe"}, {"systems": "members"}])
def test_a_mistaken_choice_gives_no_scores(owner, release, query):
    assert next(iter(query)) in owner.refusal("GET", f"{release}/scores", **query)


def test_a_corpus_run_is_cancelled_and_resumed(owner, corpus, work):
    run = f"/corpus-runs/{owner('POST', '/corpus-runs')['id']}"
    assert owner("POST", f"{run}/cancel")["linking"]["status"] == "cancelled"
    work()
    assert owner("GET", f"{run}/mentions")["linked_debates"] == 0
    assert owner("POST", f"{run}/resume")["is_active"]
    work()
    [state] = owner.items("/corpus-runs")
    assert (state["is_active"], state["linking"]["done"], state["indexing"]["status"]) == (False, 2, "finished")


def test_the_explorers_views_add_up(owner, corpus_run):
    [found] = owner.items(f"{corpus_run}/search", q="penhal")
    lines = owner("GET", f"{corpus_run}/mentions", entity=PENHALLOW)
    assert found["count"] == lines["count"] > 2
    assert lines["system"] == "members-then-parties"
    assert owner.items(f"{corpus_run}/mentions", entity=PENHALLOW, limit=1, offset=2) == lines["items"][2:3]
    for view in ("timeline", "speakers", "parties", "wordings", "entities"):
        assert sum(row["count"] for row in owner.items(f"{corpus_run}/{view}", entity=PENHALLOW)) == lines["count"]
    table = owner("GET", f"{corpus_run}/files/mentions.csv", entity=PENHALLOW).decode("utf-8-sig")
    assert [row["mention"] for row in csv.DictReader(io.StringIO(table))] == [line["text"] for line in lines["items"]]


def test_an_edge_opens_its_lines(owner, corpus_run):
    edge = next(edge for edge in owner.items(f"{corpus_run}/graph") if edge["interruptions"])
    ends = {"speaker": edge["source"]["key"], "entity": edge["target"]["key"], "by": "person"}
    assert owner("GET", f"{corpus_run}/mentions", **ends)["count"] == edge["replies"] + edge["others"]
    assert owner("GET", f"{corpus_run}/interruptions", **ends)["count"] == edge["interruptions"]


def test_a_mistaken_selection_is_named(owner, corpus_run):
    assert "cannot be read" in owner.refusal("GET", f"{corpus_run}/mentions", start="soon")
    assert "no parameter 'partie'" in owner.refusal("GET", f"{corpus_run}/mentions", partie="Daylight")
    assert "narrowed only by" in owner.refusal("GET", f"{corpus_run}/interruptions", only="questions")
    unknown = owner.send("GET", f"{corpus_run}/mentions", entity="urn:nobody")
    assert (unknown.status_code, "urn:nobody" in unknown.json()["detail"]) == (404, True)
