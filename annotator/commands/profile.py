"""List, try, install and remove profiles, and report how well the linkers cover the stored debates."""

import argparse
from pathlib import Path

from annotator.commands.confirmation import add_yes, confirm
from annotator.corpus import profiles
from annotator.corpus.models import Run
from annotator.rounds.coverage import corpus_coverage, project_coverage, run_coverage
from annotator.rounds.projects import find_project
from linkers.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(action=_list)
    actions = parser.add_subparsers(metavar="ACTION")
    for name, action, summary, argument in (
        ("list", _list, "your own profiles and the shipped ones (the default)", ""),
        ("show", _show, "print a profile, to start your own from", "name"),
        ("coverage", _coverage, "report how well members are found in the corpus", ""),
        ("try", _try, "that report with and without a profile, which is not installed", "file"),
        ("add", _add, "install a copy of a profile", "file"),
        ("remove", _remove, "delete an installed profile", "name"),
    ):
        subparser = actions.add_parser(name, help=summary)
        subparser.set_defaults(action=action)
        if argument:
            subparser.add_argument(argument, type=Path if argument == "file" else str)
    stored = actions.choices["coverage"].add_mutually_exclusive_group()
    stored.add_argument("--project", metavar="NAME", help="report on this project's links")
    stored.add_argument("--run", type=int, metavar="ID", help="report on this run of the explorer")
    actions.choices["add"].add_argument("--name", default="", help="by default its parliament, or else its language")
    actions.choices["add"].add_argument("--replace", action="store_true", help="one that has this name")
    add_yes(actions.choices["remove"])


def _list(args: argparse.Namespace) -> None:
    for each in profiles.all_profiles():
        serves = f"unusable: {each.error}" if each.error else f"{each.parliament or 'any parliament'}, {each.language}"
        print(f"{each.name}\t{'shipped' if each.is_shipped else 'your own'}\t{serves}")


def _show(args: argparse.Namespace) -> None:
    print(profiles.profile_text(args.name).rstrip("\n"))


def _coverage(args: argparse.Namespace) -> None:
    if args.project:
        print(project_coverage(None, find_project(args.project)))
    elif args.run is None:
        print(corpus_coverage(None))
    elif run := Run.objects.filter(pk=args.run, is_corpus=True).first():
        print(run_coverage(None, run))
    else:
        raise UserError(f"The explorer has no run {args.run}.")


def _try(args: argparse.Namespace) -> None:
    print(corpus_coverage(None, _read(args.file)))


def _add(args: argparse.Namespace) -> None:
    print(profiles.install_profile(_read(args.file, args.name), replace=args.replace))


def _remove(args: argparse.Namespace) -> None:
    confirm(args, profiles.describe_removal(args.name))
    print(profiles.remove_profile(args.name))


def _read(path: Path, name: str = "") -> profiles.NewProfile:
    with path.open("rb") as file:
        return profiles.NewProfile.read(file, str(path), name)
