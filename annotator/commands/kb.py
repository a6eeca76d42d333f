"""Build a knowledge base for the generalist linkers."""

import argparse
import time
from pathlib import Path

from annotator.commands.main import tell
from annotator.site.home import KNOWLEDGE_BASES, MODELS
from benchmark.formats import is_links_file, read_links
from linkers.errors import BadFile
from linkers.generalist.kb.build import PROGRESS_SECONDS, build_kb
from linkers.generalist.languages import language_code
from linkers.links import LinkedSpeech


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


def _build(args: argparse.Namespace) -> None:
    paths = {path.resolve(): path for path in args.sources}.values()
    sources = [_speeches(path) if is_links_file(path) else path for path in paths]
    build_kb(sources, args.language, args.out, tell, MODELS)


def _speeches(path: Path) -> list[LinkedSpeech]:
    tell(f"Reading {path}")
    speeches = read_links(path, gold=True, tell=tell)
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
    build_from_wikipedia(language, out, progress, tell, keep=args.keep)
    print(out)
