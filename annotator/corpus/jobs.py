"""How a job starts, reports and ends, whether the worker does it or a command."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from annotator.corpus.models import Job
from linkers.errors import UserError

Tell = Callable[[str], None]

logger = logging.getLogger(__name__)


def silent(message: str) -> None:
    """For a job that nobody watches from a terminal."""


def record(job: Job, **fields: object) -> None:
    """Write only these fields, since another process may be at work on the same job."""
    for name, value in fields.items():
        setattr(job, name, value)
    job.save(update_fields=list(fields))


@contextmanager
def performing(job: Job) -> Iterator[None]:
    """The job runs inside. Whatever goes wrong there becomes its message, and is not raised."""
    try:
        record(job, status=Job.Status.RUNNING, message="")
        yield
    except KeyboardInterrupt:
        record(job, status=Job.Status.FAILED, message="Interrupted. What was done is kept.")
        raise
    except (UserError, OSError) as error:
        record(job, status=Job.Status.FAILED, message=str(error))
    except Exception as error:
        logger.exception("%s %s failed", type(job).__name__, job.pk)
        record(job, status=Job.Status.FAILED, message=f"Unexpected {type(error).__name__}: {error}")
    else:
        record(job, status=Job.Status.FINISHED)
