import pytest

from linkers.debate import Debate, Speaker, Speech
from linkers.errors import UserError
from linkers.links import Entity, EntityType
from linkers.systems import Resources, build_linker

ANCHORS = """mention|entity|count
Georgia|Georgia (country)|6
Georgia|Georgia (U.S. state)|4
European Commission|European Commission|1
"""
CONTEXTS = """mention|entity|context
Georgia|Georgia (country)|the border between @ and Armenia is closed
Georgia|Georgia (U.S. state)|Peach farmers in @ grow peanuts too.
"""
ENTITIES = """entity|description|type|wikidata
Georgia (country)|country in the Caucasus|place|Q230
Germany|country in Europe|place
"""


def debate(*texts, language="en"):
    return Debate("d", tuple(Speech(f"d.{i}", "d", Speaker(), text) for i, text in enumerate(texts)), language=language)


def found(text, links):
    return [(text[link.start : link.end], link.entity and link.entity.uri) for link in links]


@pytest.fixture
def kb(build):
    return build(ANCHORS, CONTEXTS, ENTITIES).path


def test_without_a_knowledge_base_names_are_linked_by_title(models):
    text = "On Thursday the European Commission's report said that Germany spent $3 million in two years."
    [links] = build_linker("generalist", Resources(models=models)).link(debate(text))
    assert found(text, links) == [
        ("European Commission", "https://en.wikipedia.org/wiki/European_Commission"),
        ("Germany", "https://en.wikipedia.org/wiki/Germany"),
    ]
    assert [link.entity.type for link in links] == [EntityType.ORGANISATION, EntityType.PLACE]


def test_the_prior_decides_unless_the_context_outweighs_it(models, kb):
    speeches = debate("We visited Georgia last year.", "Peach farmers in Georgia grow peanuts.")
    [[by_prior], [by_context]] = build_linker("generalist", Resources(kb=kb, models=models)).link(speeches)
    country = Entity(
        "https://en.wikipedia.org/wiki/Georgia_(country)",
        "Georgia (country)",
        EntityType.PLACE,
        ("http://www.wikidata.org/entity/Q230",),
        "country in the Caucasus",
    )
    assert (by_prior.entity, by_prior.system) == (country, "generalist")
    assert by_prior.score == pytest.approx(0.6, abs=0.03)
    assert "60% of its links" in by_prior.reason
    assert (by_context.entity.label, by_context.entity.type) == ("Georgia (U.S. state)", EntityType.PLACE)
    assert by_context.contenders == (country,)
    assert "outweigh Georgia (country)" in by_context.reason


def test_a_name_that_is_neither_anchor_nor_title_is_nil(models, kb):
    text = "Germany sells more cars than France."
    [links] = build_linker("generalist", Resources(kb=kb, models=models)).link(debate(text))
    assert found(text, links) == [("Germany", "https://en.wikipedia.org/wiki/Germany"), ("France", None)]
    assert not links[1].abstains


def test_a_knowledge_base_of_another_language_is_not_used(models, kb):
    told = []
    linker = build_linker("generalist", Resources(kb=kb, models=models, tell=told.append))
    text = "Wij hebben dinsdag in Rotterdam over de haven gesproken."
    for _ in range(2):
        [links] = linker.link(debate(text, language="nl"))
        assert found(text, links) == [("Rotterdam", "https://nl.wikipedia.org/wiki/Rotterdam")]
    assert told == ["The knowledge base test.kb is for the language 'en', so debates in 'nl' are linked by title."]


@pytest.mark.parametrize(
    ("language", "message"), [("", "--language"), ("fy", "no spaCy model for the language 'fy'"), ("Dutch", "code")]
)
def test_a_language_without_a_model_is_refused(language, message):
    with pytest.raises(UserError, match=message):
        build_linker("generalist", Resources()).link(debate("Goeie.", language=language))
