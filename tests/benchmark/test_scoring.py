from collections import Counter
from dataclasses import replace
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmark.measures import EXACT, MEASURES, OVERLAP, SPANS
from benchmark.parts import FORM_PARTS, form_of
from benchmark.scoring.counts import Counts
from benchmark.scoring.drill_down import places_behind
from benchmark.scoring.report import LinkSet, score_runs
from linkers.errors import UserError
from linkers.links import Entity, EntityType, Link, LinkedSpeech, overlaps, prefer
from tests.benchmark.examples import BOS, COAST, SMIT, TEXT, UNTYPED, at, debates, scored, speech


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


def test_counts_are_kept_by_debate_and_unshared_speeches_are_named():
    def speeches(*ids):
        return [LinkedSpeech(id, TEXT, (at("Smit", SMIT),), debate=id[0], scene=id) for id in ids]

    gold, run = LinkSet("gold", "gold", speeches("a1", "a2", "b1")), LinkSet("r", "r.jsonl", speeches("c1", "a2", "a1"))
    report = score_runs(gold, [run])
    assert report.by_debate(report.scores)[:, 0].tolist() == [[2, 0, 0, 0], [0, 0, 1, 0]]
    assert report.notes == [
        "r.jsonl: left out 1 of its 3 speeches, which the gold lacks",
        "r.jsonl: lacks 1 of the gold's 3 speeches, whose phrases count as misses",
    ]


def test_what_cannot_be_scored_is_refused():
    with pytest.raises(UserError, match="nothing to score"):
        scored([at("Smit", None), at("wrote", None, rejected=True)], [])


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
        return sorted(
            links, key=lambda link: (link.start, link.end, list(EntityType).index(type_of(link)), bool(link.entity))
        )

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
        under = [phrase for phrase in gold if overlaps(link, phrase)]
        types = {type_of(link)} if type_of(link) else set(filter(None, map(type_of, under))) or {EntityType.UNKNOWN}
        for type in types:  # an untyped link on phrases of several types may go to any of them
            counts[type, "fp"] += len(types) == 1
            counts[type, "either"] += len(types) > 1
            counts[type, "unjudged"] += not under
        counts["fp"] += 1
    by_type = {type: tuple(counts[type, field] for field in (*Counts._fields, "either")) for type in EntityType}
    return by_type, counts["fp"]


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
@given(golds, st.lists(runs, min_size=3, max_size=3), st.sampled_from([OVERLAP, EXACT, SPANS]), st.booleans())
def test_every_run_and_order_agrees_with_a_naive_scorer(gold, runs, measure, require_nil):
    named = [speech(links, str(number)) for number, links in enumerate(runs)]
    report = score_runs(speech(gold), named, measure, require_nil=require_nil, with_orders=True)
    assert len({score.name for score in report.scores}) == 15
    for score in report.scores:
        order = [runs[int(name)] for name in score.runs]
        links = prefer(order) if len(order) > 1 else order[0]
        by_type, all_fp = naive_counts(gold, links, measure, require_nil)
        assert score.overall.fp == all_fp
        for type, (tp, fp, fn, unjudged, either) in by_type.items():
            assert score.of_type(type) in [(tp, fp + more, fn, unjudged) for more in range(either + 1)]


@given(golds, runs, st.randoms())
def test_the_order_of_links_plays_no_part(gold, run, random):
    shuffled = scored(random.sample(gold, len(gold)), random.sample(run, len(run)))
    assert list(map(shuffled.of_type, EntityType)) == list(map(scored(gold, run).of_type, EntityType))


@given(golds, st.lists(runs, min_size=2, max_size=2), st.sampled_from(list(MEASURES.values())), st.booleans())
def test_every_count_has_as_many_phrases_behind_it(gold, runs, measure, require_nil):
    named = [speech(links, str(number)) for number, links in enumerate(runs)]
    report = score_runs(speech(gold), named, measure, require_nil=require_nil, with_orders=True)
    for score in report.scores + report.references:
        counts, errors = score.overall, score.errors()
        for figure, count in (counts._asdict() | errors).items():
            assert len(places_behind(report, score, figure)) == count
        assert max(counts.fp, counts.fn) <= sum(errors.values()) <= counts.fp + counts.fn
        assert len(places_behind(report, score, "f1")) == counts.tp + sum(errors.values())


@given(golds, st.lists(runs, min_size=2, max_size=2), st.sampled_from([OVERLAP, EXACT, SPANS]))
def test_no_choice_of_links_beats_the_best_choice(gold, runs, measure):
    report = score_runs(speech(gold), [speech(links) for links in runs], measure, with_orders=True)
    most = sum(tp for tp, *_ in naive_counts(gold, runs[0] + runs[1], measure, False)[0].values())
    assert report.references[-1].overall[:2] == (most, 0)


