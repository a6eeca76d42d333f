"""The agreement in a project's revealed scenes, by entity type and department."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import inf

from annotator.rounds.entity_types import Typing
from annotator.rounds.merging import Revealed, reveal
from annotator.rounds.models import Project
from benchmark.agreement import Figure, Item, measure_agreement
from benchmark.answers import Answer, Step, latest
from benchmark.consensus import Entry, merge

BEFORE = "Answers given before any consensus opened"
AFTER = "Answers given after consensus had opened"
ALL = "All phrases"


@dataclass(frozen=True)
class AgreementRow:
    period: str
    grouping: str  # "", "Entity type" or "Department"
    group: str
    figures: list[Figure]


def agreement_rows(project: Project, scenes: list[Revealed], typing: Typing) -> list[AgreementRow]:
    groups: dict[tuple[str, str, str], list[Item]] = defaultdict(list)
    for revealed in scenes:
        settled = {entry.place: entry.gold for entry in revealed.entries}
        for period, entry in _by_period(project, revealed):
            if len(entry.independent) < 2:
                continue
            outcomes = {seat: a.outcome(typing.identity) if a else None for seat, a in entry.independent.items()}
            item = Item(revealed.scene.scene.debate_id, outcomes, entry.place in revealed.pooled)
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
    return agreement_rows(project, scenes, Typing(project, scenes))


def count_revised(project: Project, revealed: Revealed) -> int:
    """How many of the scene's independent answers now say something else than when they were revealed."""
    given = [answer for answer in revealed.answers if answer.step == Step.INDEPENDENT]
    pooled_then = min(revealed.pooled.values(), default=0)
    first = replace(revealed, pooled={p: n for p, n in revealed.pooled.items() if n == pooled_then})
    if _at_first_reveal(project, first)[1] and not all(_is_late(project, answer) for answer in given):
        shown = [answer for answer in given if not _is_late(project, answer)]
    else:  # it opened later, at the latest when someone first spoke in its consensus
        spoken = min((answer.order for answer in revealed.answers if answer.step != Step.INDEPENDENT), default=inf)
        shown = [answer for answer in given if answer.order < spoken]
    revised = 0
    for seat in revealed.seats:
        then, now = (latest(answer for answer in answers if answer.seat == seat) for answers in (shown, given))
        revised += sum(
            then[place].outcome(revealed.identity) != answer.outcome(revealed.identity)
            if place in then
            else bool(answer.verdict) and place not in revealed.pooled  # a mention that was added afterwards
            for place, answer in now.items()
        )
    return revised


def _by_period(project: Project, revealed: Revealed) -> Iterator[tuple[str, Entry]]:
    """The first period is read as it stood then, so that changing an answer later cannot flatter it."""

    entries, was_finished = _at_first_reveal(project, revealed)
    for entry in entries:
        if entry.place in revealed.pooled or was_finished:
            yield BEFORE, entry
    for entry in revealed.entries:
        is_extra = entry.place not in revealed.pooled and any(entry.independent.values())
        if any(_is_late(project, answer) for answer in entry.independent.values()) or (is_extra and not was_finished):
            yield AFTER, entry


def _is_late(project: Project, answer: Answer | None) -> bool:
    return bool(answer and answer.created and project.first_revealed and answer.created > project.first_revealed)


def _at_first_reveal(project: Project, revealed: Revealed) -> tuple[list[Entry], bool]:
    """The scene's entries when consensus first opened in the project, and whether every seat had finished it."""
    early = [answer for answer in revealed.answers if answer.step == Step.INDEPENDENT and not _is_late(project, answer)]
    entries = merge(dict.fromkeys(revealed.pooled, 0), early, revealed.seats, revealed.identity)
    # Someone who had not been through the scene yet did not overlook what another had added to it.
    starters = {answer.seat for answer in revealed.answers if answer.step == Step.INDEPENDENT} & revealed.seats
    was_finished = {answer.seat for answer in early} >= starters and all(
        len(entry.independent) in (0, len(revealed.seats)) for entry in entries
    )
    return entries, was_finished
