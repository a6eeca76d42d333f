import random

import pytest

from annotator.corpus.models import Speech
from annotator.rounds.models import Answer
from tests.ferry_debate import DAYLIGHT, HARBOUR, PENHALLOW

ROTTERDAM = "https://en.wikipedia.org/wiki/Rotterdam"


def test_an_answer_that_is_sent_twice_is_stored_once(ada):
    given = ada.given(ada.place("Daylight"), DAYLIGHT, position=2, milliseconds=1500)
    assert ada.deliver(given).json() == ada.deliver(given, given).json() == {"refused": {}, "submitted": False}
    [stored] = Answer.objects.all()
    assert (stored.text, stored.position, stored.entities[0]["label"]) == ("Daylight", 2, "Daylight")


def test_a_changed_answer_is_added_and_the_old_one_kept(ada):
    ada.answer("Daylight", HARBOUR)
    ada.answer("Daylight", DAYLIGHT)
    assert [answer["uris"] for answer in ada.state()["answers"]] == [[DAYLIGHT]]
    assert Answer.objects.count() == 2


def test_a_stale_window_is_refused_and_its_answer_kept(ada):
    stale = ada.given(ada.place("Daylight"), HARBOUR)
    ada.answer("Daylight", DAYLIGHT)
    for _ in range(2):
        assert ada.deliver(stale).json()["refused"] == {stale["key"]: "conflict"}
    assert [answer["uris"] for answer in ada.state()["answers"]] == [[DAYLIGHT]]
    assert Answer.objects.get(refusal="conflict").entities[0]["uri"] == HARBOUR


def test_answers_freeze_when_consensus_opens(ada, ben):
    ada.finish()
    assert not ada.answer("Daylight", HARBOUR), "submitting alone freezes nothing"
    ben.finish()
    assert ada.answer("Daylight", DAYLIGHT) == ada.answer("Rotterdam", ROTTERDAM) == "frozen"


def test_a_scene_with_an_open_phrase_cannot_be_submitted(ada, ben):
    assert not ada.deliver(submit=True).json()["submitted"]
    ada.finish()
    ada.answer("Daylight", verdict=None)
    ben.finish()
    assert not any(scene.in_consensus for scene in ada.project.scenes.all())


def test_the_parts_of_a_split_must_be_answered(ada):
    ada.finish(1)
    whole = ada.place("Harbour Party")
    ada.answer("Harbour Party", parts=[(whole["start"], whole["start"] + 7), (whole["start"] + 8, whole["end"])])
    ada.deliver(ada.given({**whole, "end": whole["start"] + 7}, ROTTERDAM))
    assert not ada.deliver(submit=True).json()["submitted"]
    ada.deliver(ada.given({**whole, "start": whole["start"] + 8}, HARBOUR))
    assert ada.deliver(submit=True).json()["submitted"]


@pytest.mark.parametrize("moved", ["part", "whole"])
def test_a_split_phrase_can_be_answered_whole_again_with_moved_edges(ada, moved):
    whole = ada.place("Harbour Party")
    start, end = whole["start"], whole["end"]
    spans = {moved: {"span": (start + 1, end - 1)}}
    ada.answer("Harbour Party", parts=[(start, start + 7), (start + 8, end)])
    part = ada.given({**whole, "end": start + 7}, ROTTERDAM, **spans.get("part", {}))
    assert ada.deliver(part).json()["refused"] == {}
    assert ada.answer("Harbour Party", HARBOUR, **spans.get("whole", {})) is None


def test_an_added_mention_may_not_overlap_a_phrase(ada):
    place = ada.place("Daylight")
    given = ada.given({**place, "end": place["end"] + 5}, ROTTERDAM)
    assert ada.deliver(given).json()["refused"] == {given["key"]: "overlap"}


@pytest.mark.parametrize(
    "typed",
    [
        "https://en.m.wikipedia.org/wiki/Caf%C3%A9_de_Flore#History",
        "https://en.wikipedia.org/wiki/café de Flore",
        "http://dbpedia.org/resource/Café_de_Flore",
        "https://en.wikipedia.org/wiki/Café_de_Flore/",
    ],
)
def test_a_pasted_url_is_one_unverified_candidate_however_it_is_spelled(ada, typed):
    found = ada.get("search", 1, q=typed).json()
    assert found["results"] == ["https://en.wikipedia.org/wiki/Café_de_Flore"]
    assert not found["entities"][found["results"][0]]["verified"]
    ada.answer("Rotterdam", typed, *found["results"])
    assert ada.state()["answers"][0]["uris"] == found["results"]


def test_search_describes_a_member_as_on_the_day(ada):
    found = ada.get("search", 1, q="penhal").json()
    assert found["results"] == [PENHALLOW]
    assert "Transport" in found["entities"][PENHALLOW]["description"]


