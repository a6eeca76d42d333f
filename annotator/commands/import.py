"""Take in a release of another Tellers, or a public benchmark with runs, for the dashboard."""

import argparse
from pathlib import Path

from annotator.commands.main import tell
from annotator.results.exports import describe
from annotator.results.imports import ImportedFile, add_runs, import_benchmark
from annotator.rounds.projects import find_project
from benchmark.formats.reading import read_content
from linkers.generalist.kb.store import KnowledgeBase
from linkers.readers.misplaced import SKIP_MISPLACED


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = "the gold in any format, or a release's zip or folder, and then the runs; with --into, only runs"
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help=what)
    project = parser.add_mutually_exclusive_group()
    project.add_argument("--name", default="", help="of the new project (default: the release's own, or the file's)")
    project.add_argument("--into", metavar="PROJECT", help="add the runs to a project that was imported earlier")
    what = "a knowledge base that translates between the runs' and the gold's titles and ids; give it once for each"
    parser.add_argument("--kb", type=Path, action="append", default=[], metavar="FILE", help=what)
    parser.add_argument("--skip-misplaced", action="store_true", help=SKIP_MISPLACED)


def run(args: argparse.Namespace) -> None:
    first, *rest = args.files
    runs, kbs = list(map(_read, rest)), list(map(KnowledgeBase, args.kb))
    if args.into:
        release = add_runs(find_project(args.into), [_read(first), *runs], None, tell, kbs)
    else:
        gold = first if first.is_dir() else _read(first)
        release = import_benchmark(gold, runs, args.name, None, tell, kbs, skip_misplaced=args.skip_misplaced)
    print(describe(release))


def _read(path: Path) -> ImportedFile:
    return ImportedFile(str(path), read_content(path))
