"""Score your own linker's output in a project. Under the same name, it replaces the earlier one."""

import argparse
from pathlib import Path

from django.http import QueryDict
from django.urls import reverse

from annotator.commands.main import tell
from annotator.results.dashboard import DashboardQuery
from annotator.results.own_outputs import score_output
from annotator.rounds import refreshing
from annotator.rounds.projects import find_project
from annotator.site.http import address_of
from benchmark.tables import as_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", help="its name or number")
    parser.add_argument("file", type=Path, help="links in the text from `tellers project sample`")
    parser.add_argument("--name", default="", help="of the system (default: that of the file)")


def run(args: argparse.Namespace) -> int:
    project = find_project(args.project)
    scored = score_output(project, args.file, args.name, None)
    for message in scored.messages:
        tell(message)
    if scored.waits_for_refresh:
        refreshing.discard_refresh(project)
        tell(f"To apply it: tellers project refresh {project.pk} --system {scored.name}")
        return 1
    if scored.release:
        print(as_text(DashboardQuery(scored.release, QueryDict()).table("summary")))
        tell(address_of(reverse("release-dashboard", args=[project.pk, scored.release.number])))
    return 0
