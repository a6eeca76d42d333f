"""Renaming, archiving, deleting and handing over a project, and removing what was loaded."""

import pytest
from django.urls import reverse

from annotator.commands.main import main
from annotator.corpus.debates import corpus_debates
from annotator.corpus.loading import create_load, perform_load
from annotator.corpus.models import Debate, Link, Load, Run
from annotator.corpus.registers import current_files
from annotator.demo import setup
from annotator.explore.explorer import open_explorer
from annotator.explore.linking import link_corpus_now
from annotator.results.imports import ImportedFile, import_benchmark
from annotator.results.models import Release, ReleaseFile
from annotator.results.releases import files_of, make_release
from annotator.rounds.blindness import note_links_shown
from annotator.rounds.corpus_removal import describe_removal, describe_undoing, remove_debate, undo_load
from annotator.rounds.housekeeping import delete_project
from annotator.rounds.models import Answer, Invitation, Project
from annotator.rounds.owners import change_owners, owner_names
from annotator.rounds.pools import link_project
from annotator.rounds.projects import create_project, find_project, rename_project
from annotator.rounds.sample_changes import add_scene, addable_debates, draw_extension, drop_scene
from annotator.rounds.samples import sample_debates
from annotator.rounds.seats import take_seat, vacate_seat
from benchmark.sampling import Plan
from linkers.errors import UserError
from tests.cast import Person
from tests.ferry_debate import DAYLIGHT, REGISTER, write_debate


def load(*paths):
    perform_load(made := create_load(list(paths), "more"))
    return made


def ferry(folder, *replacements):
    path = write_debate(folder)
    text = path.read_text()
    for old, new in replacements:
        text = text.replace(old, new)
    path.write_text(text)
    return load(path)


def another_project(name="Again"):
    files = list(current_files(False))
    scenes = sample_debates(corpus_debates(), files, Plan(shortest=0)).scenes
    made = create_project(name, owners=[], scenes=scenes, plan=None, register_files=files, systems=["parties"])
    link_project(made)
    return made


def post(person, page, **fields):
    return person.client.post(person.url(page), fields, follow=True)


def refuses_a_seat(project, person):
    with pytest.raises(UserError, match="You have been shown"):
        take_seat(project.seats.get(number=1).invitation, person.user)


@pytest.fixture
def release(project, owner, ada, ben):
    ada.finish()
    ben.finish()
    return make_release(Project.objects.get(), owner.user)


@pytest.fixture
def command(monkeypatch, capsys):
    monkeypatch.setattr("annotator.site.database.open_database", lambda: None)

    def command(*args, status=0):
        assert main(list(map(str, args))) == status
        return "".join(capsys.readouterr())

    return command


def test_renaming_changes_no_release(project, owner, release, command):
    before = files_of(release)
    assert command("project", "rename", "ferry", " Night  boat") == "Ferry is now called Night boat.\n"
    assert b"now called NIGHT BOAT" in post(owner, "project-settings", action="rename", name="NIGHT BOAT").content
    assert files_of(Release.objects.get()) == before
    assert b"null characters" in post(owner, "project-settings", action="rename", name="Night\0boat").content
    another_project("Été")
    assert "already a project" in command("project", "rename", "night boat", "ÉTÉ", status=1)


def test_a_name_hides_no_number(project, command):
    other = another_project(str(project.pk))
    assert (find_project(str(project.pk)), find_project(str(other.pk))) == (project, other)
    assert "is the number of Ferry" in command("project", "delete", project.pk, "--yes", status=1)
    assert f"takes the first; give {other.pk} for" in command("project", "archive", project.pk)
    assert "takes the first" not in command("project", "archive", other.pk)
    rename_project(other, "987654")
    assert find_project("987654") == other


def test_an_archived_project_is_listed_apart_and_stays_blind(project, owner, ada, command):
    post(owner, "project-settings", action="archive")
    home = ada.client.get("/")
    assert (home.context["summaries"], list(home.context["archived"])) == ([], [project])
    assert "Ferry\tarchived" in command("project", "list")
    assert not ada.answer("Daylight", DAYLIGHT)
    assert b"independent round" in ada.get("agreement").content
    command("project", "archive", "Ferry", "--undo")
    assert len(ada.client.get("/").context["summaries"]) == 1


