"""Run a project's systems and pool their links. A run that failed or was cut short resumes."""

import argparse

from annotator.commands.main import tell
from annotator.corpus.models import Run
from annotator.rounds.models import Phrase
from annotator.rounds.pools import add_systems, link_project
from annotator.rounds.projects import find_project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", help="its name or number")
    parser.add_argument("--system", action="append", default=[], help="a system to add to the project first")
    parser.add_argument(
        "--only-score", action="store_true", help="do not put the added systems' links to the annotators"
    )


def run(args: argparse.Namespace) -> int:
    project = find_project(args.project)
    add_systems(project, args.system, pooled=not args.only_score)
    link_project(project, tell)
    runs = list(project.runs.order_by("pk"))
    for run in runs:
        print(f"{run.system}: {run.status}. {run.message}".strip())
    print(f"Pooled {Phrase.objects.filter(scene__in=project.scenes.all()).count():,} phrases.")
    return int(any(run.status == Run.Status.FAILED for run in runs))
