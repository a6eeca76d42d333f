"""Set an installation up from a backup, in a new TELLERS_HOME, and in an empty database if DATABASE_URL names one."""

import argparse
from pathlib import Path

from annotator.commands.main import tell
from annotator.site.backups import restore_backup
from annotator.site.home import HOME


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a file that `tellers backup` wrote")


def run(args: argparse.Namespace) -> None:
    restore_backup(args.file)

    from annotator.corpus.kb_files import without_copy  # Django is set up only now

    for kb in without_copy():
        tell(f"The backup lacks a knowledge base that is in use. Put a copy at {kb}.")
    print(f"Restored into {HOME}. Start it with `tellers serve`.")
