import io
import json
import re
import zipfile

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from lxml import html

from annotator.corpus.models import Debate, Load, Scene, Speaker
from annotator.results.releases import make_release
from annotator.site.models import User
from tests.annotator.results.conftest import SMIT, SPEECH, speeches

VIEWS = {
    "releases": (),
    "dashboard": (),
    "release-dashboard": (1,),
    "release-zip": (1,),
    "release-gold": (1,),
    "release-run": (1, "members"),
}


@pytest.fixture
def get(client, owner, project):
    client.force_login(owner)
    return lambda name, *args: client.get(reverse(name, args=(project.pk, *args)))


def press_release(client, project):
    return client.post(reverse("new-release", args=(project.pk,)), follow=True)


def words(response):
    return " ".join(html.fromstring(response.text).find(".//main").text_content().split())


def seat_annotator(project, client):
    annotator = User.objects.create(username="ann")
    project.seats.create(number=1, user=annotator)
    client.force_login(annotator)


def open_a_scene(project):
    debate = Debate.objects.create(load=Load.objects.create(paths=[]), key="d2", date=SPEECH.date, words=1)
    scene = Scene.objects.create(debate=debate, position=0, speaker=Speaker.objects.create(debate=debate), words=1)
    project.scenes.create(scene=scene, words=scene.words, number=1, revision=1)


def test_from_an_empty_dashboard_to_the_answer(client, project, get):
    assert "See the progress" in words(get("dashboard"))
    project.first_revealed = timezone.now()
    project.save()
    assert "Make a release" in words(get("dashboard"))
    assert "Release 1 is frozen" in words(press_release(client, project))
    assert "Nothing has changed since release 1" in words(press_release(client, project))
    page = words(get("dashboard"))
    assert page.index("Best: members → generalist") < page.index("All scores")
    assert "0.333 above the best single system, generalist" in page
    assert "Recall is relative" in page


def test_a_refusal_is_shown_on_the_page(client, project, settle, get):
    settle(speeches=[])
    assert "no scene is settled" in words(press_release(client, project))


def test_the_command_on_the_downloads_prints_the_dashboards_figures(project, get, tellers, tmp_path):
    make_release(project, None)
    files = []
    for download in (get("release-gold", 1), get("release-run", 1, "members"), get("release-run", 1, "generalist")):
        files.append(tmp_path / download["Content-Disposition"].split('"')[1])
        files[-1].write_bytes(download.getvalue())
    overall = tellers("score", *files, "--orders").stdout.split("\n\n")[1]
    printed = [re.split(r"  +", line) for line in overall.splitlines()[1:]]
    rows = html.fromstring(get("dashboard").text).xpath("//tr[@data-run]")
    assert len(rows) == 7
    assert sorted([row.get("data-run"), *row.xpath(".//*[@data-figure]/text()")] for row in rows) == sorted(printed)


def test_each_release_keeps_its_own_dashboard(project, settle, get):
    make_release(project, None)
    settle(speeches=speeches(SMIT))
    make_release(project, None)
    assert "Best: members → generalist" in words(get("release-dashboard", 1))
    assert "No preference order does better" in words(get("dashboard"))
    assert get("release-dashboard", 3).status_code == get("release-run", 1, "other").status_code == 404


@pytest.mark.parametrize(
    ("runs", "message"),
    [
        ({}, "no run to score"),
        ({"members": speeches()}, "No system has a right link"),
        (dict.fromkeys("abcdefg", speeches(SMIT)), "All 13,692 preference orders were tried"),
    ],
)
def test_a_dashboard_without_a_comparison_says_why(project, settle, get, runs, message):
    settle(runs=runs)
    make_release(project, None)
    assert message in words(get("dashboard"))


def test_caveats_are_on_every_page_and_in_the_download(project, settle, get):
    settle(model_labelled=True, left_out=["Scene 2 (<b>Tides</b>): still open"], failed_systems=["parties"])
    make_release(project, None)
    archive = zipfile.ZipFile(io.BytesIO(get("release-zip", 1).getvalue()))
    folder = "coast-itidei-release-1-model-labelled"
    for text in (words(get("releases")), words(get("dashboard")), archive.read(f"{folder}/README.txt").decode()):
        for caveat in ("model-labelled", "Scene 2 (<b>Tides</b>): still open", "parties"):
            assert caveat in text
    gold = get("release-gold", 1)
    assert "model-labelled" in gold["Content-Disposition"]
    assert json.loads(gold.getvalue()) == json.loads(archive.read(f"{folder}/gold.jsonl"))


def test_a_stranger_finds_nothing(client, project, get):
    make_release(project, None)
    client.force_login(User.objects.create(username="stranger"))
    assert {get(name, *args).status_code for name, args in VIEWS.items()} == {404}


def test_an_annotator_may_look_but_not_release(client, project, get):
    make_release(project, None)
    seat_annotator(project, client)
    assert {get(name, *args).status_code for name, args in VIEWS.items()} == {200}
    assert "Make a release" not in words(get("releases"))
    assert press_release(client, project).status_code == 404
    assert get("new-release").status_code == 405


def test_even_an_owner_sees_nothing_while_annotating(client, project, owner, get):
    release = make_release(project, None)
    project.seats.create(number=1, user=owner)
    open_a_scene(project)
    for response in (*(get(name, *args) for name, args in VIEWS.items()), press_release(client, project)):
        assert "Hidden until the independent round is over" in words(response)
        assert not any(secret in response.text for secret in ("members", SMIT.entity.uri, release.checksum))
    assert get("release-gold", 1).status_code == 403


@pytest.mark.parametrize("name", ["releases", "dashboard"])
def test_more_releases_cost_no_more_queries(project, owner, settle, get, name):
    def queries():
        get(name)
        with CaptureQueriesContext(connection) as captured:
            get(name)
        return len(captured)

    make_release(project, owner)
    with_one = queries()
    settle(speeches=speeches(SMIT))
    make_release(project, owner)
    assert queries() == with_one
