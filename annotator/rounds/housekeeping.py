"""Archiving and deleting a project."""

from django.db import transaction
from django.db.models import Q, QuerySet

from annotator.corpus.kb_files import drop_unused
from annotator.corpus.models import Run
from annotator.rounds.blindness import keep_project_sights
from annotator.rounds.models import Answer, Project
from annotator.rounds.stages import lock_project
from linkers.errors import UserError
from linkers.wording import counted


def set_archived(project: Project, is_archived: bool) -> str:
    """Only the lists change: a late answer is still stored, and whoever can still answer stays blind."""
    project.is_archived = is_archived
    project.save(update_fields=["is_archived"])
    return f"{project.name} is {'archived' if is_archived else 'back among the current projects'}."


def describe_deletion(project: Project) -> str:
    answers = counted(Answer.objects.filter(scene__project=project).count(), "answer")
    releases = counted(project.releases.count(), "release")
    return (
        f"This deletes {project.name} for good, with {answers}, {releases}, and all its scenes, seats and runs. "
        "The debates, the registers and the accounts stay."
    )


@transaction.atomic
def delete_project(project: Project) -> str:
    lock_project(project.pk)
    runs = list(_own_runs(project).select_for_update())
    if running := [run.system for run in runs if run.status == Run.Status.RUNNING]:
        raise UserError(f"The run {running[0]} is under way. Cancel it or wait for it, and then delete the project.")
    keep_project_sights(project)
    # Answers and releases are protected from every cascade, so they have to be named.
    Answer.objects.filter(scene__project=project).delete()
    project.releases.all().delete()
    Project.objects.filter(pk=project.pk).delete()
    for run in runs:
        run.delete()
    transaction.on_commit(drop_unused)
    return f"{project.name} is deleted."


def _own_runs(project: Project) -> QuerySet[Run]:
    """Its runs and those of its open refresh, unless the explorer or another project uses them."""
    its = Q(pk__in=project.runs.values("pk")) | Q(pk__in=project.refreshes.values("runs"))
    return Run.objects.filter(its, is_corpus=False).exclude(projects__in=Project.objects.exclude(pk=project.pk))
