"""Work through the background jobs. `tellers serve` starts a worker by itself; another WSGI server needs this."""

import argparse
import os
import threading
from pathlib import Path

from filelock import FileLock

from annotator.jobs.worker import Worker
from annotator.site.home import HOME


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--until-input-closes", action="store_true", help="stop at once when standard input closes")


def run(args: argparse.Namespace) -> None:
    if args.until_input_closes:
        threading.Thread(target=_stop_when_closed, args=[_take_input()], daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)  # annotators' saves go before linking
    with FileLock(HOME / "worker.lock"):
        Worker().run()


def _take_input() -> int:
    """Move standard input to a private descriptor, which no new process inherits.

    On Windows, loading NumPy hangs while a thread reads a pipe that is standard input (numpy/numpy#24290).
    """
    private = os.dup(0)
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return private


def _stop_when_closed(descriptor: int) -> None:
    while os.read(descriptor, 1):
        pass
    os._exit(0)
