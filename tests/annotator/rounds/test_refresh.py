"""A project in mid-round takes up other resources and runs, and keeps its answers and releases."""

import argparse
import re
import shutil

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotator.commands import project as command
from annotator.corpus import register_corrections as corrections
from annotator.corpus.definitions import NewSystem, change_system, define_system, remove_system
from annotator.corpus.kb_files import file_digest
from annotator.corpus.knowledge_bases import install_knowledge_base, remove_knowledge_base
from annotator.corpus.loading import create_load, perform_load
from annotator.corpus.models import Debate, Entity, KnowledgeBaseFile, Run
from annotator.corpus.runs import create_run, perform_run
from annotator.rounds import refreshing, run_removal, seats
from annotator.rounds.entity_lookup import EntityLookup
from annotator.rounds.gold import collect_gold
from annotator.rounds.models import Phrase, Refresh
from annotator.rounds.pools import add_systems, link_project
from annotator.rounds.sample_changes import add_scene, drop_scene
from annotator.site.home import KEPT_KNOWLEDGE_BASES, KNOWLEDGE_BASES
from linkers.errors import UserError
from linkers.generalist.kb.build import build_kb
from linkers.parallel.linking import LinkerSpec
from tests.cast import Person
from tests.ferry_debate import DAYLIGHT, REGISTER, TIDEWELL, write_debate
from tests.stand_ins import serving

CORRECTED = "urn:test:tidewell"


def tellers_project(*arguments):
    parser = argparse.ArgumentParser()
    command.add_arguments(parser)
    args = parser.parse_args(list(map(str, arguments)))
    return args.action(args)


def load_register(folder, uri):
    """With another URI for one member, and a party that was missing."""
    text = REGISTER.read_text().replace(TIDEWELL, uri) + "urn:test:norway,Norway,,party,,,,,,,\n"
    (file := folder / REGISTER.name).write_text(text)
    perform_load(create_load([file], "Corrected"))


def knowledge_base(path, title, language="en"):
    (anchors := path.with_suffix(".tsv")).write_text(f"mention\tentity\tcount\nRotterdam\t{title}\t3\n")
    build_kb([anchors], language, path)
    return path


def table(folder, name):
    (file := folder / "names.csv").write_text(f"name,uri\n{name},urn:test:{name}\n")
    return file


def found(project, language="en"):
    project.refresh_from_db()
    return [entity.label for entity in EntityLookup(project).look_up("Rotterdam", None, language)]


def open_words(person):
    return [Phrase.objects.get(speech=p["speech"], start=p["start"]).text for p in person.open_phrases()]


def test_a_corrected_register_reopens_only_its_news_and_says_so_first(project, owner, ada, tmp_path):
    ada.finish()
    load_register(tmp_path, CORRECTED)
    owner.post("refresh")
    refreshing.perform_refresh(refresh := Refresh.objects.get())
    assert "It reopens 1 phrase in 1 scene." in owner.get("refresh").text
    assert not ada.open_phrases()
    assert "applied or discarded" in owner.post("refresh", apply=refresh.pk + 1).text
    assert "The change is made" in owner.post("refresh", apply=refresh.pk).text
    assert open_words(ada) == ["Norway"]
    uris = set(Entity.objects.values_list("uri", flat=True))
    assert CORRECTED in uris
    assert TIDEWELL not in uris
    assert "up to date" in owner.post("refresh").text


def test_a_preview_changes_nothing(project, ada, tmp_path, capsys):
    ada.finish()
    load_register(tmp_path, CORRECTED)
    runs = set(Run.objects.all())
    tellers_project("refresh", "Ferry", "--preview")
    assert "It reopens 1 phrase" in capsys.readouterr().out
    assert (set(Run.objects.all()), set(project.runs.all()), ada.open_phrases()) == (runs, runs, [])


def test_a_register_that_was_left_out_stays_out(project):
    speakers = project.register_files.get(is_from_debates=True)
    tellers_project("refresh", "Ferry", "--register", speakers.pk)
    corrections.add_term({"uri": "urn:test:gale", "name": "Gail Storm"}, None)
    tellers_project("refresh", "Ferry")
    assert {file.name for file in project.register_files.all()} == {speakers.name, "Gail Storm, added"}


