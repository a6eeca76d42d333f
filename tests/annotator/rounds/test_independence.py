"""Whoever has seen results for a text cannot answer it independently, and whoever can still answer it sees none."""

import re

import pytest
from django.test import Client

from annotator.api.tokens import make_token
from annotator.corpus.debates import corpus_debates
from annotator.corpus.loading import create_load, perform_load
from annotator.corpus.models import Debate, Speech
from annotator.explore.linking import link_corpus_now
from annotator.results.imports import ImportedFile, import_benchmark
from annotator.results.releases import make_release
from annotator.rounds.blindness import count_seen, note_links_shown
from annotator.rounds.models import Answer, Invitation
from annotator.rounds.pools import add_systems, link_project
from annotator.rounds.projects import create_project
from annotator.rounds.samples import sample_debates
from benchmark.sampling import Plan
from tests.cast import Person
from tests.ferry_debate import DAYLIGHT, write_debate

SEEN = "cannot answer it independently"


def another_project(first, debates=None, scenes=slice(None)):
    registers = list(first.register_files.all())
    sample = sample_debates(corpus_debates() if debates is None else debates, registers, Plan(shortest=0))
    chosen = sorted(sample.scenes, key=lambda scene: scene.id)[scenes]
    made = create_project(
        "Again", owners=[], scenes=chosen, plan=sample.plan, register_files=registers, systems=["parties"]
    )
    link_project(made)
    return made


def join(person, project, number=1):
    token = Invitation.objects.get(seat__project=project, seat__number=number).token
    return person.client.post(f"/join/{token}/", follow=True).text


def has_seat(person, project):
    return project.seats.filter(user=person.user).exists()


def api(person, path):
    token = make_token(person.user, f"token {person.user.tokens.count()}")
    return Client().get(f"/api{path}", headers={"Authorization": f"Bearer {token}"})


def load_changed(folder, *changes):
    path = write_debate(folder)
    text = path.read_text()
    for change in changes:
        text = re.sub(*change, text)
    path.write_text(text)
    perform_load(create_load([path], "Changed"))
    return Debate.objects.filter(pk=Debate.objects.latest("pk").pk)


@pytest.fixture
def release(project, owner, ada, ben):
    ada.finish(), ben.finish()
    project.refresh_from_db()
    return make_release(project, owner.user)


@pytest.fixture
def piloted(project, owner, ben):
    """The owner annotates. The second scene is released, and the first is open."""
    owner.post("change-seat", 1, action="take")
    owner.answer("Daylight", DAYLIGHT)
    owner.finish(2), ben.finish(2)
    owner.post("pilot")
    project.refresh_from_db()
    make_release(project, None)


LOOKS = {
    "dashboard": lambda owner: owner.get("dashboard"),
    "agreement": lambda owner: owner.get("agreement"),
    "entities": lambda owner: owner.get("entities"),
    "download": lambda owner: owner.get("release-zip", 1),
    "API": lambda owner: api(owner, f"/projects/{owner.project.pk}/releases/1/gold.jsonl"),
    "explorer": lambda owner: owner.client.get(f"/explore/{link_corpus_now('parties', [], '').pk}/"),
}


@pytest.mark.parametrize("look", LOOKS)
def test_an_owner_who_leaves_their_seat_and_looks_cannot_return(project, owner, piloted, look):
    stored = Answer.objects.count()
    assert "You cannot return to it once" in owner.post("change-seat", 1, action="vacate").text
    assert LOOKS[look](owner).status_code == 200
    assert SEEN in owner.post("change-seat", 1, action="take").text
    assert SEEN in join(owner, project)
    assert (has_seat(owner, project), Answer.objects.count()) == (False, stored)


def test_an_owner_who_saw_only_the_pilots_consensus_can_return(owner, piloted):
    owner.post("change-seat", 1, action="vacate")
    assert owner.entry("Daylight", 2)["status"] == "agreed"
    owner.post("change-seat", 1, action="take")
    assert [answer["uris"] for answer in owner.state()["answers"]] == [[DAYLIGHT]]


