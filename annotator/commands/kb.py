"""Build a knowledge base for the generalist linkers."""

import argparse
from pathlib import Path

from annotator.commands import _kb_download
from annotator.commands.main import tell
from annotator.site.home import MODELS
from benchmark.formats import is_links_file, read_links
from linkers.errors import BadFile
from linkers.generalist.kb.build import build_kb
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
    download = actions.add_parser("download", help="build one from Wikipedia", description=_kb_download.__doc__)
    _kb_download.add_arguments(download)
    download.set_defaults(action=_kb_download.run)


def run(args: argparse.Namespace) -> None:
    args.action(args)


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
