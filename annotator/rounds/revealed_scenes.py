"""The scenes in consensus, with each phrase's state. It is computed from the answers each time, and never stored."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from annotator.rounds.access import visible_answers
from annotator.rounds.conversions import answers_by_scene, pooled_by_scene
from annotator.rounds.models import Phrase, SampleScene, Seat, Submission
from annotator.rounds.stored_corrections import corrections_by_project
from benchmark.annotation.answers import Answer, Pooled
from benchmark.annotation.consensus import ConsensusPhrase, merge_answers
from benchmark.annotation.corrections import Corrections
from linkers.identity import Identity


@dataclass(frozen=True)
class RevealedScene:
    """A scene whose consensus has opened."""

    scene: SampleScene
    pooled: Pooled
    answers: list[Answer]
    seats: set[int]  # those that submitted it
    identity: Identity  # of its own answers, so that it merges the same alone as with all other scenes
    entries: list[ConsensusPhrase]

    @property
    def unsettled(self) -> int:
        return sum(not entry.gold for entry in self.entries)

    def waits_for(self, seat: Seat | None) -> bool:
        return any(entry.waits_for(seat.pk if seat else None) for entry in self.entries)


def came_after(seat: Seat, scene: SampleScene) -> bool:
    """Whether the seat was added after the scene's answers were first revealed."""
    return bool(seat.added and scene.first_revealed and seat.added > scene.first_revealed)


def read_revealed(scenes: Iterable[SampleScene], corrections: Corrections | None = None) -> list[RevealedScene]:
    """Merge the answers of those scenes whose consensus has opened, in a fixed number of queries.

    `corrections` stand in for the project's own, for a preview.
    """
    scenes = [scene for scene in scenes if scene.in_consensus]
    pooled = pooled_by_scene(Phrase.objects.filter(scene__in=scenes))
    answers = answers_by_scene(visible_answers(None).filter(scene__in=scenes))
    submitters = defaultdict(set)
    for scene_id, seat in Submission.objects.filter(scene__in=scenes).values_list("scene", "seat"):
        submitters[scene_id].add(seat)
    teams = defaultdict(list)
    active = Seat.objects.filter(project__in={scene.project_id for scene in scenes}, is_active=True)
    for row in active:
        teams[row.project_id].append(row)
    stored = corrections_by_project({scene.project_id for scene in scenes})

    def revealed(scene: SampleScene) -> RevealedScene:
        given, seats, everyone = answers[scene.pk], submitters[scene.pk], teams[scene.project_id]
        # A seat that is added later does not unsettle what the only annotator had decided.
        took_part = [seat for seat in everyone if seat.pk in seats or not came_after(seat, scene)]
        team = [seat.pk for seat in took_part or everyone]
        corrected = corrections or stored[scene.project_id]
        identity = corrected.identity(entity for answer in given for entity in answer.entities)
        entries = merge_answers(pooled[scene.pk], given, seats, identity, alone=team[0] if len(team) == 1 else None)
        if corrected.standing:
            entries = [replace(each, gold=each.gold and corrected.replaced(each.gold, identity)) for each in entries]
        return RevealedScene(scene, pooled[scene.pk], given, seats, identity, entries)

    return list(map(revealed, scenes))
