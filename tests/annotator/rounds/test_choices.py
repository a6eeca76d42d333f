"""The page, the command and the API make the same project of the same choice."""

import argparse

import pytest
from django.test import Client

from annotator.api.tokens import make_token
from annotator.commands import project as command
from annotator.corpus.loading import create_load, perform_load
from annotator.rounds.models import Project
from linkers.errors import UserError
from linkers.generalist.kb.build import build_kb
from tests.samples import SAMPLES


@pytest.fixture
def two_parliaments(owner, tmp_path, monkeypatch):
    (anchors := tmp_path / "anchors.tsv").write_text("mention\tentity\tcount\nOxmoor\tOxmoor\t3\n")
    for language in ("nl", "en"):
        build_kb([anchors], language, tmp_path / f"{language}.kb")
    monkeypatch.setattr("annotator.corpus.systems.KNOWLEDGE_BASES", tmp_path)
    (commons := tmp_path / "commons.csv").write_text("uri,name\nurn:example:saltmarsh,Nora Saltmarsh\n")
    perform_load(create_load([SAMPLES / "dutch"], "Dutch"))
    perform_load(create_load([SAMPLES / "theyworkforyou.xml", commons], "Commons"))


def by_command(*arguments):
    parser = argparse.ArgumentParser()
    command.add_arguments(parser)
    args = parser.parse_args(["create", *arguments])
    args.action(args)


def by_api(owner, **choice):
    client = Client(headers={"Authorization": f"Bearer {make_token(owner.user, 'tests')}"})
    return client.post("/api/projects", choice, content_type="application/json")


def contents(name):
    project = Project.objects.get(name=name)
    return {
        "scenes": list(project.scenes.values_list("scene", "key")),
        "sampling": project.sampling,
        "registers": {file.name.split("/")[-1] for file in project.register_files.all()},
        "kb": project.kb,
        "runs": list(project.runs.order_by("pk").values_list("system", "kb")),
        "seats": project.seats.count(),
        "guidelines": project.guidelines.latest().text,
    }


@pytest.mark.parametrize(("parliament", "kb", "has_commons"), [("NL", "nl.kb", False), ("GB", "en.kb", True)])
def test_every_route_gives_the_same_project(owner, two_parliaments, tmp_path, parliament, kb, has_commons):
    address = f"/projects/new/?parliament={parliament}"
    form = owner.client.get(address).context["form"]
    data = {field.name: field.value() for field in form if field.value() is not None}
    data |= {"name": "Page", "strata": "department", "shortest": 0}
    owner.client.post(address, data | {"create": owner.client.post(address, data).context["previewed"]})
    by_command("Command", "--parliament", parliament.lower(), "--shortest=0")
    assert by_api(owner, name="API", parliament=parliament, shortest=0).status_code == 201

    made = contents("Page")
    assert made == contents("Command") == contents("API")
    assert (made["kb"], "commons.csv" in made["registers"]) == (str(tmp_path / kb), has_commons)


def test_a_project_can_do_without_a_knowledge_base(owner, two_parliaments):
    by_command("Command", "--kb=", "--shortest=0")
    by_api(owner, name="API", kb="", shortest=0)
    assert contents("Command")["kb"] == contents("API")["kb"] == ""


@pytest.mark.parametrize(("field", "value"), [("words", 0), ("seed", -1), ("longest", 0), ("annotators", 51)])
def test_command_and_api_refuse_in_the_same_words(owner, field, value):
    with pytest.raises(UserError, match=f"^{field}: ") as refusal:
        by_command("Command", f"--{field}={value}")
    assert by_api(owner, name="API", **{field: value}).json() == {"detail": str(refusal.value)}
