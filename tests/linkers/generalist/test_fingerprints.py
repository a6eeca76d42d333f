"""A link is marked where its knowledge base learned from the text, and nowhere else."""

import random
import sqlite3
from contextlib import closing

import pytest

from linkers.debate import Debate, Speaker, Speech
from linkers.links import Entity, Link, LinkedSpeech
from linkers.systems import Resources, build_linker

PERTH = Entity("https://en.wikipedia.org/wiki/Perth,_Scotland")
FERRY = "We don't sail from Perth before the café opens."
OTHER = "Nobody in Perth has seen a timetable this year."
ANCHORS = "mention|entity|count\nPerth|Perth|9\nPerth|Perth,_Scotland|{}\n"


def gold(*texts):
    return [
        LinkedSpeech(f"g{at}", text, (Link(text.index("Perth"), text.index("Perth") + 5, PERTH),), debate="g")
        for at, text in enumerate(texts)
    ]


def sentence(seed, length):
    words = "the a ferry tide pier late sails waits for with near every old new harbour crew".split()  # noqa: SIM905
    return f"We sail to Perth and {' '.join(random.Random(seed).choices(words, k=length - 5))}."


@pytest.fixture
def marks(models):
    def marks(kb, *texts, system="generalist", language="en", tell=print):
        speeches = tuple(Speech(f"d.{at}", "d", Speaker(), text) for at, text in enumerate(texts))
        linker = build_linker(system, Resources(kb=kb.path, models=models, tell=tell))
        links = linker.link(Debate("d", speeches, language=language))
        return [
            link.learned
            for text, found in zip(texts, links, strict=True)
            for link in found
            if text[link.start : link.end] == "Perth"
        ]

    return marks


@pytest.mark.parametrize("system", ["generalist", "phrases", "prior", "context"])
def test_each_system_that_draws_on_gold_marks_its_text_only(build, marks, system):
    kb = build(gold=gold(FERRY))
    assert marks(kb, FERRY, system=system) == ["yes"]
    assert marks(kb, OTHER, system=system) == [""]


def test_a_system_that_leaves_the_gold_aside_marks_nothing(build, marks):
    kb = build(ANCHORS.format(1), gold=gold(FERRY))
    assert marks(kb, FERRY, system="titles") == marks(kb, FERRY, system="prior") == [""]
    assert "yes" not in marks(kb, FERRY, language="nl")
    assert marks(build(ANCHORS.format(9), gold=gold(FERRY)), FERRY, system="prior") == ["yes"], "gold settles the tie"


@pytest.mark.parametrize("text", ["we don’t sail from Perth before the CAFE opens", FERRY.replace("é", "e\u0301")])
def test_case_accents_and_punctuation_do_not_hide_a_text(build, marks, text):
    assert marks(build(gold=gold(FERRY)), text) == ["yes"]


def test_nor_do_other_tokens_or_another_division_into_speeches(build, marks):
    first, second = sentence(1, 20), sentence(2, 20)
    kb = build(gold=gold(first, FERRY.replace("don't", "do n't"), second))
    assert marks(kb, f"{first}\n{FERRY} {second}") == ["yes"] * 3


def test_only_the_learned_part_of_a_debate_is_marked(build, marks):
    scene, speech = [sentence(seed, 25) for seed in range(3)], sentence(3, 30)
    before, between, after = (sentence(seed, 100) for seed in (4, 5, 6))
    kb = build(gold=gold(*scene, speech))
    assert marks(kb, before, *scene, "Thank you all very much indeed. " + between) == ["", "yes", "yes", "yes", ""]
    assert marks(kb, before, speech, "Quite so, my dear sir. " + after) == ["", "yes", ""]


def test_a_formula_that_debates_share_is_not_learned_text(build, marks):
    formula = "I now call the honourable member for Perth to move the motion."
    kb = build(gold=gold(formula, sentence(1, 80)))
    assert marks(kb, formula, sentence(2, 80)) == ["", ""]


def test_a_knowledge_base_without_fingerprints_may_have_learned_any_text_if_it_has_gold(build, marks):
    def as_first_released(kb):
        with closing(sqlite3.connect(kb.path)) as database:
            database.execute("DROP TABLE fingerprints")
        return kb

    told = []
    assert marks(as_first_released(build(ANCHORS.format(1))), FERRY, tell=told.append) == [""]
    assert not told
    kb = as_first_released(build(gold=gold(FERRY)))
    before = kb.path.read_bytes()
    assert marks(kb, FERRY, OTHER, tell=told.append) == ["maybe", "maybe"]
    assert "Build it again" in told[0] and kb.path.read_bytes() == before
