"""Scores by type and form, where some types are unknown."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmark.chart import chart_of
from benchmark.comparison import Comparison
from benchmark.formats import read_links
from benchmark.parts import FORM_PARTS, TYPE_PARTS
from benchmark.scoring.counts import TOLERANCE, Range
from benchmark.scoring.json_report import report_record
from benchmark.scoring.report import LinkSet, score_runs
from linkers.links import Entity, EntityType
from tests.benchmark.examples import COAST, SMIT, UNTYPED, at, debates, scored

PERSONS = TYPE_PARTS[EntityType.PERSON]
PERSON = at("Smit", SMIT)


def test_an_untyped_wrong_link_goes_by_the_phrase_that_it_overlaps():
    score = scored([PERSON, at("Coast", COAST)], [PERSON, at("Minister Smit", UNTYPED), at("Coast", UNTYPED)])
    assert score.figures(PERSONS) == (0.5, 1, 2 / 3)
    assert score.of_type(EntityType.ORGANISATION) == (0, 1, 1, 0)
    assert score.of_type(EntityType.UNKNOWN) == (0, 0, 0, 0)


def test_a_wrong_link_on_no_phrase_makes_precision_a_range():
    report = score_runs(debates("gold", *[[PERSON]] * 12), [debates("run", *[[PERSON, at("wrote", UNTYPED)]] * 12)])
    (run,) = report_record(Comparison(report), with_significance=True, pooled=())["runs"]
    persons = run["by_type"]["person"]
    for ratios in (persons, persons["macro"]):
        assert (ratios["precision"], ratios["precision_range"], ratios["recall"]) == (None, [0.5, 1], 1)
        assert (ratios["f1"], ratios["f1_range"]) == (None, pytest.approx([2 / 3, 1]))
    assert (run["precision"], "precision_range" in run) == (0.5, False)
    assert list(Comparison(report).intervals(report.scores[0], PERSONS)) == ["recall"]
    assert [(mark.point, mark.up_to) for mark in chart_of(report).marks if mark.kind == "person"] == [
        ((1, 0.5), (1, 1))
    ]


def test_the_library_gives_no_flattering_ratio_for_a_part():
    score = scored([PERSON], [PERSON, at("wrote", UNTYPED)])
    assert score.figures(PERSONS).precision == Range(0.5, 1)
    for counts in (score.of(PERSONS), score.of_type(EntityType.PERSON)):
        assert counts == (1, 0, 0, 0)
        assert not any(hasattr(counts, name) for name in ("precision", "recall", "f1", "ratios", "upper_bound"))


def test_untyped_gold_makes_recall_a_range():
    gold = [PERSON, at("Minister", Entity("urn:bos", type=EntityType.PERSON))]
    gold += [at("Coast", UNTYPED), at("Brussels", Entity("urn:city"))]
    assert scored(gold, [PERSON, gold[2]]).figures(PERSONS) == (1, Range(1 / 3, 2 / 3), Range(0.5, 0.8))


@pytest.mark.parametrize(("right", "precision"), [(49, 1), (48, Range(48 / 49, 1))])
def test_a_ratio_stays_a_number_while_it_cannot_move_by_more_than_two_hundredths(right, precision):
    run = debates("run", [PERSON, at("wrote", UNTYPED)], *[[PERSON]] * (right - 1))
    (score,) = score_runs(debates("gold", *[[PERSON]] * right), [run]).scores
    assert score.figures(PERSONS).precision == precision


def test_a_phrase_that_could_be_by_office_makes_both_forms_ranges():
    smit = replace(SMIT, label="Joost Smit")
    right = [at("Minister", smit), at("Smit", smit)]
    named, nameless = at("Brussels", Entity("urn:city", "Brussels")), at("wrote", UNTYPED)
    score = scored([*right, named, nameless], right)
    assert [score.figures(part).recall for part in FORM_PARTS] == [Range(1 / 3, 0.5), Range(0.5, 1)]


@given(st.lists(st.tuples(st.sampled_from(["tp", "fp", "fn"]), st.booleans(), st.booleans()), max_size=8))
def test_the_true_ratio_lies_in_what_is_shown(cases):
    def figures(hiding):
        gold, run = [[PERSON]], [[PERSON]]
        for number, (outcome, is_person, is_hidden) in enumerate(cases):
            type = EntityType.PERSON if is_person else EntityType.PLACE
            link = at("Smit", Entity(f"urn:{number}", type=EntityType.UNKNOWN if hiding and is_hidden else type))
            gold.append([link] * (outcome != "fp"))
            run.append([link] * (outcome != "fn"))
        report = score_runs(debates("gold", *gold), [debates("run", *run)])
        return [*report.scores[0].figures(PERSONS), *report.macro(report.scores, PERSONS)[0]]

    for shown, true in zip(figures(hiding=True), figures(hiding=False), strict=True):
        assert shown.low <= true <= shown.high if isinstance(shown, Range) else abs(shown - true) <= TOLERANCE


def test_a_weak_system_is_not_strong_for_every_type(data):
    folder = data / "linking/elevant/kore50"
    gold = LinkSet("gold", "", read_links(folder / "kore50.benchmark.jsonl", gold=True))
    run = LinkSet("baseline", "", read_links(folder / "baseline.kore50.linked_articles.jsonl"))
    (score,) = score_runs(gold, [run]).scores
    precision = score.figures(PERSONS).precision
    assert (precision.high if isinstance(precision, Range) else precision) < 0.5
