"""Systems that join a project while its people are at work."""

import pytest

from annotator.corpus import models as corpus
from annotator.corpus.runs import perform_run
from annotator.rounds import pools
from annotator.rounds.gold import collect_gold
from annotator.rounds.models import Phrase, Project
from annotator.rounds.pools import add_systems, link_project
from linkers.links import EntityType
from tests.ferry_debate import DAYLIGHT, HARBOUR

CITY, PORT = "urn:test:city", "urn:test:port"


@pytest.fixture
def systems():
    return ["members"]


def add_outside_system(project, **claims):
    """Its links are those of `parties`, and what it says of Daylight is changed to the claims."""
    add_systems(project, ["parties"], pooled=False)
    link_project(project)
    project.runs.filter(system="parties").update(system="outside")
    corpus.Entity.objects.filter(run__system="outside", uri=DAYLIGHT).update(**claims)


def test_an_outside_system_cannot_make_two_answers_agree(project, ada, ben):
    add_outside_system(project, uri=CITY, same_as=[PORT])
    ada.answer("Rotterdam", CITY)
    ben.answer("Rotterdam", PORT)
    ada.finish(), ben.finish()
    assert ada.entry("Rotterdam")["status"] == "disputed"


def test_a_link_has_the_type_of_the_gold_entity_that_it_names(project, ada, ben):
    add_outside_system(project, uri=PORT, same_as=[CITY])
    for person in (ada, ben):
        person.answer("Rotterdam", CITY)
        person.finish()
    ada.post("entities", **{f"type {CITY}": "place"})
    links = [link for speech in collect_gold(project).runs["outside"] for link in speech.links]
    assert {link.entity.type for link in links if CITY in link.entity.uris} == {EntityType.PLACE}


def test_going_back_to_an_answer_from_before_a_new_candidate_takes_the_submission_back(project, ada, ben):
    add_systems(project, ["parties"])
    link_project(project)
    ada.finish()
    ada.answer("Daylight", HARBOUR, revision=1)
    ben.finish()
    assert ada.open_phrases()
    assert not project.scenes.get(number=1).in_consensus


def test_a_mention_that_gave_way_to_a_new_phrase_is_in_nobodys_way(project, ada):
    ada.answer("Daylight asks", CITY)
    add_systems(project, ["parties"])
    link_project(project)
    assert not ada.answer("asks", CITY)


def test_a_system_is_pooled_even_if_an_earlier_pooling_ends_meanwhile(project, monkeypatch):
    add_systems(project, ["parties"])
    perform_run(project.runs.get(system="parties"))
    read_debate = pools.read_debate

    def overtaken(debate):
        Project.objects.filter(revision=1).update(revision=2)
        return read_debate(debate)

    monkeypatch.setattr(pools, "read_debate", overtaken)
    link_project(project)
    assert "Daylight" in {phrase.text for phrase in Phrase.objects.all()}
