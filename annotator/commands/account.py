"""List, disable or enable the accounts, or print a link by which someone sets a new password."""

import argparse

from annotator.commands.main import tell
from annotator.site.accounts import disable_account, enable_account, find_account, human_accounts, reset_path
from annotator.site.http import address_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="verb", required=True, metavar="ACTION")
    actions.add_parser("list", help="list the accounts")
    actions.add_parser("reset", help="print a link that sets a new password, once").add_argument("name")
    actions.add_parser("disable", help="shut someone out, and end their logins and tokens").add_argument("name")
    actions.add_parser("enable", help="let someone log in again").add_argument("name")


def run(args: argparse.Namespace) -> None:
    if args.verb == "list":
        for person in human_accounts():
            print(person.username + "\tadministrator" * person.is_superuser + "\tdisabled" * (not person.is_active))
    elif args.verb == "reset":
        print(address_of(reset_path(find_account(args.name))))
    else:
        change = disable_account if args.verb == "disable" else enable_account
        tell(change(find_account(args.name)))
