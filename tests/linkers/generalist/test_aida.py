"""The builder and the linkers on the real tables and gold of `aida-lab`, which are read once for all these tests."""

import pytest

from benchmark.formats import read_links
from linkers.generalist.kb.build import build_kb
from tests.speed._aida import LAB, TABLES
from tests.speed._linking import linker, run, scores


@pytest.fixture(scope="module")
def dev(data):
    return read_links(LAB / "ner-dev.tsv.bz2", gold=True)


@pytest.fixture(scope="module")
def from_tables(data, tmp_path_factory):
    """The knowledge base, and the builder's last message."""
    kb, told = tmp_path_factory.mktemp("lab") / "lab.kb", []
    build_kb(TABLES, "en", kb, told.append)
    return kb, told[-1]


def test_the_real_tables_are_read_whole(from_tables):
    # Three of its 4,618 entities are disambiguation pages.
    assert "4,615 entities, 21,047 mentions, 1,245 of them with a context model" in from_tables[1]


def test_the_context_baseline_scores_as_in_the_lab(from_tables, dev, models):
    found = scores(run(linker("context", from_tables[0]), dev, "en"), dev)
    assert (found["spans"][2], found["links"][2]) == pytest.approx((81.0, 62.9), abs=1)


def test_the_generalist_reaches_its_target(dev, models, tmp_path):
    build_kb([*TABLES, read_links(LAB / "ner-train.tsv.bz2", gold=True)], "en", tmp_path / "aida.kb", models=models)
    found = scores(run(linker("generalist", tmp_path / "aida.kb"), dev, "en"), dev)
    assert found["spans"][2] >= 94
    assert found["links"][2] >= 80
