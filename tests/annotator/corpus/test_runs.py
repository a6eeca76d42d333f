from contextlib import nullcontext

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotator.corpus import jobs, models
from annotator.corpus.debates import read_debate
from annotator.corpus.loading import create_load, perform_load
from annotator.corpus.registers import open_register
from annotator.corpus.runs import create_run, perform_run, run_links
from linkers.errors import UserError
from linkers.links import Entity, EntityType, Link
from linkers.parallel.linking import LinkerSpec
from linkers.sources import read_register
from linkers.systems import Resources, build_linker
from tests.samples import DEBATE, REGISTER, VLOS

ADA = Entity("urn:example:ada", "Ada", EntityType.PERSON, ("urn:example:a",), "a member")
LINKS = [Link(0, 2, ADA, "one", 0.5, "why"), Link(3, 4, None), Link(5, 6, None, contenders=(Entity("urn:x"), ADA))]


class FixedLinker:
    def __init__(self, before=lambda debate: None):
        self.before, self.seen = before, []

    def link(self, debate):
        self.seen.append(debate.id)
        self.before(debate)
        return [LINKS for _ in debate.speeches]


@pytest.fixture
def run(db):
    perform_load(create_load([DEBATE, VLOS, REGISTER], "test"))
    registers = models.RegisterFile.objects.filter(is_from_debates=False)
    return create_run("specialist", models.Debate.objects.order_by("pk"), registers, "")


@pytest.fixture
def use(monkeypatch):
    return lambda linker: monkeypatch.setattr(LinkerSpec, "build", lambda recipe: linker)


def stored(run):
    return list(run_links(run, models.Speech.objects.order_by("pk").values_list("pk", flat=True)).values())


def test_a_run_stores_what_the_linker_gives_for_the_files(run):
    perform_run(run)
    linker = build_linker("specialist", Resources(read_register([REGISTER])))
    expected = [links for row in models.Debate.objects.order_by("pk") for links in linker.link(read_debate(row))]
    assert (run.status, run.done, run.total) == ("finished", 2, 2)
    assert any(expected) and stored(run) == expected


@pytest.mark.parametrize("error", [UserError("No model."), KeyError("bug")])
def test_a_failed_run_says_why_and_resumes(run, use, error):
    def fail_on_second(debate):
        if debate.id == "dijken":
            raise error

    use(FixedLinker(fail_on_second))
    perform_run(run)
    assert (run.status, run.done) == ("failed", 1)
    assert str(error) in run.message
    use(linker := FixedLinker())
    perform_run(run)
    assert (run.status, run.done, run.message, linker.seen) == ("finished", 2, "", ["dijken"])
    assert stored(run) == [LINKS] * 8
    assert run.entities.count() == 2


def test_a_run_that_is_overtaken_doubles_nothing(run, use, monkeypatch):
    monkeypatch.setattr(jobs, "lock_of", lambda job: nullcontext())  # as by a worker that has another data folder

    def overtake(debate):
        use(FixedLinker())
        perform_run(models.Run.objects.get(pk=run.pk))

    use(FixedLinker(overtake))
    perform_run(run)
    assert (run.status, run.done) == ("finished", 2)
    assert stored(run) == [LINKS] * 8


def test_an_unknown_system_is_refused(db):
    with pytest.raises(UserError, match="Choose from"):
        create_run("specialist,oracle", [], [], "")


def test_a_register_is_built_once(run):
    ids = [run.register_files.get().pk]
    assert open_register(ids) is open_register(ids) is not open_register([])


def test_a_debates_links_are_stored_by_one_statement_with_their_text_intact(run, use):
    odd = [Link(0, 2, ADA, "\\N", 1e-7, 'a\tb\n\\.\n"c" 100% é', (Entity("urn:x"),)), Link(3, 4, None)]
    linker = FixedLinker()
    linker.link = lambda debate: [odd for _ in debate.speeches]
    use(linker)
    with CaptureQueriesContext(connection) as made:
        perform_run(run)
    speeches = models.Speech.objects.values_list("pk", flat=True)
    assert list(run_links(run, speeches).values()) == [odd] * len(speeches)
    statement = "COPY corpus_link " if connection.vendor == "postgresql" else 'INSERT INTO "corpus_link"'
    assert sum(statement in query["sql"] for query in made) == run.total
