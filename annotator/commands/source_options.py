"""The arguments that commands share: proceedings, and what they leave unstated; periods; a knowledge base."""

import argparse
import datetime
from collections.abc import Callable
from pathlib import Path

from linkers.readers.files.code_pages import require_code_page
from linkers.readers.files.dates import FIRST_DAY, LAST_DAY, day_comes_first, read_period, require_day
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


def first_day(text: str) -> datetime.date:
    """Of a year, a month or a day."""
    return read_period(text, day_comes_first([text]))[FIRST_DAY]


def last_day(text: str) -> datetime.date:
    return read_period(text, day_comes_first([text]))[LAST_DAY]


def path_or_empty(text: str) -> Path | str:
    """For a --kb that takes '' for no knowledge base, which `Path` would read as the working folder."""
    return text and Path(text)


def argument_type(read: Callable[[str], object]) -> Callable[[str], object]:
    """Makes argparse print the message of the ValueError that `read` raises."""

    def convert(text: str) -> object:
        try:
            return read(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert
