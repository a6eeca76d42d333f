import random
from dataclasses import replace

import pytest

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


def test_no_significance_is_claimed_among_more_orders_than_a_test_can_allow_for():
    comparison = Comparison(score_runs(*noisy(2, 9, size=30), with_orders=True))
    assert "a better one may exist" in comparison.report.search.description
    assert (comparison.lead.comparisons, comparison.lead.is_significant) == (986_400, None)
    assert "too many preference orders" in comparison.lead.verdict
