import datetime
from dataclasses import replace
from itertools import cycle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmark.sampling import (
    Plan,
    SceneOutline,
    SpeechOutline,
    Strata,
    cut_scene,
    describe_sampling,
    draw_sample,
    outline_speeches,
    sampling_record,
)
from linkers.debate import Role, Speaker
from linkers.sources import read_sources
from tests.environment import SHARED, require

MEMBER, MINISTER = Speaker("Ada", party="A"), Speaker("Ben", role=Role.MINISTER)


def corpus(debates_by_department, scenes=6, words=500):
    departments = [name for name, count in debates_by_department.items() for _ in range(count)]
    return [
        SceneOutline(debate * 100 + at, debate, datetime.date(2000 + debate % 2, 1, 1), words, department, "AB"[at % 2])
        for debate, department in enumerate(departments)
        for at in range(scenes)
    ]


def scenes_by_stratum(sample):
    return {stratum.name: len(stratum.scenes) for stratum in sample.strata}


def test_quotas_follow_the_number_of_debates_and_each_debate_gives_once():
    sample = draw_sample(corpus({"Finance": 60, "Defence": 30, "Health": 10}), Plan())
    assert scenes_by_stratum(sample) == {"Finance": 30, "Defence": 15, "Health": 5}
    assert len({scene.debate for scene in sample.scenes}) == 50
    assert len(sample.notes) == 1


def test_a_seed_repeats_and_another_differs():
    scenes = corpus({"Finance": 60, "Defence": 40})
    assert draw_sample(scenes, Plan(seed=7)) == draw_sample(scenes, Plan(seed=7))
    assert draw_sample(scenes, Plan(seed=7)).scenes != draw_sample(scenes, Plan(seed=8)).scenes


def test_few_debates_give_further_scenes_evenly_and_say_so():
    sample = draw_sample(corpus({"Finance": 3}), Plan(words=3_000))
    assert sorted(scene.debate for scene in sample.scenes) == [0, 0, 1, 1, 2, 2]
    assert "too few debates" in sample.notes[1]


def test_procedure_and_scenes_of_unfitting_length_are_left_out_and_counted():
    chair, short, long, fitting = corpus({"Finance": 1}, scenes=4)
    scenes = [replace(chair, is_procedure=True), replace(short, words=49), replace(long, words=2_501), fitting]
    sample = draw_sample(scenes, Plan())
    assert sample.scenes == [fitting]
    assert sample.notes == [
        "Of the debates' 3,550 words, 500 (14.1%) could be drawn. Left out were 2,501 (70.5%) in uncut "
        "scenes over 2,500 words; 49 (1.4%) in scenes under 50 words; "
        "500 (14.1%) in scenes where only the chair speaks.",
        "These debates have only 500 words to sample, not 25,000.",
    ]
    assert draw_sample(scenes, Plan(whole_debates=True)).scenes == scenes


@pytest.mark.parametrize(("strata", "names"), [(Strata.YEAR, ["2000", "2001"]), (Strata.PARTY, ["A", "B"])])
def test_other_strata(strata, names):
    assert scenes_by_stratum(draw_sample(corpus({"Finance": 80}), Plan(strata=strata))) == dict.fromkeys(names, 25)


@given(
    st.dictionaries(st.sampled_from("ABCD"), st.integers(1, 8)),
    st.integers(1, 30_000),
    st.integers(0, 99),
    st.sampled_from(Strata),
)
def test_a_sample_reaches_its_length_by_less_than_a_scene_without_repeats(debates, words, seed, strata):
    scenes = corpus(debates)
    sample = draw_sample(scenes, Plan(words, seed, strata))
    assert len(set(sample.scenes)) == len(sample.scenes)
    assert min(words, 500 * len(scenes)) <= sample.words < words + 500


def scene_of(*lengths, speakers=(MEMBER, MINISTER)):
    speeches = tuple(SpeechOutline(speaker, words) for speaker, words in zip(cycle(speakers), lengths))
    return SceneOutline(1, 1, datetime.date(2000, 1, 1), sum(lengths), speeches=speeches)


