"""The arguments of every command that reads proceedings."""

import argparse
from collections.abc import Callable
from pathlib import Path

from linkers.readers.files.dates import require_day
from linkers.readers.languages import require_language


def add_source_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file, or a folder of files")
    unstated = "for debates that do not state theirs"
    parser.add_argument(
        "--language", type=argument_type(require_language), default="", metavar="L", help=f"{unstated}, such as nl"
    )
    parser.add_argument("--date", type=argument_type(require_day), metavar="D", help=f"{unstated}: YYYY-MM-DD")


def argument_type(read: Callable[[str], object]) -> Callable[[str], object]:
    """Makes argparse print the message of the ValueError that `read` raises."""

    def convert(text: str) -> object:
        try:
            return read(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert
