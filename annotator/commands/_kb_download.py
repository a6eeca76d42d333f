"""Download a language's Wikipedia, and build a knowledge base from it. Run it again to resume."""

import argparse
import time
from pathlib import Path

from annotator.commands.main import tell
from annotator.site.home import KNOWLEDGE_BASES
from linkers.generalist.languages import language_code

SECONDS_BETWEEN_REPORTS = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--language", required=True, metavar="L", help="of the Wikipedia to download: nl")
    parser.add_argument("--out", type=Path, metavar="FILE", help="by default, where new projects offer it")
    parser.add_argument("--keep", action="store_true", help="keep the dump after building")


def run(args: argparse.Namespace) -> None:
    from annotator.corpus.wikipedia import build_from_wikipedia, default_name  # `kb build` needs no HTTP client

    reported = time.monotonic()

    def progress(file: str, done: int, total: int) -> None:
        nonlocal reported
        if done == total or time.monotonic() - reported > SECONDS_BETWEEN_REPORTS:
            reported = time.monotonic()
            tell(f"{file}: {done / 1e6:,.1f} of {total / 1e6:,.1f} MB" if total else f"{file}: {done / 1e6:,.1f} MB")

    language = language_code(args.language)
    out = args.out or KNOWLEDGE_BASES / f"{default_name(language)}.kb"
    build_from_wikipedia(language, out, progress, tell, keep=args.keep)
    print(out)
