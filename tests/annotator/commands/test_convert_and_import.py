import json

import pytest

from benchmark.formats import read_links
from tests.benchmark.formats.examples import RUN, TEXT, written


@pytest.fixture
def gold(tmp_path):
    (path := tmp_path / "coast.jsonl").write_bytes(written("jsonl"))
    return path


@pytest.fixture
def offsets(tmp_path):
    (path := tmp_path / "parties.tsv").write_bytes(written("neleval", RUN, gold=False))
    return path


def test_convert_names_what_is_lost_and_overwrites_nothing(tellers, gold, tmp_path):
    result = tellers("convert", gold, "--gold", "--to", "NIF", "--out", out := tmp_path / "coast.ttl")
    assert "NIF cannot hold: phrases judged not to be a mention (1)" in result.stderr
    assert read_links(out)[0].text == TEXT
    assert "exists already" in tellers("convert", gold, "--to", "csv", "--out", out, status=1).stderr


def test_a_run_without_text_takes_it_from_the_gold(tellers, gold, offsets):
    assert "needs the text" in tellers("convert", offsets, "--to", "nif", status=1).stderr
    assert 'nif:anchorOf "Smit"' in tellers("convert", offsets, "--to", "nif", "--text", gold).stdout
    task, _ = json.loads(tellers("convert", gold, offsets, "--gold", "--to", "label-studio").stdout)
    assert task["predictions"][0]["model_version"] == "parties"


def test_a_benchmark_goes_in_out_and_in_again(tellers, gold, offsets, tmp_path):
    assert "coast, release 1" in tellers("import", gold).stdout
    second = tellers("import", offsets, "--into", "coast").stdout
    assert "Since release 1: The run parties added" in second
    tellers("export", "coast", "--out", folder := tmp_path / "release")
    assert tellers("import", folder, "--name", "copy").stdout == second.replace("coast,", "copy,")
    exported = tellers("export", "copy", "--format", "conll", "--out", tmp_path / "conll")
    assert "runs/parties.conll cannot hold: " in exported.stderr
