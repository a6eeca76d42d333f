"""Moves scenes between the independent round and consensus."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, Max
from django.utils import timezone

from annotator.rounds.assignment import share_scenes, teams
from annotator.rounds.conversions import answers_by_scene, pooled_by_scene
from annotator.rounds.models import Project, SampleScene, Seat, Submission
from benchmark.annotation.answers import Answer, AnswerStep, PhraseSpan, Pooled, phrases_of_annotator
from linkers.errors import UserError


def finished_scenes(project_id: int) -> list[SampleScene]:
    """The scenes that all their annotators have submitted, and whose consensus has not opened yet."""
    waiting = list(SampleScene.objects.filter(project=project_id, revision__gt=0).exclude(SampleScene.IN_CONSENSUS))
    current = Submission.objects.filter(scene__project=project_id, revision=F("scene__revision"))
    submitted, team = set(current.values_list("scene", "seat")), teams(waiting)
    return [scene for scene in waiting if all((scene.pk, seat) in submitted for seat in team[scene.pk])]


def count_single(scenes: list[SampleScene]) -> int:
    """How many of these scenes only one seat has submitted."""
    submissions = Counter(Submission.objects.filter(scene__in=scenes).values_list("scene", flat=True))
    return sum(submissions[scene.pk] == 1 for scene in scenes)


@transaction.atomic
def open_consensus(project_id: int, expected: int | None = None) -> int:
    """Freeze and reveal the finished scenes, as a round of their own. While others stay open, that is a pilot.

    `expected` is the number of scenes that the owner agreed to reveal.
    """
    lock_project(project_id)
    finished = [scene.pk for scene in finished_scenes(project_id)]
    if expected not in (None, len(finished)):
        raise UserError(f"The number of finished scenes is now {len(finished)}, not {expected}. Nothing was opened.")
    if finished:
        scenes, now = SampleScene.objects.filter(project=project_id), timezone.now()
        last = SampleScene.with_dropped.filter(project=project_id).aggregate(last=Max("round"))["last"]
        is_pilot = scenes.filter(first_revealed=None).exclude(pk__in=finished).exists()
        scenes.filter(pk__in=finished).update(frozen_revision=F("revision"))
        scenes.filter(pk__in=finished, first_revealed=None).update(
            first_revealed=now, round=last + 1, is_pilot=is_pilot
        )
        Project.objects.filter(pk=project_id, first_revealed=None).update(first_revealed=now)
    return len(finished)


@transaction.atomic
def open_consensus_if_complete(project_id: int) -> None:
    """Where an annotator who left has reduced a scene to one person's answers, the round waits for its owner."""
    lock_project(project_id)
    finished = finished_scenes(project_id)
    if len(finished) < SampleScene.objects.filter(project=project_id).exclude(SampleScene.IN_CONSENSUS).count():
        return
    has_lost_someone = Seat.objects.filter(project=project_id, is_active=False, holders__isnull=False).exists()
    if not (has_lost_someone and count_single([scene for scene in finished if not scene.first_revealed])):
        open_consensus(project_id)


class Frozen(NamedTuple):
    """Which of a seat's independent answers in a scene cannot change."""

    revision: int  # those on phrases up to this one, and on the words between phrases; 0 if none
    missed: Sequence[PhraseSpan] = ()  # except on these phrases, which were revealed without its answer

    def holds(self, place: PhraseSpan, revision: int) -> bool:
        return revision <= self.revision and not any(map(place.overlaps, self.missed))


def frozen_for(scene: SampleScene, seat: Seat) -> Frozen:
    """In a reopened scene a seat can answer what it missed, and correct that until consensus opens again."""
    if scene.in_consensus or not scene.frozen_revision or seat.pk not in teams([scene])[scene.pk]:
        return Frozen(scene.frozen_revision)
    if not scene.submissions.filter(seat=seat).exists():
        return Frozen(0)
    pooled = pooled_by_scene(scene.phrases.filter(revision__lte=scene.frozen_revision))[scene.pk]
    revealed = [answer for answer in _own_answers(scene, seat.pk) if answer.revision <= scene.frozen_revision]
    if pooled and not revealed:  # it joined after the scene was reopened
        return Frozen(0)
    left_open = _open_phrases(pooled, revealed)  # also the parts of a split
    return Frozen(scene.frozen_revision, sorted(place for place in pooled if any(map(place.overlaps, left_open))))


def _own_answers(scene: SampleScene, seat_id: int) -> list[Answer]:
    return answers_by_scene(scene.answers.filter(seat=seat_id, step=AnswerStep.INDEPENDENT, refusal=""))[scene.pk]


def _open_phrases(pooled: Pooled, own: Sequence[Answer]) -> list[PhraseSpan]:
    return [place for place, answer in phrases_of_annotator(pooled, own).items() if not answer]


@transaction.atomic
def reopen_scene(scene: SampleScene) -> str:
    """Let the annotators change their independent answers, and say so. A phrase whose answer changes is settled anew.

    A scene that is open already keeps its submissions, so that a stale page undoes nobody's work.
    """
    lock_project(scene.project_id)
    if not SampleScene.objects.filter(pk=scene.pk, frozen_revision__gt=0).update(frozen_revision=0):
        return f"Scene {scene.number} is already in the independent round."
    scene.submissions.update(revision=0)
    share_scenes(scene.project_id)
    return f"Scene {scene.number} is back in the independent round. Every answer is kept, and no release changes."


def take_back_reopening(scene_ids: Collection[int]) -> None:
    """Call it when these scenes have lost phrases. Whoever was sent back only for those need not submit again."""
    for scene in SampleScene.with_dropped.filter(pk__in=scene_ids).exclude(SampleScene.IN_CONSENSUS):
        pooled = pooled_by_scene(scene.phrases.all())[scene.pk]
        if scene.frozen_revision >= max(pooled.values(), default=1):
            # Answers that were given since the reopening are revealed too, so the freeze must cover them.
            SampleScene.with_dropped.filter(pk=scene.pk).update(frozen_revision=scene.revision)
        for submission in scene.submissions.filter(revision__gte=max(pooled.values(), default=1)):
            if not _open_phrases(pooled, _own_answers(scene, submission.seat_id)):
                scene.submissions.filter(pk=submission.pk).update(revision=scene.revision)


def lock_project(project_id: int) -> None:
    """Lock the project and its scenes, so that no answer is saved while they are being frozen.

    The project is locked first, as in pooling, to avoid a deadlock. So does `no_key`, which lets others store a
    `Sight` of a scene while they hold an account or an invitation.
    """
    list(Project.objects.filter(pk=project_id).select_for_update(no_key=True).values_list("pk"))
    list(SampleScene.objects.filter(project=project_id).select_for_update(no_key=True).values_list("pk"))
