"""Pooling: overlapping links become one phrase, and their entities become its candidates."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from benchmark.overlaps import overlap_finder
from linkers.identity import Identity
from linkers.links import Entity, Link

Grouped = TypeVar("Grouped")


@dataclass(frozen=True, slots=True)
class Phrase:
    start: int
    end: int
    candidates: tuple[Entity, ...]


class OverlapGroup(NamedTuple, Generic[Grouped]):
    start: int
    end: int
    members: list[Grouped]


def pool(links: Iterable[Link], identity: Identity, fixed: Collection[tuple[int, int]] = ()) -> list[Phrase]:
    """Take all systems' links on one speech, and return its phrases in text order.

    `identity` removes candidates that name the same entity. `fixed` has the (start, end) of phrases that may already
    have answers: a link that overlaps one adds its candidates there, but does not widen it.
    """
    candidates: dict[tuple[int, int], list[Entity]] = {span: [] for span in fixed}
    unattached, spans = [], sorted(candidates)
    overlapped = overlap_finder([Phrase(*span, ()) for span in spans])
    for link in sorted(links, key=lambda link: (link.start, link.end)):
        entities = [*filter(None, [link.entity]), *link.contenders]
        for index in (touched := overlapped(link)):
            candidates[spans[index]] += entities
        if not touched:
            unattached.append((link, entities))
    for start, end, members in overlap_groups(unattached):
        candidates[start, end] = [entity for entities in members for entity in entities]
    return [Phrase(*span, tuple(identity.distinct(candidates[span]))) for span in sorted(candidates)]


def overlap_groups(members: Iterable[tuple[Link, Grouped]]) -> list[OverlapGroup[Grouped]]:
    """Group the members whose links overlap, directly or through other links. The groups are in text order."""
    groups: list[OverlapGroup[Grouped]] = []
    for link, member in sorted(members, key=lambda pair: pair[0].start):
        start, end, found = groups.pop() if groups and link.start < groups[-1].end else (link.start, link.end, [])
        found.append(member)
        groups.append(OverlapGroup(start, max(end, link.end), found))
    return groups
