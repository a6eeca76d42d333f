import datetime
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmark.sampling import Plan, SceneOutline, Strata, draw_sample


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
