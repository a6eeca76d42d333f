"""The agreement in a project's revealed scenes, by entity type and department."""

import datetime
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from annotator.rounds.entity_types import GoldTypes
from annotator.rounds.models import Project
from annotator.rounds.revealed_scenes import RevealedScene, read_revealed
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
    for revealed in scenes:
        settled = {entry.place: entry.gold for entry in revealed.entries}
        for period, entry in _by_period(project, revealed):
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
    order = sorted(groups, key=lambda key: (key[0] == AFTER, ["", "Entity type", "Department"].index(key[1]), key[2]))
    return [AgreementRow(*key, measure_agreement(groups[key])) for key in order]


def project_agreement(project: Project, scenes: list[RevealedScene] | None = None) -> list[AgreementRow]:
    scenes = read_revealed(project.scenes.select_related("scene")) if scenes is None else scenes
    return agreement_rows(project, scenes, GoldTypes(project, scenes))


def count_revised(revealed: RevealedScene) -> int:
    """How many of the scene's independent answers now say something else than when they were revealed."""
    before_reveal, revised = _answers_before_reveal(revealed), 0
    given = [answer for answer in revealed.answers if answer.step == AnswerStep.INDEPENDENT]
    for seat in revealed.seats:
        then, now = (
            {place: a.outcome(revealed.identity) for place, a in latest(of_seat).items() if a.verdict}
            for of_seat in ((a for a in answers if a.seat == seat) for answers in (before_reveal, given))
        )
        revised += sum(then.get(place) != now.get(place) for place in {*then, *now})
    return revised


def _by_period(project: Project, revealed: RevealedScene) -> Iterator[tuple[str, ConsensusPhrase]]:
    """Each phrase with its period. Answers count as they were when revealed, so later edits cannot raise agreement."""
    is_late = partial(_is_after, moment=project.first_revealed)

    def entries_of(answers: list[Answer]) -> list[ConsensusPhrase]:
        return merge_answers(dict.fromkeys(revealed.pooled, 0), answers, revealed.seats, revealed.identity)

    is_first = revealed.scene.first_revealed == project.first_revealed
    for entry in entries_of([a for a in revealed.answers if a.step == AnswerStep.INDEPENDENT and not is_late(a)]):
        # In a scene revealed later, added mentions are left out here: the other seats may not have finished it yet.
        if is_first or entry.place in revealed.pooled:
            yield BEFORE, entry
    for entry in revealed.entries if is_first else entries_of(_answers_before_reveal(revealed)):
        if any(map(is_late, entry.independent.values())) or not (is_first or entry.place in revealed.pooled):
            yield AFTER, entry


def _answers_before_reveal(revealed: RevealedScene) -> list[Answer]:
    """The independent answers from before the scene was revealed, and those to phrases that were pooled since."""
    given = [answer for answer in revealed.answers if answer.step == AnswerStep.INDEPENDENT]
    moment = revealed.scene.first_revealed
    shown = {answer.place for answer in given if not _is_after(answer, moment)}
    new = revealed.pooled.keys() - shown
    return [answer for answer in given if not _is_after(answer, moment) or answer.place in new]


def _is_after(answer: Answer | None, moment: datetime.datetime | None) -> bool:
    return bool(answer and answer.created and moment and answer.created > moment)
