"""Each gold entity's type: from the register, the knowledge base or the linkers, unless the team has said otherwise."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

from django.db import transaction

from annotator.rounds.entity_lookup import open_entity_lookup
from annotator.rounds.models import ConfirmedType, Project
from annotator.rounds.revealed_scenes import RevealedScene, read_revealed
from annotator.rounds.stages import lock_project
from annotator.site.models import User
from linkers.errors import UserError
from linkers.links import Entity, EntityType


@dataclass(frozen=True)
class GoldEntity:
    entity: Entity
    mentions: int
    is_confirmed: bool


class GoldTypes:
    """The same-as classes of the entities in the answers, and one type for each class."""

    def __init__(self, project: Project, scenes: Iterable[RevealedScene]) -> None:
        self._project = project
        scenes = list(scenes)
        answered = (entity for scene in scenes for answer in scene.answers for entity in answer.entities)
        self._lookup = open_entity_lookup(project)
        self.identity = self._lookup.identity_of(answered)
        self._gold = [e for scene in scenes for entry in scene.entries if entry.gold for e in entry.gold.entities]
        confirmed = project.confirmed_types.order_by("pk").values_list("uri", "type")
        self._confirmed = {self.identity.key(uri): EntityType(type) for uri, type in confirmed}
        self._types: dict[str, EntityType] = {}
        self._completed: dict[Entity, Entity] = {}

    @classmethod
    def of(cls, project: Project) -> Self:
        return cls(project, read_revealed(project.scenes.all()))

    def type_of(self, entity: Entity) -> EntityType:
        """Looks under all the entity's URIs, since a run may use another one than the answers do."""
        uri = next(filter(self.identity.knows, entity.uris), entity.uri)
        key = self.identity.key(uri)
        if key not in self._types:
            known = self._lookup.find(uri)
            from_linkers = self.identity.complete(Entity(uri)).type or entity.type
            self._types[key] = self._confirmed.get(key) or (known and known.type) or from_linkers
        return self._types[key]

    def complete(self, entity: Entity) -> Entity:
        """The entity with all its URIs and its type, so that a release needs nothing else to be scored."""
        if entity not in self._completed:
            whole = self.identity.complete(self._lookup.complete(entity))
            self._completed[entity] = replace(whole, type=self.type_of(whole))
        return self._completed[entity]

    def gold_entities(self) -> list[GoldEntity]:
        """Those without a type first, then the unconfirmed, then by how often they are mentioned."""
        mentions = Counter(self.identity.key(entity.uri) for entity in self._gold)
        found = [
            GoldEntity(self.complete(entity), mentions[key], key in self._confirmed)
            for entity in self.identity.distinct(self._gold)
            for key in [self.identity.key(entity.uri)]
        ]
        return sorted(found, key=lambda row: (bool(row.entity.type), row.is_confirmed, -row.mentions, row.entity.label))

    @transaction.atomic
    def confirm(self, types: Mapping[str, EntityType], author: User) -> None:
        """Store the team's types for gold entities, each named by any of its URIs. An unknown URI stores nothing."""
        in_gold = {self.identity.key(row.entity.uri): row.entity.uri for row in self.gold_entities()}
        if unknown := [uri for uri in types if self.identity.key(uri) not in in_gold]:
            raise UserError(f"The gold has no entity {unknown[0]!r}.")
        chosen = {in_gold[self.identity.key(uri)]: type for uri, type in types.items()}
        lock_project(self._project.pk)
        self._project.confirmed_types.filter(uri__in=chosen).delete()
        ConfirmedType.objects.bulk_create(
            ConfirmedType(project=self._project, uri=uri, type=type, author=author) for uri, type in chosen.items()
        )
