"""A fixed cast: an owner, two annotators and a stranger, each with a browser's view of one project."""

import secrets

import pytest
from django.test import Client
from django.urls import reverse

from annotator.corpus.debates import corpus_debates
from annotator.corpus.loading import create_load, perform_load
from annotator.corpus.models import RegisterFile
from annotator.rounds.pools import link_project
from annotator.rounds.projects import create_project
from annotator.rounds.samples import sample_debates
from annotator.rounds.seats import take_seat
from annotator.site.models import User
from benchmark.sampling import Plan
from tests.ferry_debate import REGISTER, write_debate


class Person:
    def __init__(self, name, project, **flags):
        self.user = User.objects.create_user(name, **flags)
        self.project = project
        self.client = Client()
        self.headers = {"X-Tellers-Page": "annotation"}  # as the page sends with its answers
        self.client.force_login(self.user)

    def url(self, name, *args):
        return reverse(name, args=[self.project.pk, *args])

    def get(self, name, *args, **query):
        return self.client.get(self.url(name, *args), query)

    def post(self, name, *args, **data):
        return self.client.post(self.url(name, *args), data, follow=True)

    def state(self, scene=1, page="workbench"):
        return self.get(page, scene, state="").json()

    def place(self, words, scene=1):
        """Where these words first stand, as a pooled phrase if there is one."""
        sampled = self.project.scenes.get(number=scene)
        speech = next(speech for speech in sampled.speeches.order_by("position") if words in speech.text)
        start = speech.text.index(words)
        phrase = sampled.phrases.filter(speech=speech, start__lt=start + len(words), end__gt=start).first()
        start, end = (phrase.start, phrase.end) if phrase else (start, start + len(words))
        return {"speech": speech.pk, "start": start, "end": end}

    def given(self, place, *uris, scene=1, step="independent", **fields):
        state = self.state(scene, "workbench" if step == "independent" else "consensus")
        said = state.get("answers") or [said for entry in state.get("entries", []) for said in entry["history"]]
        known = [answer["key"] for answer in said if place.items() <= answer.items()]
        return {
            **place,
            "key": secrets.token_hex(16),
            "replaces": known[-1] if known else None,
            "step": step,
            "verdict": "link" if uris else "not-a-mention",
            "uris": uris,
            "revision": state["revision"],
            **fields,
        }

    def deliver(self, *answers, scene=1, **fields):
        body = {"user": self.user.browser_key, "answers": answers, **fields}
        return self.client.post(self.url("answers", scene), body, content_type="application/json", headers=self.headers)

    def answer(self, words, *uris, scene=1, **fields):
        """Returns why it was refused, if it was."""
        given = self.given(self.place(words, scene), *uris, scene=scene, **fields)
        return self.deliver(given, scene=scene).json()["refused"].get(given["key"])

    def open_phrases(self, scene=1):
        state = self.state(scene)
        revisions = {(a["speech"], a["start"], a["end"]): a["revision"] for a in state["answers"] if a["verdict"]}
        return [p for p in state["phrases"] if revisions.get((p["speech"], p["start"], p["end"]), 0) < p["revision"]]

    def finish(self, *scenes):
        """Give each open phrase its first candidate, and submit."""
        for scene in scenes or (1, 2):
            for phrase in self.open_phrases(scene):
                place = {name: phrase[name] for name in ("speech", "start", "end")}
                self.deliver(self.given(place, *phrase["candidates"][:1], scene=scene), scene=scene)
            assert self.deliver(scene=scene, submit=True).json()["submitted"]

    def entry(self, words, scene=1):
        place = self.place(words, scene)
        return next(entry for entry in self.state(scene, "consensus")["entries"] if place.items() <= entry.items())


@pytest.fixture
def systems():
    return ["members", "parties"]


@pytest.fixture
def project(db, tmp_path, systems):
    perform_load(create_load([write_debate(tmp_path), REGISTER], "The ferry"))
    registers = list(RegisterFile.objects.all())
    sample = sample_debates(corpus_debates(), registers, Plan(shortest=0))
    project = create_project(
        "Ferry",
        owners=[],
        scenes=sample.scenes,
        plan=sample.plan,
        coverage=sample.coverage,
        register_files=registers,
        systems=systems,
    )
    link_project(project)
    return project


@pytest.fixture
def owner(project):
    person = Person("Olga", project, is_superuser=True)
    project.owners.add(person.user)
    return person


def _annotator(name, project, number):
    person = Person(name, project)
    take_seat(project.seats.get(number=number).invitation, person.user)
    return person


@pytest.fixture
def ada(project):
    return _annotator("Ada", project, 1)


@pytest.fixture
def ben(project):
    return _annotator("Ben", project, 2)


@pytest.fixture
def stranger(project):
    return Person("Stan", project)
