"""A release's title, citation and splits, and its folder as Hugging Face's `datasets` loads it."""

import os
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import orjson
import pytest
import yaml
from django.urls import reverse
from lxml import html

from annotator.commands.main import main
from annotator.results.exports import whole_release, write_folder
from annotator.results.imports import import_benchmark
from annotator.results.publishing import set_publication
from annotator.results.releases import make_release
from benchmark.releases.publication import Publication
from benchmark.releases.splits import assign_splits
from linkers.links import Link
from tests.annotator.results.conftest import COAST, NAMESAKE, SMIT, SPEECH

DETAILS = {
    "title": 'Coast: "tide" & {100%',
    "authors": "Öztürk, Ada\r\n\r\nHarbour and Tide Lab",
    "licence": "cc by 4.0",
    "terms": "The minutes are\nin the public domain.",
    "url": "https://example.org/coast",
    "split": "60 / 20 / 20",
}


def debates(numbers, links=lambda n: (SMIT, COAST)):
    return [
        replace(SPEECH, id=f"s{n}", debate=f"d{n}", scene=f"d{n}.1", department="AB"[n % 2], links=links(n))
        for n in numbers
    ]


@pytest.fixture
def release(project, owner, settle):
    def release(numbers):
        runs = {"members": debates(numbers, lambda n: (SMIT,) if n < 5 else (NAMESAKE,)), "other": debates(numbers)}
        gold = debates(numbers, lambda n: (SMIT, COAST, Link(45, 51, None)) if n else ())
        settle(speeches=gold, runs=runs, independent={})
        return make_release(project, owner)

    return release


@pytest.fixture
def published(client, project, owner, release):
    client.force_login(owner)
    assert client.post(reverse("publication", args=[project.pk]), DETAILS).status_code == 302
    return release(range(10))


def test_each_department_is_split_in_the_shares_asked_for():
    splits = assign_splits(debates(range(20)), [60, 20, 20], {})
    for department in (0, 1):
        assert Counter(splits[f"d{n}"] for n in range(department, 20, 2)) == {"train": 6, "dev": 2, "test": 2}
    assert assign_splits(debates(range(20))[::-1], [60, 20, 20], {}) == splits
    assert set(assign_splits(debates(range(3)), [80, 10, 10], {}).values()) == {"train", "dev", "test"}


def test_a_debate_stays_in_its_split_even_after_it_was_left_out(project, published, release):
    first = published.provenance.splits
    set_publication(project, {"split": "10/10/80"})
    release(range(5, 15))
    assert first.items() < release(range(20)).provenance.splits.items()


def test_the_download_says_how_to_cite_it_and_keeps_its_bytes(client, project, published, release, tmp_path):
    files = whole_release(published)
    cff = yaml.safe_load(files["CITATION.cff"])
    assert (cff["title"], cff["license"], cff["version"]) == (DETAILS["title"], "CC-BY-4.0", "1")
    assert cff["authors"] == [{"family-names": "Öztürk", "given-names": "Ada"}, {"name": "Harbour and Tide Lab"}]
    bibtex = files["CITATION.bib"].decode()
    assert "author = {Öztürk, Ada and {Harbour and Tide Lab}}" in bibtex
    assert r'title = {{Coast: "tide" \& \textbraceleft{}100\%}}' in bibtex
    assert "The minutes are in the public domain." in files["CARD.md"].decode()
    assert "@misc{ozturk" in client.get(reverse("release-card", args=[project.pk, 1])).text

    assert release(range(10)) == published
    set_publication(project, {"title": "Another"})
    assert release(range(10)).changes == ["The publication's title changed"]
    assert whole_release(project.releases.get(number=1)) == files

    write_folder(files, tmp_path / "copy")
    copy = import_benchmark(tmp_path / "copy", [], "Copy", None, print)
    assert (copy.checksum, whole_release(copy)["CITATION.bib"]) == (published.checksum, files["CITATION.bib"])
    set_publication(copy.project, {"licence": "MIT"})
    assert make_release(copy.project, None).provenance.splits == published.provenance.splits


@pytest.mark.parametrize(("field", "value"), [("split", "80/20"), ("authors", "Ada, Ben, Cas"), ("url", "here")])
def test_a_bad_value_is_named_and_nothing_is_saved(client, project, owner, field, value):
    client.force_login(owner)
    assert f"For the {field}" in client.post(reverse("publication", args=[project.pk]), DETAILS | {field: value}).text
    assert make_release(project, owner).provenance.publication is None


