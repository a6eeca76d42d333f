import hashlib
import json
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

import pytest

from annotator.commands import export, release
from annotator.results.exports import export_release, whole_release, write_folder
from annotator.results.releases import find_release, make_release, open_release
from benchmark.formats.jsonl import read_jsonl
from benchmark.formats.reading import parse_links
from benchmark.scoring.report import LinkSet, score_runs
from linkers.errors import UserError
from linkers.links import Link
from tests.annotator.results.conftest import COAST, OXMOOR, SMIT, speeches


def figures(release):
    opened = open_release(release)
    runs = [LinkSet(name, name, run) for name, run in opened.runs.items()]
    report = score_runs(LinkSet("gold", "gold", opened.gold), runs, with_orders=True)
    return {score.name: score.overall for score in report.scores}


def test_a_release_stays_as_it_was_when_the_gold_moves_on(project, settle):
    first = make_release(project, None)
    before = figures(first)
    settle(speeches=speeches(SMIT))
    second = make_release(project, None)
    assert (first.number, second.number) == (1, 2)
    assert first.checksum != second.checksum
    assert figures(find_release(project, 1)) == before != figures(find_release(project, None))
    assert before["members,generalist"] == (3, 0, 0, 0)


@pytest.mark.parametrize(("format", "suffix"), [("nif", ".ttl"), ("neleval", ".tsv"), ("webanno", ".tsv")])
def test_a_format_with_one_span_gets_the_gold_on_phrases_and_on_bare_names(project, settle, format, suffix):
    with_names = f"gold-bare-names{suffix}"
    assert with_names not in export_release(make_release(project, None), format).files
    settle(speeches=speeches(replace(SMIT, name_span=(9, 13)), COAST))
    files = export_release(make_release(project, None), format).files
    for path, start in ((f"gold{suffix}", 0), (with_names, 9)):
        [speech] = parse_links(files[path], path, gold=True)
        assert [(link.start, link.end) for link in speech.links] == [(start, 13), (27, 38)]
    assert f'{with_names} has "Smit"' in files["README.txt"].decode()


def test_the_same_gold_makes_no_second_release(project, settle):
    assert make_release(project, None) == make_release(project, None)
    settle(left_out=["Scene 2 (Tides): its independent round is still open"])
    assert make_release(project, None).number == 2


@pytest.mark.parametrize(
    ("gold", "cause"), [([], "no scene is settled"), (speeches(Link(0, 13, None)), "nothing to score")]
)
def test_a_release_needs_something_to_score(project, settle, gold, cause):
    settle(speeches=gold)
    with pytest.raises(UserError, match=cause):
        make_release(project, None)
    assert not project.releases.exists()


def test_a_missing_release_is_named(project):
    with pytest.raises(UserError, match="no release yet"):
        find_release(project, None)
    make_release(project, None)
    with pytest.raises(UserError, match=r"no release 4\. Its latest is 1"):
        find_release(project, 4)


def test_an_export_holds_the_gold_and_can_be_checked(project, tmp_path):
    release = make_release(project, None)
    write_folder(whole_release(release), tmp_path)
    assert read_jsonl(tmp_path / "gold.jsonl") == speeches(SMIT, COAST, OXMOOR)
    sums = (tmp_path / "SHA256SUMS").read_bytes()
    assert hashlib.sha256(sums).hexdigest() == release.checksum
    assert sums.decode().splitlines() == [
        f"{hashlib.sha256((tmp_path / path).read_bytes()).hexdigest()}  {path}"
        for path in (
            *("CARD.md", "README.md", "answers/annotator-1.jsonl", "answers/annotator-2.jsonl"),
            *("data/test.jsonl", "gold.jsonl", "guidelines.md"),
            *("provenance.json", "runs/generalist.jsonl", "runs/members.jsonl", "sample.csv", "text.jsonl"),
        )
    ]
    assert "model-labelled" not in (tmp_path / "README.txt").read_text()


def test_an_export_overwrites_nothing(project, tmp_path):
    (tmp_path / "gold.jsonl").write_text("mine")
    with pytest.raises(UserError, match="not empty"):
        write_folder(whole_release(make_release(project, None)), tmp_path)
    assert (tmp_path / "gold.jsonl").read_text() == "mine"


def test_a_full_disk_leaves_no_part_of_an_export(project, tmp_path, monkeypatch):
    def write_bytes(path, content):
        path.touch()
        if path.name == "SHA256SUMS":
            raise OSError("No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_bytes)
    with pytest.raises(OSError, match="No space"):
        write_folder(whole_release(make_release(project, None)), tmp_path)
    assert not list(tmp_path.iterdir())


def test_the_commands_say_what_is_left_out_and_who_labelled(project, settle, tmp_path, capsys):
    settle(model_labelled=True, left_out=["Scene 2 (Tides): still open"], failed_systems=["parties"])
    release.add_arguments(parser := ArgumentParser())
    release.run(parser.parse_args([project.name]))
    printed = capsys.readouterr().out
    for words in (f"{project.name}, release 1", "model-labelled", "Scene 2 (Tides): still open", "system parties"):
        assert words in printed
    export.run(Namespace(project=str(project.pk), release=None, format=None, out=tmp_path / "new" / "folder"))
    gold, *_, readme = map(Path, capsys.readouterr().out.splitlines())
    assert readme.read_text().startswith(printed)
    assert {link["system"] for link in json.loads(gold.read_text())["links"]} == {"model-labelled"}
