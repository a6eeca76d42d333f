import random
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from benchmark.comparison import Comparison
from benchmark.formats import read_links
from benchmark.measures import MEASURES
from benchmark.scoring.counts import f1_of
from benchmark.scoring.report import LinkSet, score_runs
from benchmark.scoring.significance import MIN_DEBATES, bootstrap_interval, holm, permutation_test
from tests.benchmark.examples import BOS, COAST, SMIT, at, debates
from tests.peers import neleval

PERSON, PARTY = at("Smit", SMIT), at("Coast", COAST)


def counts(debates, seed):
    return np.random.default_rng(seed).integers(0, 9, (debates, 1, 3))


@pytest.mark.parametrize(("debates", "tolerance"), [(10, 1e-12), (15, 0.02)])
def test_p_is_that_of_scipy_trying_every_swap(debates, tolerance):
    one, other = counts(debates, 1), counts(debates, 2)
    both = np.concatenate([one, other])[:, 0]

    def gain(ones, others, axis):
        return f1_of(both[ones].sum(axis=-2)) - f1_of(both[others].sum(axis=-2))

    rows = np.arange(2 * debates).reshape(2, -1)
    expected = stats.permutation_test(rows, gain, permutation_type="samples", n_resamples=np.inf).pvalue
    assert permutation_test(one, other, f1_of)[0] == pytest.approx(expected, abs=tolerance)
    assert permutation_test(one, one, f1_of)[0] == 1


def test_the_interval_is_that_of_scipy_and_is_seeded():
    sample = counts(40, 3)[:, 0]
    expected = stats.bootstrap(
        sample.T, lambda *fields, axis: f1_of(np.stack(fields, -1).sum(-2)), paired=True, method="percentile", rng=1
    )
    interval = bootstrap_interval(sample, f1_of)
    assert interval == pytest.approx(tuple(expected.confidence_interval), abs=0.008)
    assert interval == bootstrap_interval(sample, f1_of) != bootstrap_interval(sample, f1_of, seed=1)


def test_debates_without_counts_are_no_evidence():
    padded = np.concatenate([counts(MIN_DEBATES - 1, 4) + 1, np.zeros((50, 1, 3))])
    assert bootstrap_interval(padded, f1_of) is permutation_test(padded, padded, f1_of) is None


def test_the_worked_example_of_holm():
    assert holm([0.04, 0.01, 0.03], 3) == pytest.approx([0.06, 0.03, 0.06])
    assert holm([0.01, 0.5], 12) == pytest.approx([0.12, 1])


def lead(debates_, debate=None):
    sets = [
        debates(name, *[links] * debates_)
        for name, links in [("gold", [PERSON, PARTY]), ("a", [PERSON]), ("b", [PARTY])]
    ]
    if debate:
        sets[0].speeches[:] = [replace(speech, debate=debate, scene=speech.id) for speech in sets[0].speeches]
    return Comparison(score_runs(sets[0], sets[1:], with_orders=True)).lead


def test_scenes_of_one_debate_are_not_independent_evidence():
    assert (lead(12).p, lead(12).is_significant) == (2 / 2**12, True)
    assert lead(12, debate="one").is_significant is None
    assert "the test rests on 1 debate," in lead(12, debate="one").verdict


def test_the_best_order_pays_for_every_order_that_differs():
    choose = random.Random(5).choice
    options = [[PERSON], [PARTY], [PERSON, PARTY], [at("Smit", BOS)], [at("Coast", BOS), PERSON]]
    runs = [debates(name, *(choose(options) for _ in range(10))) for name in "abcd"]
    report = score_runs(debates("gold", *[[PERSON, PARTY]] * 10), runs, with_orders=True)
    difference = Comparison(report).lead
    assert 26 <= difference.comparisons <= 60
    assert difference.corrected_p == min(1, difference.p * difference.comparisons)
    assert difference.is_significant is None
    assert "10 debates cannot tell" in difference.verdict


def test_the_worked_example_of_cross_validation():
    wrong = [at("Smit", BOS)]
    runs = [debates("a", [PERSON], wrong), debates("b", wrong, [PERSON])]
    comparison = Comparison(score_runs(debates("gold", [PERSON], [PERSON]), runs, with_orders=True))
    assert (comparison.best.overall.f1, comparison.cross_validated.f1) == (0.5, 0)


def test_reuters_agrees_with_neleval(data):
    paths = [data / f"linking/neleval/reuters-128/{name}.tsv" for name in ("gold", "refined", "rel")]
    gold, *runs = (LinkSet(path.stem, "", read_links(path)) for path in paths)
    comparison = Comparison(score_runs(gold, runs, MEASURES["strong_linked_mention_match"]))
    # neleval's command pairs documents wrongly when a run lacks some, so its test gets them in the gold's order.
    matrix = neleval("evaluate").Matrix
    sides = comparison.report.by_debate(comparison.report.scores).swapaxes(0, 1).tolist()
    documents = [[matrix(tp, fp, tp, fn) for tp, fp, fn, _ in side] for side in sides]
    random.seed(1)
    (pair,) = comparison.pairs
    one_sided = (
        neleval("significance").count_permutation_trials(*documents, {"fscore": pair.gain}, 4000)["fscore"] / 4000
    )
    assert pair.p == pytest.approx(2 * one_sided, abs=0.02)

    links = Comparison(score_runs(gold, runs, MEASURES["strong_link_match"]))
    assert links.intervals(links.best)["f1"] == pytest.approx((0.500, 0.624), abs=0.005)
