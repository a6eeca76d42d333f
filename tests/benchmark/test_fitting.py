import pytest

from benchmark.scoring.report import LinkSet, score_runs
from linkers.errors import BadFile
from linkers.links import Link, LinkedSpeech
from tests.benchmark.examples import SMIT

NAMED = (Link(9, 13, SMIT),)


def score(gold_text, run_text, links=NAMED, ids=("s0", "s1")):
    gold = [LinkedSpeech("s0", gold_text and "Order."), LinkedSpeech("s1", gold_text, NAMED)]
    run = [LinkedSpeech(ids[0], run_text and "Order."), LinkedSpeech(ids[1], run_text, links)]
    return score_runs(LinkSet("gold", "gold", gold), [LinkSet("r", "r.jsonl", run)])


@pytest.mark.parametrize(
    ("gold", "run"),
    [
        ("Minister Smit", "******** Smit"),
        ("Min😀**** Smit", "****ster Smit"),
        ("Minister Smit", ""),
        ("", "Minister Smit"),
        ("", ""),
    ],
)
def test_a_mask_matches_anything_and_no_text_is_scored_by_offsets(gold, run):
    assert score(gold, run).scores[0].overall == (1, 0, 0, 0)


@pytest.mark.parametrize(
    ("gold", "run", "links", "message"),
    [
        ("Minister Smit", "Minister Bos", (), "'s1' in row 2 .* offset 9, expected 'Smit' but found 'Bos'"),
        ("******** Smit", "Minister Smid", (), "offset 12, expected 't' but found 'd'"),
        ("Minister Smit", "*" * 14, (), r"offset 13, expected the end of the text but found '\*'"),
        ("Minister Smit", "", (Link(9, 14, SMIT),), "9-14 of speech 's1' .* text's 13 characters but found 14"),
        ("", "Smit", (), "'s1' in row 2 .* expected at least 13 characters but found 4"),
    ],
)
def test_a_run_that_does_not_fit_is_refused(gold, run, links, message):
    with pytest.raises(BadFile, match=rf"r\.jsonl: .*{message}"):
        score(gold, run, links)


def test_predictions_without_ids_follow_the_golds_lines():
    report = score("Minister Smit", "", ids="01")
    assert report.scores[0].overall.tp == 1
    assert "in the gold's order" in report.notes[0]


def test_offsets_that_mostly_cut_words_are_refused():
    with pytest.raises(BadFile, match="2 of its 2 links begin or end inside a word, as 'ister' at 3-8"):
        score("Minister Smit", "", (Link(3, 8, SMIT), Link(10, 13, SMIT)))


def test_a_script_without_spaces_has_no_words_to_cut():
    assert score("他们昨天给海岸党的史密斯部长写信", "", (Link(5, 8, SMIT), *NAMED)).scores[0].overall.tp == 1