def test_deleting_says_what_goes_and_leaves_the_rest(project, owner, release, command):
    other = another_project()
    drop_scene(project, 2, "Off topic", None)
    answers, links = Answer.objects.count(), other.runs.get().links.count()
    assert f"with {answers} answers, 1 release," in command("project", "delete", "Ferry", status=1)
    assert b"Nothing was deleted" in post(owner, "project-settings", action="delete", name="Again").content
    assert Answer.objects.count() == answers > 0
    assert b"Ferry is deleted" in post(owner, "project-settings", action="delete", name="ferry").content
    assert (list(Project.objects.all()), set(Run.objects.all())) == ([other], set(other.runs.all()))
    assert (Answer.objects.count(), Release.objects.count(), Link.objects.count()) == (0, 0, links)
    assert Debate.objects.count() == 1


@pytest.mark.parametrize("page", [("agreement",), ("consensus", 1)])
def test_what_was_seen_outlives_the_project_and_its_debate(project, release, ada, stranger, tmp_path, page):
    ada.get(*page)
    delete_project(project)
    undo_load(Load.objects.get())
    ferry(tmp_path, (">ferry<", ">boat<"))
    again = another_project()
    refuses_a_seat(again, ada)
    take_seat(again.seats.get(number=1).invitation, stranger.user)


def test_an_imported_benchmark_is_deleted_and_stays_seen(project, release, stranger, command):
    gold = ImportedFile("gold.jsonl", bytes(release.files.get(system="").content))
    stranger.project = import_benchmark(gold, [], "Theirs", stranger.user, lambda message: None).project
    assert b"0 answers, 1 release" in stranger.get("project-settings").content
    stranger.get("releases")
    command("project", "delete", "Theirs", "--yes")
    assert list(Release.objects.all()) == [release]
    refuses_a_seat(another_project(), stranger)


def test_the_demo_is_deleted_and_does_not_come_back(db, command, monkeypatch, tmp_path):
    monkeypatch.setattr(setup, "KB", tmp_path / "demo.kb")
    setup.set_up_demo(print)
    ids = list(Project.objects.values_list("pk", flat=True))
    for number in ids:
        command("project", "delete", number, "--yes")
    command("corpus", "undo", Load.objects.get().pk, "--yes")
    setup.finish_demo.call(*ids)  # it was queued before
    setup.set_up_demo(print)
    assert (len(ids), Project.objects.count(), Debate.objects.count(), Run.objects.count()) == (2, 0, 0, 0)


def test_handing_over(project, owner, ada, command):
    link = project.seats.get(number=2).invitation.token
    assert b"needs an owner" in post(owner, "project-settings", action="remove-owner", name="Olga").content
    assert b"no account called" in post(owner, "project-settings", action="hand-over", name="Eda").content
    assert Invitation.find(link)
    assert b"owned by Ada." in post(owner, "project-settings", action="hand-over", name="ada").content
    assert (owner.get("project").status_code, ada.get("project-settings").status_code) == (404, 200)
    assert not Invitation.find(link)
    assert b"independent round" in ada.get("agreement").content
    assert command("project", "owners", "Ferry", "--add", "Olga") == "Ferry is owned by Ada, Olga.\n"


def test_an_administrator_gives_a_project_a_new_owner(project, owner, stranger):
    administrator = Person("Adam", project, is_superuser=True)
    assert b"Ferry" in administrator.client.get(reverse("all-projects")).content
    assert administrator.get("project").status_code == 404
    post(administrator, "give-owner", name="Stan")
    assert owner_names(project) == ["Olga", "Stan"]


def test_stepping_down_for_a_while_opens_nobodys_answers(project, owner, ada, ben, stranger):
    ada.answer("Daylight", DAYLIGHT)
    copied = vacate_seat(project.seats.get(number=1)).token
    change_owners(project, add=["Stan"], remove=["Olga"])
    assert not Invitation.find(copied)
    take_seat(project.seats.get(number=1).invitation, owner.user)
    assert b"has a seat with someone else" in post(owner, "give-owner", name="Olga").content
    assert owner_names(project) == ["Stan"]


def test_a_debate_in_a_sample_stays(project, tmp_path):
    ferry(tmp_path, ("gale", "storm"))
    for refused in (lambda: remove_debate(corpus_debates().get()), lambda: undo_load(Load.objects.earliest("pk"))):
        with pytest.raises(UserError, match=r"\(Ferry: scene 1, 2\)"):
            refused()
    assert Debate.objects.count() == 2


