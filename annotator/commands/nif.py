"""Serve a system as a NIF web service, so that GERBIL can benchmark it. It listens on the loopback address only."""

import argparse
import datetime
from pathlib import Path

from annotator.commands.listening import listen
from annotator.commands.main import tell
from annotator.commands.source_options import argument_type
from annotator.corpus.resources import home_resources
from linkers.debate import Debate
from linkers.errors import UserError
from linkers.generalist.kb.store import KnowledgeBase
from linkers.links import LinkedSpeech
from linkers.readers.files.dates import require_day
from linkers.readers.languages import language_code
from linkers.remote.nif_server import NifApplication
from linkers.sources import read_register
from linkers.systems import build_linker

MOST_REQUEST_BYTES = 1_000_000  # spaCy takes no longer text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--system", default="generalist", metavar="A[,B...]", help="(default: %(default)s)")
    parser.add_argument("--language", metavar="L", help="of the documents (default: the knowledge base's)")
    parser.add_argument(
        "--date",
        type=argument_type(require_day),
        default=datetime.date.today(),
        metavar="D",
        help="the day whose members and ministers are meant (default: today)",
    )
    parser.add_argument("--register", action="append", default=[], type=Path, metavar="PATH", help="may be repeated")
    parser.add_argument("--kb", type=Path, metavar="FILE", help="a knowledge base from `tellers kb build`")
    parser.add_argument("--port", type=int, default=8001, help="0 takes any free port (default: %(default)s)")


def run(args: argparse.Namespace) -> None:
    kb_language = KnowledgeBase(args.kb).language if args.kb else ""
    if not (language := language_code(args.language or kb_language)):
        raise UserError("Give the documents' language as a code, such as --language en.")
    linker = build_linker(args.system, home_resources(read_register(args.register), args.kb, tell))
    application = NifApplication(linker, Debate("nif", (), date=args.date, language=language))
    application.annotate(LinkedSpeech("trial", "Tellers"))  # models load, or fail to, before GERBIL's clock runs
    # One thread, because a linker need not be safe to share.
    server, address = listen(application, args.port, threads=1, max_request_body_size=MOST_REQUEST_BYTES)
    tell("Give GERBIL this address. Stop the service with Ctrl+C.")
    print(f"{address}/", flush=True)
    server.run()
