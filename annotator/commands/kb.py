"""Build a knowledge base for the generalist linkers."""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from annotator.commands.main import tell
from annotator.site.home import CACHE, KNOWLEDGE_BASES, MODELS
from benchmark.formats import is_links_file, read_links
from linkers.debate import Debate, Speech
from linkers.errors import BadFile, UserError
from linkers.generalist.kb.build import PROGRESS_SECONDS, build_kb, check_replaceable
from linkers.generalist.languages import language_code, language_of
from linkers.links import Entity, LinkedSpeech
from linkers.wording import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    build = actions.add_parser("build", help="build one from dumps, tables and gold", description=__doc__)
    build.add_argument(
        "sources",
        nargs="+",
        type=Path,
        metavar="SOURCE",
        help="a Wikipedia dump or a part of one; a table of anchors, contexts, entities or redirects; or gold or a run "
        "to learn from. Plain or compressed",
    )
    build.add_argument("--language", required=True, metavar="L", help="of the Wikipedia that the titles are from: en")
    build.add_argument("--out", required=True, type=Path, metavar="FILE", help="the knowledge base to write")
    build.set_defaults(action=_build)
    download = actions.add_parser("download", help="build one from Wikipedia", description=_download.__doc__)
    download.add_argument("--language", required=True, metavar="L", help="of the Wikipedia to download: nl")
    download.add_argument("--out", type=Path, metavar="FILE", help="by default, where new projects offer it")
    download.add_argument("--keep", action="store_true", help="keep the dump after building")
    download.set_defaults(action=_download)
    lookup = actions.add_parser("lookup", help="build one for just these debates", description=_lookup.__doc__)
    lookup.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="proceedings, gold or a run; or a folder")
    lookup.add_argument("--language", required=True, metavar="L", help="of the debates and the Wikipedia: nl")
    lookup.add_argument("--out", required=True, type=Path, metavar="FILE", help="the knowledge base to write")
    lookup.set_defaults(action=_lookup)
    for action in download, lookup:
        action.add_argument("--contact", default="", metavar="EMAIL", help="yours, which Wikimedia asks for")


def _build(args: argparse.Namespace) -> None:
    paths = {path.resolve(): path for path in args.sources}.values()
    sources = [_speeches(path) if is_links_file(path) else path for path in paths]
    build_kb(sources, args.language, args.out, tell, MODELS)


def _speeches(path: Path) -> list[LinkedSpeech]:
    tell(f"Reading {path}")
    speeches = read_links(path, gold=True, tell=tell, skip_misplaced=True)
    if not any(speech.text and speech.links for speech in speeches):
        raise BadFile(path, "it holds no links with their text, so there is nothing to learn from it")
    return speeches


def _download(args: argparse.Namespace) -> None:
    """Download a language's Wikipedia, and build a knowledge base from it. Run it again to resume."""
    from annotator.corpus.wikipedia import build_from_wikipedia, default_name  # `kb build` needs no HTTP client

    reported = time.monotonic()

    def progress(file: str, done: int, total: int) -> None:
        nonlocal reported
        if done == total or time.monotonic() - reported > PROGRESS_SECONDS:
            reported = time.monotonic()
            tell(f"{file}: {done / 1e6:,.1f} of {total / 1e6:,.1f} MB" if total else f"{file}: {done / 1e6:,.1f} MB")

    language = language_code(args.language)
    out = args.out or KNOWLEDGE_BASES / f"{default_name(language)}.kb"
    build_from_wikipedia(language, out, progress, tell, keep=args.keep, contact=args.contact)
    print(out)


def _lookup(args: argparse.Namespace) -> None:
    """Look up the names in these files on Wikipedia. It sends names, never speeches. Run it again to resume."""
    from annotator.corpus.resources import home_profiles
    from linkers.generalist.kb.lookup import look_up_kb
    from linkers.generalist.kb.wanted import Wanted
    from linkers.remote.wikipedia_batches import WikipediaBatches
    from linkers.specialist.profiles.loading import Profiles

    reported = time.monotonic()

    def progress(step: str, done: int, total: int) -> None:
        nonlocal reported
        if not done or time.monotonic() - reported > PROGRESS_SECONDS:
            reported = time.monotonic()
            tell(f"{step}: {done:,} of {counted(total, 'request')}")

    language = language_code(args.language)
    check_replaceable(args.out)
    wiki = WikipediaBatches(language, contact=args.contact, cache=CACHE, tell=tell, progress=progress)
    wanted, profiles, debates = Wanted(language), Profiles(home_profiles()), 0
    for debate in _debates(args.paths, language, wanted.entities):
        if (other := language_of(debate, language)) != language:
            tell(f"Left out debate {debate.id}, which is in {other!r}.")
            continue
        debates += 1
        wanted.add_debate(debate, profiles, MODELS, tell)
    if not debates:
        raise UserError(f"No debates in {language!r} were found.")
    wikipedia, wikidata = wiki.sites.shown
    tell(f"Sending {len(wanted.names | wanted.titles):,} names to {wikipedia}, and only its own ids to {wikidata}.")
    for fault in look_up_kb(wanted, wiki, args.out, tell):
        tell(f"Check: {fault}")
    tell(f"That took {counted(wiki.client.sent, 'request')}.")


def _debates(paths: list[Path], language: str, entities: set[Entity]) -> Iterator[Debate]:
    """The debates in the files. The entities of gold and runs are added to `entities`."""
    from linkers.sources import read_sources

    linked = list(filter(is_links_file, paths))
    for source in read_sources([path for path in paths if path not in linked], language=language):
        if source.error:
            raise source.error
        yield from source.debates
    for path in linked:
        speeches = defaultdict(list)
        for speech in read_links(path, gold=True, tell=tell, skip_misplaced=True):
            entities.update(entity for link in speech.links for entity in link.entities)
            speeches[speech.debate, speech.language].append(Speech(speech.id, "", speech.speaker, speech.text))
        yield from (Debate(id or path.name, tuple(each), language=stated) for (id, stated), each in speeches.items())
