"""List the stored debates and the loads, remove a debate, or undo a load."""

import argparse

from annotator.commands.confirmation import add_yes, confirm
from annotator.corpus.debates import search_debates
from annotator.corpus.models import Debate, Load
from annotator.rounds.corpus_removal import describe_removal, describe_undoing, remove_debate, undo_load
from linkers.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    debates = actions.add_parser("debates", help="list the debates with their ids, the latest first")
    debates.set_defaults(action=_debates)
    debates.add_argument("words", nargs="*", help="of a title, a speaker, a file or a date")
    actions.add_parser("loads", help="list the loads with their numbers").set_defaults(action=_loads)
    remove = actions.add_parser("remove", help="remove a debate, in all its versions")
    remove.set_defaults(action=_remove)
    remove.add_argument("id", help="the debate's")
    undo = actions.add_parser("undo", help="remove what a load added, and bring back what it replaced")
    undo.set_defaults(action=_undo)
    undo.add_argument("number", type=int, help="the load's")
    add_yes(remove)
    add_yes(undo)


def _debates(args: argparse.Namespace) -> None:
    for debate in search_debates(" ".join(args.words)).iterator():
        print(debate.key, debate.date, debate.words, debate.title, sep="\t")


def _loads(args: argparse.Namespace) -> None:
    for load in Load.objects.order_by("pk"):
        print(load.pk, load.created.date(), load.name, load.message or load.status, sep="\t")


def _remove(args: argparse.Namespace) -> None:
    if not (debate := Debate.objects.filter(key=args.id).order_by("is_current", "pk").last()):
        raise UserError(f"No debate has the id {args.id!r}. `tellers corpus debates` lists them.")
    confirm(args, describe_removal(debate))
    print(remove_debate(debate))


def _undo(args: argparse.Namespace) -> None:
    if not (load := Load.objects.filter(pk=args.number).first()):
        raise UserError(f"There is no load {args.number}. `tellers corpus loads` lists them.")
    confirm(args, describe_undoing(load))
    print(undo_load(load))
