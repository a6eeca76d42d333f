"""A command that removes something says what, and goes on only with --yes."""

import argparse

from linkers.errors import UserError


def add_yes(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--yes", action="store_true", help="without it, only say what would be removed")


def confirm(args: argparse.Namespace, description: str) -> None:
    print(description, flush=True)
    if not args.yes:
        raise UserError("Nothing was removed. Add --yes to do this.")
