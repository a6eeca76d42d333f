"""The phrases that make up a figure, for the dashboard's drill-down."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from benchmark.parts import WHOLE, Part
from benchmark.scoring.clusters import Cluster
from benchmark.scoring.counts import Error
from benchmark.scoring.errors import Increment, Judgement
from benchmark.scoring.pool_bias import SpeechSpan
from benchmark.scoring.report import Report, Score
from benchmark.scoring.shape_results import FIELDS
from benchmark.scoring.tally import department_of
from linkers.links import Link, overlaps

# What each figure is made of.
MADE_OF: dict[str, tuple[str, ...]] = {
    "f1": ("tp", "fp", "fn"),
    "precision": ("tp", "fp"),
    "recall": ("tp", "fn"),
    **{field: (field,) for field in FIELDS},
}
# Whether each of two systems has a gold phrase right.
AGREEMENTS = {"both": (True, True), "first": (True, False), "second": (False, True), "neither": (False, False)}


class SystemOutcome(NamedTuple):
    """What one system did at a place."""

    links: list[Link]
    outcomes: list[Error | None]  # None is a right link
    is_unjudged: bool


class Case(NamedTuple):
    phrases: list[Link]  # the gold's
    sides: list[SystemOutcome]


def places_behind(report: Report, score: Score, figure: str, part: Part = WHOLE) -> list[SpeechSpan]:
    """One for each right link or error that adds to the figure."""
    wanted = {Increment(group, field) for group in part.groups for field in MADE_OF[figure]}

    @cache
    def adding(shape: int) -> list[Judgement]:
        _, judgements = report.tally.judgements(shape, score.row)
        return [each for each in judgements if not wanted.isdisjoint(each.increments())]

    clusters = _clusters(report, part)
    return sorted(_place(speech, cluster, each) for speech, cluster in clusters for each in adding(cluster.shape))


def places_by_agreement(report: Report, one: Score, other: Score) -> dict[str, list[SpeechSpan]]:
    """The gold's phrases, under the keys of `AGREEMENTS`."""

    @cache
    def agreements(shape: int) -> dict[int, tuple[bool, bool]]:
        first, second = (
            {each.phrase: not each.error for each in report.tally.judgements(shape, score.row)[1]}
            for score in (one, other)
        )
        phrases = (phrase for phrase in first | second if phrase is not None)
        return {phrase: (first.get(phrase, False), second.get(phrase, False)) for phrase in phrases}

    places: dict[tuple[bool, bool], list[SpeechSpan]] = {agreement: [] for agreement in AGREEMENTS.values()}
    for speech, cluster in _clusters(report, WHOLE):
        for phrase, agreement in agreements(cluster.shape).items():
            places[agreement].append(_place(speech, cluster, Judgement(None, phrase)))
    return {key: sorted(places[agreement]) for key, agreement in AGREEMENTS.items()}


def case_at(report: Report, place: SpeechSpan, scores: Sequence[Score]) -> Case:
    speech, clusters = report.tally.speeches[place.speech]
    near = [cluster for cluster in clusters if any(overlaps(link, place) for link in cluster.phrases + cluster.links)]
    sides = []
    for score in scores:
        links, here = [], []
        for cluster in near:
            kept, judgements = report.tally.judgements(cluster.shape, score.row)
            links += [cluster.links[index] for index in kept if overlaps(cluster.links[index], place)]
            here += [each for each in judgements if overlaps(_place(place.speech, cluster, each), place)]
        sides.append(
            SystemOutcome(links, list(dict.fromkeys(each.error for each in here)), any(each.unjudged for each in here))
        )
    return Case([phrase for phrase in speech.links if overlaps(phrase, place)], sides)


def _clusters(report: Report, part: Part) -> Iterator[tuple[int, Cluster]]:
    for number, (speech, clusters) in enumerate(report.tally.speeches):
        if part.department in (None, department_of(speech)):
            yield from ((number, cluster) for cluster in clusters)


def _place(speech: int, cluster: Cluster, judgement: Judgement) -> SpeechSpan:
    link = cluster.links[judgement.link or 0] if judgement.phrase is None else cluster.phrases[judgement.phrase]
    return SpeechSpan(speech, link.start, link.end)
