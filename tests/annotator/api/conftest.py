"""One installation with something behind every endpoint, and a script for each kind of person."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils.module_loading import import_string
from django_tasks_db.models import DBTaskResult

from annotator.api.tokens import make_token
from annotator.corpus.debates import corpus_debates
from annotator.corpus.loading import create_load, perform_load
from annotator.corpus.models import RegisterFile
from annotator.demo.labels import answer_from_labels
from annotator.demo.setup import DEMO
from annotator.rounds.pools import link_project
from annotator.rounds.projects import create_project
from annotator.rounds.samples import sample_debates
from annotator.rounds.seats import take_seat
from annotator.site.models import User
from benchmark.sampling import Plan


class Script:
    def __init__(self, name, **flags):
        self.user = User.objects.create_user(name, **flags)
        self.token = make_token(self.user, "tests")
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.token}"})

    def send(self, method, path, json=None, **query):
        send = getattr(self.client, method.lower())
        if method == "GET":
            return send(f"/api{path}", query)
        return send(f"/api{path}", json or {}, content_type="application/json")

    def __call__(self, method, path, json=None, **query):
        """The JSON or the file of a reply that must be a success."""
        response = self.send(method, path, json, **query)
        assert response.status_code < 300, response.content
        if response.has_header("Content-Disposition"):
            return response.getvalue()
        return response.json() if response.content else None

    def items(self, path, **query):
        return self("GET", path, **query)["items"]

    def refusal(self, method, path, json=None, **query):
        response = self.send(method, path, json, **query)
        assert response.status_code == 400, response.content
        return response.json()["detail"]

    def upload(self, path, /, **fields):
        """A file is its name and its content."""

        def part(value):
            if isinstance(value, list):
                return list(map(part, value))
            return SimpleUploadedFile(*value) if isinstance(value, tuple) else value

        return self.client.post(f"/api{path}", {name: part(value) for name, value in fields.items()})


@pytest.fixture
def work():
    """Do what the worker would."""

    def work():
        while job := DBTaskResult.objects.order_by("enqueued_at").first():
            job.delete()
            import_string(job.task_path).call(*job.args_kwargs["args"])

    return work


@pytest.fixture
def owner(db):
    return Script("Olga", is_superuser=True)


@pytest.fixture
def corpus(db):
    perform_load(create_load([*sorted((DEMO / "debates").iterdir())[:2], DEMO / "register.csv"], "Two debates"))


@pytest.fixture
def project(owner, corpus):
    registers = list(RegisterFile.objects.all())
    sample = sample_debates(corpus_debates(), registers, Plan(words=500))
    given = {"scenes": sample.scenes, "plan": sample.plan, "register_files": registers}
    project = create_project("Ferry", owners=[owner.user], systems=["members", "parties"], **given)
    link_project(project)
    return project


@pytest.fixture
def team(project):
    """An annotator, and an owner and administrator who annotates too. Both have answered everything."""
    ada, ben = Script("Ada"), Script("Ben", is_superuser=True)
    project.owners.add(ben.user)
    for number, script in enumerate((ada, ben), 1):
        take_seat(project.seats.get(number=number).invitation, script.user)
    for seat in project.seats.all():
        answer_from_labels(seat, DEMO / "labels.tsv")
    return ada, ben


@pytest.fixture
def release(owner, project, team):
    """Its address."""
    return f"/projects/{project.pk}/releases/{owner('POST', f'/projects/{project.pk}/releases')['number']}"


@pytest.fixture
def corpus_run(owner, corpus, work):
    """Its address."""
    started = owner("POST", "/corpus-runs", {"system": "members,parties"})
    work()
    return f"/corpus-runs/{started['id']}"


@pytest.fixture
def new_script(db):
    return Script
