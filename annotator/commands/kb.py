"""Build a knowledge base for the generalist linker."""

import argparse
from pathlib import Path

from annotator.commands.main import tell
from linkers.generalist.build import build_kb


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    build = actions.add_parser("build", help="build one from tables", description=__doc__)
    build.add_argument(
        "sources",
        nargs="+",
        type=Path,
        metavar="SOURCE",
        help="a table of anchors, contexts, entities or redirects, plain or compressed",
    )
    build.add_argument("--language", required=True, metavar="L", help="of the Wikipedia that the titles are from: en")
    build.add_argument("--out", required=True, type=Path, metavar="FILE", help="the knowledge base to write")


def run(args: argparse.Namespace) -> None:
    build_kb(args.sources, args.language, args.out, tell)
