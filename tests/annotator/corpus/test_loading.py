from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import IntegrityError, connection

from annotator.corpus import debates, loading, models
from annotator.corpus.debates import read_debate
from annotator.corpus.loading import create_load, perform_load
from annotator.corpus.models import Debate, Load, LoadedFile, RegisterFile, Scene, Speech, Term
from annotator.demo.setup import DEMO
from annotator.rounds.corpus_removal import undo_load
from tests.samples import DEBATE, REGISTER, SAMPLES, SITTING, VLOS, debate_of, edited, source_of

pytestmark = pytest.mark.django_db


def load(*paths):
    row = create_load(list(paths), "test")
    perform_load(row)
    return row


def counts():
    return [model.objects.count() for model in (Debate, Scene, Speech, RegisterFile, Term)]


@pytest.mark.parametrize("sample", [DEBATE, VLOS, SITTING])
def test_a_debate_comes_back_as_it_was_read(sample):
    load(sample)
    assert read_debate(Debate.objects.get()) == debate_of(sample)


def test_a_scene_is_led_by_who_says_most():
    load(DEBATE)
    assert [scene.speaker.name for scene in Scene.objects.order_by("position")] == ["Wiekhorst", "Zeegers", "Duinhof"]
    assert sum(scene.words for scene in Scene.objects.all()) == Debate.objects.get().words


def test_loading_again_adds_nothing():
    assert load(SAMPLES).message.startswith("Added 12 debates and 2 register files.")
    before = counts()
    again = load(SAMPLES)
    assert counts() == before
    assert again.message.startswith("Nothing new.")
    assert again.files.get(name="dutch/debate.xml").outcome == LoadedFile.Outcome.UNCHANGED


def test_a_changed_version_leaves_the_old_text_in_place(tmp_path):
    first = load(DEBATE).debates.get()
    second = load(edited(DEBATE, tmp_path, {"Brussel": "Parijs"})).debates.get()
    assert (first.load.message, second.load.message) == ("Added 1 debate.", "Updated 1 debate.")
    assert read_debate(first) == debate_of(DEBATE)
    assert Debate.objects.get(is_current=True) == second
    load(DEBATE)
    assert Debate.objects.get(is_current=True) == first


def test_a_load_that_fails_midway_stores_no_half_debate_and_resumes(monkeypatch):
    store = debates._store_contents

    def fail_on_vlos(debate, *rest):
        store(debate, *rest)
        if debate.id == "dijken":
            raise OSError("disk full")

    with monkeypatch.context() as patch:
        patch.setattr(debates, "_store_contents", fail_on_vlos)
        row = load(DEBATE, VLOS, REGISTER)
    assert (row.status, row.message, counts()) == (Load.Status.FAILED, "disk full", [1, 3, 5, 0, 0])
    perform_load(row)
    assert (row.status, row.done, counts()[:3]) == (Load.Status.FINISHED, 3, [2, 5, 8])
    assert [file.outcome for file in row.files.all()] == [loading.Outcome.STORED] * 3


def test_a_load_with_nothing_to_store_fails(tmp_path):
    assert load(tmp_path).status == Load.Status.FAILED


def vlos_version(folder, status, published, **changes):
    version = {'v1.0">': f'v1.0" status="{status}" Timestamp="{published}">'}
    return edited(VLOS, folder, version | changes)


@pytest.fixture(params=["corrected", "later interim", "next letter"])
def versions(request, tmp_path):
    """An earlier and a later version of one report, whose debates differ in id."""
    if request.param == "next letter":
        later = SAMPLES / "theyworkforyou.xml"
        return edited(later, tmp_path, {"2015-08-11b": "2015-08-11a"}), later
    earlier = vlos_version(tmp_path / "a", "Ongecorrigeerd", "2013-03-05T18:00:00.1234567+02:00", dijken="dammen")
    if request.param == "corrected":
        return earlier, vlos_version(tmp_path / "b", "Gecorrigeerd", "2013-03-05T12:00:00+02:00")
    return earlier, vlos_version(tmp_path / "b", "Ongecorrigeerd", "2013-03-05T17:30:00+01:00")


@pytest.mark.parametrize("loads", [[[0], [1]], [[1], [0]], [[0], [1], [0]], [[0, 1]], [[1, 0]]])
def test_the_latest_version_is_current_in_whatever_order_they_come(versions, loads):
    for chosen in loads:
        assert load(*(versions[number] for number in chosen)).status == Load.Status.FINISHED
    current = Debate.objects.filter(is_current=True).order_by("pk")
    assert list(map(read_debate, current)) == source_of(versions[1]).debates


@pytest.mark.parametrize("is_upgraded", [False, True])
def test_undoing_a_later_report_brings_the_earlier_back(versions, is_upgraded):
    _, later = map(load, versions)
    if is_upgraded:  # version 0.1.0 did not record what a load replaced
        Debate.objects.update(displaced_by=None)
        migration = import_module("annotator.corpus.migrations.0003_fill_in")
        migration.note_displaced_debates(apps, SimpleNamespace(connection=connection))
    undo_load(later)
    current = Debate.objects.filter(is_current=True).order_by("pk")
    assert list(map(read_debate, current)) == source_of(versions[0]).debates
    assert {file.outcome for file in load(versions[0]).files.all()} == {LoadedFile.Outcome.UNCHANGED}
    load(versions[1])
    assert list(map(read_debate, current.all())) == source_of(versions[1]).debates


def test_a_damaged_later_version_does_not_hide_a_sound_one(versions, tmp_path):
    earlier, later = versions
    (tmp_path / "cut.xml").write_bytes(later.read_bytes()[:-40])
    assert "1 file damaged" in load(earlier, tmp_path / "cut.xml").message
    assert Debate.objects.filter(is_current=True).count() == len(source_of(earlier).debates)


def test_loaded_debates_serve_as_a_register():
    load(VLOS)
    assert Term.objects.filter(name="Joost Duinhof", portfolio="Financiën").exists()


@pytest.mark.parametrize(
    ("table", "change"),
    [
        (models.Speech, {"position": 0}),
        (models.Scene, {"position": 0}),
        (models.Load, {"status": "lost"}),
    ],
)
def test_the_database_refuses_rows_that_cannot_be(db, table, change):
    perform_load(create_load([DEMO / "debates"], "demo"))
    with pytest.raises(IntegrityError):
        table.objects.update(**change)
