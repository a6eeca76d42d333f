"""Fetch a parliament's members and government posts from Wikidata, as a register CSV."""

import argparse
import datetime
import io
import re
import sys
from dataclasses import replace
from pathlib import Path

from annotator.commands.main import tell
from annotator.commands.source_options import argument_type, first_day
from linkers.errors import BadFile, UserError
from linkers.generalist.languages import language_code
from linkers.identity import WIKIDATA, canonical
from linkers.readers.registers.term_table import write_table
from linkers.readers.registers.wikidata import ENDPOINTS, PARLIAMENTS, Parliament, QueryService, fetch_terms
from linkers.remote.http import Client, ServiceError, known_contact, public_address, web_address
from linkers.wording import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    fetch = actions.add_parser("fetch", help="ask Wikidata", description=__doc__)
    fetch.add_argument(
        "parliament", nargs="?", type=str.upper, choices=PARLIAMENTS, help="for any other, name its items as below"
    )
    fetch.add_argument("--out", type=Path, metavar="FILE", help="the CSV to write (default: standard output)")
    fetch.add_argument(
        "--since",
        type=argument_type(first_day),
        default=datetime.date.min,
        metavar="DATE",
        help="leave out earlier terms",
    )
    fetch.add_argument("--language", type=_language, metavar="L", help="of the names, titles and Wikipedia pages")
    fetch.add_argument("--contact", default="", metavar="EMAIL", help="yours: with it, Wikimedia allows more requests")
    fetch.add_argument("--endpoint", metavar="URL", help=f"the query service (default: {', or else '.join(ENDPOINTS)})")
    items = fetch.add_argument_group("Wikidata's items")
    items.add_argument("--lower", type=_item, metavar="Q", help="the position of a member of the lower or only house")
    items.add_argument("--upper", type=_item, metavar="Q", help="the position of a member of the upper house")
    items.add_argument("--premier", type=_item, metavar="Q", help="the position of the head of government")
    items.add_argument(
        "--country", type=_item, metavar="Q", action="append", dest="countries", help="for its ministers"
    )


def run(args: argparse.Namespace) -> None:
    parliament = _parliament(args)
    if args.out and (args.out.is_dir() or not args.out.parent.is_dir()):
        raise BadFile(args.out, "name a file in a folder that exists")
    client = Client(contact=known_contact(args.contact), tell=tell)
    endpoints = [args.endpoint] if args.endpoint else ENDPOINTS
    for endpoint in endpoints:
        tell(f"Fetching from {public_address(web_address(endpoint))}. Only Wikidata's own ids are sent.")
        try:
            terms = fetch_terms(parliament, QueryService(endpoint, client), args.since, tell)
            break
        except ServiceError as error:
            if endpoint == endpoints[-1]:
                raise
            tell(str(error))
    table = io.StringIO()
    write_table(terms, table)
    if args.out:
        _write_atomically(args.out, table.getvalue().encode())
    else:
        sys.stdout.buffer.write(table.getvalue().encode())
    entities = len({term.uri for term in terms})
    tell(
        f"Wrote {counted(len(terms), 'term')} of {counted(entities, 'person or party', 'people and parties')}. "
        "`tellers load` and --register take the file."
    )


def _parliament(args: argparse.Namespace) -> Parliament:
    given = {name: value for name in ("language", "lower", "upper", "premier") if (value := getattr(args, name))}
    parliament = replace(PARLIAMENTS.get(args.parliament, Parliament("")), **given)
    parliament = replace(parliament, countries=tuple(args.countries or parliament.countries))
    if not (parliament.language and parliament != Parliament(parliament.language)):
        raise UserError(f"Name a parliament ({', '.join(PARLIAMENTS)}), or give --language and items such as --lower.")
    return parliament


def _write_atomically(path: Path, content: bytes) -> None:
    """An earlier register stays whole until the new one is."""
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _item(text: str) -> str:
    if not re.fullmatch(r"Q\d+", item := canonical(text).removeprefix(WIKIDATA)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a Wikidata item, such as Q55")
    return item


def _language(text: str) -> str:
    """A code keeps its variant, since Wikidata has labels in pt-br as well as in pt."""
    return text.lower() if re.fullmatch(r"[a-z]{2,3}(-[a-z]+)+", text.lower()) else language_code(text)
