"""Work through the background jobs. `tellers serve` starts a worker by itself; another WSGI server needs this."""

import argparse
import os
import sys
import threading

from django.core.management import call_command
from django_tasks import TaskResultStatus
from django_tasks_db.models import DBTaskResult
from filelock import FileLock

from annotator.site.home import HOME


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--until-input-closes", action="store_true", help="stop at once when standard input closes")


def run(args: argparse.Namespace) -> None:
    if args.until_input_closes:
        threading.Thread(target=_stop_with_input, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)  # annotators' saves go before linking
    # One worker at a time, so a task that is marked as running was left by one that died. Every task can resume.
    with FileLock(HOME / "worker.lock"):
        DBTaskResult.objects.running().update(status=TaskResultStatus.READY)
        call_command("db_worker", interval=0.25, startup_delay=False, verbosity=0, skip_checks=True)


def _stop_with_input() -> None:
    while os.read(sys.stdin.fileno(), 1):
        pass
    os._exit(0)
