"""Coverage reports and profiles, on the pages, through the API and by the command."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.corpus.debates import corpus_debates
from annotator.corpus.loading import create_load, perform_load
from annotator.corpus.profiles import installed_profiles, remove_profile
from annotator.explore.linking import LinkingRequest, start_linking
from annotator.rounds.coverage import corpus_coverage, project_coverage
from annotator.rounds.models import Sight
from annotator.rounds.seats import take_seat
from tests.annotator.api.conftest import Script
from tests.cast import Person, ada, ben, owner, project, systems  # noqa: F401

MINUTES = """date,speaker,role,text
2020-01-01,Ole Vrbanek,chair,Zdaj zastup Brezovnik.
2020-01-01,Ana Brezovnik,minister,Da.
2020-01-01,Jan Hrastek,member,"Hvala, vezir."
"""
PROFILE = b'language = "zu"\noffices_alone = true\noffices = [{ names = ["vezir"], roles = ["minister"] }]\n'
PROFILE += b'[addresses]\nany = ["zastup"]\n'


@pytest.fixture(autouse=True)
def no_profile_is_left():
    yield
    for each in installed_profiles():
        remove_profile(each.name)


@pytest.fixture
def admin(db, tmp_path):
    (tmp_path / "minutes.csv").write_text(MINUTES)
    perform_load(create_load([tmp_path / "minutes.csv"], "minutes", language="zu"))
    assert corpus_debates().exists()
    return Script("Adam", is_superuser=True)


def test_a_profile_is_tried_installed_and_removed(admin):
    tried = admin.upload("/coverage", file=("mine.toml", PROFILE)).json()
    [with_it], [without] = tried["parliaments"], tried["without_trial"]
    assert (with_it["people_links"], without["people_links"], with_it["calls_linked"]) == (2, 1, 1)
    assert "no profile" in without["warning"]
    assert not installed_profiles()

    assert admin.upload("/profiles", file=("mine.toml", PROFILE)).status_code == 200
    assert admin("GET", "/profiles/zu")["text"] == PROFILE.decode()
    assert admin.upload("/coverage").json()["parliaments"][0]["profile"] == "zu (your own)"
    assert "installed already" in admin.upload("/profiles", file=("mine.toml", PROFILE)).json()["detail"]
    assert "serves zu" in admin.upload("/profiles", file=("mine.toml", PROFILE), name="other").json()["detail"]
    assert admin.upload("/profiles", file=("mine.toml", PROFILE), replace=True).status_code == 200
    admin("DELETE", "/profiles/zu")
    assert not installed_profiles()
    assert "shipped one cannot" in admin.refusal("DELETE", "/profiles/nl")


@pytest.mark.parametrize(
    ("path", "content", "name", "cause"),
    [
        ("/profiles", b"language = ", "", "not valid TOML"),
        ("/profiles", PROFILE, "../up", "A profile's name"),
        ("/profiles", b"#" * 1_000_001, "", "larger than the limit"),
        ("/coverage", b'language = "xh"', "", "No debate would use this profile"),
    ],
    ids=["damaged", "name", "large", "unused"],
)
def test_an_unusable_profile_is_refused(admin, path, content, name, cause):
    assert cause in admin.upload(path, file=("mine.toml", content), **({"name": name} if name else {})).json()["detail"]
    assert not installed_profiles()


def test_a_run_is_reported_on_by_its_stored_links(admin):
    run = start_linking(LinkingRequest(), lambda message: None)
    assert "There is no profile for an unnamed parliament, language zu" in run.message
    admin.upload("/profiles", file=("mine.toml", PROFILE))
    [report] = admin("GET", f"/corpus-runs/{run.pk}/coverage")["parliaments"]
    assert (report["people_links"], report["calls"], report["calls_linked"]) == (1, 1, 1)
    assert "have changed since this run" in report["warning"]


def test_a_project_is_reported_on_with_its_parties(project):  # noqa: F811
    report = project_coverage(None, project)
    [its], [corpus] = report.parliaments, corpus_coverage(None).parliaments
    assert "members and parties" in report.subject
    assert its.party_links == project.runs.get(system="parties").links.count() > 0
    assert (its.people_links, its.party_links) == (corpus.people_links, corpus.party_links)


def test_whoever_can_still_answer_gets_no_report(project, owner, tmp_path):  # noqa: F811
    run = start_linking(LinkingRequest(), lambda message: None)

    def pages():
        trial = {"file": SimpleUploadedFile("mine.toml", b'based_on = "gb"\nparliament = ""'), "try": ""}
        addresses = owner.url("project-coverage"), "/profiles/coverage/", f"/explore/{run.pk}/coverage/"
        return [
            page.content.decode()
            for page in (*map(owner.client.get, addresses), owner.client.post("/profiles/", trial))
        ]

    for page in pages():
        assert "Links to people" in page
        assert "Tidewell" not in page
    assert not Sight.objects.exists()
    take_seat(project.seats.first().invitation, owner.user)
    for page in pages():
        assert "Links to people" not in page
        assert "You are still annotating" in page
    (tmp_path / "minutes.csv").write_text(MINUTES)
    perform_load(create_load([tmp_path / "minutes.csv"], "minutes", language="zu"))
    assert [each.language for each in corpus_coverage(owner.user).parliaments] == ["zu"]


def test_the_command_tries_adds_and_removes(tellers, tmp_path):
    (tmp_path / "minutes.csv").write_text(MINUTES)
    (tmp_path / "mine.toml").write_bytes(PROFILE)
    tellers("load", tmp_path / "minutes.csv", "--language", "zu")
    assert "Links: 2 to people" in tellers("profile", "try", tmp_path / "mine.toml").stdout
    tellers("profile", "add", tmp_path / "mine.toml")
    tellers("profile", "remove", "zu", status=1)
    assert "Profile: zu (your own)" in tellers("profile", "coverage").stdout
    assert "Removed" in tellers("profile", "remove", "zu", "--yes").stdout
