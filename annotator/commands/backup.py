"""Write everything that users made to one zip file. People can go on annotating meanwhile."""

import argparse
from pathlib import Path

from annotator.commands.main import tell
from annotator.corpus.kb_files import without_copy
from annotator.site.backups import write_backup
from annotator.site.home import HOME
from linkers.errors import BadFile


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a new file, such as tellers-2027-01-31.zip")
    parser.add_argument("--no-knowledge-bases", action="store_true", help="leave them out; they can take gigabytes")


def run(args: argparse.Namespace) -> None:
    if args.file.exists():
        raise BadFile(args.file, "it exists already. Name a new file")
    if not args.file.parent.is_dir():
        raise BadFile(args.file.parent, "there is no such folder")
    write_backup(args.file, knowledge_bases=not args.no_knowledge_bases)
    for kb in without_copy(inside=HOME):
        tell(f"The knowledge base {kb} is outside the data folder or missing, so it is not in the backup.")
    print(f"Wrote {args.file} ({args.file.stat().st_size / 1e6:,.1f} MB). It holds the secret key, so keep it private.")
