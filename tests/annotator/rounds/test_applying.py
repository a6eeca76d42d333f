"""From a project's dashboard to the explorer, and back to the annotators."""

import re

import pytest

from annotator.corpus.models import Run
from annotator.explore.linking import link_and_index, link_corpus_now
from annotator.results.applying import accuracy_of
from annotator.results.releases import make_release
from annotator.rounds.pools import add_systems, link_project


def form_on(page, action):
    [form] = re.findall(rf'<form[^>]*action="{action}".*?</form>', page.text, re.DOTALL)
    fields = {}
    for name, value in re.findall(r'name="(\w+)" value="([^"]*)"', form):
        fields.setdefault(name, []).append(value)
    return fields


def test_one_click_applies_the_best_order_and_the_explorer_gives_its_scores(project, owner, ada, ben):
    for person in (ada, ben):
        person.answer("Harbour Party")
        person.finish()
    project.refresh_from_db()
    make_release(project, owner.user)
    assert "Link the whole corpus" not in ada.get("dashboard").text
    owner.client.post("/explore/link/", form_on(owner.get("dashboard"), "/explore/link/"))
    run = Run.objects.get(is_corpus=True)
    link_and_index.call(run.pk)

    assert run.system == "members-then-parties"
    found = accuracy_of(owner.user, run)
    assert (found.precision, found.recall, found.source) == (7 / 8, 1, "release 1 of Ferry")
    assert "release 1 of Ferry" in owner.client.get(f"/explore/{run.pk}/").text
    assert not accuracy_of(owner.user, link_corpus_now("paper", [], "")), "the release did not score it"


def test_an_administrator_who_annotates_sees_no_links_in_the_explorer(project, owner):
    run = link_corpus_now("parties", project.register_files.all(), "")
    owner.post("change-seat", 1, action="take")
    page = owner.client.get(f"/explore/{run.pk}/").text
    assert "still annotating Ferry" in page and "Daylight" not in page
    owner.post("change-seat", 1, action="vacate")
    assert "Daylight" in owner.client.get(f"/explore/{run.pk}/").text
    assert "cannot answer it independently" in owner.post("change-seat", 1, action="take").text


@pytest.mark.parametrize("systems", [["members"]])
def test_the_dashboards_button_sends_unjudged_links_to_the_annotators(project, owner, ada, ben):
    ada.finish(), ben.finish()
    add_systems(project, ["parties"], pooled=False)
    link_project(project)
    make_release(project, owner.user)
    action = owner.url("run-systems")
    owner.client.post(action, form_on(owner.get("dashboard-pool", 1), action))
    link_project(project)
    assert len(ada.open_phrases()) == 4
