import gc
import subprocess
import sys
from dataclasses import replace

import pytest

from benchmark import read_links, score
from benchmark.comparison import Comparison
from benchmark.formats.jsonl import write_jsonl
from benchmark.releases.contents import Provenance, ReleasedSystem
from benchmark.server import Scores
from linkers.errors import UserError
from linkers.links import Entity, Link
from tests.benchmark.examples import BOS, SMIT, at, debates

GOLD = debates("gold", *[[at("Minister Smit", SMIT)]] * 12).speeches
RIGHT, WRONG = (debates("run", *[[at("Smit", entity)]] * 12).speeches for entity in (SMIT, BOS))


def test_paths_and_speeches_score_alike(tmp_path):
    path = tmp_path / "gold.jsonl"
    with path.open("wb") as file:
        write_jsonl(GOLD, file)
    for gold in (path, str(path), read_links(path, gold=True), iter(GOLD)):
        assert score(gold, RIGHT).scores[0].overall == (12, 0, 0, 0)
    assert score(GOLD, {"a": RIGHT}, "exact").scores[0].overall == (0, 12, 12, 0)


def test_a_report_and_a_comparison_show_as_tables():
    report = score(GOLD, {"<a>": RIGHT, "b": WRONG[1:]}, with_orders=True)
    assert "<tr><td>&lt;a&gt;</td><td>1.000</td><td>1.000</td><td>1.000</td><td>12</td>" in report._repr_html_()
    assert "b: lacks 1 of the gold" in report._repr_html_()
    compared = Comparison(report)._repr_html_()
    assert "<td>1.000 (1.000–1.000)</td>" in compared
    assert "<td>&lt;a&gt; over b</td>" in compared


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((RIGHT, "fuzzy"), "are overlap, exact"),
        (([RIGHT, WRONG],), "as a dict"),
        (({},), "no run"),
        (([*RIGHT, WRONG[0]],), "run: the speech 's0' is listed twice"),
        (([replace(RIGHT[0], links=(Link(13, 9, SMIT),))],), "run, speech 's0': the link at 13-9 is not a span"),
        (([replace(RIGHT[0], links=(Link(9, 99, SMIT),))],), "run, speech 's0': the link at 9-99 is not a span"),
    ],
)
def test_a_slip_is_named(arguments, message):
    with pytest.raises(UserError, match=message):
        score(GOLD, *arguments)
    assert gc.isenabled()


def test_importing_the_package_loads_no_numpy():
    subprocess.run([sys.executable, "-c", "import benchmark, sys; assert 'numpy' not in sys.modules"], check=True)


def test_links_from_a_file_show_as_a_table(tmp_path):
    with (tmp_path / "gold.jsonl").open("wb") as file:
        write_jsonl(GOLD, file)
    assert "<td>Minister Smit</td>" in read_links(tmp_path / "gold.jsonl", gold=True)._repr_html_()


def test_runs_may_be_named_by_numbers():
    assert [each.name for each in score(GOLD, {0.5: RIGHT, 0.9: WRONG}).scores] == ["0.5", "0.9"]


def test_a_releases_own_run_is_scored_as_the_command_scores_it(tmp_path):
    gold, run = tmp_path / "gold.jsonl", tmp_path / "runs/own.jsonl"
    run.parent.mkdir()
    for path, uri in ((gold, "urn:one:smit"), (run, "urn:other:smit")):
        with path.open("wb") as file:
            write_jsonl(debates("", [at("Smit", Entity(uri))]).speeches, file)
    with pytest.raises(UserError, match="cannot be judged"):
        score(gold, run)
    (tmp_path / "provenance.json").write_text(Provenance(systems={"own": ReleasedSystem()}).model_dump_json())
    assert score(gold, run).scores[0].figures().f1 == (0, 1)


def test_a_servers_scores_say_which_system_learned_from_the_text():
    record = {"name": "mine", "precision": 1, "recall": 1, "f1": 1, "learned_from_text": None}
    scores = Scores([record, record | {"name": "theirs", "learned_from_text": {"share": 1.0, "is_certain": True}}])
    assert [row["system"] for row in scores.rows()] == ["mine", "theirs (learned from this text)"]
