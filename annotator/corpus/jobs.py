"""How a job starts, reports and ends, whether the worker does it or a command."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django_tasks_db.models import DBTaskResult

from annotator.corpus.models import Job
from linkers.errors import UserError

Tell = Callable[[str], None]

logger = logging.getLogger(__name__)


class Unfinished(Exception):
    """The job stops with work left, and waits to be taken up again."""


def silent(message: str) -> None:
    """For a job that nobody watches from a terminal."""


def record(job: Job, **fields: object) -> None:
    """Write only these fields, since another process may be at work on the same job."""
    for name, value in fields.items():
        setattr(job, name, value)
    job.save(update_fields=list(fields))


def others_are_waiting() -> bool:
    """There is one worker, so a long job asks this now and then, and makes way."""
    return DBTaskResult.objects.ready().exists()


@contextmanager
def performing(job: Job) -> Iterator[None]:
    """The job runs inside. Whatever goes wrong there becomes its message, and is not raised."""
    try:
        _move_on(job, status=Job.Status.RUNNING, message="")
        yield
    except Unfinished:
        _move_on(job, status=Job.Status.WAITING)
    except KeyboardInterrupt:
        _move_on(job, status=Job.Status.FAILED, message="Interrupted. What was done is kept.")
        raise
    except (UserError, OSError) as error:
        _move_on(job, status=Job.Status.FAILED, message=str(error))
    except Exception as error:
        logger.exception("%s %s failed", type(job).__name__, job.pk)
        _move_on(job, status=Job.Status.FAILED, message=f"Unexpected {type(error).__name__}: {error}")
    else:
        _move_on(job, status=Job.Status.FINISHED)


def _move_on(job: Job, **fields: str) -> None:
    """A job that was cancelled meanwhile stays so."""
    if type(job)._default_manager.filter(pk=job.pk).exclude(status=Job.Status.CANCELLED).update(**fields):
        vars(job).update(fields)
    else:
        job.status = Job.Status.CANCELLED
