"""The agreement in a project's revealed scenes, by round, entity type and department."""

import datetime
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import F, Max, Min, Q

from annotator.rounds.entity_types import GoldTypes
from annotator.rounds.models import Project, SampleScene, Seat, Sight
from annotator.rounds.revealed_scenes import RevealedScene, came_after, read_revealed
from benchmark.annotation.agreement import AgreementFigure, JudgedPhrase, measure_agreement
from benchmark.annotation.answers import Answer, AnswerStep, latest
from benchmark.annotation.consensus import ConsensusPhrase, merge_answers

BEFORE = "Answers given before any consensus opened"
AFTER = "Answers given after consensus had opened"
ALL = "All phrases"


@dataclass(frozen=True)
class AgreementRow:
    period: str
    grouping: str  # "", "Entity type" or "Department"
    group: str
    figures: list[AgreementFigure]


def agreement_rows(project: Project, scenes: list[RevealedScene], types: GoldTypes) -> list[AgreementRow]:
    groups: dict[tuple[str, str, str], list[JudgedPhrase]] = defaultdict(list)
    rounds = name_rounds(project)
    for revealed in scenes:
        settled = {entry.place: entry.gold for entry in revealed.entries}
        for period, entry in _by_period(rounds[revealed.scene.round], revealed):
            if len(entry.independent) < 2:
                continue
            outcomes = {seat: a.outcome(types.identity) if a else None for seat, a in entry.independent.items()}
            item = JudgedPhrase(revealed.scene.scene.debate_id, outcomes, entry.place in revealed.pooled)
            answers = filter(None, [settled.get(entry.place), *entry.independent.values()])
            entity = next((answer.entities[0] for answer in answers if answer.entities), None)
            kind = (types.type_of(entity) or "unknown type") if entity else "no entity"
            groups[period, "", ALL].append(item)
            groups[period, "Entity type", kind.capitalize()].append(item)
            groups[period, "Department", revealed.scene.department].append(item)
    periods, groupings = [*rounds.values(), AFTER], ["", "Entity type", "Department"]
    order = sorted(groups, key=lambda key: (periods.index(key[0]), groupings.index(key[1]), key[2]))
    return [AgreementRow(*key, measure_agreement(groups[key])) for key in order]


def name_rounds(project: Project) -> dict[int, str]:
    """By number, each round's name with the guidelines that were in force while its answers were given."""
    revealed = project.scenes.exclude(first_revealed=None)
    rounds = dict(revealed.order_by("round").values_list("round", "is_pilot"))
    if list(rounds.items()) == [(1, False)]:
        return {1: BEFORE}
    versions = list(project.guidelines.order_by("version").values_list("created", flat=True))
    counts = Q(answers__step=AnswerStep.INDEPENDENT, answers__refusal="", answers__created__lte=F("first_revealed"))
    spans = revealed.order_by().values_list("round")
    moments = spans.annotate(first=Min("answers__created", filter=counts), last=Max("answers__created", filter=counts))
    names = {}
    for number, *times in sorted(moments):
        kind = [other for other, is_pilot in rounds.items() if is_pilot == rounds[number]]
        name = ("Pilot" if rounds[number] else "Main round") + f" {kind.index(number) + 1}" * (len(kind) > 1)
        first, last = (max(1, bisect(versions, time)) if time else 0 for time in times)
        used = f"version {first}" if first == last else f"versions {first} to {last}"
        names[number] = f"{name}, under {used} of the guidelines" if first else name
    return names


def project_agreement(project: Project, scenes: list[RevealedScene] | None = None) -> list[AgreementRow]:
    scenes = read_revealed(project.scenes.select_related("scene")) if scenes is None else scenes
    return agreement_rows(project, scenes, GoldTypes(project, scenes))


def count_revised(revealed: RevealedScene) -> int:
    """How many of the scene's independent answers now say something else than when they were revealed."""
    revised = 0
    given = [answer for answer in revealed.answers if answer.step == AnswerStep.INDEPENDENT]
    for seat in revealed.seats:
        own = [answer for answer in given if answer.seat == seat]
        moment = revealed.scene.first_revealed
        if own and all(_is_after(answer, moment) for answer in own):
            moment = _first_shown(revealed.scene, seat)
        then, now = (
            {place: a.outcome(revealed.identity) for place, a in latest(of_seat).items() if a.verdict}
            for of_seat in (_answers_before(moment, own, revealed), own)
        )
        revised += sum(then.get(place) != now.get(place) for place in {*then, *now})
    return revised


def _first_shown(scene: SampleScene, seat_id: int) -> datetime.datetime | None:
    """When a seat could first see the others' answers. One that was added later is blind until it is shown them."""
    seat = Seat.objects.get(pk=seat_id)
    if not came_after(seat, scene):
        return scene.first_revealed
    sights = Sight.objects.filter(Q(sampled=scene) | Q(project=scene.project_id), user__in=seat.holders.all())
    first: datetime.datetime | None = sights.aggregate(first=Min("created"))["first"]
    return first


def _by_period(round_name: str, revealed: RevealedScene) -> Iterator[tuple[str, ConsensusPhrase]]:
    """Each phrase with its period. A round counts its answers as revealed, so later edits cannot raise agreement."""
    moment = revealed.scene.first_revealed
    early = [a for a in revealed.answers if a.step == AnswerStep.INDEPENDENT and not _is_after(a, moment)]
    seats = revealed.seats & {answer.seat for answer in early} if revealed.pooled else revealed.seats
    for entry in merge_answers(dict.fromkeys(revealed.pooled, 0), early, seats, revealed.identity):
        yield round_name, entry
    for entry in revealed.entries:
        if any(_is_after(answer, moment) for answer in entry.independent.values()):
            yield AFTER, entry


def _answers_before(moment: datetime.datetime | None, given: list[Answer], revealed: RevealedScene) -> list[Answer]:
    """The answers from before that moment, and those to phrases that were pooled since."""
    shown = {answer.place for answer in given if not _is_after(answer, moment)}
    answered = {a.place for a in revealed.answers if not _is_after(a, revealed.scene.first_revealed)}
    new = revealed.pooled.keys() - shown - answered
    return [answer for answer in given if not _is_after(answer, moment) or answer.place in new]


def _is_after(answer: Answer | None, moment: datetime.datetime | None) -> bool:
    return bool(answer and answer.created and moment and answer.created > moment)