def test_a_rebuilt_knowledge_base_counts_only_after_a_refresh_and_the_release_names_it(project, ada, ben, tmp_path):
    kb = knowledge_base(tmp_path / "en.kb", "Old port")
    tellers_project("refresh", "Ferry", "--kb", kb)
    knowledge_base(kb, "New port")
    assert found(project) == ["Old port"]
    tellers_project("refresh", "Ferry")
    assert found(project) == ["New port"]
    assert [folder.name for folder in KEPT_KNOWLEDGE_BASES.iterdir()] == [file_digest(kb)]
    ada.finish(), ben.finish()
    provenance = collect_gold(project).provenance
    for used in (provenance.knowledge_bases, provenance.systems["members"].knowledge_bases):
        assert [(each.name, each.language, each.sha256) for each in used] == [("en.kb", "en", file_digest(kb))]


def test_a_run_refuses_a_knowledge_base_that_was_overwritten(project, owner, tmp_path):
    tellers_project("refresh", "Ferry", "--kb", kb := knowledge_base(tmp_path / "en.kb", "Old port"))
    shutil.copyfile(knowledge_base(tmp_path / "other.kb", "New port"), kb)
    add_systems(project, ["specialist"])
    link_project(project)
    assert "has changed or gone" in project.runs.get(system="specialist").message
    assert "searches go without it" in owner.get("project").text
    assert tellers_project("refresh", "Ferry") == 0


@pytest.mark.parametrize("has_digest", [True, False], ids=["today", "upgraded"])
def test_a_project_keeps_a_knowledge_base_that_is_replaced_or_removed(project, tmp_path, has_digest):
    install_knowledge_base("en", knowledge_base(tmp_path / "a.kb", "Old port"))
    tellers_project("refresh", "Ferry")
    if not has_digest:
        KnowledgeBaseFile.objects.update(digest="", language="")
    with pytest.raises(UserError, match="already"):
        install_knowledge_base("en", knowledge_base(tmp_path / "b.kb", "New port"))
    install_knowledge_base("en", tmp_path / "b.kb", replace=True)
    assert found(project) == ["Old port"]
    tellers_project("refresh", "Ferry")
    remove_knowledge_base("en")
    assert found(project) == ["New port"]
    tellers_project("refresh", "Ferry", "--kb=")
    assert (found(project), list(KNOWLEDGE_BASES.rglob("*.kb"))) == ([], [])


def test_each_language_gets_its_own_knowledge_base(project, tmp_path, monkeypatch):
    english, dutch = (knowledge_base(tmp_path / f"{code}.kb", f"Port {code}", code) for code in ("en", "nl"))
    with pytest.raises(UserError, match="no debate here"):
        tellers_project("refresh", "Ferry", "--kb", dutch)
    file = write_debate(tmp_path)
    file.write_text(file.read_text().replace(">ferry<", ">veer<"))
    perform_load(create_load([file], "Dutch"))
    Debate.objects.exclude(runs__projects=project).update(language="nl")
    project.scenes.filter(number=2).update(scene=Debate.objects.get(language="nl").scenes.first())
    monkeypatch.setattr(LinkerSpec, "build", lambda spec: Recorder(spec.resources.kb))
    used = {}

    class Recorder:
        def __init__(self, kb):
            self.kb = kb

        def link(self, debate):
            used[debate.language] = self.kb
            return [[] for _ in debate.speeches]

    choice = refreshing.RefreshChoice(kb=[str(english), str(dutch)])
    refresh = refreshing.prepare_refresh(project, choice, None, allow_any_kb=True)
    perform_run(create_run("members", Debate.objects.all(), [], refresh.knowledge_bases.all()))
    assert used == {"en": english, "nl": dutch}
    lookup = EntityLookup(project, refresh=refresh)
    assert [lookup.look_up("Rotterdam", None, code)[0].label for code in used] == ["Port en", "Port nl"]


