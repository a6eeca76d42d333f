"""A gold standard and its runs, cut into the smallest pieces that can be scored apart.

A cluster is a chain of overlapping gold phrases and links, stripped of its place and its URIs. Most clusters then
equal many others, so each is scored only once.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from linkers.identity import Identity
from linkers.links import Entity, EntityType, Link, LinkedSpeech

_GOLD = -1  # in place of a run's number
_NIL = frozenset({""})  # the key that NIL links and NIL phrases share

Meaning = tuple[EntityType, frozenset[str]]  # an entity's type, and the keys of the gold entities that it names
Entry = tuple[int, int, EntityType, int, bool, bool, frozenset[str]]  # the fields of a `Claim`, with keys for `names`


class Target(NamedTuple):
    """A gold phrase. Offsets are ranks within the cluster."""

    start: int
    end: int
    type: EntityType
    counts: bool  # finding it is a TP, and missing it an FN


class Claim(NamedTuple):
    """A run's link. Offsets are ranks within the cluster."""

    start: int
    end: int
    type: EntityType
    run: int
    counts: bool  # it is either a TP or an FP
    has_entity: bool
    names: int  # a bit for each target for which its entity would be right


class Cluster(NamedTuple):
    """Both are sorted by span and type, so the order of a file's links leaves no trace."""

    targets: tuple[Target, ...]
    claims: tuple[Claim, ...]


class Clusterer:
    """Only the gold says which URIs are the same, so no run can change another's score, or its own."""

    def __init__(self, gold: Iterable[LinkedSpeech], require_nil: bool) -> None:
        self._identity = Identity(entity for speech in gold for link in speech.links for entity in _valid(link))
        self._require_nil = require_nil
        self._meanings: dict[Entity, Meaning] = {}
        self._clusters: dict[tuple[tuple[object, ...], ...], int] = {}
        self.clusters: list[Cluster] = []

    def cut(self, gold: Sequence[Link], runs: Iterable[Sequence[Link]]) -> list[int]:
        """One speech's clusters, as indexes into `clusters`."""
        entries = [self._entry(link, _GOLD) for link in gold if not link.abstains]
        for run, links in enumerate(runs):
            entries += [self._entry(link, run) for link in links if link.entity or self._require_nil]
        entries.sort(key=itemgetter(0, 1, 2, 3))
        return [self._number(chain) for chain in _chains(entries)]

    def _entry(self, link: Link, run: int) -> Entry:
        if not link.entity:
            counts = self._require_nil and not link.rejected and not link.abstains
            return link.start, link.end, EntityType.UNKNOWN, run, counts, False, _NIL
        type, keys = self._meaning(link.entity)
        if run == _GOLD:
            for other_type, other_keys in map(self._meaning, link.alternatives):
                type, keys = type or other_type, keys | other_keys
        return link.start, link.end, type, run, True, True, keys

    def _meaning(self, entity: Entity) -> Meaning:
        if (meaning := self._meanings.get(entity)) is None:
            known = [uri for uri in entity.uris if self._identity.knows(uri)]
            types = (self._identity.complete(Entity(uri)).type for uri in known)
            type = entity.type or min(filter(None, types), default=EntityType.UNKNOWN)
            meaning = self._meanings[entity] = type, frozenset(map(self._identity.key, known))
        return meaning

    def _number(self, chain: list[Entry]) -> int:
        offsets = sorted({offset for entry in chain for offset in entry[:2]})
        rank = {offset: rank for rank, offset in enumerate(offsets)}
        targets: list[tuple[int, int, EntityType, bool]] = []
        valid_for: defaultdict[str, int] = defaultdict(int)
        for start, end, type, run, counts, _, keys in chain:
            if run == _GOLD:
                for key in keys:
                    valid_for[key] |= 1 << len(targets)
                targets.append((rank[start], rank[end], type, counts))
        claims = [
            (rank[start], rank[end], type, run, counts, has_entity, _named(keys, valid_for))
            for start, end, type, run, counts, has_entity, keys in chain
            if run != _GOLD
        ]
        number = self._clusters.setdefault((*targets, *claims), len(self.clusters))
        if number == len(self.clusters):
            self.clusters.append(Cluster(tuple(map(Target._make, targets)), tuple(map(Claim._make, claims))))
        return number


def _valid(phrase: Link) -> tuple[Entity, ...]:
    return (phrase.entity, *phrase.alternatives) if phrase.entity else ()


def _chains(entries: list[Entry]) -> Iterator[list[Entry]]:
    first = reach = 0
    for index, entry in enumerate(entries):
        if index and entry[0] >= reach:
            yield entries[first:index]
            first = index
        reach = max(reach, entry[1])
    if entries:
        yield entries[first:]


def _named(keys: frozenset[str], valid_for: dict[str, int]) -> int:
    """The targets for which every gold entity that a link names is valid: hedging between two earns nothing."""
    targets = -1 if keys else 0
    for key in keys:
        targets &= valid_for.get(key, 0)
    return targets
