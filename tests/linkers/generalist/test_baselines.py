import pytest

from benchmark.formats import read_links
from linkers.errors import UserError
from linkers.generalist.kb.build import build_kb
from linkers.links import Entity, Link, LinkedSpeech
from tests.speed._linking import linker, run, scores

ANCHORS = "mention|entity|count\nGeorgia|Georgia (country)|6\nGeorgia|Georgia (U.S. state)|4"
CONTEXTS = """mention|entity|context
Georgia|Georgia (country)|the border between @ and Armenia is closed
Georgia|Georgia (U.S. state)|Peach farmers in @ grow peanuts too.
"""
TEXT = "Peach farmers in Georgia grow peanuts for the European Commission's two kitchens on Thursday."
GOLD = [LinkedSpeech("s", "Georgia", (Link(0, 7, Entity("https://en.wikipedia.org/wiki/Georgia_(song)")),))] * 20


@pytest.mark.parametrize(
    ("system", "georgia", "commission"),
    [
        ("titles", "Georgia", "European Commission"),
        ("prior", "Georgia (country)", None),
        ("context", "Georgia (U.S. state)", None),
    ],
)
def test_each_baseline_knows_more_and_none_counts_gold(link, build, system, georgia, commission):
    found = link(system, build(ANCHORS, CONTEXTS, gold=GOLD), TEXT)
    assert found[-2:] == [("Georgia", georgia), ("European Commission", commission)]


def test_gold_is_the_prior_where_there_is_nothing_else(link, build):
    assert ("Georgia", "Georgia (song)") in link("prior", build(gold=GOLD), TEXT)


@pytest.mark.parametrize("system", ["prior", "context", "phrases"])
def test_a_missing_or_foreign_knowledge_base_is_refused(link, build, system):
    with pytest.raises(UserError, match="needs a knowledge base"):
        link(system, None, TEXT)
    with pytest.raises(UserError, match="is for the language 'en', but debate d is in 'nl'"):
        link(system, build(ANCHORS), TEXT, language="nl")


def test_the_context_baseline_scores_as_in_the_lab(data, models, tmp_path):
    lab = data / "linking" / "aida-lab"
    build_kb([lab / "kb.tsv.bz2", lab / "contexts.tsv.bz2"], "en", tmp_path / "lab.kb")
    gold = read_links(lab / "ner-dev.tsv.bz2", gold=True)
    found = scores(run(linker("context", tmp_path / "lab.kb"), gold, "en"), gold)
    assert (found["spans"][2], found["links"][2]) == pytest.approx((81.0, 62.9), abs=1)
