"""Parses the command line, and imports only the module of the chosen command."""

import argparse
import glob
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from linkers.errors import UserError


class Command(NamedTuple):
    summary: str
    needs_database: bool = True
    reads_text: bool = False  # from files that a user saved, and so it takes --encoding


COMMANDS = {
    "serve": Command("start the server and its job worker"),
    "load": Command("store proceedings and registers", reads_text=True),
    "corpus": Command("list the debates and loads; remove a debate, or undo a load"),
    "register": Command("fetch a parliament's members from Wikidata", needs_database=False),
    "resource": Command("correct the stored register; add or remove a knowledge base", reads_text=True),
    "system": Command(
        "define a system: a service, a language model, a table of names or another tool's output", reads_text=True
    ),
    "profile": Command("try or install a parliament's profile; report how well members are found", reads_text=True),
    "project": Command("create a project, invite annotators, see progress", reads_text=True),
    "run": Command("run a project's systems and pool their links"),
    "entities": Command("answer a gold's questions of identity, and correct its identifiers", reads_text=True),
    "upload": Command("score your own linker's output in a project", reads_text=True),
    "release": Command("freeze a project's gold standard"),
    "export": Command("write a release's gold and runs to a folder"),
    "import": Command("take in a release or a public benchmark, for the dashboard", reads_text=True),
    "explore": Command("link the whole corpus, and write what the explorer shows"),
    "link": Command("link files, without a database", needs_database=False, reads_text=True),
    "score": Command("score runs against a gold standard, without a database", needs_database=False, reads_text=True),
    "convert": Command(
        "write gold or a run in another format, without a database", needs_database=False, reads_text=True
    ),
    "nif": Command("serve a system as a NIF web service, for GERBIL", needs_database=False, reads_text=True),
    "kb": Command("build a knowledge base, without a database", needs_database=False, reads_text=True),
    "account": Command("list the accounts, or reset a password"),
    "token": Command("make or revoke a token for the API"),
    "backup": Command("write a consistent copy of everything, also while people annotate"),
    "restore": Command("set an installation up from a backup", needs_database=False),
    "move": Command("move an installation from SQLite to PostgreSQL"),
    "jobs": Command("list unfinished jobs, and cancel or resume one"),
    "worker": Command("work through background jobs; `serve` starts one by itself"),
    "django": Command("run one of Django's own commands, such as `check`", needs_database=False),
}


def main(argv: Sequence[str] | None = None) -> int:
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.site.settings"
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows would write a pipe or a file in its code page, with CR LF
            stream.reconfigure(encoding="utf-8", errors=stream.errors, newline="\n")
    try:
        status = _dispatch(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except UserError as error:
        tell(f"tellers: {error.printed}")
        return 1
    except OSError as error:
        tell(f"tellers: {error.filename}: {error.strerror}" if error.filename else f"tellers: {error}")
        return 1
    except KeyboardInterrupt:
        return 130
    return status


def tell(message: str) -> None:
    """Progress and messages go to standard error, so that standard output holds only results."""
    print(message, file=sys.stderr, flush=True)


def _dispatch(argv: Sequence[str]) -> int:
    overview = argparse.ArgumentParser(
        prog="tellers",
        description="Build entity-linking benchmarks from debates.",
        epilog="\n".join(f"  {name:<10}{command.summary}" for name, command in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    overview.add_argument("command", choices=COMMANDS, metavar="COMMAND", help="one of those below; each takes --help")
    name = overview.parse_args(argv[:1] or ["--help"]).command
    if COMMANDS[name].needs_database:
        return _run_on_database(name, argv[1:])
    return _run(_parse(name, argv[1:]))


def _run_on_database(name: str, argv: Sequence[str]) -> int:
    import django
    from django.db import OperationalError

    django.setup()

    from annotator.corpus.jobs import describe_database_error, exit_when_cancelled
    from annotator.corpus.models import Run
    from annotator.site.database import open_database

    args = _parse(name, argv)  # first, so that --help and a typing error leave the database alone
    if garbled := [argument for argument in argv if argument.encode(errors="replace").decode() != argument]:
        raise UserError(f"{garbled[0]!r} is not UTF-8. Type it again, or rename the file if it is one.")
    try:
        open_database()
        if Run.objects.filter(status=Run.Status.RUNNING).exists():  # without a worker, nobody else sees a killed one
            from annotator.jobs.control import mark_stopped_jobs

            mark_stopped_jobs()
        with exit_when_cancelled():
            return _run(args)
    except OperationalError as error:
        raise UserError(describe_database_error(error)) from error


def _run(args: argparse.Namespace) -> int:
    if not getattr(args, "encoding", ""):
        return args.action(args) or 0
    from linkers.readers.files.text import saved_in

    with saved_in(args.encoding):
        return args.action(args) or 0


def _parse(name: str, argv: Sequence[str]) -> argparse.Namespace:
    module = import_module(f"annotator.commands.{name}")
    parser = argparse.ArgumentParser(prog=f"tellers {name}", description=module.__doc__)
    parser.set_defaults(action=getattr(module, "run", None))
    module.add_arguments(parser)
    if not COMMANDS[name].reads_text:
        return _expand_paths(parser.parse_args(argv))
    from annotator.commands.source_options import add_encoding_argument

    # It is taken out first, so that it may also follow a subcommand.
    anywhere = argparse.ArgumentParser(prog=parser.prog, add_help=False, allow_abbrev=False)
    add_encoding_argument(anywhere)
    add_encoding_argument(parser)
    found, others = anywhere.parse_known_args(argv)
    return _expand_paths(parser.parse_args(others, found))


def _expand_paths(args: argparse.Namespace) -> argparse.Namespace:
    """Expand ~ and wildcards, which the shells of Windows leave to the program."""
    for name, value in vars(args).items():
        if isinstance(value, Path):
            setattr(args, name, _from_home(value))
        elif isinstance(value, list) and all(isinstance(each, Path) for each in value):
            setattr(args, name, [path for each in value for path in _matches(_from_home(each))])
    return args


def _from_home(path: Path) -> Path:
    return path.expanduser() if path.parts[:1] == ("~",) else path


def _matches(path: Path) -> list[Path]:
    """Brackets are no wildcard, since they are common in file names. A pattern with no match stays as it is."""
    if os.path.lexists(path):
        return [path]
    return sorted(map(Path, glob.glob(str(path).replace("[", "[[]")))) or [path]  # noqa: PTH207
