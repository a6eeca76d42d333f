"""Lets a project take up today's registers, profiles, knowledge bases and systems.

The new runs are made apart from the project, which changes only when an owner has seen what they reopen.
"""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone
from django_tasks import task
from pydantic import Field

from annotator.corpus.jobs import performing, record, silent
from annotator.corpus.kb_files import drop_unused
from annotator.corpus.models import Run
from annotator.corpus.runs import create_run, perform_run
from annotator.rounds.choices import RowId, UserChoice
from annotator.rounds.entity_lookup import EntityLookup
from annotator.rounds.models import Project, Refresh
from annotator.rounds.pools import runs_to_pool
from annotator.rounds.run_changes import (
    RunChange,
    SceneEffect,
    delete_run,
    describe_effects,
    find_run,
    plan_change,
    store_change,
)
from annotator.rounds.samples import sampled_debates
from annotator.rounds.stages import lock_project
from annotator.rounds.todays_resources import (
    chosen_knowledge_bases,
    chosen_registers,
    describe_new_run,
    describe_resources,
    is_outdated,
    kb_choices,
    todays_systems,
)
from annotator.site.http import BadField
from annotator.site.models import User
from benchmark.formats.reading import Tell
from linkers.errors import UserError


class RefreshChoice(UserChoice):
    registers: list[RowId] | None = Field(
        default=None,
        max_length=20_000,
        description="The ids of register files. By default the latest versions of its own, and those loaded since.",
    )
    kb: list[str] = Field(
        default=[],
        max_length=100,
        description='Paths, one a language. Other languages get today\'s; "" is none at all.',
    )
    systems: list[str] = Field(
        default=[], max_length=100, description="Only run these again, and leave the registers and knowledge bases."
    )


def prepare_refresh(
    project: Project, choice: RefreshChoice, author: User | None, *, allow_any_kb: bool = False
) -> Refresh | None:
    """Store what is to change, with runs that wait for `perform_refresh`. None if the project is up to date.

    Only a command sets `allow_any_kb`: a request must not make the server open any file.
    """
    if project.is_imported:
        raise UserError("An imported benchmark has no sample to run a system on.")
    if choice.systems and (choice.kb or choice.registers is not None):
        raise UserError("Other registers or knowledge bases are for all of a project's systems, so name no system.")
    if not allow_any_kb and (unknown := set(choice.kb) - {"", *kb_choices(project)}):
        raise BadField("kb", f"No installed knowledge base has the path {min(unknown)!r}.")
    named = [find_run(project, name) for name in choice.systems]
    files = list(project.register_files.order_by("pk")) if named else chosen_registers(project, choice.registers)
    kbs = list(project.knowledge_bases.all()) if named else chosen_knowledge_bases(project, choice.kb)
    changes = list(describe_resources(project, files, kbs))
    with transaction.atomic():
        lock_project(project.pk)
        discard_refresh(project)
        runs = []
        for run in dict.fromkeys(named) or project.runs.order_by("pk"):
            systems = todays_systems(run)
            if named and not systems:
                raise UserError(f"{run.system} cannot run again, because its system has been removed.")
            if systems and (named or is_outdated(run, systems, files, kbs)):
                runs.append(create_run(",".join(each.name for each in systems), sampled_debates(project), files, kbs))
                changes.append(describe_new_run(run, runs[-1], systems))
        if not changes:
            return None
        refresh = Refresh.objects.create(project=project, author=author, is_whole=not named, changes=changes)
        refresh.register_files.set(files)
        refresh.knowledge_bases.set(kbs)
        refresh.runs.set(runs)
    return refresh


def start_refresh(project: Project, choice: RefreshChoice, author: User | None) -> Refresh | None:
    """Like `prepare_refresh`, and the worker makes the runs."""
    if refresh := prepare_refresh(project, choice, author):
        refresh_task.enqueue(refresh.pk)
    return refresh


@task()
def refresh_task(refresh_id: int) -> None:
    for refresh in Refresh.objects.filter(pk=refresh_id, applied=None):
        perform_refresh(refresh)