def test_an_owner_who_opened_the_empty_results_can_annotate(project, owner):
    owner.get("dashboard"), owner.get("agreement"), owner.get("releases")
    owner.post("change-seat", 1, action="take")
    assert has_seat(owner, project)


def test_an_owner_cannot_take_over_anothers_answers(project, owner, ada, stranger):
    ada.answer("Daylight", DAYLIGHT, note="Only Ada wrote this")
    owner.post("change-seat", 1, action="vacate")
    assert "an owner cannot take it" in owner.post("change-seat", 1, action="take").text
    assert "an owner cannot take it" in join(owner, project)
    assert owner.get("workbench", 1).status_code == 404
    join(stranger, project)
    assert stranger.state()["answers"][0]["note"] == "Only Ada wrote this"
    owner.post("change-seat", 1, action="vacate")
    join(stranger, project)
    assert has_seat(stranger, project), "what a successor found in the seat does not keep them from it"


def test_a_successor_does_not_carry_answers_to_another_project(project, owner, ada, stranger):
    ada.answer("Daylight", DAYLIGHT)
    owner.post("change-seat", 1, action="vacate")
    again, cas = another_project(project), Person("Cas", project)
    join(cas, again)
    assert "still annotating Again" in join(cas, project)
    join(stranger, project)
    assert SEEN in join(stranger, again, 2)


@pytest.mark.parametrize(
    "changes",
    [[], [("Rotterdam|Norway", "Bergen")], [(">ferry<", ">ferry-2<"), (r"\?", " ?")]],
    ids=["the same debate", "a corrected version", "another id"],
)
def test_results_on_the_same_speeches_stay_hidden_until_the_round_is_over(project, release, ada, tmp_path, changes):
    again = another_project(project, load_changed(tmp_path, *changes))
    join(ada, again)
    for page in (ada.get("dashboard"), ada.get("agreement"), ada.get("release-run", 1, "parties")):
        assert "the same speeches in Again" in page.text
    assert ada.get("consensus", 1, state="").status_code == 403
    assert api(ada, f"/projects/{project.pk}/releases/1/gold.jsonl").status_code == 403

    other = Person("Cas", again)
    join(other, again, 2)
    ada.project = again
    ada.finish(), other.finish()
    ada.project = project
    assert ada.get("release-gold", 1).status_code == 200


def test_whoever_has_seen_a_gold_cannot_annotate_its_speeches_again(project, release, ada, ben):
    ada.get("release-gold", 1), ben.get("consensus", 1)
    again = another_project(project, scenes=slice(1, 2))
    assert SEEN in join(ada, again)
    join(ben, again)
    assert has_seat(ben, again), "he saw another scene"


def test_a_formula_that_recurs_in_another_debate_hides_nothing(project, release, ada, tmp_path):
    other_words = (r"<p>(A family|I thank)", r"<p>On another day, and of other things. \1")
    again = another_project(project, load_changed(tmp_path, (">ferry<", ">bridge<"), other_words))
    ada.get("dashboard")
    join(ada, again)
    assert has_seat(ada, again)
    assert ada.get("release-gold", 1).status_code == 200


def test_an_imported_copy_without_ids_is_the_same_text(project, release, stranger):
    gold = re.sub(rb'"(id|debate|scene)":"', rb'"\1":"copy-', bytes(release.files.get(system="").content))
    copy = import_benchmark(ImportedFile("copy.jsonl", gold), [], "Copy", stranger.user, print).project
    reader = Person("Cas", copy)
    copy.owners.add(reader.user)
    again = another_project(project)
    join(stranger, again)
    stranger.project = copy
    assert (stranger.get("release-gold", 1).status_code, reader.get("release-gold", 1).status_code) == (403, 200)
    assert SEEN in join(reader, again, 2)


