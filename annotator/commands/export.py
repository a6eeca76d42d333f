"""Write a release's gold and runs to a folder, as JSON Lines."""

import argparse
from pathlib import Path

from annotator.commands.main import tell
from annotator.results.exports import describe, export_folder
from annotator.results.releases import find_release
from annotator.rounds.projects import find_project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", help="its name or number")
    parser.add_argument("--release", type=int, metavar="N", help="default: the latest")
    parser.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="a new or empty folder")


def run(args: argparse.Namespace) -> None:
    release = find_release(find_project(args.project), args.release)
    written = export_folder(release, args.out)
    tell(describe(release))
    print(*written, sep="\n")
