"""The actions of `tellers project` that change its resources and runs."""

import argparse

from django.urls import reverse

from annotator.commands.confirmation import add_yes, confirm
from annotator.commands.main import tell
from annotator.commands.source_options import path_or_empty
from annotator.corpus.models import Run
from annotator.rounds import refreshing, run_removal
from annotator.rounds.lookup_refresh import perform_lookup, prepare_lookup
from annotator.rounds.projects import find_project
from annotator.rounds.refreshing import RefreshChoice
from annotator.rounds.run_changes import describe_effects
from annotator.site.http import address_of
from linkers.errors import UserError


def add_refresh_actions(actions: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    refresh = actions.add_parser("refresh", help="take up today's registers, profiles and knowledge bases")
    refresh.set_defaults(action=_refresh)
    refresh.add_argument("project", help="its name or number")
    refresh.add_argument("--preview", action="store_true", help="show what it would reopen, and change nothing")
    refresh.add_argument(
        "--kb",
        type=path_or_empty,
        action="append",
        default=[],
        metavar="FILE",
        help="a knowledge base, one a language; '' for none",
    )
    refresh.add_argument(
        "--look-up",
        metavar="EMAIL",
        help="make the knowledge base by sending the names to Wikipedia; give your own address",
    )
    refresh.add_argument(
        "--register", action="append", dest="registers", metavar="ID", help="only these register files; may repeat"
    )
    refresh.add_argument(
        "--system", action="append", dest="systems", metavar="NAME", help="only replace this run; may repeat"
    )

    remove = actions.add_parser("remove-run", help="take a system's run out of the project")
    remove.set_defaults(action=_remove_run)
    remove.add_argument("project", help="its name or number")
    remove.add_argument("system")
    add_yes(remove)


def _refresh(args: argparse.Namespace) -> int:
    project = find_project(args.project)
    # A new refresh discards the open one. One without an author was left by a command that was killed.
    if (waiting := refreshing.open_refresh(project)) and waiting.author:
        page = address_of(reverse("refresh", args=[project.pk]))
        raise UserError(f"{waiting.author} has started a refresh of this project. Apply or discard it first, at {page}")
    choice = RefreshChoice.of({**vars(args), "kb": [path and str(path.resolve()) for path in args.kb]})
    if args.look_up is None:
        refresh = refreshing.prepare_refresh(project, choice, None, allow_any_kb=True)
    else:
        refresh = perform_lookup(lookup := prepare_lookup(project, args.look_up, choice, None), tell)
        if lookup.status != lookup.Status.FINISHED:
            raise UserError(lookup.message or "The look-up was stopped.")
    if not refresh:
        print(f"{project.name} is up to date.")
        return 0
    print(*refresh.changes, sep="\n", flush=True)
    try:
        refreshing.perform_refresh(refresh, tell)
        refreshing.check_ready(refresh)
        for effect in (effects := refreshing.effects_of(refresh)):
            print(f"Scene {effect.scene}: {effect.reopened} reopened, {effect.new} added, {effect.dropped} dropped")
        print(describe_effects(effects), flush=True)
        if args.preview:
            tell("Nothing has changed. Leave out --preview to do this.")
            return 0
        refreshing.apply_refresh(refresh)
    finally:
        refreshing.discard_refresh(project, refresh)
    tell(f"Refreshed {project.name}. Every answer is kept.")
    for run in (failed := project.runs.filter(status=Run.Status.FAILED).order_by("pk")):
        tell(f"{run.system}: failed. {run.message}")
    return int(bool(failed))


def _remove_run(args: argparse.Namespace) -> None:
    project = find_project(args.project)
    confirm(args, run_removal.describe_removal(project, args.system))
    run_removal.remove_run(project, args.system, None)
