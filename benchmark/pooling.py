"""Overlapping links become one phrase, and their entities its candidates."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from linkers.identity import Identity
from linkers.links import Entity, Link


@dataclass(frozen=True, slots=True)
class Phrase:
    start: int
    end: int
    candidates: tuple[Entity, ...]


def pool(links: Iterable[Link], identity: Identity, fixed: Collection[tuple[int, int]] = ()) -> list[Phrase]:
    """The phrases of one speech. The `fixed` spans may hold answers, so a link that touches one does not widen it."""
    gathered: dict[tuple[int, int], list[Entity]] = {span: [] for span in fixed}
    fresh: list[tuple[int, int, list[Entity]]] = []
    for link in sorted(links, key=lambda link: (link.start, link.end)):
        entities = [*filter(None, [link.entity]), *link.contenders]
        if touched := [(start, end) for start, end in fixed if start < link.end and link.start < end]:
            for span in touched:
                gathered[span] += entities
        elif fresh and link.start < fresh[-1][1]:
            start, end, found = fresh.pop()
            fresh.append((start, max(end, link.end), found + entities))
        else:
            fresh.append((link.start, link.end, entities))
    gathered |= {(start, end): entities for start, end, entities in fresh}
    return [Phrase(*span, tuple(identity.distinct(gathered[span]))) for span in sorted(gathered)]
