from collections import Counter
from dataclasses import replace
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmark.measures import EXACT, MEASURES, OVERLAP, SPANS, Counts
from benchmark.scoring import LinkSet, score_runs
from linkers.errors import UserError
from linkers.links import Entity, EntityType, Link, LinkedSpeech, overlaps, prefer

TEXT = "Minister Smit wrote to the Coast Party about Brussels."
SMIT = Entity("urn:smit", type=EntityType.PERSON)
BOS = Entity("urn:bos", type=EntityType.PERSON)
COAST = Entity("urn:coast", type=EntityType.ORGANISATION)
UNTYPED = Entity("urn:thing")


def at(words, entity, **fields):
    return Link(TEXT.index(words), TEXT.index(words) + len(words), entity, **fields)


def speech(links, name="run"):
    return LinkSet(name, f"{name}.jsonl", [LinkedSpeech("s1", TEXT, tuple(links))])


def scored(gold, run, measure=OVERLAP, **options):
    return score_runs(speech(gold, "gold"), [speech(run)], measure, **options).scores[0]


def test_the_worked_example_in_the_docs():
    gold = [at("Minister Smit", SMIT), at("Coast Party", COAST), at("Brussels", Entity("urn:eu"))]
    run = [at("Smit", SMIT), at("wrote", UNTYPED), at("Coast Party", COAST), at("Brussels", Entity("urn:city"))]
    assert scored(gold, run, OVERLAP).overall == (2, 2, 1, 1)
    assert scored(gold, run, EXACT).overall == (1, 3, 2, 1)
    assert scored(gold, run, SPANS).overall == (2, 2, 1, 1)


def test_a_phrase_is_credited_once_and_a_link_too():
    assert scored([at("Minister Smit", SMIT)], [at("Minister", SMIT), at("Smit", SMIT)]).overall == (1, 1, 0, 0)
    assert scored([at("Minister", SMIT), at("Smit", SMIT)], [at("Minister Smit", SMIT)]).overall == (1, 0, 1, 0)


def test_a_long_link_makes_room_for_a_short_one():
    gold = [at("Smit", SMIT), at("Coast", SMIT)]
    for run in permutations([at("Minister Smit wrote to the Coast", SMIT), at("Smit", SMIT)]):
        assert scored(gold, run).overall == (2, 0, 0, 0)


@pytest.mark.parametrize(
    ("phrase", "link", "ignored", "required"),
    [
        ("entity", "nil", (0, 0, 1, 0), (0, 1, 1, 0)),
        ("entity", "abstention", (0, 0, 1, 0), (0, 0, 1, 0)),
        ("nil", "entity", (0, 1, 0, 0), (0, 1, 1, 0)),
        ("nil", "nil", (0, 0, 0, 0), (1, 0, 0, 0)),
        ("nil", "abstention", (0, 0, 0, 0), (0, 0, 1, 0)),
        ("nil", "nothing", (0, 0, 0, 0), (0, 0, 1, 0)),
        ("rejected", "entity", (0, 1, 0, 0), (0, 1, 0, 0)),
        ("rejected", "nil", (0, 0, 0, 0), (0, 1, 0, 0)),
        ("nothing", "entity", (0, 1, 0, 1), (0, 1, 0, 1)),
        ("nothing", "nil", (0, 0, 0, 0), (0, 1, 0, 1)),
    ],
)
def test_phrases_and_links_without_an_entity(phrase, link, ignored, required):
    kinds = {
        "entity": [at("Brussels", UNTYPED)],
        "nil": [at("Brussels", None)],
        "abstention": [at("Brussels", None, contenders=(UNTYPED,))],
        "rejected": [at("Brussels", None, rejected=True)],
        "nothing": [],
    }
    gold = [at("Smit", SMIT), *kinds[phrase]]
    assert scored(gold, kinds[link]).of_type(EntityType.UNKNOWN) == ignored
    assert scored(gold, kinds[link], require_nil=True).of_type(EntityType.UNKNOWN) == required


@pytest.mark.parametrize(
    ("entity", "tp"),
    [
        (Entity("http://nl.dbpedia.org/resource/Joost_Smit"), 1),
        (Entity("urn:elsewhere", same_as=("urn:smit",)), 1),
        (Entity("urn:office"), 1),
        (Entity("urn:smit", same_as=("urn:office",)), 1),
        (Entity("urn:smit", same_as=("urn:coast",)), 0),
        (Entity("urn:namesake", label="Joost Smit"), 0),
    ],
)
def test_which_uris_are_right(entity, tp):
    smit = Entity("urn:smit", "Joost Smit", same_as=("https://nl.wikipedia.org/wiki/Joost_Smit",))
    gold = [at("Smit", smit, alternatives=(Entity("urn:office"),)), at("Coast", COAST)]
    assert scored(gold, [at("Smit", entity)]).overall.tp == tp


def test_one_run_cannot_vouch_for_another():
    runs = [speech([at("Smit", Entity("urn:x", same_as=("urn:smit",)))]), speech([at("Smit", Entity("urn:x"))])]
    assert [score.overall.tp for score in score_runs(speech([at("Smit", SMIT)]), runs).scores] == [1, 0]


def test_a_miss_goes_by_the_golds_type_and_a_false_link_by_its_own():
    gold = [at("Smit", SMIT), at("Coast", COAST)]
    score = scored(gold, [at("Smit", Entity(COAST.uri)), at("Coast", replace(COAST, type=EntityType.PLACE))])
    assert score.of_type(EntityType.PERSON) == (0, 0, 1, 0)
    assert score.of_type(EntityType.ORGANISATION) == (1, 1, 0, 0)
    assert score.of_type(EntityType.PLACE) == (0, 0, 0, 0)


