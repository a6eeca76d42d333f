"""Link proceedings, or the text of gold or a run, and print the links as JSON Lines, one speech a line."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path

from annotator.commands.main import tell
from annotator.commands.source_options import add_source_arguments, defaults_of
from annotator.corpus.resources import home_resources
from benchmark.formats import is_links_file, read_links
from benchmark.formats.jsonl import write_jsonl
from linkers.debate import Debate
from linkers.errors import BadFile, UserError
from linkers.generalist.kb.store import KnowledgeBase
from linkers.input_register import read_with_register
from linkers.links import linked_speeches
from linkers.llm_usage import checked_usage
from linkers.register import Register
from linkers.relinking import as_debates
from linkers.sources import SourceFile, read_sources
from linkers.specialist.coverage import CoverageCounter, profile_warning, uses_profiles
from linkers.specialist.profiles.loading import Profiles
from linkers.systems import SYSTEMS, build_linker, describe_sending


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
        help="a file or folder that says who is who, besides the lists among the input; may be repeated",
    )
    parser.add_argument(
        "--profile",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="a parliament's profile, which goes before the installed ones; may be repeated",
    )
    parser.add_argument("--kb", type=Path, metavar="FILE", help="a knowledge base from `tellers kb build`")
    parser.add_argument(
        "--estimate", action="store_true", help="only say how much a language model would be sent, and send nothing"
    )
    parser.add_argument(
        "--coverage", action="store_true", help="afterwards, report on standard error how well members are found"
    )
    add_source_arguments(parser)


def run(args: argparse.Namespace) -> int:
    linked = list(dict.fromkeys(filter(is_links_file, args.paths)))
    proceedings = [path for path in args.paths if path not in linked]
    amounts = describe_sending(
        args.system, lambda: (debate for source in _sources(proceedings, linked, args) for debate in source.debates)
    )
    if args.estimate:
        print("\n".join(amounts) or "None of these systems is a language model.")
        return 0
    for amount in amounts:
        tell(amount)
    with read_with_register(proceedings, args.register, defaults_of(args)) as (register, sources):
        return _link(chain(sources, _sources([], linked, args)), register, args)


def _link(sources: Iterable[SourceFile], register: Register, args: argparse.Namespace) -> int:
    resources = home_resources(register, args.kb, tell)
    usage: Counter[str] = Counter()
    resources = replace(resources, profiles=(*args.profile, *resources.profiles), count=usage.update)
    linker = build_linker(args.system, resources)
    profiles = Profiles(resources.profiles)
    coverage, warn = CoverageCounter(resources.register, profiles), cache(tell)  # each warning once
    debates = damaged = 0
    for source in sources:
        if source.error:
            damaged += 1
            tell(f"tellers: {source.error}")
        elif source.notice:
            tell(source.notice)
        if _needs_language(source, args):
            damaged += 1
            tell(f"tellers: {source.name}: it does not say in which language it is; give that with --language")
            continue
        for debate in source.debates:
            debates += 1
            if uses_profiles(args.system) and (
                warning := profile_warning(debate.parliament, debate.language, profiles)
            ):
                warn(warning if args.coverage else f"{warning} With --coverage you see how well that works.")
            links = linker.link(debate)
            write_jsonl(linked_speeches(debate, links), sys.stdout.buffer)
            if args.coverage:
                coverage.add(debate, links)
    for report in coverage.reports():
        tell(str(replace(report, warning="")))
    if used := checked_usage(usage):
        tell(used)
    if not debates and not damaged:
        raise UserError("No debates were found.")
    return int(damaged > 0)


def _needs_language(source: SourceFile, args: argparse.Namespace) -> bool:
    """Without a language or a parliament there is no profile, and so nobody would be found."""
    return uses_profiles(args.system) and any(not (debate.language or debate.parliament) for debate in source.debates)


def _sources(proceedings: list[Path], linked: list[Path], args: argparse.Namespace) -> Iterator[SourceFile]:
    if proceedings:
        yield from read_sources(
            proceedings, date=args.date, language=args.language, day_first=args.day_first, columns=dict(args.column)
        )
    for path in linked:
        try:
            yield SourceFile(str(path), _debates(path, args))
        except BadFile as error:
            yield SourceFile(str(path), error=error)


def _debates(path: Path, args: argparse.Namespace) -> list[Debate]:
    """The text of gold or a run, without its links."""
    speeches = read_links(path, gold=True, skip_misplaced=True)
    if not any(speech.text for speech in speeches):
        raise BadFile(path, "it holds no text to link")
    return as_debates(speeches, args.date, args.language or (KnowledgeBase(args.kb).language if args.kb else ""))
