"""Links many debates: in this process if that is soon done, and otherwise on all cores or on a Dask cluster."""

import pickle
import threading
import time
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, wait
from dataclasses import dataclass, replace
from typing import TypeVar

from linkers.debate import Debate, count_words
from linkers.errors import UserError
from linkers.executors import Workers, open_workers
from linkers.links import Link
from linkers.systems import SYSTEMS, Linker, Resources, System, in_order

START_SECONDS = 2  # what starting processes costs, besides building a linker in each
BATCH_SECONDS = 0.5  # long enough to be worth the post, and short enough to stop soon
BATCH_WORDS = 100_000
CHECK_SECONDS = 0.5

Key = TypeVar("Key")
Links = list[list[Link]]  # of each speech of a debate

_worker = threading.local()  # a Dask worker has several threads, and a linker serves one


@dataclass(frozen=True)
class Recipe:
    """All that it takes to build the same linker in another process."""

    systems: tuple[System, ...]  # in order of preference
    resources: Resources

    def build(self) -> Linker:
        for system in self.systems:
            if not system.is_plug_in and SYSTEMS.get(system.name) != system:
                raise UserError(f"A worker has another version of {system.name}. Install the same Tellers on each.")
        return in_order([system.build(self.resources) for system in self.systems])


class Pace:
    """Words a second, counted from the first debate's end, since that one also loads the models."""

    SETTLED_SECONDS = 0.5

    def __init__(self) -> None:
        self.words, self.seconds = 0, 0.0
        self.first: float | None = None

    def add(self, words: int) -> None:
        if self.first is None:
            self.first = time.monotonic()
        else:
            self.words += words
            self.seconds = time.monotonic() - self.first

    def seconds_for(self, words: int) -> float | None:
        return words * self.seconds / self.words if self.words and self.seconds > self.SETTLED_SECONDS else None


def link_all(
    recipe: Recipe,
    debates: Iterable[tuple[Key, Debate]],
    words: int,
    *,
    spread: bool = True,
    cluster: str = "",
    check: Callable[[], None] = lambda: None,
) -> Generator[tuple[Key, Links], None, None]:
    """Each debate's links under its key, as they get ready. Only a few debates are in memory at a time.

    `words` is their total, and `cluster` the address of a Dask scheduler. The first debates are linked here, which
    shows whether the rest is worth spreading. `check` is called often, also while waiting, and stops all by raising.
    """
    debates, pace, began = iter(debates), Pace(), time.monotonic()
    linker = recipe.build()
    for key, debate in debates:
        yield key, linker.link(debate)
        check()
        pace.add(size := _words(debate))
        words -= size
        if spread and pace.first and (seconds := pace.seconds_for(words)) and _pays(seconds, pace.first - began):
            batch_words = min(BATCH_WORDS, BATCH_SECONDS * words / seconds)
            with open_workers(cluster) as workers:
                yield from _spread(recipe, _batches(debates, batch_words), workers, check)


def _pays(seconds_left: float, building_seconds: float) -> bool:
    """Two processes save half of the time at best."""
    return seconds_left / 2 > START_SECONDS + building_seconds


def _spread(
    recipe: Recipe, batches: Iterator[dict[Key, Debate]], workers: Workers, check: Callable[[], None]
) -> Iterator[tuple[Key, Links]]:
    # It goes with every batch, so a worker that joins late or starts again needs nothing else.
    packed = zlib.compress(pickle.dumps(replace(recipe, resources=replace(recipe.resources, tell=_pass_on))), 1)
    pending: dict[Future[bytes], list[Key]] = {}
    try:
        while True:
            count = workers.count()
            if not count:
                recipe.resources.tell("The Dask cluster has no workers. Linking goes on when one joins.")
            while len(pending) < 2 * max(count, 1) and (batch := next(batches, None)):
                pending[workers.executor.submit(_link_batch, packed, pickle.dumps([*batch.values()]))] = list(batch)
            if not pending:
                return
            for future in wait(pending, CHECK_SECONDS if count else 4 * CHECK_SECONDS, FIRST_COMPLETED).done:
                links, news = pickle.loads(future.result())
                for message in news:
                    recipe.resources.tell(message)
                yield from zip(pending.pop(future), links, strict=True)
            check()
    except (BrokenExecutor, CancelledError) as error:
        raise UserError(f"{workers.loss} What was linked is kept, so resume the run.") from error


def _batches(debates: Iterable[tuple[Key, Debate]], words: float) -> Iterator[dict[Key, Debate]]:
    batch: dict[Key, Debate] = {}
    size = 0
    for key, debate in debates:
        batch[key] = debate
        size += _words(debate)
        if size >= words:
            yield batch
            batch, size = {}, 0
    if batch:
        yield batch


def _words(debate: Debate) -> int:
    return sum(count_words(speech.text) for speech in debate.speeches)


def _link_batch(recipe: bytes, debates: bytes) -> bytes:
    """Runs in a worker. Bytes go in and out, or Dask would search each debate and link for tasks."""
    _worker.news = []
    if getattr(_worker, "recipe", None) != recipe:
        _worker.linker = pickle.loads(zlib.decompress(recipe)).build()
        _worker.recipe = recipe
    return pickle.dumps(([_worker.linker.link(debate) for debate in pickle.loads(debates)], _worker.news))


def _pass_on(message: str) -> None:
    _worker.news.append(message)