def perform_refresh(refresh: Refresh, tell: Tell = silent) -> None:
    """Make the new runs, and count what they would reopen. A failure is left in the status and message."""
    with performing(refresh):
        runs = list(refresh.runs.order_by("pk"))
        for done, run in enumerate(runs):
            record(refresh, done=done, total=len(runs), message=f"Running {run.system}")
            perform_run(run, tell)
            had_failed = refresh.project.runs.filter(system=run.system, status=Run.Status.FAILED).exists()
            # A system that still fails must not keep the others from being refreshed.
            if run.status != Run.Status.FINISHED and not (had_failed and refresh.is_whole):
                raise UserError(f"The new run of {run.system} has {run.status}. {run.message} Nothing has changed.")
        record(refresh, effects=_plan(refresh).effects, done=len(runs), message="")


def apply_refresh(refresh: Refresh) -> str:
    """Swap the resources and runs, and pool, all or nothing. Returns what that did."""
    check_ready(refresh)
    project, plan = refresh.project, _plan(refresh)
    if _reopens_more(plan.effects, effects_of(refresh)):
        record(refresh, effects=plan.effects)
        raise UserError(f"Work has gone on since the preview, so look again. {describe_effects(plan.effects)}")
    with transaction.atomic():
        lock_project(project.pk)
        if not Refresh.objects.filter(pk=refresh.pk, applied=None).update(applied=timezone.now(), effects=plan.effects):
            raise UserError("This refresh has been applied or discarded meanwhile.")
        since = project.sample_changes.filter(created__gt=refresh.created)
        if refresh.runs.exists() and any(change.record["action"] != "drop" for change in since):
            raise UserError("The sample has grown since the preview. Discard this refresh, and start another.")
        for run in refresh.runs.order_by("pk"):
            earlier = find_run(project, run.system)
            if project.unpooled_runs.contains(earlier):
                project.unpooled_runs.add(run)
            project.runs.add(run)
            delete_run(earlier)
        project.register_files.set(refresh.register_files.all())
        project.knowledge_bases.set(kbs := list(refresh.knowledge_bases.all()))
        Project.objects.filter(pk=project.pk).update(kb=kbs[0].path if kbs else "")
        store_change(project, plan)
        for listed in (refresh.register_files, refresh.knowledge_bases, refresh.runs):
            listed.clear()  # the row stays as a record, and holds nothing in use
    drop_unused()
    return describe_effects(plan.effects)


def open_refresh(project: Project) -> Refresh | None:
    return project.refreshes.filter(applied=None).first()


def check_none_open(project: Project) -> None:
    """A new refresh discards the open one, whose runs may be another owner's, and may have been paid for."""
    if open_refresh(project):
        raise UserError("A refresh of this project is waiting. Apply or discard it first.")


def previewed_refresh(project: Project, id: str) -> Refresh:
    """A stale page must not apply or discard another refresh than the one that it showed."""
    if not (refresh := open_refresh(project)) or str(refresh.pk) != id:
        raise UserError("This refresh has been applied or discarded meanwhile.")
    return refresh


def check_ready(refresh: Refresh) -> None:
    if refresh.status != Refresh.Status.FINISHED:
        raise UserError(refresh.message if refresh.status == Refresh.Status.FAILED else "The new runs are not ready.")


@transaction.atomic
def discard_refresh(project: Project, only: Refresh | None = None) -> None:
    """Delete the open refresh with its runs. With `only`, a different open refresh is left alone."""
    lock_project(project.pk)  # or it could delete runs that `apply_refresh` is just giving to the project
    if (refresh := open_refresh(project)) and only in (None, refresh):
        refresh.runs.all().delete()
        refresh.delete()


def effects_of(refresh: Refresh) -> list[SceneEffect]:
    return [SceneEffect(*effect) for effect in refresh.effects]


def _plan(refresh: Refresh) -> RunChange:
    project = refresh.project
    new = {run.system: run for run in refresh.runs.all()}
    runs = [new.get(run.system, run) for run in runs_to_pool(project)]
    return plan_change(project, runs, EntityLookup(project, refresh=refresh))


def _reopens_more(now: Sequence[SceneEffect], shown: Sequence[SceneEffect]) -> bool:
    """Phrases that the preview showed as new may count as reopened by now, if someone has begun their scene."""
    previewed = {each.scene: each.reopened + each.new for each in shown}
    return any(each.reopened > previewed.get(each.scene, 0) for each in now)
