"""Freeze the settled scenes of a project, and its runs on them, as its next release."""

import argparse

from annotator.commands.main import tell
from annotator.results.exports import describe
from annotator.results.releases import make_release, unchanged_notice
from annotator.rounds.projects import find_project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", help="its name or number")


def run(args: argparse.Namespace) -> None:
    project = find_project(args.project)
    previous = project.releases.first()
    release = make_release(project, None)
    if notice := unchanged_notice(release, previous):
        tell(notice)
    print(describe(release))
