"""List the systems that projects can use, or define one: a service, a table of names or another tool's output."""

import argparse
import sys
from getpass import getpass
from pathlib import Path

from annotator.commands.main import tell
from annotator.corpus import definitions
from annotator.corpus.models import Definition
from annotator.corpus.systems import SystemChoice, available_systems, choose, knowledge_bases
from annotator.rounds.projects import find_project
from annotator.rounds.sending import describe_sending
from linkers.errors import UserError
from linkers.remote.llm_settings import read_prompt


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(action=_list)
    actions = parser.add_subparsers(metavar="ACTION")
    actions.add_parser("list", help="the systems and knowledge bases (the default)")

    add = actions.add_parser("add", help="define a system")
    add.set_defaults(action=_add)
    add.add_argument("name")
    source = add.add_mutually_exclusive_group(required=True)
    for kind in Definition.SERVICES:
        metavar = "URL?model=NAME" if kind == Definition.Kind.LLM else "URL"
        source.add_argument(f"--{kind}", metavar=metavar, help=f"{kind.label}; a run sends it the debates' text")
    source.add_argument("--dictionary", type=Path, metavar="TABLE", help="a table of names and their URIs")
    source.add_argument("--output", type=Path, metavar="FILE", help="another tool's links in the stored debates")
    source.add_argument("--plug-in", dest="plug-in", metavar="NAME?SETTING=VALUE", help="a plug-in with settings")

    change = actions.add_parser("change", help="give a system another address, file, settings, prompt or key")
    change.set_defaults(action=_change)
    change.add_argument("name")
    source = change.add_mutually_exclusive_group()
    source.add_argument("--address", metavar="URL")
    source.add_argument("--file", type=Path)
    source.add_argument("--plug-in", dest="address", metavar="NAME?SETTING=VALUE")
    for subparser in (add, change):
        subparser.add_argument("--prompt", type=Path, metavar="FILE", help="a language model's instructions")
        subparser.add_argument("--ask-key", action="store_true", help="read a language model's key from the input")

    prompt = actions.add_parser("prompt", help="print a language model's prompt")
    prompt.set_defaults(action=_prompt)
    prompt.add_argument("name")
    estimate = actions.add_parser("estimate", help="say how much a language model would be sent")
    estimate.set_defaults(action=_estimate)
    estimate.add_argument("name")
    estimate.add_argument("--project", help="its name or number (default: the whole corpus)")

    for word, action, summary in (
        ("try", lambda args: print(definitions.try_service(args.name)), "send a service one invented line"),
        ("forget", lambda args: definitions.forget_replies(args.name), "drop a service's cached replies"),
        ("remove", lambda args: definitions.remove_system(args.name), "stop using a system; its links stay"),
    ):
        by_name = actions.add_parser(word, help=summary)
        by_name.set_defaults(action=action)
        by_name.add_argument("name")


def _list(args: argparse.Namespace) -> None:
    systems = available_systems()
    width = max(len(system.name) for system in systems)
    for system in systems:
        print(_line(system, width))
    for kb in knowledge_bases():
        print(f"Knowledge base ({kb.language}): {kb.path}")


def _add(args: argparse.Namespace) -> None:
    kind = next(kind for kind in Definition.Kind if getattr(args, kind) is not None)
    defined = definitions.define_system(definitions.NewSystem(args.name, kind, getattr(args, kind), _options(args)))
    for warning in defined.warnings:
        tell(warning)
    print(_line(choose(defined.name)[0]))


def _change(args: argparse.Namespace) -> None:
    changed = definitions.change_system(args.name, args.file or args.address or "", _options(args))
    for message in (*changed.warnings, changed.message):
        tell(message)
    print(_line(choose(changed.name)[0]))


def _options(args: argparse.Namespace) -> dict[str, str]:
    options = {"prompt": read_prompt(args.prompt)} if args.prompt else {}
    if args.ask_key:
        options["key"] = (getpass("Key: ") if sys.stdin.isatty() else sys.stdin.readline()).strip()
    return options


def _prompt(args: argparse.Namespace) -> None:
    if not (settings := choose(args.name)[0].language_model):
        raise UserError(f"{args.name} is no language model.")
    print(settings.prompt)


def _estimate(args: argparse.Namespace) -> None:
    project = find_project(args.project) if args.project else None
    print(describe_sending(choose(args.name), project) or f"{args.name} is no language model.")


def _line(system: SystemChoice, width: int = 0) -> str:
    sends = f"; sends the text to {system.sends_to}" if system.sends_to else ""
    return f"{system.name:<{width}}  {system.summary}{sends}"
