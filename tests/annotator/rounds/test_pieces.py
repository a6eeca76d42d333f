"""A scene that is too long is drawn, annotated and released in pieces."""

import json

import pytest
from django.urls import reverse

from annotator.api.tokens import make_token
from annotator.corpus.loading import create_load, perform_load
from annotator.corpus.models import RegisterFile, Speech
from annotator.results.releases import files_of, make_release, open_release
from annotator.rounds.models import Project
from annotator.rounds.pools import link_project
from annotator.site.models import User
from benchmark.releases.file_names import CARD, PROVENANCE
from tests.ferry_debate import REGISTER

SPEAKERS = ("Nora Tidewell", "Rufus Penhallow", "Yusuf Demirant", "Rufus Penhallow")


@pytest.fixture
def project(db, tmp_path, client):
    """One scene of four speeches of 1,000 words, drawn with the page's defaults."""
    rows = (f"{name},Daylight {number}{' word' * 998},one,2011-03-15,en" for number, name in enumerate(SPEAKERS))
    (tmp_path / "long.csv").write_text("\n".join(["speaker,text,scene,date,language", *rows]))
    perform_load(create_load([tmp_path / "long.csv", REGISTER], "Long"))
    client.force_login(User.objects.create_user("Adam", is_superuser=True))
    fields = client.get(reverse("new-project")).context["form"].fields
    chosen = {name: field.initial for name, field in fields.items() if field.initial}
    chosen |= {"name": "Long", "strata": "department", "systems": "parties"}
    chosen["registers"] = list(RegisterFile.objects.values_list("pk", flat=True))
    preview = client.post(reverse("new-project"), chosen)
    assert "One scene over 2,500 words was cut between speeches" in preview.text
    client.post(reverse("new-project"), chosen | {"create": preview.context["previewed"]})
    link_project(project := Project.objects.get())
    return project


def test_each_piece_has_only_its_own_speeches_phrases_and_answers(project, ada):
    speeches = list(Speech.objects.order_by("position").values_list("pk", flat=True))
    assert [(scene.words, scene.speaker) for scene in project.scenes.all()] == [(2000, name) for name in SPEAKERS[::2]]
    for number, own in ((1, speeches[:2]), (2, speeches[2:])):
        assert sorted(phrase["speech"] for phrase in ada.state(number)["phrases"]) == own
        page = ada.get("workbench", number).text
        assert [id for id in speeches if f'data-speech="{id}"' in page] == own
        assert page.count('class="spoken"') == 4
    elsewhere = ada.deliver(ada.given(ada.place("Daylight", scene=2)), scene=1)
    assert "not in this scene" in elsewhere.text
    assert "a piece of a longer scene" in ada.get("project").text


def test_the_api_draws_and_lists_the_same_pieces(project, owner):
    headers = {"Authorization": f"Bearer {make_token(owner.user, 'tests')}"}
    [stratum] = owner.client.post("/api/samples", {}, "application/json", headers=headers).json()["strata"]
    assert sorted(scene["piece"] for scene in stratum["scenes"]) == [[0, 2], [2, 4]]
    listed = owner.client.get(f"/api/projects/{project.pk}/scenes", headers=headers).json()["items"]
    assert [(scene["key"][-12:], scene["words"]) for scene in listed] == [
        ("speeches-1-2", 2000),
        ("speeches-3-4", 2000),
    ]


def test_a_release_holds_the_settled_pieces_and_says_how_they_were_drawn(project, owner, ada, ben):
    ada.finish(2)
    ben.finish(2)
    owner.post("pilot")
    opened = open_release(make_release(project, None))
    for speeches in (opened.gold, opened.runs["parties"]):
        assert [(speech.text[:10], len(speech.links)) for speech in speeches] == [("Daylight 2", 1), ("Daylight 3", 1)]

    ada.finish(1)
    ben.finish(1)
    release = make_release(project, None)
    assert (release.scenes, release.linked_phrases) == (2, 4)
    scenes = [speech.scene.rpartition(".")[2] for speech in open_release(release).gold]
    assert scenes == ["speeches-1-2"] * 2 + ["speeches-3-4"] * 2
    files = files_of(release)
    assert json.loads(files[PROVENANCE])["plan"]["longest"] == 2500
    assert "All 4,000 words of the debates could be drawn." in files[CARD].decode()
