"""Serve a system as a NIF web service, so that GERBIL can benchmark it. It listens on the loopback address only."""

import argparse
import datetime
import errno
import logging
from pathlib import Path

from waitress.server import create_server

from annotator.commands.main import tell
from annotator.corpus.resources import home_resources
from linkers.dates import read_day
from linkers.debate import Debate
from linkers.errors import UserError
from linkers.generalist.kb import KnowledgeBase
from linkers.links import LinkedSpeech
from linkers.proceedings.languages import language_code
from linkers.remote.nif_server import NifApplication
from linkers.sources import read_register
from linkers.systems import build_linker

MOST_REQUEST_BYTES = 1_000_000  # spaCy takes no longer text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--system", default="generalist", metavar="A[,B...]", help="(default: %(default)s)")
    parser.add_argument("--language", metavar="L", help="of the documents (default: the knowledge base's)")
    parser.add_argument("--date", metavar="D", help="the day whose members and ministers are meant (default: today)")
    parser.add_argument("--register", action="append", default=[], type=Path, metavar="PATH", help="may be repeated")
    parser.add_argument("--kb", type=Path, metavar="FILE", help="a knowledge base from `tellers kb build`")
    parser.add_argument("--port", type=int, default=8001, help="0 takes any free port (default: %(default)s)")


def run(args: argparse.Namespace) -> None:
    if not 0 <= args.port <= 65535:
        raise UserError("A port is a number from 0 to 65535.")
    kb_language = KnowledgeBase(args.kb).language if args.kb else ""
    if not (language := language_code(args.language or kb_language)):
        raise UserError("Give the documents' language as a code, such as --language en.")
    if not (date := read_day(args.date) if args.date else datetime.date.today()):
        raise UserError(f"{args.date!r} does not name one day for certain; write YYYY-MM-DD.")
    linker = build_linker(args.system, home_resources(read_register(args.register), args.kb, tell))
    application = NifApplication(linker, Debate("nif", (), date=date, language=language))
    application.annotate(LinkedSpeech("trial", "Tellers"))  # models load, or fail to, before GERBIL's clock runs
    try:
        server = create_server(
            application,
            host="127.0.0.1",
            port=args.port,
            threads=1,  # a linker need not be safe to share
            max_request_body_size=MOST_REQUEST_BYTES,
        )
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        raise UserError(f"Port {args.port} is in use. Choose another with --port.") from error
    logging.getLogger("waitress.queue").disabled = True  # a request that waits for its turn is no news
    tell("Give GERBIL this address. Stop the service with Ctrl+C.")
    print(f"http://127.0.0.1:{getattr(server, 'effective_port', args.port)}/", flush=True)
    server.run()
