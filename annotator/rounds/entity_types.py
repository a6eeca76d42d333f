"""The gold's entities, with their ids and types: from the sources or the linkers, unless the team says otherwise."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from django.db import transaction

from annotator.rounds.entity_lookup import EntityLookup, open_entity_lookup
from annotator.rounds.models import ConfirmedType, Project
from annotator.rounds.revealed_scenes import RevealedScene, read_revealed
from annotator.rounds.stages import lock_project
from annotator.site.models import User
from benchmark.annotation.answers import PhraseSpan
from benchmark.annotation.consensus import gold_answers
from benchmark.annotation.corrections import CorrectionKind
from benchmark.identity_questions import may_be_same, public_ids
from linkers.errors import UserError
from linkers.identity import spelling_key, spelling_keys
from linkers.links import Entity, EntityType


@dataclass(frozen=True)
class GoldEntity:
    entity: Entity
    mentions: int
    is_confirmed: bool  # its type
    has_public_id: bool
    unchecked_ids: list[str]  # public ones that no source of the project knows, and that no person has vouched for


@dataclass(frozen=True)
class GoldMention:
    scene: int  # its number
    place: PhraseSpan
    answered_at: PhraseSpan  # annotators can mark one mention with different spans
    entities: tuple[Entity, ...]

    @property
    def id(self) -> str:
        return "-".join(map(str, self.place))


class GoldTypes:
    """The same-as classes of the entities in the answers, and one type for each class."""

    def __init__(self, project: Project, scenes: Iterable[RevealedScene], lookup: EntityLookup | None = None) -> None:
        self.project, self.scenes = project, list(scenes)
        self.lookup = lookup or open_entity_lookup(project)
        self.mentions = [
            GoldMention(found.scene.number, place, gold.place, gold.entities)
            for found in self.scenes
            for place, gold in gold_answers(found.entries).items()
            if gold.entities
        ]
        answered = (entity for scene in self.scenes for answer in scene.answers for entity in answer.entities)
        self._gold = [entity for mention in self.mentions for entity in mention.entities]
        self.identity = self.lookup.identity_of([*answered, *self._gold])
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
            known = self.lookup.find(uri)
            from_linkers = self.identity.complete(Entity(uri)).type or entity.type
            self._types[key] = self._confirmed.get(key) or (known and known.type) or from_linkers
        return self._types[key]

    def complete(self, entity: Entity) -> Entity:
        """The entity with all its URIs and its type, so that a release needs nothing else to be scored."""
        if entity not in self._completed:
            whole = self.identity.complete(self.lookup.complete(entity))
            self._completed[entity] = replace(whole, type=self.type_of(whole))
        return self._completed[entity]

    def gold_entities(self) -> list[GoldEntity]:
        """Those without a type first, then the unconfirmed, then by how often they are mentioned."""
        found = self._rows.values()
        return sorted(found, key=lambda row: (bool(row.entity.type), row.is_confirmed, -row.mentions, row.entity.label))

    def find(self, uri: str) -> GoldEntity:
        if not (row := self._rows.get(self.identity.key(uri))):
            raise UserError(f"The gold has no entity {uri[:200]!r}. It may have been replaced or corrected already.")
        return row

    def mentions_of(self, entity: Entity) -> list[GoldMention]:
        return self._mentions_by_key[self.identity.key(entity.uri)]

    def ruled_out(self, valid: Sequence[Entity]) -> tuple[str, ...]:
        """The URIs that were found to be none of a phrase's entities. Without them, such links would stay unjudged."""

        def is_ruled_out(other: Entity) -> bool:
            return all(self.identity.are_apart(each.uri, other.uri) or not may_be_same(each, other) for each in valid)

        apart = (self.complete(Entity(uri)) for entity in valid for uri in self.identity.apart_from(entity.uri))
        return tuple(sorted({uri for other in apart if is_ruled_out(other) for uri in other.uris}))

    @cached_property
    def languages(self) -> list[str]:
        return sorted(set(self.project.scenes.values_list("scene__debate__language", flat=True)))

    @cached_property
    def _mentions_by_key(self) -> dict[str, list[GoldMention]]:
        found = defaultdict(list)
        for mention in self.mentions:
            for key in self.identity.keys(mention.entities):
                found[key].append(mention)
        return found

    @cached_property
    def _rows(self) -> dict[str, GoldEntity]:
        vouching = self.lookup.corrections.of_kind(CorrectionKind.SAME, CorrectionKind.REPLACE, CorrectionKind.CHECK)
        vouched = {key for correction in vouching for key in spelling_keys(correction.other)}
        rows = {}
        for entity in map(self.complete, self.identity.distinct(self._gold)):
            key, public = self.identity.key(entity.uri), public_ids(entity)
            unchecked = [uri for uri in public if spelling_key(uri) not in vouched and not self.lookup.find(uri)]
            rows[key] = GoldEntity(
                entity, len(self.mentions_of(entity)), key in self._confirmed, bool(public), unchecked
            )
        return rows

    @transaction.atomic
    def confirm(self, types: Mapping[str, EntityType], author: User) -> None:
        """Store the team's types for gold entities, each named by any of its URIs. An unknown URI stores nothing."""
        chosen = {self.find(uri).entity.uri: type for uri, type in types.items()}
        lock_project(self.project.pk)
        self.project.confirmed_types.filter(uri__in=chosen).delete()
        ConfirmedType.objects.bulk_create(
            ConfirmedType(project=self.project, uri=uri, type=type, author=author) for uri, type in chosen.items()
        )
