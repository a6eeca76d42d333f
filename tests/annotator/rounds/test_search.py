"""The search field finds all that a linker or a profile knows."""

import datetime

import pytest

from annotator.corpus.models import Debate
from annotator.rounds.entity_lookup import EntityLookup
from benchmark.annotation.candidate_order import DebateSpeaker
from linkers import debate
from linkers.debate import Role
from linkers.register import Register
from linkers.register.term import Term
from tests.ferry_debate import PENHALLOW

DAY = datetime.date(2011, 3, 15)
PEOPLE = [
    Term("urn:x:oud", "Joost Oud", role=Role.PRIME_MINISTER, end=datetime.date(2010, 1, 1)),
    Term("urn:x:smit", "Kees Smit", role=Role.PRIME_MINISTER, portfolio="Algemene Zaken", start=DAY.replace(year=2010)),
    Term("urn:x:dam", "Anna Dam", role=Role.MINISTER, portfolio="Buitenlandse Zaken"),
    Term("urn:x:anna-bos", "Anna Bos", role=Role.MEMBER),
    Term("urn:x:wim-bos", "Wim Bos", role=Role.MEMBER),
]


@pytest.fixture
def dutch(project):
    Debate.objects.update(language="nl", parliament="NL")
    lookup = EntityLookup(project)
    lookup.register = Register(PEOPLE)
    return lookup


def test_parties_offices_and_institutions_are_found_by_any_of_their_names(dutch):
    expected = {
        "CDA": "Christen-Democratisch Appèl",
        "pvv": "Partij voor de Vrijheid",
        "minister-president": "Kees Smit",
        "de premier": "Kees Smit",
        "minister van BuZa": "Anna Dam",
        "kabinet": "Kabinet-Rutte I",
        "VWS": "Ministerie van Volksgezondheid, Welzijn en Sport",
        "Amerikaanse": "Verenigde Staten",
        "europese uni": "Europese Unie",
    }
    assert {text: dutch.search(text, DAY, "nl")[0].label for text in expected} == expected
    assert [entity.label for entity in dutch.search("premier", DAY.replace(year=2009), "nl")] == ["Joost Oud"]


def test_a_listed_entity_is_stored_with_all_its_identifiers(dutch):
    [found, *_] = dutch.search("CDA", DAY, "nl")
    assert dutch.resolve(found.uri, DAY) == found
    assert found.same_as == ("http://www.wikidata.org/entity/Q273749",)


@pytest.mark.parametrize(
    ("phrase", "present", "first"),
    [("minister van Buitenlandse Zaken", "urn:x:smit", "Anna Dam"), ("de heer Bos", "urn:x:anna-bos", "Wim Bos")],
)
def test_a_speaker_does_not_come_first_whom_the_words_rule_out(dutch, phrase, present, first):
    speaker = DebateSpeaker(dutch.resolve(present, DAY), "Minister-president, minister van Algemene Zaken", True)
    pooled = [dutch.resolve("urn:x:dam", DAY)] if "minister" in phrase else []
    assert dutch.candidates(phrase, pooled, [speaker], debate.Debate("", (), date=DAY, language="nl"))[0].label == first


def test_a_candidate_of_the_scene_is_found_by_its_name_and_by_its_phrase(ada):
    phrase = ada.project.scenes.get(number=1).phrases.get(**ada.place("Harbour Party"))
    gale = {**phrase.candidates[0], "uri": "urn:x:gale", "label": "Great Gale", "same_as": [], "description": ""}
    phrase.candidates.append(gale)
    phrase.save()
    for text in ("great ga", "Harbour Party"):
        assert "urn:x:gale" in ada.get("search", 1, q=text).json()["results"]
    assert ada.get("search", 1, q="Minister for Transport").json()["results"][0] == PENHALLOW


def test_without_a_knowledge_base_the_page_of_that_title_is_offered_apart(ada):
    found = ada.get("search", 1, q="tidal lagoon").json()
    assert (found["results"], found["titled"]) == ([], "https://en.wikipedia.org/wiki/Tidal_lagoon")
    assert not found["entities"][found["titled"]]["verified"]
