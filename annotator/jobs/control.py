"""Lists, cancels and resumes jobs of every kind, for the page, the command and the API."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django_tasks import TaskResultStatus
from django_tasks.base import Task
from django_tasks_db.models import DBTaskResult
from filelock import Timeout

from annotator.corpus.jobs import ACTIVE, GRACE_SECONDS, HALTED, cancel, lock_of, mark_if_killed
from annotator.corpus.knowledge_bases import build_task
from annotator.corpus.models import Job, KnowledgeBaseBuild, Load, Run
from annotator.corpus.tasks import load_files
from annotator.explore.linking import link_and_index
from annotator.explore.models import Index
from annotator.rounds.lookup_refresh import lookup_task
from annotator.rounds.models import NameLookup, Project, Refresh, Wikimedia
from annotator.rounds.pools import link_project_task, prefetch_task
from annotator.rounds.refreshing import refresh_task
from annotator.site.models import User
from linkers.errors import UserError


@dataclass(frozen=True)
class ListedJob:
    kind: str
    row: Job
    title: str
    task: Task[Any, Any]  # which does it, given `argument`. Several jobs may share one.
    argument: int
    project: Project | None = None

    @property
    def name(self) -> str:
        return f"{self.kind}-{self.row.pk}"

    @property
    def is_queued(self) -> bool:
        """Whether the worker has it, or will get to it."""
        return self._queued(TaskResultStatus.READY, TaskResultStatus.RUNNING)

    @property
    def can_resume(self) -> bool:
        """A job that a command has made waits without a task."""
        return self.row.status in HALTED or (self.row.status == Job.Status.WAITING and not self.is_queued)

    def enqueue(self) -> None:
        if not self._queued(TaskResultStatus.READY):
            self.task.enqueue(self.argument)

    def _queued(self, *statuses: str) -> bool:
        tasks = DBTaskResult.objects.filter(status__in=statuses, task_path=self.task.module_path)
        return any(row.args_kwargs["args"] == [self.argument] for row in tasks)


def unfinished_jobs(user: User | None) -> list[ListedJob]:
    """The latest first. A project's jobs are its owners', the others an administrator's, and a command sees all."""
    mark_stopped_jobs()
    owned = set(user.owned_projects.all()) if user else set()
    jobs = [
        job
        for job in _jobs(*ACTIVE, *HALTED)
        if not user or (job.project in owned if job.project else user.is_superuser)
    ]
    return sorted(jobs, key=lambda job: (job.row.is_active, job.row.created), reverse=True)


def cancel_job(name: str, user: User | None) -> str:
    """Returns a message."""
    job = _find(name, user)
    if not cancel(job.row):
        raise UserError(f"{job.name} is not under way: it has {job.row.status}.")
    if job.task is link_project_task:
        job.enqueue()  # the other systems' links are pooled without it
    return f"Cancelled {job.name}. What it has done is kept."


def resume_job(name: str, user: User | None) -> str:
    """Hand a job to the worker, with those that stopped along with it. Returns a message."""
    job = _find(name, user)
    if not job.can_resume:
        raise UserError(f"{job.name} is under way already.")
    if isinstance(job.row, NameLookup) and job.row.refresh is None and job.row.project.revision:
        raise UserError("The systems have run without this look-up. Refresh the project with a new one.")
    try:
        with lock_of(job.row).acquire(timeout=5 * GRACE_SECONDS), transaction.atomic():
            for each in (job, *_sharing_a_task(job, Job.Status.STOPPED)):
                _change(each, HALTED, Job.Status.WAITING)
            if job.project and job.task is link_project_task:
                Project.objects.filter(pk=job.project.pk).update(is_linking=True)
            job.enqueue()
    except Timeout:
        raise UserError(f"{job.name} is still stopping. Try again in a moment.") from None
    return f"{job.name} goes on as soon as the worker gets to it."


def mark_stopped_jobs() -> None:
    """Find the jobs whose process was killed. Those of the worker wait, since it resumes them by itself."""
    for job in _jobs(Job.Status.RUNNING):
        status = Job.Status.WAITING if job.is_queued else Job.Status.STOPPED
        if mark_if_killed(job.row, status):
            for each in _sharing_a_task(job, Job.Status.WAITING):
                _change(each, ACTIVE, status)


def _find(name: str, user: User | None) -> ListedJob:
    for job in unfinished_jobs(user):
        if job.name == name.strip().lower():
            return job
    raise UserError(f"There is no unfinished job {name[:40]!r}. It may have finished meanwhile.")


def _change(job: ListedJob, old: tuple[Job.Status, ...], new: Job.Status) -> None:
    type(job.row)._default_manager.filter(pk=job.row.pk, status__in=old).update(status=new, message="")


def _sharing_a_task(job: ListedJob, status: Job.Status) -> list[ListedJob]:
    return [each for each in _jobs(status) if each.task is job.task and each.argument == job.argument]


def _jobs(*statuses: Job.Status) -> Iterator[ListedJob]:
    """A refresh's runs are part of it, and are not listed."""

    def rows(model: type[Job]) -> QuerySet[Any]:
        return model._default_manager.filter(status__in=statuses).order_by("pk")

    for load in rows(Load).filter(is_undone=False).defer("paths"):
        yield ListedJob("load", load, f"Loading {load.name[:200]}", load_files, load.pk)
    for build in rows(KnowledgeBaseBuild):
        yield ListedJob("build", build, f"Building the knowledge base {build.name}", build_task, build.pk)
    for run in rows(Run).prefetch_related("projects"):
        if run.is_corpus:
            yield ListedJob("run", run, f"Linking the corpus with {run.system}", link_and_index, run.pk)
        for project in run.projects.all():
            yield ListedJob("run", run, f"Running {run.system}", link_project_task, project.pk, project)
    for index in rows(Index).select_related("run"):
        yield ListedJob("index", index, f"Indexing the links of {index.run.system}", link_and_index, index.run_id)
    for refresh in rows(Refresh).filter(applied=None):
        yield ListedJob("refresh", refresh, "Refreshing", refresh_task, refresh.pk, refresh.project)
    for lookup in rows(NameLookup):
        task, argument = (link_project_task, lookup.project_id) if lookup.refresh is None else (lookup_task, lookup.pk)
        yield ListedJob("lookup", lookup, "Looking up names on Wikipedia", task, argument, lookup.project)
    for search in rows(Wikimedia).filter(is_on=True):
        title = "Fetching candidates from Wikimedia"
        yield ListedJob("wikimedia", search, title, prefetch_task, search.project_id, search.project)
