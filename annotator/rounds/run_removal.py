"""Takes a run out of a project. Answers stay, and releases hold their own copy of the run."""

from django.db import transaction
from django.utils import timezone

from annotator.corpus.models import Run
from annotator.rounds.entity_lookup import EntityLookup
from annotator.rounds.models import Project, Refresh
from annotator.rounds.pools import runs_to_pool
from annotator.rounds.refreshing import discard_refresh
from annotator.rounds.run_changes import RunChange, delete_run, describe_effects, find_run, plan_change, store_change
from annotator.rounds.stages import lock_project
from annotator.site.models import User
from linkers.errors import UserError
from linkers.wording import counted


def describe_removal(project: Project, system: str) -> str:
    run = find_run(project, system)
    effect = describe_effects(_plan_without(project, run).effects)
    links = counted(run.links.count(), "link")
    if _is_being_replaced(project, run):
        effect += " It also discards the refresh that is waiting, with its new runs."
    return f"This removes the run {run.system}, with its {links}. Answers and releases stay. {effect}"


def remove_run(project: Project, system: str, author: User | None) -> None:
    run = find_run(project, system)
    plan = _plan_without(project, run)
    with transaction.atomic():
        lock_project(project.pk)
        if _is_being_replaced(project, run):
            discard_refresh(project)
        delete_run(run)
        store_change(project, plan)
        project.refreshes.create(
            author=author,
            status=Refresh.Status.FINISHED,
            is_whole=False,
            changes=[f"The run {run.system} is removed."],
            effects=plan.effects,
            applied=timezone.now(),
        )


def _plan_without(project: Project, run: Run) -> RunChange:
    others = [each for each in runs_to_pool(project) if each != run]
    if project.pooled_runs.contains(run) and not any(each.status == Run.Status.FINISHED for each in others):
        raise UserError(f"{run.system} is the only pooled run. Add another system first.")
    return plan_change(project, others, EntityLookup(project))


def _is_being_replaced(project: Project, run: Run) -> bool:
    return project.refreshes.filter(applied=None, runs__system=run.system).exists()
