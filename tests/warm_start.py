"""Runs a `tellers` command without the cost of starting Python and importing its libraries.

Tellers reads its data folder and settings once in a process, so each command still gets a process of its own. That is
forked from one in which only the libraries are loaded.
"""

import multiprocessing
import os
import sys
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory

LIBRARIES = [
    __name__,
    "django.contrib.auth",
    "django.core.management",
    "django.db.migrations.executor",
    "django.db.models",
    "django.forms",
    "django.template.defaulttags",
    "django.views.generic",
    "httpx",
    "lxml.etree",
    "numpy",
    "psycopg",
    "pydantic.main",
    "spacy",
]
SECONDS = 300

if "forkserver" in multiprocessing.get_all_start_methods():
    _context = multiprocessing.get_context("forkserver")
    _context.set_forkserver_preload(LIBRARIES)
else:
    _context = multiprocessing.get_context("spawn")


def run_command(args, environment, cwd=None, before=None):
    """`before` is called in the command's process, and must be picklable."""
    args = [str(arg) for arg in args]
    with TemporaryDirectory() as folder:
        outputs = [Path(folder, name) for name in ("stdout", "stderr")]
        process = _context.Process(target=_run, args=(args, environment, cwd or Path.cwd(), outputs, before))
        process.start()
        try:
            process.join(SECONDS)
            assert not process.is_alive(), f"{args} did not end in {SECONDS} s"
        finally:
            process.kill()
        return CompletedProcess(args, process.exitcode, *(output.read_text(encoding="utf-8") for output in outputs))


def _run(args, environment, cwd, outputs, before):
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(cwd)
    for number, output in enumerate(outputs, 1):
        os.dup2(os.open(output, os.O_WRONLY | os.O_CREAT), number)

    from django.conf import settings
    from django.db import connections

    from annotator.commands.main import main

    if before:
        before()
    try:
        sys.exit(main(args))
    finally:
        if settings.configured:
            connections.close_all()  # as the end of a real process would
