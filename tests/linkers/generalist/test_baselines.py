import pytest

from linkers.errors import UserError
from linkers.links import Entity, Link, LinkedSpeech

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
