"""A sample grows and is corrected, and its team changes, without losing an answer."""

import io
from collections import Counter
from itertools import combinations

import pytest

from annotator.corpus.loading import create_load, perform_load
from annotator.corpus.models import Debate, Run
from annotator.results.releases import files_of, make_release
from annotator.rounds import sample_changes, seats
from annotator.rounds.assignment import teams
from annotator.rounds.blindness import note_links_shown
from annotator.rounds.choices import ProjectChoice
from annotator.rounds.guidelines import changed_passages, revise_guidelines
from annotator.rounds.models import Answer, Phrase, Project, SampleScene, SamplingFrame
from annotator.rounds.pools import add_systems, link_project, plan_pooling, store_pooling
from annotator.rounds.progress import next_open_scene
from annotator.rounds.projects import start_project
from annotator.rounds.run_removal import remove_run
from benchmark.formats.jsonl import parse_jsonl
from benchmark.releases.files import from_files
from linkers.errors import UserError
from tests.cast import Person
from tests.ferry_debate import DAYLIGHT, HARBOUR, REGISTER, write_days


def load_days(folder, days):
    perform_load(create_load([*write_days(folder, days), REGISTER], "Days"))


@pytest.fixture
def project(db, tmp_path):
    """Two or three scenes, of the six debates up to 16 March. Two later debates are loaded too."""
    load_days(tmp_path, range(11, 19))
    fields = {"name": "Days", "words": 50, "shortest": 0, "end": "2011-03-16", "systems": ["members", "parties"]}
    choice = ProjectChoice.of(fields)
    project = start_project(choice, choice.draw(), [])
    link_project(project)
    return project


def extend(project, words, **options):
    sample_changes.extend_sample(project, sample_changes.draw_extension(project, words, None, **options), None)
    link_project(project)


def numbers(project):
    return list(project.scenes.values_list("number", flat=True))


def days(project):
    return Counter(date.day for date in project.scenes.values_list("scene__debate__date", flat=True))


def release_files(project):
    return files_of(make_release(Project.objects.get(pk=project.pk), None))


def card_of(project):
    return release_files(project)["CARD.md"].decode()


def join(name, project):
    person = Person(name, project)
    seats.take_seat(seats.add_seat(project).invitation, person.user)
    return person


def work(*people):
    for person in people:
        while scene := next_open_scene(person.user.seats.get()):
            person.finish(scene.number)


def test_a_run_that_has_yet_to_link_an_extension_keeps_its_phrases_and_candidates(project):
    def phrases():
        return list(Phrase.objects.filter(scene__number__in=before).order_by("pk").values_list("pk", "candidates"))

    add_systems(project, ["specialist"], pooled=False)
    link_project(project)
    before = numbers(project)
    offered = phrases()
    sample_changes.extend_sample(project, sample_changes.draw_extension(project, 150, None), None)
    remove_run(project, "specialist", None)
    assert phrases() == offered
    Run.objects.filter(system="members").update(status="cancelled")
    link_project(project)
    assert phrases() == offered


def test_an_extension_keeps_every_scene_and_is_a_round_of_its_own(project, owner, ada, ben):
    work(ada, ben)
    before, first = list(project.scenes.values()), release_files(project)
    preview = owner.post("sample", words=150)
    assert list(project.scenes.values()) == before
    owner.post("sample", words=150, extend=preview.context["extension"].fingerprint)
    assert release_files(project).keys() == first.keys(), "the runs stay in a release while they catch up"
    link_project(project)
    after = list(project.scenes.values())
    assert after[: len(before)] == before and 150 <= sum(scene["words"] for scene in after) < 150 + 37
    assert all(scene.phrases.exists() for scene in project.scenes.all())
    assert max(days(project).values()) == 1 or len(days(project)) == 6, "each debate gives one before any gives two"
    work(ada, ben)
    card, words = card_of(project), sum(scene["words"] for scene in before)
    assert f"extended from {words} to" in card and f"with {len(after) - len(before)} scenes drawn at random" in card
    assert "On the main round 1," in card and "On the main round 2," in card
    assert files_of(project.releases.get(number=1)) == first


def test_an_extension_keeps_to_the_debates_that_were_chosen(project, tmp_path):
    load_days(tmp_path, [10])
    extend(project, 1000)
    assert days(project) == dict.fromkeys(range(11, 17), 2)
    with pytest.raises(UserError, match="--all-debates"):
        extend(project, 1000)
    with pytest.raises(UserError, match="has 300 words"):
        extend(project, 300)
    extend(project, 1000, all_debates=True)
    assert days(project) == dict.fromkeys(range(10, 19), 2)


def test_a_project_that_did_not_record_its_debates_stays_within_its_period(project):
    SamplingFrame.objects.all().delete()
    first, last = min(days(project)), max(days(project))
    extend(project, 1000)
    assert set(days(project)) == set(range(first, last + 1))


