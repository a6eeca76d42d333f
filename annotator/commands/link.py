"""Link proceedings and print the links as JSON Lines, one speech a line."""

import argparse
import sys
from pathlib import Path

from annotator.commands.main import tell
from annotator.commands.source_options import add_source_arguments
from annotator.site.home import MODELS
from benchmark.formats.jsonl import write_jsonl
from linkers.errors import UserError
from linkers.links import linked_speeches
from linkers.sources import read_register, read_sources
from linkers.systems import SYSTEMS, Resources, build_linker


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--system",
        default="specialist",
        metavar="A[,B...]",
        help=f"one of {', '.join(SYSTEMS)}, or several in order of preference (default: %(default)s)",
    )
    parser.add_argument(
        "--register",
        action="append",
        default=[],
        type=Path,
        metavar="PATH",
        help="a file or folder that says who is who; may be repeated",
    )
    parser.add_argument("--kb", type=Path, metavar="FILE", help="a knowledge base from `tellers kb build`")
    add_source_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if args.kb:
        args.kb.stat()  # a mistyped path is an error, also for a system that would not open it
    linker = build_linker(args.system, Resources(read_register(args.register), args.kb, MODELS, tell))
    debates = damaged = 0
    for source in read_sources(args.paths, date=args.date, language=args.language):
        if source.error:
            damaged += 1
            tell(f"tellers: {source.error}")
        elif source.skipped:
            tell(f"{source.name}: skipped: {source.skipped}")
        elif source.warning:
            tell(f"{source.name}: {source.warning}")
        if source.terms and not any(Path(source.name).is_relative_to(path) for path in args.register):
            tell(f"{source.name}: a register; name it with --register to link by it")
        for debate in source.debates:
            debates += 1
            write_jsonl(linked_speeches(debate, linker.link(debate)), sys.stdout.buffer)
    if not debates and not damaged:
        raise UserError("No debates were found.")
    return int(damaged > 0)
