"""A run and a gold that name entities in different ways."""

from dataclasses import replace

import pytest

from benchmark.comparison import Comparison
from benchmark.measures import MEASURES
from benchmark.scoring.counts import Range
from benchmark.scoring.report import LinkSet, score_runs
from linkers.errors import BadFile
from linkers.links import Entity, EntityType, Link, LinkedSpeech

EN, NL = "https://en.wikipedia.org/wiki/", "https://nl.wikipedia.org/wiki/"
PAGES = [EN + "Joost_Smit", EN + "European_Union"]
ITEMS = ["Q1", "Q458"]
TITLES = ["Joost_Smit", "European Union"]


def link_set(uris, **fields):
    entities = (Entity(uri) if isinstance(uri, str) else uri for uri in uris)
    links = tuple(Link(2 * at, 2 * at + 1, entity) for at, entity in enumerate(entities))
    return LinkSet("run", "run.tsv", [LinkedSpeech("s1", "", links)], **fields)


def counts(gold, run, **fields):
    return score_runs(link_set(gold), [link_set(run, **fields)]).scores[0].overall[:3]


@pytest.mark.parametrize(
    ("gold", "run", "expected"),
    [
        (PAGES, TITLES, (2, 0, 0)),
        (TITLES, PAGES, (2, 0, 0)),
        (PAGES, TITLES[::-1], (0, 2, 2)),
        (PAGES, ["Joost_Bos", "Brussels"], (0, 2, 2)),
        ([NL + "U2", NL + "Mission:_Impossible", EN + "Oxmoor"], ["U2", "Mission: Impossible"], (2, 0, 1)),
        ([Entity("Q1", same_as=(PAGES[0],))], TITLES[:1], (1, 0, 0)),
        (ITEMS, [Entity(page, same_as=(item,)) for page, item in zip(PAGES, ITEMS, strict=True)], (2, 0, 0)),
        (["m1", "nl.m.02682", "17"], ["m1", "nl.m.02682", "18"], (2, 1, 1)),
        (["urn:example:smit", PAGES[1]], [EN + "Smit", PAGES[1]], (1, 1, 1)),
    ],
)
def test_what_can_be_compared_is(gold, run, expected):
    assert counts(gold, run) == expected


@pytest.mark.parametrize(
    ("gold", "run", "cause"),
    [
        (PAGES, ITEMS, "it has Wikidata ids, such as 'Q1', where the gold has addresses of the 'en' Wikipedia.*--kb"),
        (ITEMS, PAGES, "where the gold has Wikidata ids"),
        (ITEMS, TITLES, "it has bare titles"),
        (PAGES, ["m1", "m2"], "it has bare titles or ids"),
        (PAGES, [NL + "Joost_Smit", NL + "Europese_Unie"], "the 'nl' Wikipedia"),
        (["urn:example:smit"], ["https://example.org/people/7"], "same_as$"),
        (PAGES * 5, [*PAGES * 4, *ITEMS], "2 of its 10 links"),
    ],
)
def test_what_cannot_be_compared_is_refused(gold, run, cause):
    with pytest.raises(BadFile, match=cause):
        counts(gold, run)


def test_links_too_few_to_matter_are_told():
    report = score_runs(link_set(PAGES * 50), [link_set([*PAGES * 49, "Q1"])])
    assert report.scores[0].overall[:3] == (98, 1, 2)
    assert "1 of its 99 links" in report.notes[0]


def test_a_projects_own_run_that_cannot_be_judged_gets_a_range():
    [score] = score_runs(link_set(ITEMS), [link_set(PAGES, is_accepted=True)]).scores
    assert (score.overall.unjudged, score.figures().f1) == (2, Range(0, 1))


def test_a_measure_of_spans_needs_no_identifiers():
    report = score_runs(link_set(ITEMS), [link_set(PAGES)], MEASURES["strong_mention_match"])
    assert report.scores[0].overall.f1 == 1


@pytest.mark.parametrize("measure", MEASURES.values(), ids=MEASURES)
def test_a_run_with_none_of_the_golds_speeches_is_refused(measure):
    gold, run = (LinkSet(id, id, [LinkedSpeech(id, "", (Link(0, 4, Entity("Q1")),))]) for id in ("s1", "s1-txt"))
    with pytest.raises(BadFile, match="such as 's1' but found 's1-txt'"):
        score_runs(gold, [run], measure)


SMIT = Entity("urn:example:smit", "Joost Smit", EntityType.PERSON)


def project_report(*runs, ruled_out=(), entities=(SMIT, PAGES[1])):
    """Against a gold whose team answers questions of identity."""
    [speech] = link_set(entities).speeches
    links = tuple(replace(link, different_from=ruled_out) for link in speech.links)
    gold = LinkSet("gold", "gold.jsonl", [replace(speech, links=links)])
    return score_runs(gold, [replace(link_set(run), name=str(n)) for n, run in enumerate(runs)], with_orders=True)


def test_a_page_that_may_be_the_golds_person_is_not_judged():
    report = project_report(PAGES, [SMIT])
    pages, ours = report.singles
    assert pages.overall == (1, 1, 1, 1)
    assert pages.figures() == report.macro([pages])[0] == (Range(0.5, 1),) * 3
    assert pages.upper_bound.f1 == 1
    assert [order.figures().f1 for order in report.orders] == [Range(0.5, 1), 1]
    assert not pages.is_fair
    assert not Comparison(report).difference(pages, ours).is_known


@pytest.mark.parametrize(("page", "ruled_out"), [(PAGES[0], (PAGES[0],)), (EN + "Anna_Bos", ())])
def test_a_page_that_was_ruled_out_or_has_another_name_is_wrong(page, ruled_out):
    report = project_report([page, PAGES[1]], ruled_out=ruled_out)
    assert (report.scores[0].overall, report.scores[0].figures().f1, report.notes) == ((1, 1, 1, 0), 0.5, [])


def test_an_unranked_run_is_named_only_if_it_may_beat_the_best_single_one():
    assert [score.name for score in Comparison(project_report(PAGES, [SMIT])).unranked_rivals] == ["0"]
    perfect = [SMIT, PAGES[1]]
    assert Comparison(project_report(PAGES, perfect, perfect)).unranked_rivals == []


def test_a_question_that_moves_a_figure_little_leaves_it_a_number():
    report = project_report([PAGES[0], *[PAGES[1]] * 99], entities=[SMIT, *[PAGES[1]] * 99])
    assert (report.scores[0].figures().f1, report.scores[0].is_fair) == (0.99, True)