def test_the_systems_page_changes_a_system_and_replaces_and_removes_a_knowledge_base(owner, tmp_path):
    def post(page, *args, **fields):
        return owner.client.post(reverse(page, args=args), fields, follow=True).text

    define_system(NewSystem("rel", "rel", "http://localhost:1"))
    assert "http://localhost:2" in post("change-system", "rel", source="http://localhost:2")
    define_system(NewSystem("names", "dictionary", table(tmp_path, "Norway")))
    assert "ports.csv" in post(
        "change-system", "names", source=SimpleUploadedFile("ports.csv", b"name,uri\nAb,urn:a:b")
    )

    install_knowledge_base("en", knowledge_base(tmp_path / "a.kb", "Old port"))
    content = knowledge_base(tmp_path / "b.kb", "New port").read_bytes()
    post("systems", form="kb", **{"kb-uploads": SimpleUploadedFile("en.kb", content), "kb-replace": "on"})
    assert (KNOWLEDGE_BASES / "en.kb").read_bytes() == content
    assert "no knowledge base" in post("remove-kb", name="../en.kb")
    assert "None yet" in post("remove-kb", name="en.kb")


def test_the_page_offers_an_installed_knowledge_base_with_the_name_of_the_projects_own(project, owner, tmp_path):
    tellers_project("refresh", "Ferry", "--kb", knowledge_base(tmp_path / "en.kb", "Old port"))
    install_knowledge_base("en", knowledge_base(tmp_path / "new.kb", "New port"))
    assert f'<option value="{KNOWLEDGE_BASES / "en.kb"}">' in owner.get("refresh").text


def test_the_page_names_the_knowledge_base_that_each_choice_gives(project, owner, tmp_path):
    def choices():
        return {name: value for value, name in re.findall(r'<option value="(.*?)">(.*?)<', owner.get("refresh").text)}

    def take(name):
        owner.post("refresh", kb=choices()[name])
        if refresh := refreshing.open_refresh(project):
            refreshing.perform_refresh(refresh)
            refreshing.apply_refresh(refresh)
        return found(project)

    assert list(choices()) == ["None is installed"]
    install_knowledge_base("mine", knowledge_base(tmp_path / "a.kb", "Old port"))
    assert take("mine.kb") == ["Old port"]
    assert list(choices()) == ["mine.kb, as it is today"]
    remove_knowledge_base("mine")
    kept = "mine.kb, which was removed; the project keeps its copy"
    assert list(choices()) == [kept]
    install_knowledge_base("other", knowledge_base(tmp_path / "b.kb", "New port"))
    assert list(choices()) == ["other.kb", kept]
    assert take(kept) == ["Old port"]
    assert take("other.kb") == ["New port"]


def test_an_old_page_discards_no_refresh_that_it_did_not_show(project, owner):
    owner.post("project-run", "members", again="")
    waiting = Refresh.objects.get()
    assert "applied or discarded" in owner.post("refresh", discard=waiting.pk + 1).text
    assert "Apply or discard it first" in owner.post("refresh").text
    assert "Apply or discard it first" in owner.post("project-run", "parties", again="").text
    owner.post("refresh", stop="")
    assert list(Refresh.objects.all()) == [waiting]
    assert "also discards the refresh" in owner.get("project-run", "members").text
    assert "also discards the refresh" not in owner.get("project-run", "parties").text
    owner.post("refresh", discard=waiting.pk)
    assert not Refresh.objects.exists()


def test_a_refresh_is_refused_if_one_of_its_debates_has_given_another_scene(project):
    """A language model has read only the scenes that were in the sample, and would seem to have missed the rest."""
    key = project.scenes.get(number=2).key
    drop_scene(project, 2, "Too short", None)
    refresh = refreshing.prepare_refresh(project, refreshing.RefreshChoice(systems=["members"]), None)
    refreshing.perform_refresh(refresh)
    add_scene(project, key, "Long enough", None)
    with pytest.raises(UserError, match="sample has grown"):
        refreshing.apply_refresh(refresh)
    assert refreshing.open_refresh(project) == refresh


def test_a_page_cannot_name_any_file(project, owner, tmp_path):
    assert "No installed knowledge base" in owner.post("refresh", kb=knowledge_base(tmp_path / "en.kb", "Port")).text


