"""The arguments of every command that reads proceedings."""

import argparse
from collections.abc import Callable
from pathlib import Path

from linkers.readers.files.code_pages import require_code_page
from linkers.readers.files.dates import require_day
from linkers.readers.languages import require_language
from linkers.readers.questions import DebateDefaults, read_column_answer


def add_source_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file, or a folder of files")
    unstated = "for debates that do not state theirs"
    parser.add_argument(
        "--language", type=argument_type(require_language), default="", metavar="L", help=f"{unstated}, such as nl"
    )
    parser.add_argument("--date", type=argument_type(require_day), metavar="D", help=f"{unstated}: YYYY-MM-DD")
    order = parser.add_mutually_exclusive_group()
    order.add_argument("--day-first", action="store_const", const=True, help="03/04/2012 is 3 April")
    order.add_argument("--month-first", dest="day_first", action="store_const", const=False, help="it is 4 March")
    parser.add_argument(
        "--column",
        action="append",
        default=[],
        type=argument_type(read_column_answer),
        metavar="HEADER=MEANING",
        help="what a table's column holds, such as Remarks=text or Born=ignore; may be repeated",
    )


def add_encoding_argument(parser: argparse.ArgumentParser) -> None:
    about = "the Windows code page of files that are not Unicode, such as cp1250"
    parser.add_argument("--encoding", type=argument_type(require_code_page), default="", metavar="PAGE", help=about)


def defaults_of(args: argparse.Namespace) -> DebateDefaults:
    return DebateDefaults(args.date, args.language, args.day_first, dict(args.column), args.encoding)


def argument_type(read: Callable[[str], object]) -> Callable[[str], object]:
    """Makes argparse print the message of the ValueError that `read` raises."""

    def convert(text: str) -> object:
        try:
            return read(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert
