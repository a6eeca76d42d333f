"""A score shows that its system learned from the text, by every way that a score is seen."""

import json
from dataclasses import replace
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.urls import reverse
from lxml import html

from annotator.api.tokens import make_token
from annotator.corpus import models
from annotator.corpus.corpus_runs import start_corpus_run
from annotator.corpus.loading import create_load, perform_load
from annotator.corpus.runs import perform_run, run_links
from annotator.results.exports import export_release
from annotator.results.releases import files_of, make_release
from benchmark.comparison import Comparison
from benchmark.formats.jsonl import write_jsonl
from benchmark.releases.file_names import CARD
from benchmark.scoring.report import LinkSet, score_runs
from linkers.generalist.kb.build import build_kb
from linkers.links import Learned, Link
from linkers.parallel import linking
from tests.annotator.results.conftest import COAST, OXMOOR, SMIT, SPEECH
from tests.ferry_debate import write_debate

REMARK = "(learned from this text)"
IN_AN_ORDER = "(one of its systems learned from this text)"


def debates(*links, learned=0, mark=Learned.YES, count=12):
    """The links of the first `learned` debates are marked."""
    marked = tuple(replace(link, learned=mark) for link in links)
    return [replace(SPEECH, id=f"s{n}", debate=f"d{n}", links=marked if n < learned else links) for n in range(count)]


def compared(count=12, **runs):
    gold = LinkSet("gold", "gold", debates(SMIT, COAST, OXMOOR, count=count))
    return Comparison(score_runs(gold, [LinkSet(name, name, run) for name, run in runs.items()], with_orders=True))


def test_from_the_knowledge_base_to_the_commands_tables_and_json(tellers, tmp_path):
    gold, table, kb, run, plain = (
        tmp_path / name for name in ("g.jsonl", "g.csv", "g.kb", "ours.jsonl", "plain.jsonl")
    )
    for file, speeches in (gold, debates(SMIT, COAST, OXMOOR)), (plain, debates(COAST)):
        with file.open("wb") as out:
            write_jsonl(speeches, out)
    tellers("convert", gold, "--to", "csv", "--out", table)
    tellers("kb", "build", table, "--language", "en", "--out", kb)
    run.write_text(tellers("link", gold, "--system", "generalist", "--kb", kb).stdout)

    scored = json.loads(tellers("score", gold, run, plain, "--orders", "--json").stdout)
    learned = {row["name"]: row["learned_from_text"] for row in scored["runs"]}
    whole = {"share": 1.0, "is_certain": True}
    assert learned == {"ours": whole, "plain": None, "ours,plain": whole, "plain,ours": whole}
    assert all(row["learned_from_text"] == whole for row in scored["references"])
    assert scored["runs"][0]["f1"] > scored["runs"][1]["f1"] and scored["best"] == "plain"
    printed = tellers("score", gold, run, plain, "--orders").stdout
    assert f"plain,ours {IN_AN_ORDER}" in printed and "Best: ours" not in printed


@pytest.mark.parametrize(
    ("learned", "mark", "label", "best"),
    [
        (0, Learned.YES, "a", "a"),
        (2, Learned.YES, "a (learned from 2% of this text)", "a"),
        (34, Learned.YES, "a (learned from 34% of this text)", "b"),
        (100, Learned.MAYBE, "a (may have learned from this text)", "b"),
    ],
)
def test_a_run_can_be_the_best_only_if_it_learned_next_to_nothing(learned, mark, label, best):
    run = debates(SMIT, COAST, OXMOOR, learned=learned, mark=mark, count=100)
    comparison = compared(100, a=run, b=debates(SMIT, count=100))
    assert (comparison.report.singles[0].label, comparison.best.name) == (label, best)


def test_learned_text_that_is_not_scored_does_not_count():
    run = debates(SMIT, count=12) + debates(SMIT, learned=20, count=20)[12:]
    assert compared(a=run).best.label == "a"


@pytest.mark.parametrize("others", [0, 6])
def test_the_best_order_its_lead_and_its_tests_are_among_the_fair_runs(others):
    idle = {f"idle{n}": debates(SMIT) for n in range(others)}
    comparison = compared(a=debates(SMIT, COAST, OXMOOR, learned=12), b=debates(SMIT), c=debates(COAST), **idle)
    assert "a" not in comparison.best.runs and comparison.best.overall.f1 == pytest.approx(0.8)
    assert comparison.cross_validated.f1 == pytest.approx(0.8)
    assert comparison.lead.gain == pytest.approx(0.3)
    assert not any("a" in (pair.one.name, pair.other.name) for pair in comparison.pairs)


