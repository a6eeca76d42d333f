"""From a sample to the gold's entity types."""

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from annotator.corpus.models import Run
from annotator.rounds.agreement import project_agreement
from annotator.rounds.guidelines import STARTING_GUIDELINES
from annotator.rounds.models import Project, Submission
from annotator.rounds.stages import reopen_scene


def test_a_project_gets_the_sample_of_its_preview(owner, corpus, work):
    debate = owner.items("/debates")[0]["id"]
    choice = {"words": 300, "seed": 3, "debates": [debate]}
    drawn = [scene for stratum in owner("POST", "/samples", choice)["strata"] for scene in stratum["scenes"]]
    assert {scene["debate"] for scene in drawn} == {debate}
    assert not Project.objects.exists()

    made = owner("POST", "/projects", {**choice, "name": "Budget", "systems": ["members"], "annotators": 3})
    assert set(Project.objects.get().scenes.values_list("scene", flat=True)) == {scene["id"] for scene in drawn}
    assert made["is_linking"]
    work()
    progress = owner("GET", f"/projects/{made['id']}/progress")
    assert (progress["scenes"], len(progress["seats"]), progress["phrases"] > 0) == (len(drawn), 3, True)
    assert owner.items(f"/projects/{made['id']}/guidelines")[0]["text"] == STARTING_GUIDELINES.strip()


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"anotators": 3}, "anotators: "),
        ({"annotators": 0}, "annotators: "),
        ({"words": 10**30}, "words: "),
        ({"systems": ["dictionary=names.csv"]}, "There is no system"),
        ({"kb": "elsewhere.kb"}, "kb: "),
        ({"debates": [10**9]}, "debates: "),
        ({"name": "a\0b"}, "name: "),
        ({"name": "FERRY"}, "There is already a project"),
        ({"start": "2030-01-01"}, "There is nothing to sample"),
    ],
)
def test_a_bad_project_is_not_made(owner, project, given, cause):
    assert owner.refusal("POST", "/projects", {"name": "Another", **given}).startswith(cause)
    assert Project.objects.count() == 1


def test_systems_are_added_and_resumed(owner, project, work):
    runs = f"/projects/{project.pk}/runs"
    Run.objects.filter(system="parties").update(status="failed")
    assert "no system 'nobody'" in owner.refusal("POST", runs, {"systems": ["nobody"]})
    owner("POST", runs, {"systems": ["parties,members"], "only_score": True})
    work()
    assert [(run["system"], run["status"], run["is_pooled"]) for run in owner.items(runs)] == [
        ("members", "finished", True),
        ("parties", "finished", True),
        ("parties-then-members", "finished", False),
    ]


def test_seats_are_added_taken_handed_on_and_closed(owner, project):
    seats = f"/projects/{project.pk}/seats"
    first = owner("POST", seats)["invitation"]
    assert Client().get(first).status_code == 200
    taken = owner("POST", f"{seats}/3/take")
    assert (taken["annotator"], taken["invitation"]) == ("Olga", None)
    assert "independent" in owner.refusal("POST", f"{seats}/1/take")
    second = owner("POST", f"{seats}/3/invitation")["invitation"]
    assert [Client().get(link).status_code for link in (first, second)] == [404, 200]
    owner("DELETE", f"{seats}/3")
    assert owner.items(seats)[2] == {"number": 3, "annotator": None, "is_active": False, "invitation": None}


def test_guidelines_keep_their_versions(owner, project):
    guidelines = f"/projects/{project.pk}/guidelines"
    assert [owner("POST", guidelines, {"text": "Link *names*."})["version"] for _ in range(2)] == [2, 2]
    assert [(each["version"], each["author"]) for each in owner.items(guidelines)] == [(2, "Olga"), (1, None)]


def test_a_pilot_opens_the_finished_scenes(owner, project, team):
    address = f"/projects/{project.pk}"
    assert owner("GET", f"{address}/progress")["is_finished"]
    owner("POST", f"{address}/scenes/1/reopen")
    reopen_scene(second := project.scenes.get(number=2))
    Submission.objects.filter(scene=second).update(revision=second.revision)
    assert owner("POST", f"{address}/pilot") == {"opened": 1}
    scenes = owner.items(f"{address}/scenes")
    assert [(scene["in_consensus"], scene["unsettled"]) for scene in scenes[:2]] == [(False, None), (True, 0)]


def test_agreement_is_the_pages(owner, project, team):
    project.refresh_from_db()
    rows = owner.items(f"/projects/{project.pk}/agreement")
    expected = [(row.group, figure.n, figure.value) for row in project_agreement(project) for figure in row.figures]
    assert [(row["group"], each["n"], each["value"]) for row in rows for each in row["figures"]] == expected != []


def test_types_are_confirmed_all_or_none(project, team):
    ada, entities = team[0], f"/projects/{project.pk}/entities"
    uri = ada.items(entities)[0]["entity"]["uri"]
    assert "no entity 'urn:none'" in ada.refusal("PATCH", entities, {"types": {uri: "other", "urn:none": "place"}})
    assert not project.confirmed_types.exists()
    ada("PATCH", entities, {"types": {uri: "other"}})
    confirmed = [row["entity"] for row in ada.items(entities) if row["is_confirmed"]]
    assert [(entity["uri"], entity["type"]) for entity in confirmed] == [(uri, "other")]


@pytest.mark.parametrize("path", ["/debates", "/projects/{}/seats", "/projects/{}/runs", "/projects/{}/scenes"])
def test_a_longer_page_takes_no_more_queries(owner, project, path):
    def queries(limit):
        with CaptureQueriesContext(connection) as captured:
            assert len(owner.items(path.format(project.pk), limit=limit)) == limit
        return len(captured)

    owner("GET", "/me")  # the day's first use is noted
    assert queries(1) == queries(2)
