"""The state of consensus, worked out afresh from the answers each time."""

from collections import defaultdict
from collections.abc import Iterable

from annotator.rounds.access import visible_answers
from annotator.rounds.models import Phrase, SampleScene, Seat, Submission
from annotator.rounds.records import answers_by_scene, pooled_by_scene
from benchmark.consensus import Entry, merge
from linkers.identity import Identity


def entries_by_scene(project_id: int, scenes: Iterable[SampleScene]) -> dict[int, list[Entry]]:
    """The entries of those scenes whose consensus has opened."""
    ids = [scene.pk for scene in scenes if scene.in_consensus]
    pooled = pooled_by_scene(Phrase.objects.filter(scene__in=ids))
    answers = answers_by_scene(visible_answers(project_id, None).filter(scene__in=ids))
    seats = defaultdict(set)
    for scene, seat in Submission.objects.filter(scene__in=ids).values_list("scene", "seat"):
        seats[scene].add(seat)
    confirmations = int(Seat.objects.filter(project=project_id, is_active=True).count() > 1)
    return {
        scene: merge(
            pooled[scene],
            answers[scene],
            seats[scene],
            # From the scene's own answers, so that a scene merges the same alone as with all the others.
            Identity(entity for answer in answers[scene] for entity in answer.entities),
            confirmations=confirmations,
        )
        for scene in ids
    }


def count_unsettled(entries: Iterable[Entry]) -> int:
    return sum(not entry.gold for entry in entries)