def test_the_dashboard_scores_each_split(client, project, published):
    base = reverse("release-dashboard", args=[project.pk, 1])
    for split in ("train", "dev", "test"):
        numbers = [int(debate[1:]) for debate, its in published.provenance.splits.items() if its == split]
        page = html.fromstring(client.get(base, {"split": split}).text)
        [right] = page.xpath("//tr[@data-run='members']//a[@data-figure='tp']")
        assert int(right.text) == sum(0 < n < 5 for n in numbers)
        assert f"split={split}" in right.get("href")
        assert f"\n{split},{2 * sum(map(bool, numbers))}," in client.get(base + "tables/splits.csv").getvalue().decode()
    assert "F1 by split" in client.get(base + "breakdown/").text
    assert client.get(base, {"split": "other"}).status_code == 404


def test_the_command_scores_each_split_of_the_download(published, tmp_path, capsys):
    write_folder(whole_release(published), tmp_path)
    command = ["score", str(tmp_path / "gold.jsonl"), str(tmp_path / "runs/members.jsonl"), "--split"]
    for split in ("train", "dev", "test"):
        numbers = [int(debate[1:]) for debate, its in published.provenance.splits.items() if its == split]
        assert main([*command, split, "--json"]) == 0
        printed = capsys.readouterr()
        record = orjson.loads(printed.out)
        overall, right = record["runs"][0], sum(0 < n < 5 for n in numbers)
        assert (record["split"], overall["tp"], overall["fn"]) == (split, right, 2 * sum(map(bool, numbers)) - right)
        assert "left out" not in printed.err
    (tmp_path / "provenance.json").write_text("{}")
    assert main([*command, "dev"]) == 1
    assert "it has no dev split" in capsys.readouterr().err
    (tmp_path / "provenance.json").unlink()
    assert main([*command, "test"]) == 1
    assert "needs the provenance.json" in capsys.readouterr().err


def test_a_download_is_named_after_the_scores_in_it(client, project, published):
    def name(file, **query):
        header = client.get(reverse("release-dashboard", args=[project.pk, 1]) + file, query)["Content-Disposition"]
        return header.partition("-release-1-")[2].rstrip('"')

    assert name("tables/scores.csv") == "overlap-scores.csv"
    assert name("tables/scores.csv", split="test", part="type:person") == "test-overlap-type-person-scores.csv"
    assert name("tables/splits.csv", nil="require", ratio="recall") == "overlap-nil-required-recall-splits.csv"


def test_a_link_to_another_release_keeps_the_measure(client, project, published, release):
    release(range(12))
    page = html.fromstring(client.get(reverse("dashboard", args=[project.pk]), {"nil": "require", "split": "dev"}).text)
    assert page.xpath("//a[.='release 1']/@href") == [f"/projects/{project.pk}/releases/1/dashboard/?nil=require"]


def test_datasets_loads_the_folder_with_its_splits(published, tmp_path):
    write_folder(whole_release(published), tmp_path / "coast")
    program = "import datasets, json, sys; d = datasets.load_dataset(sys.argv[1]); "
    program += "print(json.dumps({split: d[split].to_list() for split in d}, default=str))"
    offline = os.environ | {"HF_HOME": str(tmp_path / "cache"), "HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1"}
    printed = subprocess.check_output([sys.executable, "-c", program, tmp_path / "coast"], env=offline)
    loaded = orjson.loads(printed)
    assert {row["debate"]: split for split in loaded for row in loaded[split]} == published.provenance.splits
    row = next(row for rows in loaded.values() for row in rows if row["id"] == "s1")
    assert (row["text"], row["date"]) == (SPEECH.text, "2012-10-02")
    assert [(link["text"], link["uri"], link["verdict"]) for link in row["links"]] == [
        ("Minister Smit", "urn:smit", "link"),
        ("Coast Party", "urn:coast", "link"),
        ("Oxmoor", None, "nil"),
    ]


def test_the_first_page_of_the_dashboard_does_not_wait_for_learning(client, project, published, monkeypatch):
    monkeypatch.setattr("benchmark.scoring.report.Learner", None)
    assert "Best: " in client.get(reverse("dashboard", args=[project.pk])).text


@pytest.mark.parametrize("split", ["0.6/0.2/0.2", "half", "60/40"])
def test_a_bad_split_is_told_what_is_expected(split):
    with pytest.raises(ValueError, match="three percentages that add up to 100"):
        Publication(split=split)
