"""The arguments of every command that reads proceedings."""

import argparse
import datetime
from pathlib import Path

from linkers.readers.files.dates import read_day
from linkers.readers.languages import language_code


def add_source_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file, or a folder of files")
    parser.add_argument(
        "--language", type=_language, default="", metavar="L", help="for debates that do not state theirs, such as nl"
    )
    parser.add_argument("--date", type=_day, metavar="D", help="for debates that do not state theirs: YYYY-MM-DD")


def _language(text: str) -> str:
    if text and not language_code(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a language code, such as nl or en")
    return language_code(text)


def _day(text: str) -> datetime.date:
    if day := read_day(text):
        return day
    raise argparse.ArgumentTypeError(f"{text!r} does not name one day for certain; write YYYY-MM-DD")
