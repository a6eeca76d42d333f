from benchmark.score_tables import exclusive_counts
from benchmark.scoring.pool_bias import left_out_of_the_pool, unfound_phrases
from benchmark.scoring.report import score_runs
from tests.benchmark.examples import BOS, COAST, SMIT, TEXT, UNTYPED, at, speech

GOLD = speech([at("Minister Smit", SMIT), at("Coast Party", COAST), at("Brussels", UNTYPED)])
REPORT = score_runs(
    GOLD,
    [
        speech([at("Minister Smit", SMIT), at("Coast Party", COAST)], "a"),
        speech([at("Smit", BOS), at("about", None)], "b"),
        speech([at("Coast", COAST), at("wrote", UNTYPED)], "late"),
    ],
)


def test_unjudged_links_bound_the_score():
    late = REPORT.scores[2].overall
    assert (late, late.f1, late.upper_bound.f1) == ((1, 1, 2, 1), 0.4, 2 / 3)


def test_a_system_left_out_loses_what_only_it_brought():
    assert left_out_of_the_pool(REPORT, "a", {"a", "b"}).scores[0].overall == (1, 1, 1, 1)
    assert left_out_of_the_pool(REPORT, "a", {"a", "b", "late"}).scores[0].overall == (2, 0, 1, 0)
    assert left_out_of_the_pool(score_runs(GOLD, [GOLD]), "run", {"run"}) is None


def test_who_found_what():
    assert [TEXT[start:end] for _, start, end in unfound_phrases(REPORT)] == ["Brussels"]
    counts = exclusive_counts(REPORT)
    assert [counts[pair] for pair in [("a", "b"), ("b", "a"), ("b", "late"), ("late", "b")]] == [1, 0, 1, 2]