def test_removing_a_run_drops_only_the_phrases_that_nobody_answered(project, owner, ada):
    ada.answer("Daylight", DAYLIGHT)
    assert "It drops 4 unanswered phrases" in owner.get("project-run", "parties").text
    owner.post("project-run", "parties", remove="")
    assert [phrase.text for phrase in Phrase.objects.all() if "Daylight" in phrase.text] == ["Daylight"]
    assert list(Run.objects.values_list("system", flat=True)) == ["members"]
    assert "only pooled run" in owner.post("project-run", "members", remove="").text


def test_a_failed_service_is_replaced_at_its_new_address_only_when_named(project, tmp_path):
    with serving(lambda request: "nonsense") as broken, serving(lambda request: "[]") as mended:
        define_system(NewSystem("rel", "rel", broken.url))
        add_systems(project, ["rel"], pooled=False)
        link_project(project)
        with pytest.raises(UserError, match="Nothing has changed"):
            tellers_project("refresh", "Ferry", "--system", "rel")
        change_system("rel", mended.url)
        load_register(tmp_path, CORRECTED)
        assert tellers_project("refresh", "Ferry") == 1
        assert not mended.requests
        assert tellers_project("refresh", "Ferry", "--system", "rel") == 0
    assert [(run.system, run.status) for run in project.unpooled_runs.all()] == [("rel", "finished")]


def pool_names(project, folder, *names):
    """Pool a table of these names, or replace the one that was pooled."""
    (file := folder / "names.csv").write_text("name,uri\n" + "".join(f"{name},{uri}\n" for name, uri in names))
    if project.runs.filter(system="names").exists():
        change_system("names", file)
        tellers_project("refresh", "Ferry")
    else:
        define_system(NewSystem("names", "dictionary", file))
        add_systems(project, ["names"])
        link_project(project)


def test_a_candidate_that_was_passed_over_is_no_news_when_it_returns(project, ada, tmp_path):
    pool_names(project, tmp_path, ("Rotterdam", "urn:test:ship"))
    ada.answer("Rotterdam", scene=2, verdict="nil")
    ada.finish(2)
    pool_names(project, tmp_path, ("Norway", "urn:test:norway"))
    assert "urn:test:ship" not in ada.state(2)["entities"]
    pool_names(project, tmp_path, ("Rotterdam", "urn:test:ship"))
    assert ada.state(2)["submitted"]


def test_a_candidate_that_was_listed_after_the_answer_is_news_when_a_system_links_it(project, ada, tmp_path):
    page = "https://en.wikipedia.org/wiki/Port"
    pool_names(project, tmp_path, ("Rotterdam", "urn:test:ship"))
    ada.answer("Rotterdam", verdict="nil")
    ada.finish(1)
    tellers_project("refresh", "Ferry", "--kb", knowledge_base(tmp_path / "en.kb", "Port"))
    assert page in ada.state()["entities"] and not open_words(ada)
    pool_names(project, tmp_path, ("Rotterdam", page))
    assert open_words(ada) == ["Rotterdam"]


@pytest.mark.parametrize("is_revealed", [True, False])
def test_removing_a_run_takes_back_what_only_it_reopened(project, ada, ben, tmp_path, is_revealed):
    for person in [ada, ben][: 1 + is_revealed]:
        person.finish()
    pool_names(project, tmp_path, ("Rotterdam", "urn:test:ship"))
    ben.answer("Rotterdam", "urn:test:ship", scene=2)
    run_removal.remove_run(project, "names", None)
    assert [ada.state(scene)["submitted"] for scene in (1, 2)] == [True, False]
    assert [scene.in_consensus for scene in project.scenes.all()] == [is_revealed, False]


def test_a_new_seat_can_finish_a_reopened_scene_whose_annotators_have_left(project, ada, ben, tmp_path):
    ada.finish(), ben.finish()
    pool_names(project, tmp_path, ("Norway", "urn:test:norway"))
    cy = Person("Cy", project)
    seats.take_seat(seats.add_seat(project).invitation, cy.user)
    assert cy.answer("Daylight", DAYLIGHT) == "frozen"
    for person in (ada, ben):
        seats.close_seat(person.user.seats.get())
    assert cy.state()["frozenRevision"] == 0
    cy.finish(1)
    assert project.scenes.get(number=1).in_consensus


