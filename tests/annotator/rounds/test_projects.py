import re

import pytest

from annotator.corpus.debates import corpus_debates
from annotator.corpus.loading import create_load, perform_load
from annotator.corpus.models import RegisterFile
from annotator.rounds.models import Project
from annotator.rounds.pools import add_systems, link_project
from annotator.rounds.samples import sample_debates
from benchmark.sampling import Plan
from linkers.errors import UserError
from linkers.systems import System
from tests.ferry_debate import REGISTER, write_debate


def test_the_researchers_steps_as_commands(tellers, tmp_path):
    tellers("load", write_debate(tmp_path), REGISTER)
    preview = tellers("project", "create", "Ferry", "--preview", "--shortest", "0").stdout
    assert re.search(r"Transport +1 +2 +\d+", preview)
    assert tellers("project", "list").stdout == ""

    created = tellers("project", "create", "Ferry", "--shortest=0", "--system=parties", "--annotators=3").stdout
    assert len(set(re.findall(r"/join/\S+", created))) == 3
    assert "Pooled 5 phrases" in tellers("run", "ferry").stdout
    assert "2 scenes, 5 phrases" in tellers("project", "show", "1").stdout
    assert tellers("project", "invite", "Ferry", "2").stdout.strip() not in created
    for arguments, cause in (
        (["project", "create", "FERRY", "--shortest=0"], "already a project"),
        (["project", "create", "Other", "--shortest=3000"], "cannot exceed the longest (2,500)"),
        (["project", "create", "Later", "--from", "2020-01-01"], "No debate fits"),
        (["project", "create", "Other", "--shortest=0", "--system=magic"], "no system 'magic'"),
        (["run", "Barge"], "Projects: 1 (Ferry)"),
        (["account", "reset", "Ada"], "no account"),
    ):
        assert cause in tellers(*arguments, status=1).stderr
    assert tellers("project", "list").stdout == "1\tFerry\n"


def test_only_the_previewed_sample_is_accepted(owner):
    form = owner.client.get("/projects/new/").context["form"]
    data = {field.name: field.value() for field in form if field.value() is not None}
    data |= {"name": "Second", "strata": "department", "shortest": 0}
    previewed = owner.client.post("/projects/new/", data).context["previewed"]
    assert "The sample" in owner.client.post("/projects/new/", data | {"create": previewed, "words": 1}).text
    assert not Project.objects.filter(name="Second").exists()
    owner.client.post("/projects/new/", data | {"create": previewed})
    assert Project.objects.get(name="Second").scenes.count() == 2


def test_a_length_may_be_typed_with_a_separator_of_thousands(owner):
    form = owner.client.get("/projects/new/").context["form"]
    data = {field.name: field.value() for field in form if field.value() is not None}
    data |= {"name": "Second", "strata": "department", "shortest": 0}
    for typed in ("3000", "3.000", "3,000", "3 000"):
        plan = owner.client.post("/projects/new/", data | {"words": typed, "longest": typed}).context["sample"].plan
        assert (plan.words, plan.longest) == (3000, 3000)
    for typed in ("2.5", "-3", "many", ""):
        assert "words" in owner.client.post("/projects/new/", data | {"words": typed}).context["form"].errors


def test_a_run_without_its_model_fails_clearly_and_the_rest_goes_on(project, owner, ada, monkeypatch):
    def build(system, resources):
        raise UserError("spaCy's model cannot be had.")

    add_systems(project, ["generalist"])
    with monkeypatch.context() as patch:
        patch.setattr(System, "build", build)
        link_project(project)
    page = owner.get("project").text
    assert "model cannot be had" in page
    assert "Resume the unfinished runs" in page
    ada.finish()


def test_home_takes_as_many_queries_for_many_projects_as_for_one(project, owner, django_assert_max_num_queries):
    for number in range(8):
        Project.objects.create(name=f"Another {number}", sampling={}).owners.add(owner.user)
    with django_assert_max_num_queries(16):
        owner.client.get("/")


@pytest.mark.django_db
def test_a_department_is_one_across_formats_and_spellings(data):
    sources = ["vlos", "handelingen", "parlamint/ParlaMint-NL-v2", "../registers/nl-members.csv"]
    perform_load(create_load([data / "proceedings" / source for source in sources], "Dutch"))
    sample = sample_debates(corpus_debates(), RegisterFile.objects.all(), Plan())
    names = [stratum.name for stratum in sample.strata]
    assert {"Financiën", "Economische Zaken", "Without department"} <= set(names)
    assert len({name.casefold() for name in names}) == len(names) < 20
    assert 25_000 <= sample.words < 27_500


@pytest.mark.parametrize("limits", [{"shortest": 3000}, {"shortest": 50, "longest": 30}])
def test_the_limits_that_a_refusal_names_are_in_sight(owner, limits):
    data = {
        "name": "Second",
        "words": 25_000,
        "seed": 1,
        "strata": "department",
        "annotators": 2,
        "guidelines": "Link.",
    }
    page = owner.client.post("/projects/new/", data | limits | {"systems": ["parties"]}).text
    assert "cannot exceed the longest" in page
    assert "<details open> <summary>Which scenes qualify" in " ".join(page.split())
