"""Moves scenes between the independent round and consensus."""

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone

from annotator.rounds.models import Project, SampleScene, Seat


def finished_scenes(project_id: int) -> QuerySet[SampleScene]:
    """The scenes that every annotator has submitted, and whose consensus has not opened yet."""
    seats = Seat.objects.filter(project=project_id, is_active=True).count()
    is_current = Q(submissions__seat__is_active=True, submissions__revision=F("revision"))
    waiting = SampleScene.objects.filter(project=project_id).exclude(SampleScene.IN_CONSENSUS)
    return waiting.annotate(submitted=Count("submissions", filter=is_current)).filter(submitted=seats)


@transaction.atomic
def open_consensus(project_id: int) -> int:
    """Freeze and reveal the finished scenes. Before the round is complete, that is a pilot."""
    lock_project(project_id)
    finished = list(finished_scenes(project_id).values_list("pk", flat=True))
    if finished:
        SampleScene.objects.filter(pk__in=finished).update(frozen_revision=F("revision"))
        now = timezone.now()
        SampleScene.objects.filter(pk__in=finished, first_revealed=None).update(first_revealed=now)
        Project.objects.filter(pk=project_id, first_revealed=None).update(first_revealed=now)
    return len(finished)


@transaction.atomic
def open_consensus_if_complete(project_id: int) -> None:
    lock_project(project_id)
    waiting = SampleScene.objects.filter(project=project_id).exclude(SampleScene.IN_CONSENSUS)
    if finished_scenes(project_id).count() == waiting.count():
        open_consensus(project_id)


@transaction.atomic
def reopen_scene(scene: SampleScene) -> None:
    """Let the annotators change their independent answers. A phrase whose answer changes is settled anew."""
    SampleScene.objects.filter(pk=scene.pk).update(frozen_revision=0)
    scene.submissions.update(revision=0)


def lock_project(project_id: int) -> None:
    """Lock the project and its scenes, so that no answer is saved while they are being frozen.

    The project is locked first, as in pooling, to avoid a deadlock.
    """
    list(Project.objects.filter(pk=project_id).select_for_update(no_key=True).values_list("pk"))
    list(SampleScene.objects.filter(project=project_id).select_for_update().values_list("pk"))
