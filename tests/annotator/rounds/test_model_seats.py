"""A release says so if a model answered, and asks about a seat for which a program sent answers."""

import json

import pytest

from annotator.api.tokens import make_token
from annotator.commands.main import main
from annotator.results.publishing import SeatsUnclear
from annotator.results.releases import make_release


@pytest.fixture
def scripted(project, ada, ben):
    ben.headers = {"Origin": "http://testserver"}  # which a script needs for the CSRF check
    ada.finish()
    ben.finish()
    project.refresh_from_db()
    return project


@pytest.mark.parametrize("kind", ["person", "model"])
def test_the_page_asks_once(scripted, owner, kind):
    question = owner.post("new-release").text
    assert 'name="seat-2"' in question and 'name="seat-1"' not in question
    assert not scripted.releases.exists()
    owner.post("new-release", **{"seat-2": kind})
    release = make_release(scripted, None)
    assert (release.number, release.model_labelled) == (1, kind == "model")
    assert ("Seat 2 was a model." in owner.get("release-card", 1).text) == (kind == "model")


def test_the_command_names_the_option_to_give(scripted):
    with pytest.raises(SeatsUnclear, match="--model-seat 2"):
        make_release(scripted, None)
    main(["release", scripted.name, "--model-seat", "2", "--author", "Vos, Ada", "--split", "0/0/100"])
    release = scripted.releases.get()
    assert release.model_labelled and release.provenance.publication.authors == ["Vos, Ada"]


def test_any_seat_can_be_marked_later(project, owner, ada, ben):
    ada.finish()
    ben.finish()
    assert not make_release(project, None).model_labelled
    owner.post("publication", **{"seat-1": "model"})
    assert make_release(project, None).model_labelled
    assert not project.releases.get(number=1).model_labelled


def test_the_api_takes_the_answer_and_the_publication(scripted, owner):
    def call(method, path, **body):
        address = f"/api/projects/{scripted.pk}/{path}"
        return owner.client.generic(method, address, json.dumps(body), "application/json", headers=headers)

    headers = {"Authorization": f"Bearer {make_token(owner.user, 'script')}"}
    assert "seat 2" in call("POST", "releases").text
    assert call("PATCH", "publication", split=[1, 2]).status_code in (400, 422)
    call("PATCH", "publication", title="Ferries")
    assert call("PATCH", "publication", seats={"2": "model"}).json()["title"] == "Ferries"
    assert call("POST", "releases").json()["model_labelled"]
