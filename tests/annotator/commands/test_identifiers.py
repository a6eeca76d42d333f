"""Fillers and kinds of identifier, through the real program."""

import json
from pathlib import Path

import pytest

FILES = Path(__file__).parents[3] / "fixtures" / "identifiers"


def f1(tellers, gold, run, *options):
    return json.loads(tellers("score", FILES / gold, FILES / run, "--json", *options).stdout)["runs"][0]["f1"]


@pytest.mark.parametrize(
    ("gold", "run", "expected"),
    [("gold-NA.csv", "swapped.csv", 0), ("gold.jsonl", "run-NA.csv", 1), ("gold.jsonl", "run-titles.tsv", 1)],
)
def test_the_right_score(tellers, gold, run, expected):
    assert f1(tellers, gold, run) == expected


def test_wikidata_ids_need_a_knowledge_base_against_addresses(tellers, tmp_path):
    gold, run, kb = FILES / "gold.jsonl", FILES / "run-wikidata.tsv", tmp_path / "en.kb"
    (tmp_path / "anchors.csv").write_text("mention,entity,count,wikidata\nBrussels,European Union,3,Q458\n")
    tellers("kb", "build", tmp_path / "anchors.csv", "--language", "en", "--out", kb)
    for command in ("score", "import"):
        assert "it has Wikidata ids" in tellers(command, gold, run, status=1).stderr
    assert f1(tellers, gold, run, "--kb", kb) == pytest.approx(2 / 3, abs=1e-3)
    assert f1(tellers, run, "run-titles.tsv", "--kb", kb) == pytest.approx(2 / 3, abs=1e-3)
    tellers("import", gold, run, "--kb", kb, "--name", "coast")
    tellers("export", "coast", "--out", tmp_path / "out")
    [kept] = (tmp_path / "out").rglob("run-wikidata.jsonl")
    assert f1(tellers, gold, kept) == pytest.approx(2 / 3, abs=1e-3)


def test_a_register_with_fillers_gives_the_same_links(tellers):
    clean, filled = (
        tellers("link", FILES / "conv.csv", "--register", FILES / register).stdout
        for register in ("register.csv", "register-NA.csv")
    )
    assert filled == clean
    assert "urn:example:terpwal" in clean


def test_speakers_with_a_filler_for_a_uri_stay_two_people(tellers):
    speeches = map(json.loads, tellers("link", FILES / "conv-NA.csv").stdout.splitlines())
    uris = {link["uri"] for speech in speeches for link in speech["links"]}
    assert len(uris) == 2
    assert "NA" not in uris
