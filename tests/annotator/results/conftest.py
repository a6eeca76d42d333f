import datetime
from dataclasses import asdict, replace

import pytest

from annotator.results import releases
from annotator.rounds.models import Project
from annotator.site.models import User
from benchmark.releases.contents import Provenance, ReleaseContents
from benchmark.sampling import Plan
from linkers.links import Entity, EntityType, Link, LinkedSpeech

SPEECH = LinkedSpeech(
    "d1.1.1",
    "Minister Smit wrote to the Coast Party about Oxmoor.",
    debate="d1",
    scene="d1.1",
    date=datetime.date(2012, 10, 2),
)
SMIT = Link(0, 13, Entity("urn:smit", "Joost Smit", EntityType.PERSON))
COAST = Link(27, 38, Entity("urn:coast", "Coast Party", EntityType.ORGANISATION))
OXMOOR = Link(45, 51, Entity("urn:oxmoor", "Oxmoor", EntityType.PLACE))
NAMESAKE = Link(9, 13, Entity("urn:namesake", "Piet Smit", EntityType.PERSON))


def speeches(*links):
    return [replace(SPEECH, links=links)]


@pytest.fixture
def settle(monkeypatch):
    """Set what the project's rounds have come to. tests/annotator/rounds checks how they get there."""
    usual = {
        "speeches": speeches(SMIT, COAST, OXMOOR),
        "runs": {"members": speeches(SMIT), "generalist": speeches(NAMESAKE, COAST, OXMOOR)},
        "left_out": [],
        "failed_systems": [],
        "model_labelled": False,
        "independent": {"annotator-1": speeches(SMIT, COAST, OXMOOR), "annotator-2": speeches(NAMESAKE, COAST)},
        "guidelines": "Link every *name*.",
        "plan": asdict(Plan()),
        "systems": {
            "members": {"version": "1", "kb": "", "registers": ["members.csv"], "pooled": True},
            "generalist": {"version": "2", "kb": "wiki.kb", "registers": [], "pooled": False},
        },
        "agreement": [],
    }

    def settle(**changes):
        fields = usual | changes
        gold, runs, independent, guidelines = map(fields.pop, ["speeches", "runs", "independent", "guidelines"])
        fields["systems"] = {name: fields["systems"].get(name, {}) for name in runs}
        contents = ReleaseContents(gold, runs, Provenance(**fields), independent, guidelines)
        monkeypatch.setattr(releases, "collect_gold", lambda project: contents)

    settle()
    return settle


@pytest.fixture
def owner(db):
    return User.objects.create(username="olive")


@pytest.fixture
def project(owner, settle):
    project = Project.objects.create(name="Coast & <i>tide</i>", sampling={}, is_linking=False)
    project.owners.add(owner)
    return project
