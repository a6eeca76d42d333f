"""Links many debates: in this process if that takes little time, and otherwise on all cores or on a Dask cluster."""

import pickle
import threading
import time
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, wait
from dataclasses import dataclass, replace
from typing import TypeVar

from linkers.combined_linker import CombinedLinker, SavedCombination
from linkers.debate import Debate
from linkers.errors import UserError
from linkers.links import Link
from linkers.parallel.executors import Workers, open_workers
from linkers.systems import SYSTEMS, Linker, Resources, System, in_order, needs_single_process

TRIAL_SECONDS = 0.5  # of linking in this process, to measure the speed
START_SECONDS = 2  # what starting processes costs, besides building a linker in each
BATCH_SECONDS = 0.5  # long enough to outweigh the cost of sending a batch, and short enough to stop soon
BATCH_WORDS = 100_000
CHECK_SECONDS = 0.5

Key = TypeVar("Key")
DebateLinks = list[list[Link]]  # of each speech of a debate

_worker = threading.local()  # a Dask worker has several threads, and each needs its own linker


@dataclass(frozen=True)
class LinkerSpec:
    """All that it takes to build the same linker in another process."""

    systems: tuple[System, ...]  # in order of preference
    resources: Resources
    combination: SavedCombination | None = None  # it then decides among the systems, in place of their order

    def build(self) -> Linker:
        for system in self.systems:
            if not system.is_plug_in and SYSTEMS.get(system.name) != system:
                raise UserError(f"A worker has another version of {system.name}. Install the same Tellers on each.")
        linkers = [system.build(self.resources) for system in self.systems]
        return CombinedLinker(self.combination, linkers) if self.combination else in_order(linkers)


def link_all(
    spec: LinkerSpec,
    debates: Iterable[tuple[Key, Debate]],
    words: int,
    *,
    spread: bool = True,
    cluster: str = "",
    check: Callable[[], None] = lambda: None,
) -> Generator[tuple[Key, DebateLinks], None, None]:
    """Each debate's links under its key, as they get ready. Only a few debates are in memory at a time.

    `words` is their total, and `cluster` the address of a Dask scheduler. The first debates are linked here, which
    shows whether the rest is worth spreading. `check` is called often, also while waiting, and stops all by raising.
    """
    debates, began = iter(debates), time.monotonic()
    linker = spec.build()
    spread = spread and not needs_single_process(linker)
    build_seconds, trial_seconds, trial_words = time.monotonic() - began, 0.0, 0
    for number, (key, debate) in enumerate(debates):
        began = time.monotonic()
        links = linker.link(debate)
        seconds, size = time.monotonic() - began, _word_count(debate)
        yield key, links
        check()
        words -= size
        if not number:  # the first debate also loads the models
            build_seconds += seconds
            continue
        trial_seconds, trial_words = trial_seconds + seconds, trial_words + size
        if spread and trial_words and trial_seconds > TRIAL_SECONDS:
            words_per_second = trial_words / trial_seconds
            if _pays(words / words_per_second, build_seconds):
                batches = _batches(debates, min(BATCH_WORDS, words_per_second * BATCH_SECONDS))
                with open_workers(cluster) as workers:
                    yield from _spread(spec, batches, workers, check)


def _pays(seconds_left: float, build_seconds: float) -> bool:
    """Whether starting workers saves time, given that two processes save at most half of it."""
    return seconds_left / 2 > START_SECONDS + build_seconds


def _spread(
    spec: LinkerSpec, batches: Iterator[dict[Key, Debate]], workers: Workers, check: Callable[[], None]
) -> Iterator[tuple[Key, DebateLinks]]:
    # The spec is sent with every batch, so a worker that joins late or restarts needs nothing else.
    packed = zlib.compress(pickle.dumps(replace(spec, resources=replace(spec.resources, tell=_keep_message))), 1)
    pending: dict[Future[bytes], list[Key]] = {}
    try:
        while True:
            count = workers.size()
            if not count:
                spec.resources.tell("The Dask cluster has no workers. Linking goes on when one joins.")
            while len(pending) < 2 * max(count, 1) and (batch := next(batches, None)):
                pending[workers.executor.submit(_link_batch, packed, pickle.dumps([*batch.values()]))] = list(batch)
            if not pending:
                return
            for future in wait(pending, CHECK_SECONDS if count else 4 * CHECK_SECONDS, FIRST_COMPLETED).done:
                links, messages = pickle.loads(future.result())
                for message in messages:
                    spec.resources.tell(message)
                yield from zip(pending.pop(future), links, strict=True)
            check()
    except (BrokenExecutor, CancelledError) as error:
        raise UserError(f"{workers.failure} What was linked is kept, so resume the run.") from error


def _batches(debates: Iterable[tuple[Key, Debate]], words: float) -> Iterator[dict[Key, Debate]]:
    batch: dict[Key, Debate] = {}
    size = 0
    for key, debate in debates:
        batch[key] = debate
        size += _word_count(debate)
        if size >= words:
            yield batch
            batch, size = {}, 0
    if batch:
        yield batch


def _word_count(debate: Debate) -> int:
    """An estimate, which is much faster than splitting the text."""
    return sum(speech.text.count(" ") + speech.text.count("\n") + 1 for speech in debate.speeches)


def _link_batch(spec: bytes, debates: bytes) -> bytes:
    """Runs in a worker. Bytes go in and out, or Dask would search each debate and link for tasks."""
    _worker.messages = []
    if getattr(_worker, "spec", None) != spec:
        _worker.linker = pickle.loads(zlib.decompress(spec)).build()
        _worker.spec = spec
    return pickle.dumps(([_worker.linker.link(debate) for debate in pickle.loads(debates)], _worker.messages))


def _keep_message(message: str) -> None:
    _worker.messages.append(message)
