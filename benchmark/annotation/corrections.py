"""The team's corrections to which identifiers name which entity. They are applied on reading: no answer is changed."""

import datetime
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from benchmark.annotation.answers import Answer, PhraseSpan
from linkers.identity import Identity
from linkers.links import Entity


class CorrectionKind(StrEnum):
    SAME = "same"  # adds an id, or merges two entities
    DIFFERENT = "different"  # answers a question with no
    SPLIT = "split"
    REPLACE = "replace"
    CHECK = "check"  # a person has opened the entity's public ids, and found them right


@dataclass(frozen=True)
class Correction:
    """What a person said of `entity` and `other`. In a split, each has the URIs that go to its side."""

    kind: CorrectionKind
    entity: Entity
    other: Entity
    created: datetime.datetime
    mentions: frozenset[PhraseSpan] = frozenset()  # to which a replacement is limited, if any


class CorrectedIdentity(Identity):
    """Same-as classes in which a correction overrules every source, and every earlier correction."""

    def __init__(self, entities: Iterable[Entity], corrections: Sequence[Correction]) -> None:
        super().__init__()
        self._apart: dict[str, set[str]] = {}  # by class: URIs that must stay out of it
        for correction in reversed(corrections):
            one, other = correction.entity, correction.other
            if correction.kind is CorrectionKind.SAME:
                self._add(Entity(one.uri, same_as=(other.uri,)))
            elif correction.kind in (CorrectionKind.DIFFERENT, CorrectionKind.SPLIT):
                self._keep_apart(one.uri, other.uri)
            if correction.kind is CorrectionKind.SPLIT:
                for side in (one, other):
                    self._add(Entity(side.uri, same_as=side.same_as))
        for entity in dict.fromkeys(entities):
            self._add(entity)

    def are_apart(self, one: str, other: str) -> bool:
        """Whether a person has said that these are two entities."""
        return self.key(other) in map(self.key, self.apart_from(one))

    def apart_from(self, uri: str) -> Iterable[str]:
        return self._apart.get(self.key(uri), ())

    def separated(self, entity: Entity) -> Entity:
        """The entity without the URIs that were found to be another's."""
        if not self._apart:
            return entity
        kept = [entity.uri]
        for uri in entity.same_as:
            if not any(self.are_apart(uri, other) for other in kept):
                kept.append(uri)
        return replace(entity, same_as=tuple(kept[1:]))

    def complete(self, entity: Entity) -> Entity:
        return super().complete(self.separated(entity))

    def _keep_apart(self, one: str, other: str) -> None:
        if self.key(one) != self.key(other):
            self._apart.setdefault(self.key(one), set()).add(other)
            self._apart.setdefault(self.key(other), set()).add(one)

    def _add(self, entity: Entity) -> None:
        entity = self.separated(entity)
        apart = {uri for key in set(map(self.key, entity.uris)) for uri in self._apart.pop(key, ())}
        super()._add(entity)
        if apart:
            self._apart[self.key(entity.uri)] = apart


@dataclass(frozen=True)
class Corrections:
    """Those of one project that have not been undone, oldest first."""

    standing: tuple[Correction, ...] = ()

    def identity(self, entities: Iterable[Entity]) -> CorrectedIdentity:
        return CorrectedIdentity(entities, self.standing)

    @cached_property
    def stated(self) -> CorrectedIdentity:
        """What the corrections say by themselves."""
        return self.identity(())

    def of_kind(self, *kinds: CorrectionKind) -> list[Correction]:
        return [correction for correction in self.standing if correction.kind in kinds]

    def replaced(self, gold: Answer, identity: Identity) -> Answer:
        """A settled answer with its entities replaced. An answer given after a replacement is meant as it stands."""
        for correction in self._replacements:
            old = set(map(identity.key, correction.entity.uris))
            is_earlier = not gold.created or gold.created <= correction.created
            is_meant = not correction.mentions or gold.place in correction.mentions
            if is_earlier and is_meant and not old.isdisjoint(identity.keys(gold.entities)):
                new = (correction.other if identity.key(each.uri) in old else each for each in gold.entities)
                gold = replace(gold, entities=tuple(new))
        return gold

    @cached_property
    def _replacements(self) -> list[Correction]:
        return self.of_kind(CorrectionKind.REPLACE)
