"""List, disable or enable the accounts, or print a link by which someone sets a new password."""

import argparse

from annotator.commands.main import tell
from annotator.site.models import User
from annotator.site.people import address_of, disable_account, enable_account, reset_path
from linkers.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    actions.add_parser("list", help="list the accounts")
    actions.add_parser("reset", help="print a link that sets a new password, once").add_argument("name")
    actions.add_parser("disable", help="shut someone out, and end their logins and tokens").add_argument("name")
    actions.add_parser("enable", help="let someone log in again").add_argument("name")


def run(args: argparse.Namespace) -> None:
    people = User.objects.filter(is_model=False).order_by("username")
    if args.action == "list":
        for person in people:
            print(person.username + "\tadministrator" * person.is_superuser + "\tdisabled" * (not person.is_active))
    elif not (found := people.filter(username__iexact=args.name).first()):
        raise UserError(f"There is no account called {args.name!r}. `tellers account list` shows them.")
    elif args.action == "reset":
        print(address_of(reset_path(found)))
    else:
        tell(disable_account(found) if args.action == "disable" else enable_account(found))
