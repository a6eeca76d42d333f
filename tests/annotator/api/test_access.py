"""Every endpoint keeps the rule that docs/api.md states for it."""

import re

import pytest
from django.db import transaction
from django.test import Client

from annotator.api.routes import api
from annotator.corpus.models import Debate, KnowledgeBaseBuild, Load, RegisterFile
from annotator.rounds.models import Invitation
from annotator.rounds.stages import reopen_scene
from tests.environment import ROOT

SHORT = {"P": "/projects/{project_id}", "R": "/projects/{project_id}/releases/{number}", "C": "/corpus-runs/{run_id}"}
IN = "let in"
# What each gets, while a scene is open: a stranger, an administrator from outside the project, an annotator,
# an owner who annotates, and an owner who does not.
OUTCOMES = {
    "anyone": (IN, IN, IN, IN, IN),
    "administrators": (404, IN, 404, IN, IN),
    "administrators, not blind": (404, IN, 404, 403, IN),
    "team": (404, 404, IN, IN, IN),
    "owners": (404, 404, 404, IN, IN),
    "team, not blind": (404, 404, 403, 403, IN),
    "owners, not blind": (404, 404, 404, 403, IN),
}


def stated_rules():
    table = (ROOT / "docs/api.md").read_text().partition("## Who may call what")[2]
    return {
        (method, SHORT.get(path[0], path[0]) + path[1:]): who
        for endpoints, who in re.findall(r"^\| (`.*?) \| (.*?) \|", table, re.MULTILINE)
        for *methods, path in map(str.split, re.findall("`(.*?)`", endpoints))
        for method in methods
    }


def endpoints():
    """From the routers, which also have those that the schema would leave out."""
    return {
        (method, re.sub(r"{\w+:", "{", path))
        for bound in api._get_bound_routers()
        for path, view in bound.path_operations.items()
        for operation in view.operations
        for method in operation.methods
    }


@pytest.fixture
def address(project, release, corpus_run, tmp_path):
    """Of something that exists, so that a 404 is a refusal."""
    build = KnowledgeBaseBuild.objects.create(
        name="broken", language="en", status="failed", upload=tmp_path / "sources"
    )
    known = {
        "project_id": project.pk,
        "run_id": corpus_run.rpartition("/")[2],
        "build_id": build.pk,
        "load_id": Load.objects.first().pk,
        "debate_id": Debate.objects.first().pk,
        "file_id": RegisterFile.objects.first().pk,
        "number": 1,
        "key": "x",
        "system": "members",
        "table": "scores",
    }

    def address(path):
        format = "csv" if "tables" in path else "svg" if "figure" in path else "nif"
        return path.format(**known, format=format, name="graph.csv" if "files" in path else "members")

    return address


def outcome(script, method, path):
    with transaction.atomic():
        status = script.send(method, path).status_code
        transaction.set_rollback(True)
    return IN if status < 300 or status == 400 else status


def test_every_endpoint_has_a_stated_rule():
    assert endpoints() == stated_rules().keys()


def test_every_endpoint_keeps_its_rule(project, owner, team, address, new_script):
    reopen_scene(project.scenes.first())
    Invitation.issue(seat=project.seats.get(number=1))  # for the endpoint that takes a seat
    people = new_script("Stan"), new_script("Adam", is_superuser=True), *team, owner
    found = {key: tuple(outcome(person, key[0], address(key[1])) for person in people) for key in endpoints()}
    assert found == {key: OUTCOMES[who] for key, who in stated_rules().items()}


def test_the_team_sees_results_once_the_round_is_over(team, address):
    for (method, path), who in stated_rules().items():
        if who == "team, not blind":
            assert [outcome(person, method, address(path)) for person in team] == [IN, IN], path


def test_no_endpoint_takes_a_cookie_or_a_wrong_token(owner, address):
    browser = Client()
    browser.force_login(owner.user)
    for method, path in endpoints():
        for headers in ({}, {"Authorization": f"Bearer {owner.token}x"}, {"Authorization": "Bearer "}):
            assert browser.generic(method, f"/api{address(path)}", headers=headers).status_code == 401, path


def test_a_cookie_adds_nothing_to_a_token(owner, new_script):
    stranger = new_script("Stan")
    stranger.client.force_login(owner.user)
    assert stranger("GET", "/me") == {"name": "Stan", "is_administrator": False}
    assert stranger.send("GET", "/debates").status_code == 404


def test_a_token_opens_no_page(owner):
    assert owner.client.get("/tokens/").url.startswith("/login/")


def test_a_project_of_others_looks_like_none(project, new_script):
    stranger = new_script("Stan")
    replies = [stranger.send("POST", f"/projects/{id}/runs", {"nonsense": 1}) for id in (project.pk, 10**30)]
    assert replies[0].content == replies[1].content
    assert stranger.items("/projects") == []


def test_only_owners_see_how_fast_people_work(project, owner, team):
    project.seats.first().answers.update(milliseconds=1500)
    paces = [
        each("GET", f"/projects/{project.pk}/progress")["seats"][0]["seconds_per_phrase"] for each in (owner, team[0])
    ]
    assert paces == [1.5, None]
