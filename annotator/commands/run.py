"""Run a project's systems and pool their links. A run that failed or was cut short resumes."""

import argparse

from annotator.commands.main import tell
from annotator.corpus.models import Run
from annotator.rounds.models import Phrase
from annotator.rounds.pools import add_systems, link_project, preview_pooling
from annotator.rounds.projects import find_project
from linkers.wording import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", help="its name or number")
    parser.add_argument("--system", action="append", default=[], help="a system to add to the project first")
    parser.add_argument(
        "--only-score", action="store_true", help="do not put the added systems' links to the annotators"
    )
    parser.add_argument(
        "--preview", action="store_true", help="as --only-score, and then say what pooling their links would reopen"
    )


def run(args: argparse.Namespace) -> int:
    project = find_project(args.project)
    known = set(project.runs.values_list("pk", flat=True))
    add_systems(project, args.system, pooled=not (args.only_score or args.preview))
    link_project(project, tell)
    runs = list(project.runs.order_by("pk"))
    for run in runs:
        print(f"{run.system}: {run.status}. {run.message}".strip())
    print(f"Pooled {counted(Phrase.objects.filter(scene__in=project.scenes.all()).count(), 'phrase')}.")
    if args.preview:
        added = [run.system for run in runs if run.system in args.system or run.pk not in known]
        print(f"If their links are pooled: {preview_pooling(project, added).summary}")
    return int(any(run.status != Run.Status.FINISHED for run in runs))
