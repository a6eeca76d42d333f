"""How a job starts, reports and ends, whether the worker does it or a command."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django_tasks_db.models import DBTaskResult

from annotator.corpus.models import Job
from linkers.errors import UserError

logger = logging.getLogger(__name__)


class Unfinished(Exception):
    """The job stops with work left, and waits to be resumed."""


def silent(message: str) -> None:
    """Discard a progress message."""


def record(job: Job, **fields: object) -> None:
    """Write only these fields, since another process may be at work on the same job."""
    for name, value in fields.items():
        setattr(job, name, value)
    job.save(update_fields=list(fields))


def others_are_waiting() -> bool:
    """There is one worker, so a long job checks this now and then, and pauses for the others."""
    return DBTaskResult.objects.ready().exists()


@contextmanager
def performing(job: Job) -> Iterator[None]:
    """Track a job's status around its work. An error is stored as its message, and is not raised."""
    try:
        _set_status(job, status=Job.Status.RUNNING, message="")
        yield
    except Unfinished:
        _set_status(job, status=Job.Status.WAITING)
    except KeyboardInterrupt:
        _set_status(job, status=Job.Status.FAILED, message="Interrupted. What was done is kept.")
        raise
    except (UserError, OSError) as error:
        _set_status(job, status=Job.Status.FAILED, message=str(error))
    except Exception as error:
        logger.exception("%s %s failed", type(job).__name__, job.pk)
        _set_status(job, status=Job.Status.FAILED, message=f"Unexpected {type(error).__name__}: {error}")
    else:
        _set_status(job, status=Job.Status.FINISHED)


def _set_status(job: Job, **fields: str) -> None:
    """Update the job, unless it was cancelled meanwhile."""
    if type(job)._default_manager.filter(pk=job.pk).exclude(status=Job.Status.CANCELLED).update(**fields):
        vars(job).update(fields)
    else:
        job.status = Job.Status.CANCELLED
