"""Store proceedings and registers. What is stored already is left as it is."""

import argparse

from annotator.commands.main import tell
from annotator.commands.source_options import add_source_arguments, defaults_of
from annotator.corpus.loading import NewLoad, perform_load, prepare_load
from annotator.corpus.models import Load, LoadedFile
from linkers.errors import UserError

add_arguments = add_source_arguments


def run(args: argparse.Namespace) -> int:
    load = prepare_load(NewLoad(list(map(str, args.paths)), [], defaults_of(args)))
    perform_load(load, tell)
    if load.status != Load.Status.FINISHED:
        raise UserError(load.message or f"The load was {load.status}. Repeat the command to finish it.")
    print(load.message)
    return int(load.files.filter(outcome__in=LoadedFile.NOT_READ).exists())
