"""List and correct what linkers draw on: the stored register's files and terms, and the installed knowledge bases."""

import argparse
from pathlib import Path

from annotator.commands.confirmation import add_yes, confirm
from annotator.corpus import register_corrections as corrections
from annotator.corpus.kb_files import file_digest
from annotator.corpus.knowledge_bases import describe_removal, install_knowledge_base, remove_knowledge_base
from annotator.corpus.models import RegisterFile
from annotator.corpus.registers import find_file, remove_register, replace_register, term_key, whole_register
from annotator.corpus.systems import knowledge_bases
from linkers.errors import UserError
from linkers.readers.registers.term_table import COLUMNS
from linkers.register.term import Term
from linkers.wording import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(action=_list)
    actions = parser.add_subparsers(metavar="ACTION")
    for name, action, summary, argument in (
        ("list", _list, "the register files and knowledge bases (the default)", ""),
        ("terms", _terms, "someone's terms with their keys, by name or URI", "who"),
        ("add-term", _add_term, "add a term, of a new person or a known URI", ""),
        ("correct-term", _correct_term, "change fields of a term", "key"),
        ("remove-term", _remove_term, "take a term out of the register", "key"),
        ("replace-register", _replace_register, "let another file take a register file's place", "id"),
        ("remove-register", _remove_register, "delete a register file or a correction", "id"),
        ("add-kb", _add_kb, "install a copy of a knowledge base", "file"),
        ("remove-kb", _remove_kb, "remove an installed knowledge base", "name"),
    ):
        subparser = actions.add_parser(name, help=summary)
        subparser.set_defaults(action=action)
        if argument:
            subparser.add_argument(argument, type={"id": int, "file": Path}.get(argument, str))
        if name.startswith("remove"):
            add_yes(subparser)
        for column in COLUMNS if action in (_add_term, _correct_term) else ():
            subparser.add_argument(f"--{column.replace('_', '-')}", help="as in a register CSV")
    actions.choices["replace-register"].add_argument("--by", type=int, metavar="ID", help="without it, it is put back")
    actions.choices["add-kb"].add_argument("--name", default="", help="by default that of the file")
    actions.choices["add-kb"].add_argument("--replace", action="store_true", help="one that has this name")


def _list(args: argparse.Namespace) -> None:
    for file in RegisterFile.objects.filter(load__is_undone=False).order_by("pk"):
        replaced = f" (replaced by {file.replaced_by_id})" if file.replaced_by_id else ""
        print(f"Register file {file.pk}: {file.name}{replaced}")
    for kb in knowledge_bases():
        print(f"Knowledge base {kb.path.stem} ({kb.language}): SHA-256 {file_digest(kb.path)}")


def _terms(args: argparse.Namespace) -> None:
    register = whole_register()
    if not (records := list(filter(None, [register.record(args.who)])) or register.find(args.who, None)):
        raise UserError(f"The register has nobody called {args.who!r}.")
    for term in corrections.terms_of(*(record.entity.uri for record in records)):
        print(_line(term))


def _add_term(args: argparse.Namespace) -> None:
    print(_line(corrections.add_term(_cells(args), None)))


def _correct_term(args: argparse.Namespace) -> None:
    print(_line(corrections.correct_term(args.key, _cells(args), None)))


def _remove_term(args: argparse.Namespace) -> None:
    confirm(args, f"This takes a term out of the register:\n{_line(corrections.find_term(args.key))}")
    corrections.withdraw_term(args.key, None)


def _replace_register(args: argparse.Namespace) -> None:
    print(replace_register(find_file(args.id), None if args.by is None else find_file(args.by)))


def _remove_register(args: argparse.Namespace) -> None:
    file = find_file(args.id)
    confirm(args, f"This deletes {file.name}, with its {counted(file.terms.count(), 'term')}.")
    remove_register(file.pk)


def _add_kb(args: argparse.Namespace) -> None:
    print(install_knowledge_base(args.name, args.file, replace=args.replace))


def _remove_kb(args: argparse.Namespace) -> None:
    confirm(args, describe_removal(args.name))
    remove_knowledge_base(args.name)


def _cells(args: argparse.Namespace) -> dict[str, str]:
    return {column: value for column in COLUMNS if (value := getattr(args, column)) is not None}


def _line(term: Term) -> str:
    return "\t".join([term_key(term), *corrections.cells_of(term).values()])
