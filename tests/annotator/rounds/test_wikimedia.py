import pytest

from annotator.rounds import wikimedia
from annotator.rounds.gold import collect_gold
from annotator.rounds.models import Phrase
from annotator.rounds.pools import link_project
from tests.stand_ins import Response, StandInWikimedia, Topic, serving

PAGE = "https://en.wikipedia.org/wiki/"
TOPICS = (Topic("Q1", "Rotterdam", "port city", redirects=("Rotterdam, Holland",)),)


@pytest.fixture
def service(monkeypatch):
    with serving(StandInWikimedia(TOPICS, "enwiki")) as service:
        monkeypatch.setenv("TELLERS_WIKIPEDIA_URL", service.url)
        monkeypatch.setenv("TELLERS_WIKIDATA_URL", service.url)
        monkeypatch.setattr(wikimedia, "PAUSE_SECONDS", 0)
        wikimedia._client.cache_clear()
        yield service
    wikimedia._client.cache_clear()


def test_nothing_is_sent_unless_the_owner_switched_it_on(service, project, owner, ada):
    assert service.url in owner.get("project").text
    ada.get("search", 1, q="Rotterdam", wider="")
    assert "way to reach you" in owner.post("wikimedia", contact=" ").text
    owner.post("wikimedia", contact="olga@example.org")
    owner.post("wikimedia", off="")
    link_project(project)
    assert ada.get("search", 1, q="Rotterdam", wider="").json()["results"] == []
    assert not service.requests


def test_candidates_are_fetched_ahead_and_reopen_nothing(service, project, owner, ada):
    scene = project.scenes.first()
    place = ada.place("Rotterdam")
    Phrase.objects.create(scene=scene, speech_id=place.pop("speech"), **place, candidates=[], revision=scene.revision)
    ada.finish(1)
    owner.post("wikimedia", contact="olga@example.org")
    link_project(project)
    assert "olga@example.org" in service.requests[0].headers["User-Agent"]
    asked = len(service.requests)
    assert [PAGE + "Rotterdam"] in [phrase["candidates"] for phrase in ada.state()["phrases"]]
    assert ada.state()["submitted"]
    link_project(project)
    assert len(service.requests) == asked


def test_an_old_and_a_new_title_agree_and_the_gold_keeps_both(service, project, owner, ada, ben):
    owner.post("wikimedia", contact="olga@example.org")
    for person, title in ((ada, "Rotterdam"), (ben, "Rotterdam,_Holland")):
        found = person.get("search", 1, q=PAGE + title).json()
        assert found["entities"][PAGE + "Rotterdam"]["description"] == "port city"
        person.answer("Rotterdam", PAGE + title)
        person.finish()
    project.refresh_from_db()
    [link] = [link for link in collect_gold(project).gold[0].links if link.entity.label == "Rotterdam"]
    assert {PAGE + "Rotterdam,_Holland", "http://www.wikidata.org/entity/Q1"} <= set(link.entity.uris)


def test_a_failing_service_leaves_search_working_and_says_so(service, owner, ada):
    service.answer = lambda request: Response(status=403)
    owner.post("wikimedia", contact="olga@example.org")
    found = ada.get("search", 1, q="Tidewell", wider="").json()
    assert (len(found["results"]), found["trouble"]) == (1, "Wikipedia did not answer.")


def test_switching_off_during_a_pause_stops_the_next_phrase(service, project, owner, ada, monkeypatch):
    scene = project.scenes.first()
    for place in (ada.place("Rotterdam"), ada.place("Norway")):
        Phrase.objects.create(scene=scene, speech_id=place.pop("speech"), **place, candidates=[], revision=1)
    owner.post("wikimedia", contact="olga@example.org")
    monkeypatch.setattr(wikimedia.time, "sleep", lambda seconds: wikimedia.switch_off(project))
    link_project(project)
    assert project.lookups.count() == 1


def test_the_prefetch_waits_as_long_as_wikimedia_asks(service, project, owner, ada, monkeypatch):
    scene, place, slept = project.scenes.first(), ada.place("Rotterdam"), []
    Phrase.objects.create(scene=scene, speech_id=place.pop("speech"), **place, candidates=[], revision=1)
    monkeypatch.setattr("linkers.remote.http.sleep", slept.append)
    refusals, answer = [Response("Too many", 429, {"Retry-After": "39"})], service.answer
    service.answer = lambda request: refusals.pop() if refusals and "titles" in request.query else answer(request)
    assert "way to reach you" in owner.post("wikimedia", contact="Olga").text
    owner.post("wikimedia", contact="olga@example.org")
    link_project(project)
    assert wikimedia.active_wikimedia(project.pk).status == "finished"
    assert 38 < slept[0] <= 39


def test_a_result_without_wikidata_is_shown_but_asked_for_again(service, owner, ada):
    answer = StandInWikimedia((*TOPICS, Topic("Q2", "Rotterdam Gazette", has_article=False)), "enwiki")
    service.answer = lambda request: answer(request) if request.query["action"] == "query" else Response(status=403)
    owner.post("wikimedia", contact="olga@example.org")
    assert ada.get("search", 1, q="Rotterdam", wider="").json()["results"] == [PAGE + "Rotterdam"]
    service.answer = answer
    assert "http://www.wikidata.org/entity/Q2" in ada.get("search", 1, q="Rotterdam", wider="").json()["results"]
