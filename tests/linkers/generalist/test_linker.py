import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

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
ODD_WORDS = [
    "İZMİR",
    "STRAßE",
    "ǅ",
    "France's",
    "U.S.",
    "the",
    "of",
    ",",
    ".",
    "\n",
    "北京",
    "🙂",
    "A-",
    "_X",
    "(Ada",
    "'t",
    "@",
]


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
    assert "60% of this name's links" in by_prior.reason
    assert (by_context.entity.label, by_context.entity.type) == ("Georgia (U.S. state)", EntityType.PLACE)
    assert by_context.contenders == (country,)
    assert "the words around it fit" in by_context.reason


def test_a_name_that_is_neither_anchor_nor_title_is_nil(models, kb):
    text = "Germany sells more cars than Zorbia."
    [links] = build_linker("generalist", Resources(kb=kb, models=models)).link(debate(text))
    assert found(text, links) == [("Germany", "https://en.wikipedia.org/wiki/Germany"), ("Zorbia", None)]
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
    ("language", "message"), [("", "--language"), ("fy", "no spaCy model for the language 'fy'"), ("Elvish", "code")]
)
def test_a_language_without_a_model_is_refused(language, message):
    with pytest.raises(UserError, match=message):
        build_linker("generalist", Resources()).link(debate("Goeie.", language=language))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Voorzitter. Ik dank de informateurs. Dank u wel, Voorzitter.", []),
        ("De Kamer stelt op Dinsdag Kamervragen aan de Minister.", []),
        ("Wij steunen de motie-Visser, net als de andere EU-landen.", ["Visser", "EU"]),
        ("Het amendement van de leden Visser/Smit gaat naar de Eerste Kamer.", ["Visser", "Smit", "Eerste Kamer"]),
        ("Wij houden ons aan het Kust- en Duinpact.", ["Kust- en Duinpact"]),
        ("Tuvalu zinkt. Ook Trinidad en Tobago wacht op hulp.", ["Tuvalu", "Trinidad en Tobago"]),
        ("Gisteren sprak ik met Eurocommissaris Brouwer.", ["Brouwer"]),
    ],
)
def test_only_names_are_linked_in_a_dutch_debate(link, text, names):
    assert [words for words, _ in link("generalist", None, text, language="nl")] == names


def test_a_country_is_linked_though_the_knowledge_base_lacks_it(link, build):
    assert link("generalist", build(ANCHORS), "Burkina Faso agreed.") == [("Burkina Faso", "Burkina Faso")]


def test_a_known_name_is_found_whatever_its_punctuation(link, build):
    kb = build("mention|entity|count\nSt Orla|St. Orla|1\nFriends of the Eel|Friends of the Eel|1")
    assert link("generalist", kb, "We asked Friends of the Eel about St. Orla.") == [
        ("Friends of the Eel", "Friends of the Eel"),
        ("St. Orla", "St. Orla"),
    ]


def test_capitals_are_read_as_the_document_or_the_knowledge_base_spells_them(link, build):
    kb = build("mention|entity|count\nPerth|Perth|1\nWill|Will (band)|1\nUS|United States|1")
    found = link("generalist", kb, "PERTH WILL HELP US", "The town will help us, says the US.")
    assert found[0] == ("PERTH", "Perth")
    assert "Will (band)" not in dict(found).values()
    assert found[-1] == ("US", "United States")


def test_a_known_acronym_keeps_its_capitals(link, build):
    kb = build("mention|entity|count\nNice|Nice|9\nNICE|NICE (institute)|1")
    assert link("generalist", kb, "We asked NICE about it.") == [("NICE", "NICE (institute)")]


def test_a_surname_follows_its_full_name_in_the_same_debate_only(link, build):
    kb = build("mention|entity|count\nAnna Marsh|Anna Marsh|1\nMarsh|Marsh (company)|9")
    first, second = "Yesterday I spoke to Anna Marsh.", "I think that Marsh is right."
    assert link("generalist", kb, first, second)[-1] == ("Marsh", "Anna Marsh")
    assert link("generalist", kb, second) == [("Marsh", "Marsh (company)")]
    assert link("generalist", kb, first.replace("Anna", "Peter"), second)[-1] == ("Marsh", None)


@given(st.lists(st.lists(st.sampled_from(ODD_WORDS), max_size=12).map(" ".join), max_size=3))
@settings(max_examples=60)
def test_links_lie_in_their_text_and_do_not_overlap(models, texts):
    for text, links in zip(
        texts, build_linker("generalist", Resources(models=models)).link(debate(*texts)), strict=True
    ):
        bounds = [0, *(offset for link in links for offset in (link.start, link.end)), len(text)]
        assert bounds == sorted(bounds)
        assert all(text[link.start : link.end].strip() for link in links)
