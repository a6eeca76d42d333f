import subprocess
import sys

import pytest

from benchmark import read_links, score
from benchmark.comparison import Comparison
from benchmark.formats.jsonl import write_jsonl
from linkers.errors import UserError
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
    [((RIGHT, "fuzzy"), "are overlap, exact"), (([RIGHT, WRONG],), "as a dict"), (({},), "no run")],
)
def test_a_slip_is_named(arguments, message):
    with pytest.raises(UserError, match=message):
        score(GOLD, *arguments)


def test_importing_the_package_loads_no_numpy():
    subprocess.run([sys.executable, "-c", "import benchmark, sys; assert 'numpy' not in sys.modules"], check=True)


def test_links_from_a_file_show_as_a_table(tmp_path):
    with (tmp_path / "gold.jsonl").open("wb") as file:
        write_jsonl(GOLD, file)
    assert "<td>Minister Smit</td>" in read_links(tmp_path / "gold.jsonl", gold=True)._repr_html_()
