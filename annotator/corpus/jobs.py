"""How a job starts, reports, is cancelled and ends, whether the worker does it or a command.

A process holds a job's file lock while it works on it. The system frees that lock however the process ends, so a
running job whose lock is free was killed.
"""

import logging
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import Error, OperationalError, connection
from django.db.models import QuerySet
from filelock import BaseFileLock, FileLock, Timeout

from annotator.corpus.models import Job
from annotator.site.home import HOME
from linkers.errors import UserError

logger = logging.getLogger(__name__)

ACTIVE = (Job.Status.WAITING, Job.Status.RUNNING)
HALTED = (Job.Status.FAILED, Job.Status.CANCELLED, Job.Status.STOPPED)  # these can be resumed
GRACE_SECONDS = 2  # for a cancelled job to stop by itself
CANCELLED_EXIT = 75


class Unfinished(Exception):
    """The job stops with work left."""


class _InHand(threading.local):
    def __init__(self) -> None:
        self.jobs: list[Job] = []  # a job, and then those that are part of it
        self.watched: list[Job] = []  # those that began, and that another connection can see


_in_hand = _InHand()


def silent(message: str) -> None:
    """Discard a progress message."""


def record(job: Job, **fields: object) -> None:
    """Write only these fields, since another process may change others. Work that was cancelled stops here."""
    vars(job).update(fields)
    _row(job).update(**fields)
    stop_if_cancelled()


def stop_if_cancelled() -> None:
    if any(map(_is_cancelled, _in_hand.jobs)):
        raise Unfinished


def cancel(job: Job) -> bool:
    """Stop a job and keep what it has done. False if it was not waiting or running."""
    was_active = _row(job).filter(status__in=ACTIVE).update(status=Job.Status.CANCELLED, message="")
    job.refresh_from_db(fields=["status", "message"])
    return bool(was_active)


def lock_of(job: Job) -> BaseFileLock:
    (folder := HOME / "locks").mkdir(exist_ok=True)
    return FileLock(folder / f"{job._meta.model_name}-{job.pk}.lock")


def mark_if_killed(job: Job, status: Job.Status) -> bool:
    """Give a job this status if it is listed as running and no process is at work on it."""
    with suppress(Timeout), lock_of(job).acquire(timeout=0):
        return bool(_row(job).filter(status=Job.Status.RUNNING).update(status=status, message=""))
    return False


@contextmanager
def performing(job: Job) -> Iterator[None]:
    """Track a job's status around its work, one process at a time. An error is stored as its message, not raised."""
    with lock_of(job):
        _in_hand.jobs.append(job)
        try:
            _set_status(job, status=Job.Status.RUNNING, message="")
            if job.status == Job.Status.RUNNING and not connection.in_atomic_block:
                _in_hand.watched.append(job)
            yield
        except Unfinished:
            _set_status(job, status=Job.Status.WAITING)
        except KeyboardInterrupt:
            _set_status(job, status=Job.Status.STOPPED, message="")
            raise
        except (UserError, OSError) as error:
            _set_status(job, status=Job.Status.FAILED, message=str(error))
        except OperationalError as error:
            _set_status(job, status=Job.Status.FAILED, message=describe_database_error(error))
        except Exception as error:
            if not _is_cancelled(job):  # or else its rows may have been deleted under it
                logger.exception("%s %s failed", type(job).__name__, job.pk)
            _set_status(job, status=Job.Status.FAILED, message=f"Unexpected {type(error).__name__}: {error}")
        else:
            _set_status(job, status=Job.Status.FINISHED)
        finally:
            _in_hand.jobs.pop()
            _in_hand.watched[:] = [each for each in _in_hand.watched if each is not job]


def describe_database_error(error: Error) -> str:
    """For a full disk, a lock that is held for too long, or a server that is down."""
    cause = str(error).strip().partition("\n")[0]
    advice = " Make room on its disk, and try again." if "disk" in cause.lower() or "space" in cause else ""
    return f"The database cannot be used: {cause.rstrip('.')}.{advice}"


@contextmanager
def exit_when_cancelled() -> Iterator[None]:
    """End this process if the calling thread stays in a cancelled job.

    Nothing else stops a wait for a silent service, or one long statement. Every job survives being killed.
    """
    is_over = threading.Event()
    threading.Thread(target=_watch, args=[_in_hand.watched, is_over], daemon=True).start()
    try:
        yield
    finally:
        is_over.set()


def _watch(jobs: list[Job], is_over: threading.Event) -> None:
    noticed: Job | None = None
    while not is_over.wait(GRACE_SECONDS if noticed else 0.5):
        with suppress(Error):
            earlier, noticed = noticed, next(filter(_is_cancelled, jobs.copy()), None)
            if noticed and noticed is earlier:
                print("tellers: The job was cancelled. What was done is kept.", file=sys.stderr, flush=True)
                os._exit(CANCELLED_EXIT)
        connection.close()


def _row(job: Job) -> QuerySet[Job]:
    return type(job)._default_manager.filter(pk=job.pk)


def _is_cancelled(job: Job) -> bool:
    """Deleting a job cancels it too."""
    return not _row(job).exclude(status=Job.Status.CANCELLED).exists()


def _set_status(job: Job, **fields: str) -> None:
    """Update the job, unless it was cancelled meanwhile."""
    if _row(job).exclude(status=Job.Status.CANCELLED).update(**fields):
        vars(job).update(fields)
    else:
        job.status = Job.Status.CANCELLED
