"""What a release says of itself follows from the answers of a real round."""

import importlib
import io
import json
import os
import subprocess
import sys
import time
import zipfile
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from annotator.corpus.runs import perform_run
from annotator.results import unreleased
from annotator.results.exports import whole_release
from annotator.results.imports import ImportedFile, import_benchmark
from annotator.results.releases import files_of, make_release
from annotator.rounds.guidelines import revise_guidelines
from annotator.rounds.pools import add_systems, link_project
from annotator.rounds.seats import close_seat, take_seat, vacate_seat
from annotator.rounds.stages import open_consensus
from benchmark.formats.writing import FORMATS
from benchmark.releases.archive import as_zip
from tests.cast import Person
from tests.environment import FIXTURES
from tests.ferry_debate import DAYLIGHT, HARBOUR

STORED = FIXTURES / "stored/release.zip"


def release_of(project):
    project.refresh_from_db()
    return make_release(project, None)


def card_of(project):
    return files_of(release_of(project))["CARD.md"].decode()


def retype(person, type):
    person.post("entities", **{f"type {DAYLIGHT}": type, f"was {DAYLIGHT}": ""})


def unzipped(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {path.rpartition("/")[2]: archive.read(path) for path in archive.namelist()}


def test_a_full_round_is_called_so(project, ada, ben):
    ada.finish(), ben.finish()
    card = card_of(project)
    assert "All 8 phrases were judged independently by 2 annotators." in card
    assert "Cohen's kappa 1.000 (n = 8 phrases)" in card and "link F1 1.000 (n = 16 links)" in card
    assert "consensus round" not in card, "nothing was disputed"
    assert "CARD-corrected.md" not in whole_release(release_of(project))


def test_an_annotator_who_left_counts_only_where_they_answered(project, ada, ben):
    ada.finish(), ben.finish(2)
    close_seat(project.seats.get(number=2))
    open_consensus(project.pk)
    card = card_of(project)
    assert "Of the 8 phrases, 6 were judged by 1 annotator alone; 2 were judged independently by 2 annotators." in card
    assert "Of the 2 scenes, seat 1 did 2, seat 2 did 1." in card
    assert "kappa 1.000 (n = 2 phrases)" in card
    assert "answered 2 of the 8 pooled phrases" in ada.get("agreement").text


def test_one_annotator_has_no_agreement(project, ada):
    close_seat(project.seats.get(number=2))
    ada.finish()
    card = card_of(project)
    assert "All 8 phrases were judged by 1 annotator alone." in card and "no measure of agreement" in card
    assert "independently" not in card


def test_after_a_pilot_both_periods_are_quoted(project, owner, ada, ben):
    ada.finish(2), ben.finish(2)
    owner.post("pilot")
    ada.answer("Daylight", HARBOUR)
    ada.finish(1), ben.finish(1)
    owner.answer("Daylight", step="ruling")
    methods = card_of(project).split("##")[1]
    said = "under version 1 of the guidelines, agreement was as follows. Observed agreement"
    assert f"On the pilot, {said} 1.000 (n = 2 phrases)" in methods
    assert f"On the main round, {said} 0.833 (n = 6 phrases)" in methods
    assert "The seats differed on 1 phrase," in methods
    assert "On 1 phrase the gold is an answer that was first given in that round." in methods
    assert "changed" not in methods


def test_leaving_out_a_disputed_scene_does_not_hide_its_disagreement(project, ada, ben):
    ada.answer("Daylight", HARBOUR)
    ada.finish(), ben.finish()
    released, _, with_disputed = card_of(project).split("##")[1].partition("left out as unsettled")
    assert "Observed agreement 1.000 (n = 2 phrases)" in released
    assert "Observed agreement 0.875 (n = 8 phrases)" in with_disputed


def test_an_answer_that_was_changed_after_the_reveal_is_not_called_independent(project, owner, ada, ben):
    ada.answer("Daylight", HARBOUR)
    ada.finish(), ben.finish()
    owner.post("reopen", 1)
    ada.answer("Daylight", DAYLIGHT)
    ada.finish(1), ben.finish(1)
    assert "1 of these answers was changed, and so not given independently" in card_of(project)
    assert "1 answer was changed after" in ada.get("agreement").text


def test_a_successor_is_counted(project, ada, ben):
    ada.finish(), ben.finish(1)
    cleo = Person("Cleo", project)
    take_seat(vacate_seat(project.seats.get(number=2)), cleo.user)
    cleo.finish(2)
    card = card_of(project)
    assert "3 accounts answered in 2 seats" in card and "2 annotators" not in card


@pytest.mark.parametrize("only_scored_at_first", [False, True])
def test_a_run_is_called_pooled_only_once_it_is(project, ada, ben, only_scored_at_first):
    ada.finish(), ben.finish()
    if only_scored_at_first:
        add_systems(project, ["parties,members"], pooled=False)
        link_project(project)
    add_systems(project, ["parties,members"])
    for run in project.runs.exclude(status="finished").order_by("pk"):
        perform_run(run)
    assert "The links of 2 systems (members, parties) were pooled" in card_of(project)
    link_project(project)
    assert "The links of 3 systems" in card_of(project)
    assert release_of(project).changes == ["The links of parties-then-members put to the annotators"]


def test_upgrading_notes_which_runs_were_pooled(project):
    add_systems(project, ["paper"], pooled=False)
    link_project(project)
    add_systems(project, ["parties,members"])
    project.pooled_runs.clear()
    migration = importlib.import_module("annotator.rounds.migrations.0003_fill_in")
    migration.note_pooled_runs(apps, SimpleNamespace(connection=connection))
    assert {run.system for run in project.pooled_runs.all()} == {"members", "parties"}


def test_a_type_is_no_part_of_an_answer_or_a_run(project, ada, ben):
    ada.finish(), ben.finish()
    release_of(project)
    retype(ada, "other")
    second = release_of(project)
    assert second.changes == ["4 phrases given another type"]

    as_stored = [*second.changes, "The run parties changed in 4 links", "4 independent answers of annotator-1 changed"]
    project.releases.filter(number=2).update(changes=as_stored)
    migration = importlib.import_module("annotator.results.migrations.0003_fill_in")
    migration.correct_changes(apps, SimpleNamespace(connection=connection))
    assert project.releases.first().changes == ["4 phrases given another type"]

    files = dict(whole_release(second))
    edition = json.loads(files["release.json"]) | {"changes": as_stored}
    del edition["format"]
    files["release.json"] = json.dumps(edition).encode()
    copy = import_benchmark(ImportedFile("old.zip", as_zip(files, "old")), [], "", None, print)
    assert copy.changes[1:] == ["Runs or independent answers differ, perhaps only in the types of their entities"]


@pytest.mark.parametrize(
    ("act", "differs"),
    [
        (lambda owner: retype(owner, "other"), True),
        (lambda owner: retype(owner, "organisation"), False),
        (lambda owner: owner.answer("Daylight", HARBOUR, step="ruling"), True),
        (lambda owner: owner.answer("Daylight", DAYLIGHT, step="ruling"), False),
        (lambda owner: revise_guidelines(owner.project, "Link all.", author=None), True),
    ],
    ids=["another type", "the same type", "another answer", "the same answer", "guidelines"],
)
def test_a_release_is_asked_for_exactly_when_it_would_differ(project, owner, ada, ben, act, differs):
    def asked():
        pages = [owner.get("project"), owner.get("dashboard"), owner.client.get("/")]
        return {"Make a release" in page.text for page in pages}

    ada.finish(), ben.finish()
    release_of(project)
    assert asked() == {False}
    assert not act(owner)
    assert asked() == {differs}
    assert release_of(project).number == 1 + differs
    assert asked() == {False}


def test_the_notice_builds_no_release_while_people_answer(project, owner, ada, ben, monkeypatch):
    def asked():
        return "Make a release" in owner.get("dashboard").text

    ada.finish(2), ben.finish(2)
    owner.post("pilot")
    release_of(project)
    assert not asked()
    monkeypatch.setattr(unreleased, "next_contents", lambda project: pytest.fail("it built a release"))
    ada.answer("Daylight", HARBOUR)
    ada.finish(1)
    assert not asked()
    ben.finish(1)
    assert asked()
    assert not owner.answer("Daylight", step="ruling")
    assert asked()


def test_a_release_of_the_first_version_gets_a_card_that_its_files_support(owner):
    release = import_benchmark(ImportedFile("release.zip", STORED.read_bytes()), [], "Stored", owner.user, print)
    owner.project = release.project
    page, files = owner.get("release-card", 1).text, unzipped(owner.get("release-zip", 1).content)
    for text in (page, files["CARD-corrected.md"].decode()):
        assert "kappa 0.822 (n = 8 phrases)" in text and "Scenes over 2,500 words" in text
    assert files["CARD.md"] == unzipped(STORED.read_bytes())["CARD.md"]
    assert b"Quote CARD-corrected.md" in files["README.txt"]
    again = import_benchmark(ImportedFile("again.zip", owner.get("release-zip", 1).content), [], "Again", None, print)
    assert again.checksum == release.checksum


def test_every_download_of_a_release_has_the_same_bytes(project, owner, ada, ben, monkeypatch):
    def downloads():
        pages = [owner.get("release-export", 1, format=name, download="") for name in FORMATS]
        return [page.content for page in (owner.get("release-zip", 1), *pages)]

    ada.finish(), ben.finish()
    release_of(project)
    first, tomorrow = downloads(), time.time() + 86_400
    assert all(content.startswith(b"PK") for content in first)
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert downloads() == first


def test_no_format_depends_on_the_process_that_writes_it():
    program = """
import hashlib, pathlib, sys
from benchmark.formats.pooled import Layer
from benchmark.formats.writing import FORMATS, write_links
from benchmark.releases.archive import read_zip
from benchmark.releases.files import corrected_card, from_files

files = read_zip(pathlib.Path(sys.argv[1]).read_bytes(), "")[1]
contents = from_files(files)
layers = [Layer("gold", contents.gold, True), *(Layer(*run) for run in contents.runs.items())]
print("card", hashlib.sha256(corrected_card(files)).hexdigest())
for name, format in FORMATS.items():
    content, losses = write_links(layers if format.is_pooled else layers[:1], format)
    print(name, hashlib.sha256(content).hexdigest(), losses)
"""

    def written(seed):
        command, environment = [sys.executable, "-c", program, STORED], {**os.environ, "PYTHONHASHSEED": seed}
        return subprocess.check_output(command, env=environment, cwd=FIXTURES.parent, text=True).splitlines()

    first = written("1")
    assert len(first) == 1 + len(FORMATS) and first == written("2")


def test_a_change_after_the_reveal_does_not_flatter_the_main_round(project, owner, ada, ben):
    ada.finish(2), ben.finish(2)
    owner.post("pilot")
    ada.answer("Daylight", HARBOUR)
    ada.finish(1), ben.finish(1)
    owner.post("reopen", 1)
    ada.answer("Daylight", DAYLIGHT)
    ada.finish(1), ben.finish(1)
    card = card_of(project)
    assert "Observed agreement 0.833 (n = 6 phrases)" in card.partition("On the main round")[2].partition("On the")[0]
    assert "1 of these answers was changed" in card


def test_upgrading_dates_the_scenes_that_were_revealed(project, owner, ada, ben):
    def upgrade():
        project.scenes.update(first_revealed=None)
        migration = importlib.import_module("annotator.rounds.migrations.0003_fill_in")
        migration.date_revealed_scenes(apps, SimpleNamespace(connection=connection))
        project.refresh_from_db()
        return list(project.scenes.values_list("first_revealed", flat=True))

    ada.finish(2), ben.finish(2)
    owner.post("pilot")
    assert upgrade() == [None, project.first_revealed]
    ada.finish(1), ben.finish(1)
    main, pilot = upgrade()
    assert main > pilot == project.first_revealed


def test_a_release_lists_the_register_files_in_the_order_of_loading(project, ada, ben):
    ada.finish()
    ben.finish()
    names = [file.name for file in project.register_files.order_by("pk")]
    assert len(names) == 2 and release_of(project).systems["members"]["registers"] == names
