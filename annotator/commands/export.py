"""Write a release to a folder: all of it, or its gold and runs in another tool's format."""

import argparse
from pathlib import Path

from annotator.commands.main import tell
from annotator.results.exports import describe, export_release, write_folder
from annotator.results.releases import find_release
from annotator.rounds.projects import find_project
from benchmark.formats.writing import FORMATS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", help="its name or number")
    parser.add_argument("--release", type=int, metavar="N", help="default: the latest")
    parser.add_argument("--format", type=str.lower, choices=FORMATS, help="default: the whole release")
    parser.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="a new or empty folder")


def run(args: argparse.Namespace) -> None:
    release = find_release(find_project(args.project), args.release)
    export = export_release(release, args.format)
    written = write_folder(export.files, args.out)
    tell(describe(release))
    for path, lost in export.losses.items():
        if lost:
            tell(f"{path} cannot hold: {lost}")
    print(*written, sep="\n")