@pytest.mark.parametrize(
    "fault",
    [
        {"end": 10_000},
        {"end": 0},
        {"speech": 10**9},
        {"verdict": "nil"},
        {"uris": []},
        {"uris": ["two words"]},
        {"uris": ["NA"]},
        {"uris": ["https://www.wikidata.org/wiki/None"]},
        {"note": "\0"},
        {"key": "short"},
        {"verdict": "not-a-mention", "uris": [], "parts": [[0, 1]]},
    ],
)
def test_a_malformed_answer_stores_nothing_of_its_action(ada, fault):
    good = ada.given(ada.place("Harbour Party"), HARBOUR)
    assert ada.deliver(good, ada.given(ada.place("Daylight"), DAYLIGHT) | fault).status_code == 400
    assert not Answer.objects.exists()


def test_saving_takes_as_many_queries_late_as_early(ada, django_assert_max_num_queries):
    for _ in range(30):
        given = ada.given(ada.place("Daylight"), DAYLIGHT)
        with django_assert_max_num_queries(12):
            ada.deliver(given)


def test_own_earlier_choices_come_along_to_the_next_scene(ada):
    ada.answer("Rotterdam", ROTTERDAM)
    assert ada.state(2)["earlier"] == [{"text": "Rotterdam", "uri": ROTTERDAM, "leads": True}]


def test_the_same_words_are_listed_from_other_scenes_while_they_are_open_for_this_seat(ada, ben):
    ada.answer("Daylight", scene=2, verdict=None, flagged=True, note="Later")
    ben.answer("Daylight", HARBOUR, scene=2)
    [[words, [row]]] = ada.get("workbench", 1, elsewhere="").json().items()
    assert (words, row["scene"], row["note"], row["after"]) == ("daylight", 2, "Later", " about Rotterdam.")
    assert row["before"].endswith("worry of ") and row["first"] == DAYLIGHT
    assert row["replaces"] == ada.state(2)["answers"][0]["key"]
    assert ben.get("workbench", 1, elsewhere="").json() == {}


def test_the_same_words_are_listed_though_they_are_longer_in_lower_case(project, ada):
    for speech in Speech.objects.all():
        speech.text = speech.text.replace("Daylight", "İstanbul")
        speech.save()
    [[words, [row]]] = ada.get("workbench", 1, elsewhere="").json().items()
    assert (words, row["text"]) == ("İstanbul".lower(), "İstanbul")


def random_answers(chance, phrases):
    """Answers that crowd each other: on phrases and beside them, split, moved, taken back, and from a stale window."""
    phrases = [phrase for phrase in phrases if phrase["speech"] == phrases[0]["speech"]][:3]
    edges = sorted({max(0, p[edge] + shift) for p in phrases for edge in ("start", "end") for shift in (-3, 0)})
    keys = {}
    for _ in range(40):
        phrase, at = chance.choice(phrases), chance.randrange(len(edges) - 1)
        start, end = chance.choice([(phrase["start"], phrase["end"]), edges[at : at + 2]])
        content = chance.choice(
            [
                {"verdict": None},
                {"verdict": "nil"},
                {"verdict": "nil", "span": sorted(chance.sample(edges, 2))},
                {"verdict": "link", "uris": [ROTTERDAM]},
                {"verdict": "not-a-mention"},
                {"verdict": "not-a-mention", "parts": [(max(start, end - 3), end)] * (end - start > 3)},
            ]
        )
        key, replaces = chance.randbytes(16).hex(), keys.get((start, end))
        place = {"speech": phrase["speech"], "start": start, "end": end}
        yield {**place, **content, "key": key, "replaces": replaces, "revision": 1}
        if chance.random() < 0.9:
            keys[start, end] = key


def test_answers_are_judged_the_same_together_as_one_by_one(ada):
    phrases, refusals = ada.state()["phrases"], set()
    for seed in range(6):
        answers = list(random_answers(random.Random(seed), phrases))
        together = ada.deliver(*answers).json()["refused"]
        Answer.objects.all().delete()
        assert together == {key: why for given in answers for key, why in ada.deliver(given).json()["refused"].items()}
        Answer.objects.all().delete()
        refusals.update(together.values())
    assert refusals == {"conflict", "overlap"}


def test_many_answers_in_a_speech_take_as_many_queries_as_one(ada, django_assert_max_num_queries):
    first = ada.given(ada.place("Daylight"), verdict="nil")
    letters = [first | {"key": f"{at:032x}", "start": at, "end": at + 1} for at in range(40)]
    with django_assert_max_num_queries(14):
        assert ada.deliver(first, *letters).status_code == 200
    assert Answer.objects.count() == 41
