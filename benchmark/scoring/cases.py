"""The phrases behind a number."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from benchmark.parts import WHOLE, Part
from benchmark.scoring.clusters import Cluster
from benchmark.scoring.counts import Error
from benchmark.scoring.errors import Judgement
from benchmark.scoring.pool_bias import Place
from benchmark.scoring.report import Report, Score
from benchmark.scoring.tally import FIELDS, department_of, events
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


class Side(NamedTuple):
    """What one system did at a place."""

    links: list[Link]
    outcomes: list[Error | None]  # None is a right link
    is_unjudged: bool


class Case(NamedTuple):
    phrases: list[Link]  # the gold's
    sides: list[Side]


def places_behind(report: Report, score: Score, figure: str, part: Part = WHOLE) -> list[Place]:
    """One for each right link or error that adds to the figure."""
    wanted = {(group, FIELDS.index(field)) for group in part.groups for field in MADE_OF[figure]}

    @cache
    def chosen(number: int) -> list[Judgement]:
        shape = report.tally.shapes[number]
        kept, findings = report.tally.findings(shape, score.row)
        adding = [finding for finding in findings if not wanted.isdisjoint(events(finding, shape.targets))]
        return [_renumbered(finding, kept) for finding in adding]

    return sorted(
        _place(speech, cluster, finding)
        for speech, cluster in _clusters(report, part)
        for finding in chosen(cluster.shape)
    )


def places_by_agreement(report: Report, one: Score, other: Score) -> dict[str, list[Place]]:
    """The gold's phrases, under the keys of `AGREEMENTS`."""

    @cache
    def rights(number: int) -> dict[int, tuple[bool, bool]]:
        shape = report.tally.shapes[number]
        first, second = (
            {finding.target: not finding.error for finding in report.tally.findings(shape, score.row)[1]}
            for score in (one, other)
        )
        targets = (target for target in first | second if target is not None)
        return {target: (first.get(target, False), second.get(target, False)) for target in targets}

    places: dict[tuple[bool, bool], list[Place]] = {agreement: [] for agreement in AGREEMENTS.values()}
    for speech, cluster in _clusters(report, WHOLE):
        for target, agreement in rights(cluster.shape).items():
            places[agreement].append(_place(speech, cluster, Judgement(None, target)))
    return {key: sorted(places[agreement]) for key, agreement in AGREEMENTS.items()}


def case_at(report: Report, place: Place, scores: Sequence[Score]) -> Case:
    speech, clusters = report.tally.speeches[place.speech]
    near = [cluster for cluster in clusters if any(overlaps(link, place) for link in cluster.phrases + cluster.links)]
    sides = []
    for score in scores:
        links, findings = [], []
        for cluster in near:
            kept, found = report.tally.findings(report.tally.shapes[cluster.shape], score.row)
            links += [link for link in map(cluster.links.__getitem__, kept) if overlaps(link, place)]
            findings += [each for each in found if overlaps(_place(0, cluster, _renumbered(each, kept)), place)]
        outcomes = list(dict.fromkeys(finding.error for finding in findings))
        sides.append(Side(links, outcomes, any(finding.unjudged for finding in findings)))
    return Case([phrase for phrase in speech.links if overlaps(phrase, place)], sides)


def _clusters(report: Report, part: Part) -> Iterator[tuple[int, Cluster]]:
    for number, (speech, clusters) in enumerate(report.tally.speeches):
        if part.department in (None, department_of(speech)):
            yield from ((number, cluster) for cluster in clusters)


def _renumbered(finding: Judgement, kept: list[int]) -> Judgement:
    """With its claim counted among all the cluster's."""
    return finding if finding.claim is None else finding._replace(claim=kept[finding.claim])


def _place(speech: int, cluster: Cluster, finding: Judgement) -> Place:
    link = cluster.links[finding.claim or 0] if finding.target is None else cluster.phrases[finding.target]
    return Place(speech, link.start, link.end)
