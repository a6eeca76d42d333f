"""List the accounts, or print a link by which someone sets a new password."""

import argparse

from axes.utils import reset as unlock

from annotator.site.models import User
from annotator.site.people import address_of, reset_path
from linkers.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    actions.add_parser("list", help="list the accounts")
    actions.add_parser("reset", help="print a link that sets a new password, once").add_argument("name")


def run(args: argparse.Namespace) -> None:
    people = User.objects.filter(is_model=False).order_by("username")
    if args.action == "list":
        for person in people:
            print(person.username + ("\tadministrator" if person.is_superuser else ""))
    elif found := people.filter(username__iexact=args.name).first():
        unlock(username=found.username)
        print(address_of(reset_path(found)))
    else:
        raise UserError(f"There is no account called {args.name!r}. `tellers account list` shows them.")
