"""Every kind of job is cancelled and resumed in one way, and a slow one holds up no other."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django_tasks_db.models import DBTaskResult

from annotator.api.tokens import make_token
from annotator.corpus.jobs import cancel, performing
from annotator.corpus.knowledge_bases import upload_knowledge_base
from annotator.corpus.loading import NewLoad, perform_load
from annotator.corpus.models import Debate, KnowledgeBaseBuild, Load
from annotator.corpus.tasks import start_load
from annotator.explore.linking import link_corpus
from annotator.jobs.control import cancel_job, resume_job, unfinished_jobs
from annotator.rounds import lookup_refresh, name_lookup, wikimedia
from annotator.rounds.models import NameLookup
from annotator.rounds.pools import add_systems, link_project_task, prefetch_task
from annotator.rounds.refreshing import RefreshChoice, start_refresh
from linkers.errors import UserError
from linkers.sources import DebateDefaults
from tests.cast import ada, ben, owner, project, stranger, systems  # noqa: F401
from tests.samples import DEBATE, REGISTER, VLOS


def work():
    while row := DBTaskResult.objects.order_by("enqueued_at").first():
        row.delete()
        row.task.call(*row.args_kwargs["args"])


def states():
    return {job.kind: job.row.status for job in unfinished_jobs(None)}


def upload(*paths):
    files = [SimpleUploadedFile(path.name, path.read_bytes()) for path in paths]
    return start_load(NewLoad([], files, DebateDefaults()))


def start_build(project):  # noqa: F811
    table = SimpleUploadedFile("anchors.tsv", b"mention\tentity\tcount\nOxmoor\tOxmoor\t3\n")
    upload_knowledge_base("jobs", [table], "nl")


def start_run(project):  # noqa: F811
    add_systems(project, ["specialist,parties"])
    link_project_task.enqueue(project.pk)


def start_lookup(project):  # noqa: F811
    lookup_refresh.lookup_task.enqueue(NameLookup.objects.create(project=project, refresh={}).pk)


def start_prefetch(project):  # noqa: F811
    wikimedia.switch_on(project, "ada@tellers.test")
    prefetch_task.enqueue(project.pk)


STARTS = {
    "load": lambda _: upload(VLOS),
    "build": start_build,
    "run": start_run,
    "index": lambda _: link_corpus("parties", [], ""),
    "refresh": lambda each: start_refresh(each, RefreshChoice(systems=[each.runs.first().system]), None),
    "lookup": start_lookup,
    "wikimedia": start_prefetch,
}


@pytest.fixture(autouse=True)
def asked(monkeypatch):
    """What would have gone to Wikimedia."""
    asked = []
    monkeypatch.setattr(wikimedia, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(wikimedia, "fetch", lambda _, text, *args, **options: asked.append(text))
    monkeypatch.setattr(name_lookup, "_wanted", lambda *_: asked.append("names") or {})
    return asked


@pytest.mark.parametrize("kind", STARTS)
def test_a_job_is_cancelled_and_resumed_on_the_page(kind, project, owner, asked):  # noqa: F811
    STARTS[kind](project)
    [job] = [job for job in unfinished_jobs(owner.user) if job.kind == kind]
    assert f"Cancel {job.name}" in owner.client.get(reverse("jobs")).text
    assert f"Resume {job.name}" in owner.client.post(reverse("jobs"), {"cancel": job.name}, follow=True).text
    work()
    job.row.refresh_from_db()
    assert (states(), job.row.done, asked) == ({kind: "cancelled"}, 0, [])
    owner.client.post(reverse("jobs"), {"resume": job.name})
    assert states() == {kind: "waiting"}
    work()
    assert states() == {}


def test_a_load_that_is_cancelled_midway_keeps_its_debates_and_its_upload(db):
    load = upload(DEBATE, VLOS, REGISTER)
    perform_load(load, lambda message: cancel(Load.objects.get()))
    work()
    assert (states(), Load.objects.get().done) == ({"load": "cancelled"}, 2)  # with the file in hand
    resume_job(f"load-{load.pk}", None)
    work()
    assert (Load.objects.get().message, Debate.objects.count()) == ("Added 2 debates and 1 register file.", 2)


def test_only_a_job_without_a_process_is_stopped(db):
    build = KnowledgeBaseBuild.objects.create(name="wiki", language="en")
    with performing(build):
        assert states() == {"build": "running"}
        with pytest.raises(UserError, match="under way already"):
            resume_job(f"build-{build.pk}", None)
    KnowledgeBaseBuild.objects.update(status="running")
    assert states() == {"build": "stopped"}
    with pytest.raises(UserError, match="it has stopped"):
        cancel_job(f"build-{build.pk}", None)


def test_a_cancelled_run_stays_out_when_another_system_is_added(project):  # noqa: F811
    start_run(project)
    cancel_job(unfinished_jobs(None)[0].name, None)
    add_systems(project, ["parties,specialist"])
    work()
    project.refresh_from_db()
    assert (states(), project.is_linking) == ({"run": "cancelled"}, False)


def test_through_the_api_people_see_and_change_only_their_own_jobs(project, owner, ada, stranger):  # noqa: F811
    owner.user.is_superuser, stranger.user.is_superuser = False, True
    owner.user.save()
    stranger.user.save()
    start_run(project)
    load, run = f"load-{upload(VLOS).pk}", f"run-{project.runs.latest('pk').pk}"
    for person, own in ((ada, []), (owner, [run]), (stranger, [load])):
        headers = {"Authorization": f"Bearer {make_token(person.user, 'jobs')}"}
        listed = person.client.get("/api/jobs", headers=headers).json()["items"]
        assert [(job["name"], job["status"]) for job in listed] == [(name, "waiting") for name in own]
        for name in (load, run):
            for action, status in (("cancel", 200), ("resume", 202)):
                reply = person.client.post(f"/api/jobs/{action}", {"name": name}, "application/json", headers=headers)
                assert reply.status_code == (status if name in own else 400)