def test_an_extension_of_pieces_draws_no_speech_twice(project):
    choice = ProjectChoice.of({"name": "Cut", "words": 40, "shortest": 0, "longest": 32, "systems": ["parties"]})
    cut = start_project(choice, choice.draw(), [])
    for words in (150, 1000):
        extend(cut, words)
    speeches = list(cut.scenes.values_list("speeches", flat=True))
    assert len(speeches) == len(set(speeches)) == 8 * 3 == cut.scenes.count()


def test_the_text_can_be_had_during_the_blind_round(project, ada):
    speeches = parse_jsonl(io.BytesIO(ada.get("sample-text").content), "sample")
    assert [speech.id for speech in speeches] == [
        speech.key for scene in project.scenes.all() for speech in scene.speeches.order_by("position")
    ]
    assert not any(speech.links for speech in speeches) and project.runs.first().links.exists()


def test_dropping_a_scene_does_not_let_an_owner_take_over_its_answers(project, owner, ada):
    ada.finish(1)
    sample_changes.drop_scene(project, 1, "For now", owner.user)
    invitation = seats.vacate_seat(project.seats.get(number=1))
    with pytest.raises(UserError, match="someone else's answers"):
        seats.take_seat(invitation, owner.user)


def test_a_dropped_scene_keeps_its_answers_and_the_card_says_why(project, owner, ada, ben):
    work(ada, ben)
    scene, stored, gold = project.scenes.first(), Answer.objects.count(), release_files(project)["gold.jsonl"]
    assert "Give a reason" in owner.post("sample", action="drop", number=1, reason=" ").text
    assert ada.post("sample", action="drop", number=1, reason="Mine").status_code == 404
    owner.post("sample", action="drop", number=1, reason="A *vote*")
    files = release_files(project)
    assert scene.key not in {speech.scene for speech in from_files(files).gold}
    assert "dropped after its answers had been revealed, for this reason: “A \\*vote\\*”" in files["CARD.md"].decode()
    assert b"Olga" not in files["provenance.json"] and Answer.objects.count() == stored
    owner.post("sample", action="add", scene=scene.key, reason="It was no vote")
    link_project(project)
    assert release_files(project)["gold.jsonl"] == gold


def test_a_dropped_scene_is_not_drawn_again_and_still_takes_answers_that_were_on_their_way(project, ada):
    dropped, late = project.scenes.first(), ada.given(ada.place("Daylight"), DAYLIGHT)
    sample_changes.drop_scene(project, 1, "Procedure", None)
    assert ada.deliver(late).status_code == 200 and dropped.answers.count() == 1
    extend(project, 1000)
    assert project.scenes.count() == 11 and not project.scenes.filter(scene=dropped.scene).exists()


def test_a_scene_is_added_by_hand(project, owner, ada, ben):
    debate = Debate.objects.get(date__day=18)
    key = debate.scenes.first().key
    assert key in owner.get("sample", debate=debate.key).text
    owner.post("sample", action="add", scene=key, debate=debate.key, reason="It names a party")
    assert "has this text already" in owner.post("sample", action="add", scene=key, reason="Again").text
    link_project(project)
    work(ada, ben)
    assert f"({key}, 37 words) was added by hand, not at random, for this reason: “It names a party”" in card_of(
        project
    )


def test_no_scene_is_added_on_which_an_annotator_has_seen_links(project, ada):
    scene = Debate.objects.get(date__day=18).scenes.first()
    note_links_shown(ada.user, scene.speeches.values_list("pk", flat=True))
    with pytest.raises(UserError, match="has been shown links"):
        sample_changes.add_scene(project, scene.key, "Wanted", None)
    extend(project, 1000, all_debates=True)
    assert not project.scenes.filter(scene=scene).exists()
    assert "passed over" in sample_changes.describe_change(project.sample_changes.get().record)


def test_a_pilot_has_its_guidelines_and_a_seat_can_follow_it(project, owner, ada, ben):
    ada.answer("Daylight", HARBOUR)
    ada.finish(1), ben.finish(1)
    owner.post("pilot")
    owner.answer("Daylight", DAYLIGHT, step="ruling")
    first = project.guidelines.get().text
    revise_guidelines(project, first.replace("Metaphors", "Nicknames"), owner.user)
    assert "The guidelines have changed" in ada.get("project").text
    assert ada.get("resume").url == ada.url("guidelines")
    page = ada.get("guidelines").text
    assert "since you read version 1" in page and "<del>Metaphors</del><ins>Nicknames</ins>" in page
    assert ada.get("resume").url == ada.url("workbench", 2)
    cleo = join("Cleo", project)
    assert cleo.get("resume").url == cleo.url("workbench", 2)
    work(ada, ben, cleo)
    files = release_files(project)
    card = files["CARD.md"].decode()
    assert "On the pilot, under version 1 of" in card and "On the main round, under version 2 of" in card
    assert f"seat 3 did {project.scenes.count() - 1}" in card and "The guidelines had 2 versions" in card
    assert files["guidelines-1.md"].decode() == first and b"Nicknames" in files["guidelines.md"]
    assert from_files(files).earlier_guidelines == [first]


