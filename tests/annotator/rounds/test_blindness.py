"""Nothing that Ben can ask for holds anything that only Ada entered."""

import pytest
from django.apps import apps

from annotator.results.releases import make_release
from annotator.rounds.access import visible_answers
from annotator.rounds.models import Answer, Sight
from tests.ferry_debate import DAYLIGHT

PAGES = ["project", "resume", "guidelines", "agreement", "entities", "releases", "dashboard"]
SCENE_PAGES = ["workbench", "consensus"]


def everything_seen_by(person):
    urls = ["/", *map(person.url, PAGES)]
    urls += [person.url(page, scene) + query for page in SCENE_PAGES for scene in (1, 2) for query in ("", "?state")]
    urls += [person.url("search", 1) + f"?q={words}" for words in ("Rotterdam", "Only")]
    return [person.client.get(url, follow=True).content for url in urls]


def answer_in_secret(ada):
    ada.answer("Daylight", "https://en.wikipedia.org/wiki/Only_Ada", flagged=True, note="Only Ada wrote this")
    ada.answer("Rotterdam", "https://en.wikipedia.org/wiki/Only_Ada_too")


@pytest.mark.parametrize("who", ["ben", "owner", "owner who annotates"])
def test_others_see_nothing_of_an_answer(who, request, ada):
    other = request.getfixturevalue(who.split()[0])
    if who == "owner who annotates":
        other.post("change-seat", 2, action="take")
    answer_in_secret(ada)
    ada.finish()
    assert any(b"Only_Ada" in page for page in everything_seen_by(ada))
    assert not any(b"Only_Ada" in page or b"Only Ada" in page for page in everything_seen_by(other))


def test_an_added_mention_does_not_show_in_anothers_phrases(ada, ben):
    before = ben.state()
    answer_in_secret(ada)
    assert ben.state() == before


def test_a_pilot_reveals_its_own_scenes_and_no_scores(project, owner, ada, ben):
    answer_in_secret(ada)
    ada.finish(2), ben.finish(2)
    owner.post("pilot")
    project.refresh_from_db()
    make_release(project, owner.user)
    assert ben.entry("Daylight", 2)["status"] == "agreed"
    assert not any(b"Only_Ada" in page for page in everything_seen_by(ben))
    for page, telltale in (("agreement", "kappa"), ("entities", "Mentions"), ("dashboard", "data-run")):
        assert telltale in owner.get(page).text
        assert telltale not in ben.get(page).text
    assert ben.get("release-gold", 1).status_code != 200


def test_nobody_can_write_as_another(ada, ben, owner):
    given = ben.given(ben.place("Daylight"), DAYLIGHT)
    assert ben.deliver(given, user=ada.user.browser_key).status_code == 403
    assert owner.deliver(given).status_code == 404
    ben.deliver(given | {"seat": 1, "author": ada.user.pk})
    assert [(answer.seat.number, answer.author) for answer in Answer.objects.all()] == [(2, ben.user)]


def test_candidates_do_not_say_which_system_proposed_them(ada):
    state = ada.get("workbench", 1, state="").text
    assert not any(telltale in state for telltale in ('"members"', '"parties"', "score", "reason", "system"))


def test_a_stranger_gets_404_everywhere(stranger):
    gets = [*map(stranger.url, PAGES), *(stranger.url(page, 1) for page in [*SCENE_PAGES, "search"])]
    posts = [stranger.url(name) for name in ("run-systems", "pilot", "wikimedia", "new-seat", "guidelines", "entities")]
    posts += [stranger.url(name, 1) for name in ("answers", "reopen", "change-seat")]
    assert {stranger.client.get(url).status_code for url in gets} == {404}
    assert {stranger.client.post(url).status_code for url in posts} == {404}


def test_looking_changes_no_row_but_the_note_of_it(project, owner, ada, ben):
    ada.answer("Daylight")
    ada.finish(), ben.finish()
    project.refresh_from_db()
    make_release(project, owner.user)

    models = set(apps.get_models()) - {Sight}

    def rows():
        return {model: list(model._base_manager.order_by("pk").values()) for model in models}

    before = rows()
    everything_seen_by(owner)
    assert rows() == before


def test_a_scene_that_is_not_linked_yet_does_not_count_as_revealed(project, ada, ben):
    """Its revision equals its frozen revision, as in consensus: both are 0."""
    ada.answer("Daylight", DAYLIGHT)
    project.scenes.update(revision=0)
    assert visible_answers(ada.user.seats.get()).count() == 1
    assert visible_answers(ben.user.seats.get()).count() == visible_answers(None).count() == 0
