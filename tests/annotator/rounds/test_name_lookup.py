from pathlib import Path

import pytest
from django.template.loader import render_to_string

from annotator.commands.main import main
from annotator.corpus.systems import knowledge_bases
from annotator.rounds import name_lookup
from annotator.rounds.entity_types import GoldTypes
from annotator.rounds.identity_questions import open_questions
from annotator.rounds.lookup_refresh import lookup_task
from annotator.rounds.models import NameLookup, Phrase, Project
from annotator.rounds.pools import link_project
from annotator.rounds.sample_changes import drop_scene
from linkers.remote import wikipedia_batches
from tests.annotator.api.conftest import Script
from tests.stand_ins import Response, StandInWikimedia, Topic, serving

PAGE = "https://en.wikipedia.org/wiki/"
CONTACT = "olga@example.org"


@pytest.fixture
def service(monkeypatch, tmp_path):
    with serving(StandInWikimedia((Topic("Q1", "Rotterdam", "port city"),), "enwiki")) as service:
        monkeypatch.setenv("TELLERS_WIKIPEDIA_URL", service.url)
        monkeypatch.setenv("TELLERS_WIKIDATA_URL", service.url)
        monkeypatch.setattr(wikipedia_batches, "SECONDS_BETWEEN_REQUESTS", 0)
        monkeypatch.setattr(name_lookup, "CACHE", tmp_path / "cache")
        yield service


def create(*options):
    assert main(["project", "create", "New", "--shortest", "0", "--system", "generalist", *options]) == 0
    link_project(new := Project.objects.get(name="New"))
    return new


def test_a_new_project_looks_up_its_names_only_if_asked(service, project, owner, capsys):
    assert service.url in owner.client.get("/projects/new/").text
    assert main(["project", "create", "New", "--shortest", "0", "--look-up", "Olga"]) == 1
    assert "way to reach you" in capsys.readouterr().err
    assert Project.objects.count() == 1 and not service.requests

    new = create("--look-up", CONTACT)
    assert CONTACT in service.requests[0].headers["User-Agent"]
    [offered] = next(each for each in Phrase.objects.filter(scene__project=new) if each.text == "Rotterdam").candidates
    assert (offered["uri"], offered["description"]) == (PAGE + "Rotterdam", "port city")
    assert list(new.runs.get().knowledge_bases.all()) == [new.knowledge_bases.get()]
    assert new.kb not in [str(kb.path) for kb in knowledge_bases()]
    asked = len(service.requests)
    link_project(new)
    assert len(service.requests) == asked


def test_a_failed_look_up_does_not_hold_up_the_project(service, project, owner):
    service.answer = lambda request: Response(status=403)
    owner.project = create("--look-up", CONTACT)
    assert Phrase.objects.filter(scene__project=owner.project).exists()
    assert "403 Forbidden" in owner.get("project").text


def test_a_refresh_checks_the_gold_and_brings_public_ids_for_people(service, project, owner, ada, ben):
    for person in ada, ben:
        person.answer("Rotterdam", PAGE + "Roterdam")
        person.finish()
    people = [row for row in GoldTypes.of(project).gold_entities() if row.entity.type == "person"]
    name = next(row.entity.label for row in people if not row.has_public_id)
    service.answer.topics += (Topic("Q2", f"{name} (politician)"),)
    assert service.url in owner.get("refresh").text and not service.requests

    owner.post("refresh", look_up=CONTACT)
    lookup_task.call(NameLookup.objects.get().pk)
    assert not project.knowledge_bases.exists()
    owner.post("refresh", apply=project.refreshes.get().pk)
    project.refresh_from_db()
    asked = {(question.entity.label, question.other.label) for question in open_questions(GoldTypes.of(project))}
    assert (name, f"{name} (politician)") in asked
    assert f"{PAGE}Roterdam does not exist." in owner.get("entities").text
    assert "Roterdam" not in owner.get("project").text + owner.get("refresh").text


def test_the_names_of_a_dropped_scene_are_not_sent(service, project):
    drop_scene(project, 1, "The only scene that names Norway", None)
    assert main(["project", "refresh", "Ferry", "--look-up", CONTACT]) == 0
    sent = str(service.requests)
    assert "Rotterdam" in sent and "Norway" not in sent


def test_the_command_and_the_api_refresh_with_a_look_up(service, project):
    assert main(["project", "refresh", "Ferry", "--look-up", CONTACT]) == 0
    used = project.knowledge_bases.get()
    project.owners.add((script := Script("Sam")).user)
    address = f"/projects/{project.pk}/look-up"
    assert service.url in script("POST", address, {"contact": CONTACT})["sends"]
    lookup_task.call(NameLookup.objects.get().pk)
    assert script("GET", address)["message"] == "Nothing is new."
    assert Path(used.path).exists()


@pytest.mark.parametrize(("total", "shown"), [(0, ">Finding the names<"), (4, ">0 of 4 · Finding the names<")])
def test_progress_is_counted_only_once_the_total_is_known(total, shown):
    lookup = NameLookup(status=NameLookup.Status.RUNNING, message="Finding the names", total=total)
    assert shown in render_to_string("rounds/name_lookup.html", {"lookup": lookup})
