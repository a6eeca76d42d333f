"""Hands queued tasks to processes: to one while they are quick, and to another for each that turns out slow."""

import logging
import multiprocessing
import time
from collections import Counter
from multiprocessing.connection import wait
from typing import Any, TypeAlias
from uuid import UUID

from django.db import close_old_connections
from django_tasks import TaskResultStatus
from django_tasks_db.models import DBTaskResult

from annotator.corpus.jobs import CANCELLED_EXIT
from annotator.corpus.tasks import load_files
from annotator.jobs.control import mark_stopped_jobs
from annotator.jobs.task_process import do_tasks

logger = logging.getLogger(__name__)

QueuedTask: TypeAlias = "DBTaskResult[Any, Any]"

MOST_PROCESSES = 8
SLOW_SECONDS = 2  # about what it costs to start a process and load a model in it
POLL_SECONDS = 0.25
MOST_CRASHES = 3  # of one task, which then stays stopped


class TaskProcess:
    """A process that does one task after another, and so keeps its models loaded."""

    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")  # a fork would share the connection to the database
        self.pipe, other_end = context.Pipe()
        self.process = context.Process(target=do_tasks, args=[other_end])
        self.process.start()
        other_end.close()
        self.task: QueuedTask | None = None
        self.since = 0.0

    def begin(self, task: QueuedTask) -> None:
        task.claim(str(self.process.pid))
        self.task, self.since = task, time.monotonic()
        self.pipe.send(task.pk)

    def end(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class Worker:
    """There must be only one at a time, so a task that is marked as running was left by one that died."""

    def __init__(self) -> None:
        self._processes: list[TaskProcess] = []
        self._crashes: Counter[UUID] = Counter()

    def run(self) -> None:
        DBTaskResult.objects.running().update(status=TaskResultStatus.READY)
        self._processes.append(TaskProcess())
        marked = 0.0
        try:
            while True:
                close_old_connections()
                if time.monotonic() - marked > 1:
                    mark_stopped_jobs()
                    marked = time.monotonic()
                self._hand_out()
                heard = wait([each.pipe for each in self._processes], POLL_SECONDS)
                for each in [each for each in self._processes if each.pipe in heard]:
                    self._hear(each)
        finally:
            for each in self._processes:
                each.end()

    def _hand_out(self) -> None:
        for task in DBTaskResult.objects.ready():
            if any(each.task and _must_follow(task, each.task) for each in self._processes):
                continue
            if not (free := self._free_process()):
                return
            free.begin(task)
        for spare in [each for each in self._processes if not each.task][1:]:
            self._end(spare)

    def _free_process(self) -> TaskProcess | None:
        if idle := next((each for each in self._processes if not each.task), None):
            return idle
        are_slow = all(time.monotonic() - each.since > SLOW_SECONDS for each in self._processes)
        if not are_slow or len(self._processes) >= MOST_PROCESSES:
            return None
        self._processes.append(TaskProcess())
        return self._processes[-1]

    def _hear(self, each: TaskProcess) -> None:
        """It has finished its task, or died."""
        try:
            each.pipe.recv()
        except (EOFError, OSError):
            self._end(each)
            if each.task:
                self._queue_again(each.task, has_crashed=each.process.exitcode != CANCELLED_EXIT)
        each.task = None

    def _queue_again(self, task: QueuedTask, *, has_crashed: bool) -> None:
        """Also after a cancellation, since the task may hold other jobs."""
        self._crashes[task.pk] += has_crashed
        if self._crashes[task.pk] < MOST_CRASHES:
            DBTaskResult.objects.running().filter(pk=task.pk).update(status=TaskResultStatus.READY)
        else:
            logger.error("The process of %s died %d times, perhaps for lack of memory.", task.task_path, MOST_CRASHES)
            task.set_failed(ChildProcessError())

    def _end(self, each: TaskProcess) -> None:
        each.end()
        self._processes.remove(each)


def _must_follow(task: QueuedTask, other: QueuedTask) -> bool:
    """The same work is not done twice at once. Loads keep their order, since a later file replaces an earlier one."""
    is_load = task.task_path == load_files.module_path
    return bool(task.task_path == other.task_path and (is_load or task.args_kwargs == other.args_kwargs))
