import shutil

import pytest
from django.template.loader import render_to_string

from annotator.corpus import models, resources, runs
from annotator.corpus.corpus_runs import start_corpus_run
from annotator.corpus.jobs import cancel
from annotator.corpus.loading import create_load, perform_load
from annotator.corpus.runs import perform_run
from linkers.errors import UserError
from linkers.generalist.kb.build import build_kb
from linkers.links import Link
from linkers.parallel import linking
from tests.samples import DEBATE, REGISTER, SITTING, VLOS, edited

pytestmark = pytest.mark.django_db


class Watched:
    """Links each speech's first letter, and takes a minute for a debate by the clock that runs see."""

    def __init__(self):
        self.seen, self.now, self.before = [], 1.0, lambda: None

    def link(self, debate):
        self.before()
        self.seen.append(debate.id)
        self.now += 60
        return [[Link(0, 1, None)] for _ in debate.speeches]

    def monotonic(self):
        return self.now


@pytest.fixture
def linker(monkeypatch):
    linker = Watched()
    monkeypatch.setattr(linking.LinkerSpec, "build", lambda recipe: linker)
    monkeypatch.setattr(linking, "_pays", lambda *_: False)
    monkeypatch.setattr(runs, "time", linker)
    return linker


def load(*paths, is_demo=False):
    perform_load(create_load(list(paths), "test", is_demo=is_demo))


def start(system="specialist", kb=""):
    return start_corpus_run(system, models.RegisterFile.objects.all(), kb)


def linked():
    perform_run(run := start())
    assert (run.status, run.done) == ("finished", run.total)
    return run


def test_only_what_a_load_adds_is_linked(linker):
    load(DEBATE, REGISTER)
    first = linked()
    assert start().status == "finished"
    load(VLOS)
    assert models.RegisterFile.objects.exclude(pk__in=first.register_files.all()).get().is_from_debates
    assert (start().status, start().done, start().total) == ("waiting", 1, 2)
    assert linked() == first and first.is_corpus
    assert len(linker.seen) == len(set(linker.seen)) == 2
    assert set(first.register_files.all()) == set(models.RegisterFile.objects.all())


def test_other_settings_make_another_run():
    load(VLOS)
    started = [start(), start("parties"), start_corpus_run("specialist", [], "")]
    load(REGISTER)
    assert len({*started, start()}) == 4


def test_a_knowledge_base_goes_by_its_content_and_not_by_its_path(tmp_path):
    def built(name, title):
        (anchors := tmp_path / "anchors.tsv").write_text(f"mention\tentity\tcount\nOxmoor\t{title}\t3\n")
        build_kb([anchors], "nl", tmp_path / name)
        return str(tmp_path / name)

    load(VLOS)
    first = start(kb=built("nl.kb", "Oxmoor"))
    assert start(kb=str(shutil.copy(tmp_path / "nl.kb", tmp_path / "copy.kb"))) == first != start()
    assert start(kb=built("nl.kb", "Oxmoor (town)")) != first


def test_a_changed_profile_makes_another_run_of_a_specialist(monkeypatch, tmp_path):
    monkeypatch.setattr(resources, "PROFILES", tmp_path)
    load(VLOS)
    started = {start(), start("titles")}
    for text in 'language = "nl"', 'language = "nl"', 'language = "en"':
        (tmp_path / "mine.toml").write_text(text)
        started |= {start(), start("titles")}
    assert sorted(run.system for run in started) == ["specialist", "specialist", "specialist", "titles"]


def test_a_debate_that_leaves_the_corpus_takes_its_links_along(linker, tmp_path):
    load(VLOS, is_demo=True)
    assert linked().total == 1
    load(DEBATE)
    linked()
    load(edited(DEBATE, tmp_path, {"Voorzitter": "Mevrouw de voorzitter"}))
    run = linked()
    [debate] = run.debates.all()
    assert debate.is_current and not debate.load.is_demo and run.total == 1
    assert sorted(run.links.values_list("speech", flat=True)) == sorted(debate.speeches.values_list("pk", flat=True))


def test_an_empty_corpus_is_refused():
    with pytest.raises(UserError, match="no debates"):
        start()


def test_a_cancelled_run_stops_and_resumes(linker):
    load(DEBATE, VLOS)
    run = start()
    linker.before = lambda: cancel(models.Run.objects.get())
    for _ in range(2):  # its task may still be in the queue
        perform_run(run)
        assert (run.status, run.done) == ("cancelled", 1)
    assert "Cancelled" in render_to_string("corpus/job.html", {"job": run})
    linker.before = lambda: None
    assert linked() == run and len(linker.seen) == 2
    cancel(run)
    assert run.status == "finished"


def test_time_left_goes_by_words(linker):
    load(DEBATE, VLOS, SITTING)
    words = list(models.Debate.objects.order_by("pk").values_list("words", flat=True))
    states = []
    linker.before = lambda: states.append(models.Run.objects.get())
    assert linked().seconds_left is None
    assert [run.seconds_left for run in states[:3]] == [None, None, round(60 * sum(words[2:]) / words[1])]
    assert " left" in render_to_string("corpus/job.html", {"job": states[2]})


def test_a_run_with_an_outside_service_is_never_spread(linker, monkeypatch):
    def refuse(cluster):
        raise UserError("Spread.")

    monkeypatch.setattr(linking, "TRIAL_SECONDS", 0)
    monkeypatch.setattr(linking, "_pays", lambda *_: True)
    monkeypatch.setattr(linking, "open_workers", refuse)
    models.Definition.objects.create(name="far", kind="nif", argument="https://nif.example/")  # never built
    load(DEBATE, VLOS, SITTING)
    perform_run(alone := start("specialist"))
    perform_run(with_service := start("specialist,far"))
    assert (alone.message, with_service.status) == ("Spread.", "finished")
