"""The agreement in a project's revealed scenes, by entity type and department."""

import datetime
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from annotator.rounds.entity_types import GoldTypes
from annotator.rounds.merging import Revealed, reveal
from annotator.rounds.models import Project
from benchmark.annotation.agreement import AgreementFigure, JudgedPhrase, measure_agreement
from benchmark.annotation.answers import Answer, Step, latest
from benchmark.annotation.consensus import ConsensusPhrase, merge

BEFORE = "Answers given before any consensus opened"
AFTER = "Answers given after consensus had opened"
ALL = "All phrases"


@dataclass(frozen=True)
class AgreementRow:
    period: str
    grouping: str  # "", "Entity type" or "Department"
    group: str
    figures: list[AgreementFigure]


def agreement_rows(project: Project, scenes: list[Revealed], typing: GoldTypes) -> list[AgreementRow]:
    groups: dict[tuple[str, str, str], list[JudgedPhrase]] = defaultdict(list)
    for revealed in scenes:
        settled = {entry.place: entry.gold for entry in revealed.entries}
        for period, entry in _by_period(project, revealed):
            if len(entry.independent) < 2:
                continue
            outcomes = {seat: a.outcome(typing.identity) if a else None for seat, a in entry.independent.items()}
            item = JudgedPhrase(revealed.scene.scene.debate_id, outcomes, entry.place in revealed.pooled)
            answers = filter(None, [settled.get(entry.place), *entry.independent.values()])
            entity = next((answer.entities[0] for answer in answers if answer.entities), None)
            kind = (typing.type_of(entity) or "unknown type") if entity else "no entity"
            groups[period, "", ALL].append(item)
            groups[period, "Entity type", kind.capitalize()].append(item)
            groups[period, "Department", revealed.scene.department].append(item)
    order = sorted(groups, key=lambda key: (key[0] == AFTER, ["", "Entity type", "Department"].index(key[1]), key[2]))
    return [AgreementRow(*key, measure_agreement(groups[key])) for key in order]


def project_agreement(project: Project, scenes: list[Revealed] | None = None) -> list[AgreementRow]:
    scenes = reveal(project.scenes.select_related("scene")) if scenes is None else scenes
    return agreement_rows(project, scenes, GoldTypes(project, scenes))


def count_revised(revealed: Revealed) -> int:
    """How many of the scene's independent answers now say something else than when they were revealed."""
    unswayed, revised = _unswayed(revealed), 0
    given = [answer for answer in revealed.answers if answer.step == Step.INDEPENDENT]
    for seat in revealed.seats:
        then, now = (
            {place: a.outcome(revealed.identity) for place, a in latest(of_seat).items() if a.verdict}
            for of_seat in ((a for a in answers if a.seat == seat) for answers in (unswayed, given))
        )
        revised += sum(then.get(place) != now.get(place) for place in {*then, *now})
    return revised


def _by_period(project: Project, revealed: Revealed) -> Iterator[tuple[str, ConsensusPhrase]]:
    """A scene is read as it stood when it was revealed, so that changing an answer later cannot flatter its period."""

    def is_late(answer: Answer | None) -> bool:
        return _is_after(answer, project.first_revealed)

    def entries_of(answers: list[Answer]) -> list[ConsensusPhrase]:
        return merge(dict.fromkeys(revealed.pooled, 0), answers, revealed.seats, revealed.identity)

    is_first = revealed.scene.first_revealed == project.first_revealed
    for entry in entries_of([a for a in revealed.answers if a.step == Step.INDEPENDENT and not is_late(a)]):
        # Someone who had not submitted the scene yet did not overlook what another had added to it.
        if is_first or entry.place in revealed.pooled:
            yield BEFORE, entry
    for entry in revealed.entries if is_first else entries_of(_unswayed(revealed)):
        if any(map(is_late, entry.independent.values())) or not (is_first or entry.place in revealed.pooled):
            yield AFTER, entry


def _unswayed(revealed: Revealed) -> list[Answer]:
    """The independent answers from before the scene was revealed, and those to phrases that were pooled since."""
    given = [answer for answer in revealed.answers if answer.step == Step.INDEPENDENT]
    moment = revealed.scene.first_revealed
    shown = {answer.place for answer in given if not _is_after(answer, moment)}
    new = revealed.pooled.keys() - shown
    return [answer for answer in given if not _is_after(answer, moment) or answer.place in new]


def _is_after(answer: Answer | None, moment: datetime.datetime | None) -> bool:
    return bool(answer and answer.created and moment and answer.created > moment)