@pytest.mark.parametrize("id", ["ferry", "ferry-2"])
def test_the_explorer_hides_a_run_on_another_version_of_the_debate(project, owner, tmp_path, id):
    owner.post("change-seat", 1, action="take")
    changed = load_changed(tmp_path, (">ferry<", f">{id}<"), ("Norway", "Bergen"))
    Debate.objects.exclude(pk__in=changed).update(is_current=False)
    run = link_corpus_now("parties", project.register_files.all(), "")
    assert owner.client.get(f"/explore/{run.pk}/mentions/").status_code == 403
    assert api(owner, f"/corpus-runs/{run.pk}/mentions").status_code == 403


@pytest.mark.parametrize(
    ("page", "may_annotate"),
    [("", True), ("mentions/", False), ("files/mentions.csv", False), ("files/links.jsonl", False)],
)
def test_exploring_rules_out_the_scenes_whose_links_were_shown(project, page, may_annotate):
    run = link_corpus_now("parties", project.register_files.all(), "")
    explorer = Person("Eva", project, is_superuser=True)
    assert b"Daylight" in explorer.client.get(f"/explore/{run.pk}/{page}").getvalue()
    join(explorer, project)
    assert has_seat(explorer, project) == may_annotate


@pytest.mark.parametrize("reads_lines", [False, True])
def test_an_owner_who_explores_is_told_first_and_can_annotate_after_counts_alone(project, owner, reads_lines):
    run = link_corpus_now("parties", project.register_files.all(), "")
    assert "Do you plan to annotate" in owner.client.get("/explore/").text
    assert "Do you plan to annotate" in owner.client.get(f"/explore/{run.pk}/graph/").text
    if reads_lines:
        owner.client.get(f"/explore/{run.pk}/mentions/")
    overview = owner.client.get(f"/explore/{run.pk}/entity/", {"entity": DAYLIGHT})
    assert overview.context["count"]
    assert bool(overview.context["lines"]) == reads_lines
    owner.post("change-seat", 1, action="take")
    assert has_seat(owner, project) != reads_lines


def test_a_score_that_the_explorer_quotes_rules_nothing_out(project, release, owner):
    run = link_corpus_now("parties", project.register_files.all(), "")
    assert "release 1 of Ferry" in owner.client.get(f"/explore/{run.pk}/").text
    again = another_project(project)
    join(owner, again)
    assert has_seat(owner, again)


def test_a_line_rules_out_only_the_piece_that_has_its_speech(project, owner):
    plan = Plan(shortest=0, longest=30)
    pieces = sample_debates(corpus_debates(), [], plan).scenes
    first, second = (piece for piece in pieces if piece.piece)
    note_links_shown(owner.user, [Speech.objects.filter(scene=first.id).earliest("position").pk])
    assert (count_seen(owner.user, [first]), count_seen(owner.user, pieces)) == (1, 1)
    for name, piece in (("First", first), ("Second", second)):
        made = create_project(name, owners=[], scenes=[piece], plan=plan, register_files=[], systems=["parties"])
        join(owner, made)
        assert has_seat(owner, made) == (piece is second)


def test_a_double_click_or_an_old_page_unseats_nobody(project, owner, ada):
    assert "Ada has taken this seat meanwhile" in owner.post("change-seat", 1, action="renew").text
    assert [owner.post("change-seat", 2, action="take").status_code for _ in range(2)] == [200, 200]
    assert has_seat(ada, project)
    assert has_seat(owner, project)


@pytest.mark.parametrize("systems", [["members"]])
def test_the_team_still_answers_what_a_later_system_adds(project, release, ada):
    ada.get("dashboard")
    add_systems(project, ["parties"])
    link_project(project)
    assert ada.get("release-gold", 1).status_code == 403
    assert not ada.answer("Daylight", DAYLIGHT)