def test_changes_in_the_guidelines_stay_text():
    assert changed_passages("Same\nOld", "Same\n<b>") == ["<del>Old</del>\n<ins>&lt;b&gt;</ins>"]


@pytest.mark.parametrize("has_looked", [False, True])
def test_a_scene_that_one_person_settled_can_get_a_second_annotator(project, owner, ada, has_looked):
    seats.close_seat(project.seats.get(number=2))
    work(ada)
    ada.answer("Daylight", HARBOUR, step="proposal")
    cleo = join("Cleo", project)
    assert ada.entry("Daylight")["status"] == "confirmed", "a new seat unsettles nothing"
    if has_looked:
        cleo.get("consensus", 1)
    owner.post("reopen", 1)
    work(ada, cleo)
    assert len(ada.entry("Daylight")["independent"]) == 2
    owner.answer("Daylight", DAYLIGHT, step="ruling")
    assert ("not given independently" in card_of(project)) == has_looked


@pytest.mark.parametrize("count", [3, 4])
def test_scenes_go_to_two_annotators_evenly_over_the_pairs(project, owner, ada, ben, count):
    people = [ada, ben, *(join(f"Extra{n}", project) for n in range(count - 2))]
    owner.post("pairs", on="")
    extend(project, 1000)
    pairs = Counter(frozenset(team) for team in teams(project.scenes.all()).values())
    expected = list(map(frozenset, combinations(project.seats.values_list("pk", flat=True), 2)))
    assert pairs == dict.fromkeys(expected, 12 // len(expected))
    assert f"have {24 // count} scenes to go" in ada.get("project").text
    assert "when every annotator has submitted their scenes" in owner.get("project").text
    work(*people)
    assert "All 48 phrases were judged independently by 2 annotators." in card_of(project)


def test_the_scenes_of_someone_who_leaves_go_to_the_others(project, ada, ben):
    cleo = join("Cleo", project)
    seats.set_pairs(project, True)
    extend(project, 150)
    cleo.finish(next_open_scene(cleo.user.seats.get()).number)
    work(ada)
    seats.close_seat(cleo.user.seats.get())
    work(ada, ben)
    assert {(scene.in_consensus, scene.submissions.count()) for scene in project.scenes.all()} == {(True, 2)}


def test_the_last_submission_does_not_end_a_round_that_has_lost_an_annotator(project, ada, ben):
    seats.close_seat(project.seats.get(number=2))
    work(ada)
    assert not project.scenes.filter(SampleScene.IN_CONSENSUS).exists()
    work(join("Cleo", project))
    assert all(scene.in_consensus for scene in project.scenes.all())


def test_a_stale_page_changes_nothing(project, owner, ada, ben):
    for action in ("renew", "vacate", "close"):
        assert "Ada has taken this seat meanwhile" in owner.post("change-seat", 1, action=action, holder="").text
    assert project.seats.get(number=1).user == ada.user
    owner.post("guidelines", text="Second", latest=1)
    assert "Version 2 was saved meanwhile" in owner.post("guidelines", text="Third", latest=1).text
    ada.finish(1), ben.finish(1)
    owner.post("reopen", 1)
    assert "is now 1, not 2" in owner.post("pilot", scenes=2).text
    stale = owner.post("sample", words=150).context["extension"].fingerprint
    extend(project, 100)
    before = numbers(project)
    owner.post("sample", words=150, extend=stale)
    assert numbers(project) == before
    owner.post("change-seat", 2, action="close", holder="Ben")
    assert "closed meanwhile" in owner.post("change-seat", 2, action="renew").text


def test_the_overview_says_which_scenes_keep_a_text_that_the_corpus_has_lost(project, owner):
    assert "keeps its text" not in owner.get("project").text
    debate = project.scenes.first().scene.debate
    debate.is_current = False
    debate.save()
    assert "keeps its text" in owner.get("project").text


def test_a_scene_that_is_dropped_during_a_pooling_can_be_finished_when_it_is_back(project, ada):
    scene = project.scenes.get(number=1)
    scene.phrases.all().delete()  # so that the next pooling has news for it
    planned = plan_pooling(project)
    sample_changes.drop_scene(project, 1, "A slip", None)
    assert store_pooling(project, planned)
    sample_changes.add_scene(project, scene.key, "It was a slip", None, scene.scene.debate.key)
    link_project(project)
    assert ada.open_phrases()
    ada.finish(1)


def test_a_first_pooling_does_not_open_a_scene_that_was_added_meanwhile(project):
    Phrase.objects.all().delete()
    project.scenes.update(revision=0)
    Project.objects.update(revision=0)
    project.refresh_from_db()
    planned, pooled = plan_pooling(project), numbers(project)
    sample_changes.extend_sample(project, sample_changes.draw_extension(project, 150, None), None)
    assert store_pooling(project, planned)
    assert [scene.number for scene in project.scenes.filter(revision__gt=0)] == pooled != numbers(project)
