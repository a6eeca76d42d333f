"""Links many debates: in this process if that is soon done, and otherwise on all cores or on a Dask cluster."""

import pickle
import threading
import time
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, wait
from dataclasses import dataclass, replace
from typing import TypeVar

from linkers.debate import Debate
from linkers.errors import UserError
from linkers.links import Link
from linkers.parallel.executors import Workers, open_workers
from linkers.systems import SYSTEMS, Linker, Resources, System, in_order

TRIAL_SECONDS = 0.5  # of linking here, before the pace is trusted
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
    debates, began = iter(debates), time.monotonic()
    linker = recipe.build()
    building, trial_seconds, trial_words = time.monotonic() - began, 0.0, 0
    for number, (key, debate) in enumerate(debates):
        began = time.monotonic()
        links = linker.link(debate)
        seconds, size = time.monotonic() - began, _words(debate)
        yield key, links
        check()
        words -= size
        if not number:  # the first debate also loads the models
            building += seconds
            continue
        trial_seconds, trial_words = trial_seconds + seconds, trial_words + size
        if spread and trial_words and trial_seconds > TRIAL_SECONDS:
            pace = trial_words / trial_seconds
            if _pays(words / pace, building):
                with open_workers(cluster) as workers:
                    yield from _spread(
                        recipe, _batches(debates, min(BATCH_WORDS, pace * BATCH_SECONDS)), workers, check
                    )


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
            count = workers.size()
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
    """Near enough, and far quicker than splitting them."""
    return sum(speech.text.count(" ") + speech.text.count("\n") + 1 for speech in debate.speeches)


def _link_batch(recipe: bytes, debates: bytes) -> bytes:
    """Runs in a worker. Bytes go in and out, or Dask would search each debate and link for tasks."""
    _worker.news = []
    if getattr(_worker, "recipe", None) != recipe:
        _worker.linker = pickle.loads(zlib.decompress(recipe)).build()
        _worker.recipe = recipe
    return pickle.dumps(([_worker.linker.link(debate) for debate in pickle.loads(debates)], _worker.news))


def _pass_on(message: str) -> None:
    _worker.news.append(message)