def test_a_long_scene_is_drawn_in_pieces_that_each_have_their_own_lead():
    sample = draw_sample([scene_of(1_500, 500, 200, 1_800)], Plan(strata=Strata.PARTY))
    assert [(scene.piece, scene.words, scene.speaker) for scene in sample.scenes] == [
        ((0, 2), 2_000, "Ada"),
        ((2, 4), 2_000, "Ben"),
    ]
    assert scenes_by_stratum(sample) == {"A": 1, "Without party": 1}
    assert sample.plan.longest == 2_500


def test_a_long_speech_is_left_out_only_if_it_would_swamp_the_sample_or_breaks_a_given_limit():
    scene = scene_of(7_000, 1_000, 9_000)
    sample = draw_sample([scene], Plan())
    assert [piece.words for piece in sample.scenes] == [7_000, 1_000]
    assert list(describe_sampling(sampling_record(sample.plan, sample.coverage))) == [
        "Scenes were sampled at random, stratified by department (seed 1).",
        "One scene over 2,500 words was cut between speeches, into pieces that count as scenes.",
        "Of the debates' 17,000 words, 8,000 (47.1%) could be drawn.",
        "Left out were 9,000 (52.9%) in single speeches over 8,333 words.",
    ]
    assert draw_sample([scene], Plan(longest=2_500)).words == 1_000


def test_the_record_has_the_strata_and_limits_that_were_used():
    record = sampling_record(Plan(strata=Strata.PARTY, whole_debates=True), None)
    assert (record["strata"], record["shortest"], record["longest"]) == ("department", 0, None)
    of_version_010 = {"words": 30_000, "seed": 1, "strata": "year", "shortest": 50, "longest": None}
    assert "Scenes over 3,000 words" in " ".join(describe_sampling(of_version_010))
    assert list(describe_sampling({})) == []


@given(st.lists(st.integers(0, 3_000), min_size=1, max_size=30), st.integers(1, 5_000))
def test_pieces_have_each_speech_once_and_every_word_is_accounted_for(lengths, longest):
    scene = scene_of(*lengths, speakers=(MEMBER, Speaker(role=Role.CHAIR), MINISTER))
    pieces = cut_scene(scene, longest)
    assert [speech.words for piece in pieces for speech in piece.select(scene.speeches)] == lengths
    assert all(piece.words <= longest or len(piece.select(lengths)) == 1 for piece in pieces)
    sample = draw_sample([scene], Plan(words=100_000, longest=longest))
    left = sample.coverage
    assert sample.words + left.procedure + left.too_short + left.long_speeches == left.words == sum(lengths)


def test_nearly_all_words_of_the_dutch_debates_can_be_drawn():
    folders = [SHARED / "data/proceedings" / name for name in ("politicalmashup/nl", "vlos", "handelingen")]
    require(all(folder.is_dir() for folder in folders), "the real debates")
    debates = {debate.id: debate for source in read_sources(folders) for debate in source.debates}
    outlines = []
    for number, debate in enumerate(debates.values()):
        for scene in debate.scenes:
            only_chair = all(speech.speaker.role == Role.CHAIR for speech in scene.speeches)
            outline = SceneOutline(len(outlines), number, debate.date, scene.words, is_procedure=only_chair)
            outlines.append(replace(outline, speeches=outline_speeches(scene.speeches)))
    for words in (10_000, 25_000):
        sample = draw_sample(outlines, Plan(words))
        print(f"{len(debates)} debates, a sample of {words:,} words: {sample.notes[0]}")
    left = sample.coverage
    assert left.procedure + left.too_short + left.long_speeches + left.uncut < 0.02 * left.words


def test_a_limit_of_no_words_is_not_said_to_leave_anything_out():
    assert "under" not in " ".join(describe_sampling({"seed": 1, "strata": "year", "shortest": 0}))
