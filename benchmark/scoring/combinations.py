"""Which links the votes and the best choice keep: "Combinations" in docs/measures.md.

The rule of a preference order is `linkers.links.prefer`, by which `tellers link` combines systems too.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from benchmark.measures import Measure
from benchmark.scoring.errors import Judgement
from benchmark.scoring.scored_links import ScoredLink

REFERENCES = ("plurality vote", "majority vote", "best choice per phrase")
LEARNED = "learned combination"  # one more reference, which benchmark.scoring.learned makes

Kept = tuple[int, ...]  # indexes of links, ascending


def votes(links: Sequence[ScoredLink], run_of: Sequence[int], runs: int) -> tuple[Kept, Kept]:
    """What a plurality of the `runs` keeps, and what a majority keeps.

    A link has the vote of each run that overlaps it with the same entity. Links are kept from the most votes down,
    NILs last, unless they overlap a kept one. A tie goes to the run with the lower number, which is the first by name.
    """
    offsets = [range(0) if link.abstains else range(link.start, link.end) for link in links]
    voters: defaultdict[object, set[int]] = defaultdict(set)  # by entity and offset
    for link, run, covered in zip(links, run_of, offsets, strict=True):
        for offset in covered:
            voters[link.entity, offset].add(run)
    counts = [
        len({run for offset in covered for run in voters[link.entity, offset]})
        for link, covered in zip(links, offsets, strict=True)
    ]

    def keep(candidates: Iterable[int]) -> Kept:
        kept, taken = [], set[int]()
        for index in candidates:
            if taken.isdisjoint(offsets[index]):
                kept.append(index)
                taken.update(offsets[index])
        return tuple(sorted(kept))

    ranked = sorted(range(len(links)), key=lambda index: (not links[index].entity, -counts[index], run_of[index]))
    return keep(ranked), keep(index for index in ranked if counts[index] > runs / 2)


def best_choice(
    phrases: Sequence[ScoredLink],
    links: Sequence[ScoredLink],
    measure: Measure,
    judge: Callable[[Kept], list[Judgement]],
) -> Kept:
    """The right links, and no other. Dropping a wrong link can expose another that it hid."""
    distinct = {phrase.gold_entities: phrase for phrase in phrases}.values()
    kept = tuple(n for n, link in enumerate(links) if not measure.needs_entity or any(map(link.names, distinct)))
    while wrong := {judgement.link for judgement in judge(kept)} - {None}:
        kept = tuple(index for place, index in enumerate(kept) if place not in wrong)
    return kept
