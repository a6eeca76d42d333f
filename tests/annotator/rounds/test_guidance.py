"""The pages say where one is and what comes next, and their defaults fit the debates."""

import re

from annotator.commands.main import _parse
from annotator.corpus.definitions import NewSystem, define_system
from annotator.corpus.loading import create_load, perform_load
from annotator.corpus.models import Load, RegisterFile
from annotator.rounds.models import Project
from annotator.rounds.pools import add_systems, link_project
from annotator.rounds.projects import create_imported_project
from annotator.rounds.seats import take_seat
from linkers.generalist.kb.build import build_kb
from tests.samples import SAMPLES


def test_the_owner_is_told_to_invite_while_a_seat_is_empty(owner, ada):
    assert "1 annotator has not joined" in owner.get("project").text
    assert "has not joined" not in ada.get("project").text


def test_a_release_is_asked_for_whenever_the_scores_lag_behind(project, owner, ada, ben):
    ada.finish()
    ben.finish()
    assert "Make a release" in owner.get("project").text
    assert "The owner can now make a release" in ada.get("project").text
    owner.post("new-release")
    assert "See the scores" in owner.get("project").text
    assert "added since" not in owner.get("dashboard").text

    add_systems(project, ["paper"], pooled=False)
    link_project(project)
    assert "Make a release" in owner.get("project").text
    assert "added since" in owner.get("dashboard").text
    owner.post("new-release")
    assert "added since" not in owner.get("dashboard").text


def test_a_new_project_gets_the_debates_registers_and_knowledge_base_of_one_parliament(owner, tmp_path, monkeypatch):
    (anchors := tmp_path / "anchors.tsv").write_text("mention\tentity\tcount\nOxmoor\tOxmoor\t3\n")
    for language in ("nl", "en"):
        build_kb([anchors], language, tmp_path / f"{language}.kb")
    monkeypatch.setattr("annotator.corpus.systems.KNOWLEDGE_BASES", tmp_path)
    (commons := tmp_path / "commons.csv").write_text("uri,name\nurn:example:saltmarsh,Nora Saltmarsh\n")
    (former := tmp_path / "former.csv").write_text("uri,name\nurn:example:silent,Sam Silent\n")
    perform_load(create_load([SAMPLES / "dutch"], "Dutch"))
    perform_load(create_load([SAMPLES / "theyworkforyou.xml", commons, former], "Commons"))

    def defaults(**query):
        form = owner.client.get("/projects/new/", query).context["form"]
        lists = RegisterFile.objects.filter(pk__in=form["registers"].value(), is_from_debates=False)
        ticked = lists.exclude(load__name="The ferry").values_list("name", flat=True)
        debates = Load.objects.filter(debates__in=[pk for pk, _ in form.fields["debates"].choices])
        return {load.name for load in debates}, {name.split("/")[-1] for name in ticked}, form["kb"].value()

    assert defaults() == ({"Commons"}, {"commons.csv", "former.csv"}, str(tmp_path / "en.kb"))
    assert defaults(parliament="NL") == ({"Dutch"}, {"register.csv", "former.csv"}, str(tmp_path / "nl.kb"))
    assert defaults(parliament="")[0] == {"The ferry", "Dutch", "Commons"}


def test_the_demo_makes_way_for_real_debates_and_people(owner):
    Load.objects.update(is_demo=True)
    assert "the demo's" in owner.client.get("/corpus/").text
    assert "Penhallow" in owner.client.get("/register/", {"q": "Rufus"}).text
    perform_load(create_load([SAMPLES / "dutch"], "Dutch"))
    assert [debate.language for debate in owner.client.get("/corpus/").context["page"]] == ["nl"]
    assert "Penhallow" not in owner.client.get("/register/", {"q": "Rufus"}).text


def test_the_masthead_marks_one_section(owner):
    sections = {"/": "Projects", owner.url("guidelines"): "Projects", "/import/": "Projects", "/corpus/": "Corpus"}
    sections |= {"/register/": "Register", "/systems/": "Systems", "/explore/": "Explorer", "/people/": "People"}
    for address, section in sections.items():
        masthead = owner.client.get(address).text.partition("</header>")[0]
        assert re.findall(r'aria-current="true">(\w+)', masthead) == [section]


def test_an_imported_benchmark_takes_no_guidelines(owner):
    owner.project = create_imported_project("Elsewhere", owner.user)
    owner.post("guidelines", text="Link every name.")
    assert not owner.project.guidelines.exists()


def test_a_project_that_a_command_made_says_that_nothing_runs_and_offers_the_button(project, owner, ada):
    args = _parse("project", ["create", "Unlinked", "--shortest=0", "--system=parties"])
    args.action(args)
    owner.project = ada.project = unlinked = Project.objects.get(name="Unlinked")
    take_seat(unlinked.seats.get(number=1).invitation, ada.user)

    def pages(person):
        return [person.client.get("/").text, person.get("project").text, person.get("resume").text]

    def say_that_systems_run():
        return {bool(re.search("The systems are (linking|finding)", page)) for page in pages(owner) + pages(ada)}

    assert say_that_systems_run() == {False}
    assert all("No system is running" in page and "Run the systems" in page for page in pages(owner))
    assert all("The owner has to start" in page and "Run the systems" not in page for page in pages(ada))
    unlinked.runs.update(status="running")  # by `tellers run`
    assert say_that_systems_run() == {True}
    unlinked.runs.update(status="stopped")
    assert say_that_systems_run() == {False}
    assert all("Resume the unfinished runs" in page for page in pages(owner))
    owner.post("run-systems")
    assert say_that_systems_run() == {True}
    assert not any("Run the systems" in page for page in pages(owner))


def test_a_run_that_waits_in_a_settled_project_is_offered_with_where_it_sends_text(project, owner, ada, ben):
    ada.finish(), ben.finish()
    define_system(NewSystem("outside", "nif", "https://linker.invalid/nif"))
    add_systems(project, ["outside"])
    page = owner.get("project").text
    assert "no system is running" in page and "Run the systems" in page
    assert (
        "Sends the debates’ text to https://linker.invalid/nif"
        in page.partition("Run the systems")[2].partition("</form>")[0]
    )


def test_a_hidden_page_sends_only_someone_with_scenes_left_to_the_workbench(ada, ben):
    ada.finish()
    waiting, working = ada.get("agreement").text, ben.get("agreement").text
    assert "Hidden until" in waiting and "See the progress" in waiting and "Go on annotating" not in waiting
    assert "Go on annotating" in working


def test_an_owner_who_is_no_administrator_has_jobs_and_tokens_in_the_top_bar(owner, ada):
    owner.user.is_superuser = False
    owner.user.save()
    bars = [person.client.get("/").text.partition("</nav>")[0] for person in (owner, ada)]
    assert [re.findall(r">(\w+)</a>", bar.partition("<nav")[2]) for bar in bars] == [
        ["Projects", "Jobs", "API"],
        ["Projects"],
    ]
