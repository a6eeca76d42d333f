"""This machine's cores or a Dask cluster, behind one `concurrent.futures.Executor`."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from itertools import chain, islice
from typing import NamedTuple, TypeVar

from linkers.errors import UserError
from linkers.file_system import IS_WINDOWS

CONNECT_SECONDS = 10
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

Input = TypeVar("Input")
Output = TypeVar("Output")


class Workers(NamedTuple):
    executor: Executor
    size: Callable[[], int]  # a cluster grows and shrinks
    failure: str  # what to tell the user when the executor breaks


def open_workers(cluster: str) -> AbstractContextManager[Workers]:
    """`cluster` is the address of a Dask scheduler, or empty for this machine."""
    return _cluster(cluster) if cluster else _processes(CORES)


def map_on_cores(work: Callable[[Input], Output], inputs: Iterable[Input], processes: int) -> Iterator[Output]:
    """Like `map`, with few inputs in memory at once. One or two inputs are not worth starting processes for."""
    inputs = iter(inputs)
    first = list(islice(inputs, 3))
    if len(first) < 3:
        yield from map(work, first)
        return
    running: deque[Future[Output]] = deque()
    with _processes(processes) as workers:
        try:
            for each in chain(first, inputs):
                running.append(workers.executor.submit(work, each))
                if len(running) > 2 * processes:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        except BrokenExecutor:
            raise UserError(workers.failure) from None


@contextmanager
def _processes(count: int) -> Iterator[Workers]:
    count = min(count, 61) if IS_WINDOWS else count  # Python refuses more there
    # Spawned, since a forked process would inherit the parent's locks and its connection to the database.
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), initializer=_set_up_process)
    try:
        yield Workers(pool, lambda: count, "A worker process was killed, perhaps for lack of memory.")
    finally:
        pool.shutdown(cancel_futures=True)


def _set_up_process() -> None:
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # every core has a process already
    follow_parent()


def follow_parent() -> None:
    """Make this process end with its parent, and leave Ctrl+C to that."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise UserError('A Dask cluster needs the extra `dask`: pip install "tellers[dask]".') from error
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise UserError(f"No Dask scheduler answers at {address}: {error}") from error

    def size() -> int:
        try:
            if client.status == "running":
                return sum(client.nthreads().values())  # type: ignore[no-untyped-call]
        except OSError as error:
            raise BrokenExecutor from error
        raise BrokenExecutor

    with client:
        try:
            executor = client.get_executor(pure=False)  # type: ignore[no-untyped-call]
            yield Workers(executor, size, f"The Dask scheduler at {address} went away.")
        except KilledWorker as error:
            raise UserError("Several Dask workers died on the same debates, perhaps for lack of memory.") from error
