"""The actions of `tellers project` that rename, archive or delete a project, or change its owners."""

import argparse

from annotator.commands.confirmation import add_yes, confirm
from annotator.rounds.housekeeping import delete_project, describe_deletion, set_archived
from annotator.rounds.owners import change_owners
from annotator.rounds.projects import find_project, rename_project


def add_housekeeping_actions(actions: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    for name, action, summary in (
        ("rename", _rename, "give it another name; no release changes"),
        ("archive", _archive, "take it off the lists of current projects, and keep everything"),
        ("delete", _delete, "delete it for good, with its answers and releases"),
        ("owners", _owners, "list, add or remove owners; do both to hand it over"),
    ):
        subparser = actions.add_parser(name, help=summary)
        subparser.set_defaults(action=action)
        subparser.add_argument("project", help="its name or number")
    actions.choices["rename"].add_argument("new", help="its new name")
    actions.choices["archive"].add_argument("--undo", action="store_true", help="take it out of the archive")
    add_yes(actions.choices["delete"])
    for option in ("--add", "--remove"):
        actions.choices["owners"].add_argument(
            option, action="append", default=[], metavar="ACCOUNT", help="may repeat"
        )


def _rename(args: argparse.Namespace) -> None:
    print(rename_project(find_project(args.project), args.new))


def _archive(args: argparse.Namespace) -> None:
    print(set_archived(find_project(args.project), not args.undo))


def _delete(args: argparse.Namespace) -> None:
    project = find_project(args.project, beyond_doubt=True)
    confirm(args, describe_deletion(project))
    print(delete_project(project))


def _owners(args: argparse.Namespace) -> None:
    print(change_owners(find_project(args.project), args.add, args.remove))