def test_a_seat_that_is_filled_again_can_answer_what_was_revealed_while_it_was_closed(project, ada, ben, tmp_path):
    ada.finish(), ben.finish()
    seats.close_seat(seat := ben.user.seats.get())
    pool_names(project, tmp_path, ("Norway", "urn:test:norway"))
    ada.finish()
    cy = Person("Cy", project)
    seats.take_seat(seats.vacate_seat(seat), cy.user)
    pool_names(project, tmp_path, ("Rotterdam", "urn:test:ship"))
    assert cy.answer("Daylight", "urn:test:other") == "frozen"
    assert open_words(cy).count("Norway") == 1
    cy.finish()


@pytest.fixture
def successor(project, ada, ben, tmp_path):
    """Cy has Ben's seat, which was closed while "Norway" was answered and revealed. "Rotterdam" reopens the scenes."""
    ada.finish(), ben.finish()
    seats.close_seat(seat := ben.user.seats.get())
    pool_names(project, tmp_path, ("Norway", "urn:test:norway"))
    ada.finish()
    cy = Person("Cy", project)
    seats.take_seat(seats.vacate_seat(seat), cy.user)
    pool_names(project, tmp_path, ("Rotterdam", "urn:test:ship"))
    return cy


def test_what_a_seat_missed_can_be_corrected_until_it_is_revealed(project, ada, successor, tmp_path):
    assert not successor.answer("Norway", "urn:test:slip")
    assert successor.state()["missed"] == [successor.place("Norway")]
    assert not successor.answer("Norway", verdict="nil")
    successor.finish()
    assert not successor.answer("Norway", "urn:test:norway")
    assert successor.answer("Daylight", verdict=None) == successor.answer("gale", verdict="nil") == "frozen"
    assert ada.answer("Norway", verdict="nil") == "frozen"
    assert successor.get("consensus", 1, state="").status_code == 302

    ada.finish()
    assert successor.entry("Norway")["status"] == "agreed"
    assert successor.answer("Norway", verdict="nil") == "frozen"
    pool_names(project, tmp_path, ("gale", "urn:test:gale"))
    assert successor.answer("Norway", verdict="nil") == "frozen"


def test_a_missed_answer_that_was_revealed_by_removing_a_run_stays_frozen(project, successor, tmp_path):
    successor.answer("Norway", "urn:test:slip")
    run_removal.remove_run(project, "names", None)
    assert successor.entry("Norway")["status"] == "disputed"
    remove_system("names")
    pool_names(project, tmp_path, ("gale", "urn:test:gale"))
    assert open_words(successor) == ["gale"]
    assert successor.answer("Norway", "urn:test:norway") == "frozen"


@pytest.mark.parametrize("left_open", ["the phrase", "a part"])
def test_a_missed_phrase_unfreezes_no_other(project, ada, ben, tmp_path, left_open):
    ben.finish()
    whole = ben.place("Harbour Party")
    part = whole | {"end": whole["start"] + len("Harbour")}
    change = {"verdict": None} if left_open == "the phrase" else {"parts": [(part["start"], part["end"])]}
    assert not ben.answer("Harbour Party", **change)
    seats.close_seat(seat := ben.user.seats.get())
    ada.finish()
    seats.take_seat(seats.vacate_seat(seat), ben.user)
    pool_names(project, tmp_path, ("Norway", "urn:test:norway"))
    assert ben.answer("Daylight", "urn:test:other") == "frozen"
    assert not ben.deliver(ben.given(whole if left_open == "the phrase" else part, verdict="nil")).json()["refused"]
    ben.finish(1)


def test_a_new_seat_can_correct_a_reopened_scene_that_it_has_submitted(project, ada, ben, tmp_path):
    ada.finish(), ben.finish()
    pool_names(project, tmp_path, ("Rotterdam", "urn:test:ship"))
    seats.take_seat(seats.add_seat(project).invitation, (cy := Person("Cy", project)).user)
    for person in (ada, ben):
        seats.close_seat(person.user.seats.get())
    cy.finish(1)
    assert not cy.answer("Daylight", verdict="nil")
    assert not cy.answer("Norway", verdict="nil")
