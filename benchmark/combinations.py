"""Preference orders of runs, worked out for all orders at once."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import permutations
from typing import NamedTuple

from linkers.errors import UserError

MAX_COMBINED_RUNS = 6  # 1,956 orders; one more run would make 13,699

Order = tuple[int, ...]  # the numbers of runs, the preferred one first
Place = tuple[int, int, int, bool]  # of a link: its start and end, its run, and whether it has an entity


def single_runs(runs: int) -> list[Order]:
    return [(run,) for run in range(runs)]


def every_order(runs: int) -> list[Order]:
    """Each run alone, then every order of two, of three, and so on."""
    if runs > MAX_COMBINED_RUNS:
        raise UserError(f"{runs} runs have too many preference orders to compare; choose at most {MAX_COMBINED_RUNS}.")
    return [order for length in range(1, runs + 1) for order in permutations(range(runs), length)]


class _Progress(NamedTuple):
    """Part of the way down an order, as bits."""

    admitted: int = 0  # links
    linked: int = 0  # offsets under admitted links that have an entity
    unlinked: int = 0  # offsets under the other admitted links


def kept_links(links: Sequence[Place], orders: Sequence[Order]) -> list[int]:
    """For each order, as bits, the links that `linkers.links.prefer` would keep. A run alone keeps all its links.

    An order's beginning must come before it in `orders`. Few orders differ in what they keep, so steps are shared.
    """
    by_run: defaultdict[int, list[tuple[int, int, bool]]] = defaultdict(list)
    for index, (start, end, run, has_entity) in enumerate(links):
        by_run[run].append((1 << index, (1 << end) - (1 << start), has_entity))

    @cache
    def ask(before: _Progress, run: int) -> tuple[_Progress, int]:
        admitted, linked, unlinked = before
        for link, offsets, has_entity in by_run[run]:
            if has_entity and not offsets & before.linked:
                admitted, linked = admitted | link, linked | offsets
            elif not offsets & (before.linked | before.unlinked):
                admitted, unlinked = admitted | link, unlinked | offsets
        overruled = sum(
            link for own in by_run.values() for link, offsets, has_entity in own if not has_entity and offsets & linked
        )
        return _Progress(admitted, linked, unlinked), admitted & ~overruled

    progress: dict[Order, _Progress] = {(): _Progress()}
    selections = []
    for order in orders:
        progress[order], kept = ask(progress[order[:-1]], order[-1])
        selections.append(kept if len(order) > 1 else progress[order].admitted)
    return selections
