"""Make, list or revoke the tokens by which scripts use the API. A token can do whatever its account can."""

import argparse

from annotator.api.models import Token
from annotator.api.tokens import make_token, revoke_token
from annotator.commands.main import tell
from annotator.site.accounts import find_account


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    actions.add_parser("list", help="list everyone's tokens").set_defaults(action=_list)
    for word, action, summary in (("create", _create, "print a new token, once"), ("revoke", _revoke, "end a token")):
        by_name = actions.add_parser(word, help=summary)
        by_name.set_defaults(action=action)
        by_name.add_argument("account", help="whose token it is")
        by_name.add_argument("name", help="what it is for, such as 'notebook'")


def _list(args: argparse.Namespace) -> None:
    for token in Token.objects.select_related("user"):
        print(f"{token.user.username}\t{token.name}\tmade {token.created}\tlast used {token.last_used or 'never'}")


def _create(args: argparse.Namespace) -> None:
    print(make_token(find_account(args.account), args.name))
    tell("Keep it like a password. It is not shown again.")


def _revoke(args: argparse.Namespace) -> None:
    revoke_token(find_account(args.account), args.name)