def test_dropped_scenes_keep_their_text_and_answers(project, owner, ada, ben, tmp_path):
    delete_project(Project.objects.get())
    second = ferry(tmp_path, (">ferry<", ">boat<"), ("Rotterdam", "Hull"))
    both = ada.project = ben.project = another_project()
    for number, person in enumerate((ada, ben), 1):
        take_seat(both.seats.get(number=number).invitation, person.user)
    for person in (ada, ben):
        person.finish(1, 2, 3, 4)
    make_release(Project.objects.get(), None)
    before = list(Answer.objects.order_by("pk").values()), [bytes(file.content) for file in ReleaseFile.objects.all()]
    for scene in both.scenes.filter(scene__debate__key="boat.1"):
        drop_scene(both, scene.number, "Loaded by mistake", None)
    assert "The text of 1 debate stays stored" in describe_undoing(second)
    undo_load(second)
    assert [debate.key for debate in corpus_debates()] == ["ferry.1"]
    assert (
        list(Answer.objects.order_by("pk").values()),
        [bytes(file.content) for file in ReleaseFile.objects.all()],
    ) == before
    assert make_release(Project.objects.get(), None).scenes == 2
    assert list(addable_debates(both)) == list(corpus_debates())
    for author in (owner.user, ada.user):  # an administrator, and another owner
        with pytest.raises(UserError, match="No loaded debate"):
            add_scene(both, scene.key, "After all", author)
    with pytest.raises(UserError, match="no further scene"):
        draw_extension(both, 10_000, None, all_debates=True)
    assert load(tmp_path / "ferry.xml").message == "Added 1 debate."


def test_a_removed_debate_leaves_the_explorer_and_stays_seen(project, owner, tmp_path, command):
    delete_project(project)
    ferry(tmp_path, (">ferry<", ">boat<"), ("Daylight", "Dusk"))
    run = link_corpus_now("parties", current_files(False), "")
    debate = Debate.objects.get(key="ferry.1")
    note_links_shown(owner.user, debate.speeches.values_list("pk", flat=True))
    assert f"loses {run.links.filter(speech__debate=debate).count()} links" in describe_removal(debate)
    command("corpus", "remove", "ferry.1", "--yes")
    assert command("corpus", "debates").startswith("boat.1\t2011-03-15")
    explorer = open_explorer(owner.user, run.pk)
    assert (explorer.columns.debates, explorer.missing, explorer.run.total) == (1, 0, 1)
    remove_debate(Debate.objects.get())
    assert owner.client.get(reverse("explore"), follow=True).status_code == 200
    ferry(tmp_path)
    refuses_a_seat(another_project(), owner)


@pytest.mark.parametrize(
    ("loaded", "undone", "left"),
    [
        ("gale storm", [1], "gale"),
        ("gale storm", [0], "storm"),
        ("gale storm wind", [1], "wind"),
        ("gale storm wind", [1, 2], "gale"),
        ("gale storm wind", [2, 1], "gale"),
        ("gale storm gale", [2], "storm"),
        ("gale storm gale", [1], "gale"),
        ("gale storm gale", [1, 2], "gale"),
    ],
)
def test_undoing_a_load_brings_back_what_it_replaced(db, tmp_path, loaded, undone, left):
    loads = [ferry(tmp_path, ("gale", word)) for word in loaded.split()]
    for position in undone:
        undo_load(loads[position])
    assert f"the {left} off" in corpus_debates().get().speeches.get(position=1).text


def test_undoing_a_corrected_register_that_a_project_uses(project, tmp_path, command):
    before = set(current_files(False))
    (corrected := tmp_path / REGISTER.name).write_text(REGISTER.read_text().replace("Tidewell", "Tydewell"))
    mistake = load(corrected)
    other, file = another_project(), mistake.register_files.get()
    assert "it replaced come back" in command("corpus", "undo", mistake.pk, "--yes")
    assert set(current_files(False)) == before
    assert file in other.register_files.all()
    assert "undone already" in command("corpus", "undo", mistake.pk, "--yes", status=1)
    assert load(corrected).message == "Added 1 register file."
    assert [each for each in current_files(False) if not each.is_from_debates] == [file]
