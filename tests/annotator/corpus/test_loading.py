import pytest

from annotator.corpus import debates, loading
from annotator.corpus.debates import read_debate
from annotator.corpus.loading import create_load, perform_load
from annotator.corpus.models import Debate, Load, LoadedFile, RegisterFile, Scene, Speech, Term
from tests.samples import DEBATE, REGISTER, SAMPLES, SITTING, VLOS, debate_of, edited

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
    assert load(SAMPLES).message.startswith("Added 3 debates and 2 register files.")
    before = counts()
    again = load(SAMPLES)
    assert counts() == before
    assert again.message.startswith("Nothing new.")
    assert again.files.get(name="dutch/debate.xml").outcome == LoadedFile.Outcome.UNCHANGED


def test_a_changed_version_leaves_the_old_text_in_place(tmp_path):
    first = load(DEBATE).debates.get()
    second = load(edited(DEBATE, tmp_path, {"Brussel": "Parijs"})).debates.get()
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
    assert (row.status, row.done, counts()) == (Load.Status.FINISHED, 3, [2, 5, 8, 1, 8])
    assert [file.outcome for file in row.files.all()] == [loading.Outcome.STORED] * 3


def test_a_load_with_nothing_to_store_fails(tmp_path):
    assert load(tmp_path).status == Load.Status.FAILED