@pytest.mark.parametrize(
    "runs",
    [
        [[at("Minister Smit", None)], [at("Minister", BOS)], [at("Smit", None)]],
        [[at("Minister Smit", None), at("Minister", BOS)], [at("Smit", None)]],
    ],
)
def test_a_nil_that_gave_way_still_blocks_a_later_nil(runs):
    named = [speech(links, str(number)) for number, links in enumerate(runs)]
    report = score_runs(speech([at("Smit", None)]), named, require_nil=True, with_orders=True)
    in_order = next(order for order in report.orders if len(order.runs) == len(runs))
    assert prefer(runs) == [at("Minister", BOS)]
    assert in_order.overall[:3] == (0, 1, 1)


def test_the_worked_example_of_combinations():
    gold = speech([at("Minister Smit", SMIT), at("Coast Party", COAST), at("Brussels", UNTYPED)])
    runs = [
        speech([at("Minister Smit", SMIT)], "a"),
        speech([at("Smit", BOS), at("Coast Party", COAST), at("wrote", UNTYPED)], "b"),
        speech([at("Smit", BOS), at("Coast", COAST)], "c"),
    ]
    report = score_runs(gold, runs, with_orders=True)
    counts = {score.name: score.overall[:3] for score in report.scores + report.references}
    assert counts["a,b"] == (2, 1, 1)
    assert counts["b,a"] == counts["plurality vote"] == (1, 2, 2)
    assert counts["majority vote"] == (1, 1, 2)
    assert counts["best choice per phrase"] == (2, 0, 1)


def test_runs_vote_together_through_their_own_same_as():
    known_as_both = Entity("urn:x", same_as=("urn:y",))
    runs = [speech([at("Smit", entity)]) for entity in (SMIT, known_as_both, Entity("urn:y"))]
    plurality, majority, _ = score_runs(speech([at("Smit", SMIT)]), runs, with_orders=True).references
    assert plurality.overall[:3] == majority.overall[:3] == (0, 1, 1)


@pytest.mark.parametrize(
    ("run", "errors"),
    [
        ([], {"missed": 1}),
        ([at("Minister Smit", BOS)], {"wrong_entity": 1}),
        ([at("Smit", BOS)], {"wrong_entity": 1}),
        ([at("Smit", SMIT)], {"wrong_span": 1}),
        ([at("Minister", BOS), at("Smit", SMIT)], {"wrong_span": 1, "spurious": 1}),
        ([at("Brussels", UNTYPED)], {"missed": 1, "linked_nil": 1}),
        ([at("Minister Smit", SMIT), at("wrote", BOS), at("Party", COAST)], {"spurious": 2}),
    ],
)
def test_errors_have_kinds(run, errors):
    gold = [at("Minister Smit", SMIT), at("Party", None, rejected=True), at("Brussels", None)]
    assert +Counter(scored(gold, run, EXACT).errors()) == errors


@pytest.mark.parametrize(
    ("phrase", "name", "form"),
    [
        ("minister Smit", "Joost Smit", "name"),
        ("de minister van Financiën", "Joost van Smit", "office"),
        ("De minister", "De Visser", "office"),
        ("the hon. Member for Oxmoor", "Ada Visser (member)", "office"),
        ("OZTURKS", "Deniz Öztürk", "name"),
        ("mevrouw Visser", "Ada Visser-Bos", "name"),
        ("de minister", "", "name"),
    ],
)
def test_the_form_of_a_mention(phrase, name, form):
    assert form_of(phrase, name) == form


def test_scores_by_form_and_department_add_up():
    smit = replace(SMIT, label="Joost Smit")
    gold = debates("gold", [at("Minister", smit), at("Coast", COAST)], [at("Smit", smit)])
    gold.speeches[0] = replace(gold.speeches[0], department="Finance")
    report = score_runs(gold, [debates("run", [at("Minister", SMIT)], [at("Minister", SMIT)])])
    (score,) = report.scores
    assert [score.of(part) for part in FORM_PARTS] == [(0, 0, 2, 0), (1, 1, 0, 1)]
    assert {part.value: score.of(part) for part in report.departments} == {
        "Finance": (1, 0, 1, 0),
        "Without department": (0, 1, 1, 1),
    }
    assert report.by_debate([score], report.departments[0])[:, 0].tolist() == [[1, 0, 1, 0], [0, 0, 0, 0]]


def test_the_worked_example_of_macro_ratios():
    phrases = [at("Smit", SMIT), at("Coast", COAST), at("Brussels", UNTYPED)]
    report = score_runs(debates("gold", phrases, phrases[:1], []), [debates("run", phrases, [], [])])
    assert report.scores[0].overall.ratios == (1, 0.75, 6 / 7)
    assert report.macro(report.scores) == [(1, 0.5, 0.5)]


def test_optional_and_nested_phrases_forgive_and_unannotated_text_is_passed_over():
    gold = speech([at("Minister Smit", SMIT, parts=(at("Minister", BOS),)), at("Coast", COAST, optional=True)])
    gold.speeches[0] = replace(gold.speeches[0], evaluation_span=(0, TEXT.index("Brussels")))
    run = speech([at("Minister", BOS), at("Coast", COAST), at("Brussels", UNTYPED)])
    assert score_runs(gold, [run]).scores[0].overall == (0, 0, 1, 0)
    assert score_runs(gold, [speech([at("Coast", BOS)])]).scores[0].overall == (0, 1, 1, 0)
