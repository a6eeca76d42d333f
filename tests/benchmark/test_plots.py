import pytest
from lxml import etree

from benchmark.chart import chart_of
from benchmark.plots import print_chart
from benchmark.scoring.report import score_runs
from tests.benchmark.examples import COAST, SMIT, at, speech

PERSON, PARTY = at("Smit", SMIT), at("Coast", COAST)


def chart(runs):
    return chart_of(score_runs(speech([PERSON, PARTY]), [speech(*run[::-1]) for run in runs.items()], with_orders=True))


def test_marks_are_at_recall_and_precision_and_undefined_ones_are_left_out():
    marks = chart({"members": [PERSON], "noisy": [PARTY, PARTY], "silent": []}).marks
    assert {(mark.kind, mark.scores[0].name): mark.point for mark in marks if mark.kind != "order"} == {
        ("best", "members,noisy"): (1, 2 / 3),
        ("system", "members"): (0.5, 1),
        ("person", "members"): (1, 1),
        ("system", "noisy"): (0.5, 0.5),
        ("organisation", "noisy"): (1, 0.5),
    }
    assert sum(len(mark.scores) for mark in marks if mark.kind == "order") == 12


def test_contours_have_their_f1_and_stay_within_the_axes():
    drawn = chart({"noisy": [PARTY, PARTY]})
    assert (drawn.recalls[0], list(drawn.contours)) == (0.4, [0.5, 0.6, 0.7, 0.8, 0.9])
    for f1, points in drawn.contours.items():
        for recall, precision in points:
            assert 2 * recall * precision / (recall + precision) == pytest.approx(f1)
            assert 0.399 < min(recall, precision) <= max(recall, precision) < 1.001


def test_a_name_stays_text_in_print():
    name = r"_<b>$\x$ & co"
    drawn = chart({name: [PERSON]})
    assert name in [text.text for text in etree.fromstring(print_chart(drawn, "svg")).iter("{*}text")]
    pdf = print_chart(drawn, "pdf")
    assert pdf == print_chart(drawn, "pdf")
    assert b"/FontFile2" in pdf
    assert b"/Type3" not in pdf


def test_a_chart_without_marks_prints():
    assert print_chart(chart({"silent": []}), "pdf").startswith(b"%PDF")
