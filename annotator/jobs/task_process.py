"""The inside of a worker's process. It starts without Django, so this module imports no model at its top."""

import logging
from contextlib import suppress
from typing import Any

import django

from linkers.parallel.executors import follow_parent

logger = logging.getLogger(__name__)


def do_tasks(pipe: Any) -> None:
    """Do each task whose id comes through the pipe, and say when it is over."""
    follow_parent()
    django.setup()

    from django.db import close_old_connections
    from django_tasks_db.models import DBTaskResult

    from annotator.corpus.jobs import exit_when_cancelled
    from linkers.generalist.kb.store import close_knowledge_bases

    with exit_when_cancelled(), suppress(EOFError, ConnectionError):  # the worker has gone
        while id := pipe.recv():
            close_old_connections()
            for row in DBTaskResult.objects.filter(pk=id):
                try:
                    row.set_successful(row.task.call(*row.args_kwargs["args"], **row.args_kwargs["kwargs"]))
                except Exception as error:
                    logger.exception("%s failed", row.task_path)
                    row.set_failed(error)
            close_knowledge_bases()
            pipe.send(id)
