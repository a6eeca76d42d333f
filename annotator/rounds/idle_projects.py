"""Finds the projects whose linking waits for someone to start it. A command leaves that to `tellers run`."""

from collections.abc import Sequence

from django_tasks import TaskResultStatus
from django_tasks_db.models import DBTaskResult

from annotator.corpus.models import Job
from annotator.rounds.models import Project
from annotator.rounds.pools import link_project_task


def idle_projects(projects: Sequence[Project]) -> list[Project]:
    """Those that are still to be linked, while no system is running for them and the worker has no task to."""
    if not (linking := {project.pk for project in projects if project.is_linking}):
        return []
    statuses = [TaskResultStatus.READY, TaskResultStatus.RUNNING]
    tasks = DBTaskResult.objects.filter(task_path=link_project_task.module_path, status__in=statuses)
    queued = {task.args_kwargs["args"][0] for task in tasks}
    # `is_linking` is read again, since a task may have finished after the projects were read.
    rows = Project.objects.filter(pk__in=linking - queued, is_linking=True)
    rows = rows.exclude(runs__status=Job.Status.RUNNING).exclude(name_lookup__status=Job.Status.RUNNING)
    idle = set(rows.values_list("pk", flat=True))
    return [project for project in projects if project.pk in idle]
