import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from benchmark.annotation.agreement import JudgedPhrase, measure_agreement
from benchmark.annotation.answers import AnswerOutcome
from linkers.links import Verdict


def link(*entities):
    return AnswerOutcome(Verdict.LINK, frozenset(entities))


def figures(*by_seat, debates=1):
    """Each string holds one annotator's answers, with a dot for a missing one."""
    items = [
        JudgedPhrase(at % debates, {seat: link(value) for seat, value in enumerate(values) if value != "."})
        for at, values in enumerate(zip(*by_seat, strict=True))
    ]
    return measure_agreement(items)


def test_kappa_of_cohens_own_example():
    # Cohen 1960, Table 2: 200 cases in three categories, observed .70, chance .41, kappa .492.
    table = [[88, 14, 18], [10, 40, 10], [2, 6, 12]]
    pairs = [(str(row), str(column)) for row in range(3) for column in range(3) for _ in range(table[row][column])]
    _, kappa, *_ = figures(*zip(*pairs, strict=True))
    assert (kappa.n, kappa.observed, kappa.expected, kappa.value) == pytest.approx((200, 0.70, 0.41, 0.492), abs=5e-4)


@pytest.mark.parametrize(
    ("by_seat", "published"),
    [
        (["0100000010", "1110010000"], 0.095),
        (["aabbdcccedda", "babbbccceddd"], 0.692),
        (["123321412...", "1233224125.3", ".3332342251.", "12332441251."], 0.743),
    ],
)
def test_alpha_of_krippendorffs_own_examples(by_seat, published):
    # Krippendorff 2011, "Computing Krippendorff's Alpha-Reliability": binary, nominal, and four coders with gaps.
    assert figures(*by_seat)[2].value == pytest.approx(published, abs=5e-4)


@given(
    st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abcd")), min_size=2).filter(
        lambda p: len({*sum(p, ())}) > 1
    )
)
def test_kappa_equals_scikit_learns(pairs):
    one, other = zip(*pairs, strict=True)
    assert figures(one, other)[1].value == pytest.approx(cohen_kappa_score(one, other))


def test_kappa_of_a_full_team_expects_the_mean_over_its_pairs():
    assert figures("aabb", "aaab", "abcc")[1].expected == pytest.approx((8 / 16 + 4 / 16 + 4 / 16) / 3)


def test_a_seat_that_left_early_hardly_moves_kappa():
    one, other = "a" * 90 + "b" * 10, "a" * 85 + "b" * 10 + "a" * 5
    of_two, of_three = figures(one, other)[1], figures(one, other, "." * 99 + "b")[1]
    assert of_three.expected == pytest.approx((99 * 0.82 + (0.82 + 0.1 + 0.1) / 3) / 100)
    assert of_three.value == pytest.approx(of_two.value, abs=0.04)


def test_seats_that_shared_no_phrase_are_no_pair():
    assert figures("abab", "aa..", "..aa")[1].expected == pytest.approx(0.5)


def test_link_f1_counts_added_mentions_and_shared_entities():
    nil = AnswerOutcome(Verdict.NIL, frozenset())
    items = [
        JudgedPhrase(1, {1: link("x"), 2: link("x", "y")}),
        JudgedPhrase(1, {1: link("x"), 2: nil}),
        JudgedPhrase(1, {1: nil, 2: nil}),
        JudgedPhrase(1, {1: link("z"), 2: None}, is_pooled=False),
    ]
    observed, *_, f1 = measure_agreement(items)
    assert (observed.n, observed.value, f1.n, f1.value) == pytest.approx((3, 1 / 3, 4, 2 * 1 / 4))


@pytest.mark.parametrize("by_seat", [[], ["a.", ".b"]])
def test_nothing_shared_gives_words(by_seat):
    assert all(figure.value is None and figure.why_undefined for figure in figures(*by_seat))


def test_one_category_gives_words_and_not_a_perfect_score():
    observed, kappa, alpha, _ = figures("aaaa", "aaaa")
    assert observed.value == 1
    for figure in (kappa, alpha):
        assert (figure.value, figure.observed, figure.expected) == (None, 1, 1)
        assert "every answer is the same" in figure.why_undefined


def test_intervals_need_enough_debates_and_repeat():
    chance = random.Random(1)
    one = chance.choices("abcde", k=300)
    other = [value if chance.random() < 0.8 else "f" for value in one]
    assert not any(figure.interval for figure in figures(one, other, debates=3))
    assert figures(one, other, debates=30) == figures(one, other, debates=30)
    for figure in figures(one, other, debates=30):
        low, high = figure.interval
        assert figure.value - 0.1 < low < figure.value < high < figure.value + 0.1