def test_nothing_out_of_nothing_is_undefined():
    nothing, missed = Counts(0, 0, 0, 0), Counts(0, 0, 2, 0)
    assert (nothing.precision, nothing.recall, nothing.f1) == (None, None, None)
    assert (missed.precision, missed.recall, missed.f1) == (None, 0, 0)


def test_counts_are_kept_by_scene_and_unshared_speeches_are_named():
    def speeches(*ids):
        return [LinkedSpeech(id, TEXT, (at("Smit", SMIT),), scene=id[0]) for id in ids]

    gold, run = LinkSet("gold", "gold", speeches("a1", "a2", "b1")), LinkSet("r", "r.jsonl", speeches("c1", "a2", "a1"))
    report = score_runs(gold, [run])
    assert report.scores[0].by_scene.sum(axis=1).tolist() == [[2, 0, 0, 0], [0, 0, 1, 0]]
    assert report.notes == [
        "r.jsonl: left out 1 of its 3 speeches, which the gold lacks",
        "r.jsonl: lacks 1 of the gold's 3 speeches, whose phrases count as misses",
    ]


def test_what_cannot_be_scored_is_refused():
    gold = speech([at("Smit", SMIT)])
    with pytest.raises(UserError, match="nothing to score"):
        scored([at("Smit", None), at("wrote", None, rejected=True)], [])
    with pytest.raises(UserError, match=r"r\.jsonl: the text of speech 's1' .* offset 9, expected 'Smit.* found 'Bos'"):
        score_runs(gold, [LinkSet("r", "r.jsonl", [LinkedSpeech("s1", "Minister Bos")])])
    with pytest.raises(UserError, match="at most 6"):
        score_runs(gold, [gold] * 7, with_orders=True)


def test_a_chain_of_thousands_of_links_is_matched():
    def chain(shift):
        links = tuple(Link(start + shift, start + shift + 2, SMIT) for start in range(0, 6000, 2))
        return LinkSet("chain", "chain", [LinkedSpeech("s1", "x" * 6001, links)])

    assert score_runs(chain(0), [chain(1)]).scores[0].overall == (3000, 0, 0, 0)


def naive_counts(gold, run, measure, require_nil):
    """The definitions read literally, trying every matching."""

    def valid(phrase):
        return {entity.uri for entity in (phrase.entity, *phrase.alternatives)} if phrase.entity else set()

    def type_of(link):
        return link.entity.type if link.entity else EntityType.UNKNOWN

    def counted(links):
        links = [link for link in links if link.entity or (require_nil and not link.rejected and not link.abstains)]
        return sorted(links, key=lambda link: (link.start, link.end, type_of(link)))

    def fits(link, phrase):
        if not (overlaps(link, phrase) if measure is OVERLAP else (link.start, link.end) == (phrase.start, phrase.end)):
            return False
        if measure is SPANS or not link.entity:
            return measure is SPANS or not phrase.entity
        named = set(link.entity.uris) & set().union(*map(valid, gold))
        return bool(named) and named <= valid(phrase)

    phrases, links = counted(gold), counted(run)
    matchings = [{}]
    for i, link in enumerate(links):
        fitting = [j for j, phrase in enumerate(phrases) if fits(link, phrase)]
        matchings += [matching | {i: j} for matching in matchings for j in fitting if j not in matching.values()]
    best = min(matchings, key=lambda matching: (-len(matching), sorted(matching), sorted(matching.values())))
    counts = Counter((type_of(phrase), "tp" if j in best.values() else "fn") for j, phrase in enumerate(phrases))
    for link in (link for i, link in enumerate(links) if i not in best):
        counts[type_of(link), "fp"] += 1
        counts[type_of(link), "unjudged"] += not any(overlaps(link, phrase) for phrase in gold)
    return {type: tuple(counts[type, field] for field in Counts._fields) for type in EntityType}


def links_of(*kinds):
    def place(start, length, link):
        return replace(link, start=start, end=start + length)

    return st.lists(st.builds(place, st.integers(0, 5), st.integers(1, 4), st.sampled_from(kinds)), max_size=5)


shared_kinds = [Link(0, 0, entity) for entity in (SMIT, SMIT, BOS, COAST, UNTYPED, None)]
golds = links_of(*shared_kinds, Link(0, 0, None, rejected=True), Link(0, 0, COAST, alternatives=(SMIT,))).filter(
    lambda links: any(link.entity for link in links)
)
runs = links_of(
    *shared_kinds,
    Link(0, 0, None, contenders=(SMIT, BOS)),
    Link(0, 0, replace(SMIT, same_as=(COAST.uri,))),
    Link(0, 0, Entity("urn:elsewhere", type=EntityType.PLACE, same_as=(SMIT.uri,))),
)


@settings(max_examples=400)
@given(golds, st.lists(runs, min_size=3, max_size=3), st.sampled_from(list(MEASURES.values())), st.booleans())
def test_every_run_and_order_agrees_with_a_naive_scorer(gold, runs, measure, require_nil):
    named = [speech(links, str(number)) for number, links in enumerate(runs)]
    report = score_runs(speech(gold), named, measure, require_nil=require_nil, with_orders=True)
    assert len({score.name for score in report.scores}) == 15
    for score in report.scores:
        order = [runs[int(name)] for name in score.runs]
        links = prefer(order) if len(order) > 1 else order[0]
        assert {type: score.of_type(type) for type in EntityType} == naive_counts(gold, links, measure, require_nil)


@given(golds, runs, st.randoms())
def test_the_order_of_links_plays_no_part(gold, run, random):
    shuffled = scored(random.sample(gold, len(gold)), random.sample(run, len(run)))
    assert shuffled.by_scene.tolist() == scored(gold, run).by_scene.tolist()
