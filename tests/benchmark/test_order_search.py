import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmark.comparison import Comparison
from benchmark.measures import MEASURES
from benchmark.scoring import order_search
from benchmark.scoring import report as scoring
from benchmark.scoring.json_report import report_record
from benchmark.scoring.report import score_runs
from linkers.links import Entity, Link
from tests.benchmark.examples import debates

GOLD = [Link(start, start + 3, Entity(f"urn:{start}")) for start in range(0, 48, 4)]


def noisy(seed, runs, size=6):
    """A gold and its runs, whose links partly overlap, and are sometimes wrong or NIL."""
    chance = random.Random(seed)

    def links(found, right):
        return [
            replace(
                phrase,
                end=phrase.end + chance.choice([0, 0, 0, 2]),
                entity=phrase.entity if chance.random() < right else chance.choice([Entity("urn:x"), None]),
            )
            for phrase in GOLD
            if chance.random() < found
        ]

    skills = [(chance.uniform(0.2, 0.7), chance.uniform(0.4, 1)) for _ in range(runs)]
    made = [debates(f"r{n}", *(links(*skill) for _ in range(size))) for n, skill in enumerate(skills)]
    return debates("gold", *[GOLD] * size), made


def choices(comparison):
    return [score.name for score in (comparison.best, *comparison.held_out_choices)], comparison.cross_validated


@pytest.mark.parametrize("seed", range(6))
def test_the_search_finds_what_listing_every_order_does(monkeypatch, seed):
    def compared():
        measure = MEASURES[("overlap", "exact", "elevant")[seed % 3]]
        return Comparison(score_runs(*noisy(seed, 5), measure, require_nil=seed > 2, with_orders=True))

    listed = compared()
    monkeypatch.setattr(scoring, "MOST_RUNS_LISTED", 2)
    searched = compared()
    assert len(searched.report.orders) < 8
    assert choices(searched) == choices(listed)
    assert searched.lead.comparisons == listed.lead.comparisons
    assert [score.overall for score in searched.report.references] == [s.overall for s in listed.report.references]


@pytest.mark.parametrize(("runs", "method"), [(7, "exhaustive"), (12, "local")])
def test_the_best_order_of_many_runs_is_among_the_runs(runs, method):
    wrong = [replace(phrase, entity=Entity("urn:x")) for phrase in GOLD]
    # Each knows one phrase, and is wrong about those that the later ones know: only one order is all right.
    made = [debates(f"r{n}", *[[GOLD[n], *wrong[n + 1 : runs]]] * 3) for n in range(runs)]
    report = score_runs(debates("gold", *[GOLD[:runs]] * 3), made, with_orders=True)
    record = report_record(Comparison(report), with_significance=True, pooled=())
    assert record["best"] == record["runs"][-1]["name"] == ",".join(f"r{n}" for n in reversed(range(runs)))
    assert (record["runs"][-1]["f1"], record["cross_validated"]["f1"], record["search"]["method"]) == (1, 1, method)


def test_a_local_search_never_sees_the_debate_that_is_held_out(monkeypatch):
    monkeypatch.setattr(order_search, "_MOST_WORK", 0)
    gold, runs = noisy(1, 7, size=4)
    chosen = Comparison(score_runs(gold, runs, with_orders=True)).held_out_choices
    for held_out, choice in enumerate(chosen):
        rest = replace(gold, speeches=gold.speeches[:held_out] + gold.speeches[held_out + 1 :])
        assert Comparison(score_runs(rest, runs, with_orders=True)).best.name == choice.name


def reported(gold, runs, measure):
    """The JSON and the learned weights, without the order of the rows or of the two sides of a pair."""
    comparison = Comparison(score_runs(gold, runs, measure, with_orders=True))
    record = report_record(comparison, with_significance=True, pooled=[run.name for run in runs])
    assert [run["name"] for run in record["runs"][: len(runs)]] == [run.name for run in runs]
    record["runs"].sort(key=lambda run: run["name"])
    record["tests"] = {frozenset(test["runs"]): (test["p"], test["corrected_p"]) for test in record["tests"]}
    record["linked_by_only_one"] = {
        frozenset(zip(pair["runs"], (pair["first"], pair["second"]), strict=True))
        for pair in record["linked_by_only_one"]
    }
    return record, choices(comparison), comparison.report.learner.combination


@pytest.mark.parametrize("method", ["listed", "exhaustive", "local"])
@settings(max_examples=10)
@given(st.integers(0, 1000), st.permutations(range(4)), st.sampled_from(["overlap", "elevant", "entity_match"]))
def test_the_order_in_which_runs_are_given_changes_no_figure(method, seed, places, measure):
    gold, runs = noisy(seed, 3, size=10)
    runs.append(replace(runs[0], name="twin"))  # so that orders tie
    with pytest.MonkeyPatch.context() as patch:
        if method != "listed":
            patch.setattr(scoring, "MOST_RUNS_LISTED", 2)
        if method == "local":
            patch.setattr(order_search, "_MOST_WORK", 0)
        shuffled = [runs[place] for place in places]
        assert reported(gold, shuffled, MEASURES[measure]) == reported(gold, runs, MEASURES[measure])


def test_a_tie_goes_to_the_fewest_runs_and_then_to_the_first_name():
    wrong = replace(GOLD[0], entity=Entity("urn:x"))
    links = {"d": [GOLD[1]], "c": [GOLD[0]], "b": [GOLD[1]], "a": [wrong]}
    runs = [debates(name, its, its) for name, its in links.items()]
    comparison = Comparison(score_runs(debates("gold", GOLD[:2], GOLD[:2]), runs, with_orders=True))
    assert [score.name for score in comparison.report.ranked()[:5]] == ["b,c", "c,b", "c,d", "d,c", "b,c,a"]
    assert (choices(comparison)[0], comparison.lead.other.name) == (["b,c"] * 3, "b")
    assert comparison.report.references[0].overall[:3] == (2, 2, 2)  # a wins the plurality vote against c


def test_a_named_order_is_tested_like_a_run():
    runs = [debates(name, *[[phrase]] * 12) for name, phrase in zip("cba", GOLD, strict=False)]
    report = score_runs(debates("gold", *[GOLD[:3]] * 12), runs).with_orders([("c", "a")])
    comparison, (order,) = Comparison(report), report.orders
    assert (order.name, order.overall[:3], report.references) == ("c,a", (24, 0, 12), [])
    tested = comparison.difference(order, report.singles[0])
    assert (tested.comparisons, tested.p, tested.corrected_p) == (6, 2 / 4096, 6 * 2 / 4096)


def test_no_significance_is_claimed_among_more_orders_than_a_test_can_allow_for():
    comparison = Comparison(score_runs(*noisy(2, 9, size=30), with_orders=True))
    assert "a better one may exist" in comparison.report.search.description
    assert (comparison.lead.comparisons, comparison.lead.is_significant) == (986_400, None)
    assert "too many preference orders" in comparison.lead.verdict
