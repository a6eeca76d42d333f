"""Run one of Django's own commands with Tellers' settings."""

import argparse

from django.core.management import execute_from_command_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="the command and its options")


def run(args: argparse.Namespace) -> None:
    execute_from_command_line(["tellers django", *args.arguments])
