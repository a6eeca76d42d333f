"""Copy the SQLite database to an empty PostgreSQL database, and check the copy. Stop the server first."""

import argparse

from annotator.commands.main import tell
from annotator.site.database import move_to_postgresql
from linkers.wording import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL", help="such as postgres://tellers@localhost/tellers")


def run(args: argparse.Namespace) -> None:
    rows = move_to_postgresql(args.url, tell)
    print(f"Moved {counted(rows, 'row')}. From now on, start Tellers with DATABASE_URL set to that address.")