@pytest.fixture
def released(client, owner, project, settle):
    def released(**runs):
        settle(speeches=debates(SMIT, COAST, OXMOOR), runs=runs, independent={})
        client.force_login(owner)
        return make_release(project, None)

    return released


def dashboard(client, project):
    return html.fromstring(client.get(reverse("release-dashboard", args=(project.pk, 1))).content).text_content()


def test_a_release_shows_it_on_the_dashboard_in_the_api_in_downloads_and_on_the_card(client, owner, project, released):
    release = released(members=debates(SMIT), generalist=debates(SMIT, COAST, OXMOOR, learned=12))
    page = dashboard(client, project)
    assert "generalist learned from this text, so its figures here do not measure it." in page
    assert "Best: members" in page and f"members → generalist {IN_AN_ORDER}" in page

    def api(path):
        headers = {"Authorization": f"Bearer {make_token(owner, path)}"}
        return client.get(f"/api/projects/{project.pk}/releases/1/{path}", headers=headers)

    scores = api("scores").json()
    assert (scores["best"], scores["runs"][1]["learned_from_text"]["share"]) == ("members", 1)
    for download in "tables/scores.csv", "tables/errors.tex", "tables/type.csv", "figure.svg":
        assert "learned from this text" in api(download).getvalue().decode(), download
    pair = api("comparison?run=generalist&other=members")
    assert pair.json()["learned_from_text"] == [{"share": 1, "is_certain": True}, None]
    assert pair.json()["significant"] is None
    tried = client.get(reverse("release-dashboard", args=(project.pk, 1)), {"order": "members,generalist"})
    assert "This order learned from this text, so it is not ranked." in tried.content.decode()
    assert "generalist learned from this text" in files_of(release)[CARD].decode().replace("`", "")
    assert "learned from" not in export_release(release, "nif").losses["runs/generalist.ttl"]
    assert "learned from" in export_release(release, "neleval").losses["runs/generalist.tsv"]


def test_nothing_is_called_best_if_every_system_learned(client, project, released):
    released(generalist=debates(SMIT, COAST, OXMOOR, learned=12))
    page = dashboard(client, project)
    assert "Best:" not in page and f"generalist {REMARK}" in page


@pytest.fixture
def stored_marks(db, tmp_path, monkeypatch):
    """Store a run whose linker gives these links in every speech; the function that it returns reads the marks."""
    perform_load(create_load([write_debate(tmp_path)], "The ferry"))

    def stored_marks(links, kb=""):
        linker = SimpleNamespace(link=lambda debate: [links for _ in debate.speeches])
        monkeypatch.setattr(linking.LinkerSpec, "build", lambda recipe: linker)
        perform_run(run := start_corpus_run("generalist", [], ""))
        models.Run.objects.filter(pk=run.pk).update(kb=str(kb), is_corpus=False)
        first = models.Speech.objects.first().pk
        return lambda: [link.learned for link in run_links(run, [first])[first]]

    return stored_marks


def test_a_stored_run_keeps_the_mark(stored_marks):
    assert stored_marks([Link(0, 1, None, learned=Learned.YES), Link(1, 2, None)])() == ["yes", ""]


def test_the_upgrade_marks_stored_links_that_may_rest_on_gold(stored_marks, tmp_path):
    (anchors := tmp_path / "anchors.tsv").write_text("mention\tentity\tcount\nOxmoor\tOxmoor\t3\n")
    build_kb([anchors, debates(SMIT)], "en", tmp_path / "gold.kb")
    build_kb([anchors], "en", tmp_path / "plain.kb")
    links = [Link(at, at + 1, None, system) for at, system in enumerate(["generalist", "prior", "members"])]
    runs = [stored_marks(links, tmp_path / name) for name in ("gold.kb", "plain.kb", "gone.kb")]
    migration = import_module("annotator.corpus.migrations.0003_fill_in")
    migration.mark_links_from_unrecorded_gold(apps, SimpleNamespace(connection=connection))
    assert [marks() for marks in runs] == [["maybe", "", ""], ["", "", ""], ["", "", ""]]
