"""This machine's cores or a Dask cluster, behind one `concurrent.futures.Executor`."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple

from linkers.errors import UserError

CONNECT_SECONDS = 10


class Workers(NamedTuple):
    executor: Executor
    size: Callable[[], int]  # a cluster grows and shrinks
    loss: str  # what it means when the executor breaks


def open_workers(cluster: str) -> AbstractContextManager[Workers]:
    """`cluster` is the address of a Dask scheduler, or empty for this machine."""
    return _cluster(cluster) if cluster else _processes()


@contextmanager
def _processes() -> Iterator[Workers]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # Not forked, or each would inherit the parent's locks and its connection to the database.
    pool = ProcessPoolExecutor(cores, multiprocessing.get_context("spawn"), initializer=_serve_parent)
    try:
        yield Workers(pool, lambda: cores, "A linking process was killed, perhaps for lack of memory.")
    finally:
        pool.shutdown(cancel_futures=True)


def _serve_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to answer
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # every core has a process already
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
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
