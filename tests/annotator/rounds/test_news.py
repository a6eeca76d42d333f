"""A later system sends a phrase back to the annotators only if it has something new to say there."""

import pytest
from django_tasks_db.models import DBTaskResult
from lxml import html

from annotator.commands.main import _parse
from annotator.corpus import models as corpus
from annotator.rounds.pools import add_systems, link_project, plan_pooling, runs_to_pool
from annotator.rounds.run_removal import remove_run
from tests.ferry_debate import DAYLIGHT, HARBOUR

PAGE = "https://en.wikipedia.org/wiki/Dawn"


@pytest.fixture
def systems():
    return ["members"]


def pool_parties(project, **daylight):
    """Pools `parties`, with other claims about Daylight. Returns the words that its preview said would reopen."""
    add_systems(project, ["parties"], pooled=False)
    link_project(project)
    corpus.Entity.objects.filter(run__system="parties", uri=DAYLIGHT).update(**daylight)
    add_systems(project, ["parties"])
    reopened = [(phrase.scene.number, phrase.text) for phrase in plan_pooling(project).reopened]
    link_project(project)
    return reopened


def in_second_scene(reopened):
    return [text for number, text in reopened if number == 2]


def test_a_mention_that_was_marked_by_hand_is_no_news(project, ada, ben):
    for person in (ada, ben):
        person.answer("Daylight", DAYLIGHT, scene=2)
        person.finish()
    reopened = pool_parties(project)
    assert (1, "Daylight") in reopened
    assert in_second_scene(reopened) == []
    assert [scene.in_consensus for scene in project.scenes.all()] == [False, True]
    assert ada.entry("Daylight", 2)["gold"]["uris"] == [DAYLIGHT]


def test_whoever_marked_a_new_phrase_keeps_that_answer(project, ada, ben):
    ada.answer("Daylight", DAYLIGHT, scene=2)
    ada.finish(2), ben.finish(2)
    assert in_second_scene(pool_parties(project)) == ["Daylight"]
    assert (len(ada.open_phrases(2)), len(ben.open_phrases(2))) == (0, 1)


@pytest.mark.parametrize(("chosen", "is_reopened"), [(PAGE, False), (HARBOUR, True)])
def test_a_candidate_that_an_annotator_chose_is_no_news(project, ada, ben, chosen, is_reopened):
    pool_parties(project)
    for person in (ada, ben):
        person.answer("Daylight", chosen, scene=2)
        person.finish()
    assert in_second_scene(pool_parties(project, uri=PAGE, label="Dawn", same_as=[])) == ["Daylight"] * is_reopened
    assert len(ada.open_phrases(2)) == is_reopened


def test_a_page_that_may_be_the_chosen_entity_reopens_nothing(project, ada, ben):
    pool_parties(project)
    ada.finish(), ben.finish()
    assert pool_parties(project, uri=PAGE + "_party", label="Daylight (party)", same_as=[]) == []
    assert all(scene.in_consensus for scene in project.scenes.all())


def test_the_page_and_the_command_say_beforehand_what_pooling_reopens(project, owner, ada, capsys):
    ada.finish(2)
    args = _parse("run", ["Ferry", "--system", "parties", "--preview"])
    args.action(args)
    assert "1 phrase in 1 scene goes back" in capsys.readouterr().out
    assert "1 phrase in 1 scene goes back" in owner.post("run-systems", system="parties", preview="").text
    assert not ada.open_phrases(2)


@pytest.mark.parametrize("is_removed", [False, True])
def test_the_pool_button_pools_the_run_that_it_showed_and_starts_none(project, owner, is_removed):
    add_systems(project, ["parties"], pooled=False)
    link_project(project)
    form = html.fromstring(owner.post("run-systems", system="parties", preview="").text).forms[-1]
    if is_removed:
        remove_run(project, "parties", None)
    page = owner.post("run-systems", **{field.name: field.value or "" for field in form.xpath(".//input")}).text
    assert [run.system for run in runs_to_pool(project)] == ["members"] + ["parties"] * (not is_removed)
    assert ("has no finished run" in page, DBTaskResult.objects.exists()) == (is_removed, not is_removed)
