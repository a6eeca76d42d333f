"""Overlapping links become one phrase, and their entities its candidates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from linkers.identity import Identity
from linkers.links import Entity, Link, overlaps


@dataclass(frozen=True, slots=True)
class Phrase:
    start: int
    end: int
    candidates: tuple[Entity, ...]


def pool(links: Iterable[Link], identity: Identity, earlier: Sequence[Phrase] = ()) -> list[Phrase]:
    """The phrases of one speech. `earlier` phrases may hold answers, so they keep their spans and their candidates."""
    gathered = {(phrase.start, phrase.end): list(phrase.candidates) for phrase in earlier}
    fresh: list[tuple[int, int, list[Entity]]] = []
    for link in sorted(links, key=lambda link: (link.start, link.end)):
        entities = [*filter(None, [link.entity]), *link.contenders]
        if touched := [phrase for phrase in earlier if overlaps(phrase, link)]:
            for phrase in touched:
                gathered[phrase.start, phrase.end] += entities
        elif fresh and link.start < fresh[-1][1]:
            start, end, found = fresh.pop()
            fresh.append((start, max(end, link.end), found + entities))
        else:
            fresh.append((link.start, link.end, entities))
    gathered |= {(start, end): entities for start, end, entities in fresh}
    return [Phrase(*span, tuple(identity.distinct(gathered[span]))) for span in sorted(gathered)]
