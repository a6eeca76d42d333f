"""Gives an id to each entity, speaker, party and wording of an index."""

from collections.abc import Iterable
from dataclasses import replace
from urllib.parse import unquote

from django.db import transaction

from annotator.corpus.models import digest_of
from annotator.explore.columns import NONE
from annotator.explore.models import Alias, Index, IndexedName, Subject
from annotator.explore.parties import PartyName
from linkers.identity import Identity, spelling_key, wikipedia_page
from linkers.links import Entity
from linkers.register import Register
from linkers.register.names import passage_words

_PER_TRANSACTION = 2_000


class IndexOutdated(Exception):
    """Two subjects have turned out to be one entity, or a party has another name, so what was indexed is wrong."""


def folded(text: str) -> str:
    """Words without case or accents. Each has a space on both sides, so that a substring finds a whole word."""
    return f" {' '.join(passage_words(text))} "


def alias_digest(uri: str) -> str:
    return digest_of(spelling_key(uri), size=16)


class IdTables:
    def __init__(self, index: Index, entities: Iterable[Entity], register: Register) -> None:
        """Stores those of the entities that are new, and any new URIs of the others."""
        self._index = index
        stored = {subject.pk: Entity.from_record(vars(subject)) for subject in index.subjects.order_by("pk")}
        entities = [*stored.values(), *entities]
        self._identity = Identity(entities)
        self._subjects = {self._identity.key(entity.uri): id for id, entity in stored.items()}
        if len(self._subjects) < len(stored):
            raise IndexOutdated
        changed = [
            entity
            for entity in (_by_highest_office(each, register) for each in self._identity.distinct(entities))
            if entity != stored.get(self._subjects.get(self._identity.key(entity.uri), NONE))
        ]
        for start in range(0, len(changed), _PER_TRANSACTION):
            self._store(changed[start : start + _PER_TRANSACTION])
        self._names = {_name_key(name.text, name.is_party): name.pk for name in index.names.all()}
        self._aliases = {name.pk: set(name.aliases) for name in index.names.filter(is_party=True)}

    def subject(self, uri: str) -> int:
        return self._subjects[self._identity.key(uri)] if uri else NONE

    def party(self, name: PartyName | None) -> int:
        if not name:
            return NONE
        id = self.name_ids([name.text], is_party=True)[name.text]
        if not (aliases := self._aliases.setdefault(id, set())).issuperset(name.aliases):
            aliases.update(name.aliases)
            IndexedName.objects.filter(pk=id).update(aliases=sorted(aliases))
        return id

    def name_ids(self, texts: Iterable[str], is_party: bool = False) -> dict[str, int]:
        """The id of each wording or party. New ones are stored together, since every commit waits for the disk."""
        keys = {text: _name_key(text, is_party) for text in texts}
        if new := [text for text, key in keys.items() if key not in self._names]:
            names = [IndexedName(index=self._index, is_party=is_party, text=text, folded=folded(text)) for text in new]
            self._names |= {keys[name.text]: name.pk for name in IndexedName.objects.bulk_create(names)}
        return {text: self._names[key] for text, key in keys.items()}

    @transaction.atomic
    def _store(self, entities: list[Entity]) -> None:
        subjects = [self._as_subject(entity) for entity in entities]
        for subject in subjects:
            if subject.pk:
                subject.save()
                subject.aliases.all().delete()
        Subject.objects.bulk_create([subject for subject in subjects if not subject.pk])
        Alias.objects.bulk_create(
            Alias(subject=subject, digest=digest)
            for subject in subjects
            for digest in dict.fromkeys(map(alias_digest, (subject.uri, *subject.same_as)))
        )
        self._subjects |= {self._identity.key(subject.uri): subject.pk for subject in subjects}

    def _as_subject(self, entity: Entity) -> Subject:
        page = wikipedia_page(entity.uri)
        label = entity.label or (page[1] if page else unquote(entity.uri))
        return Subject(
            pk=self._subjects.get(self._identity.key(entity.uri)),
            index=self._index,
            uri=entity.uri,
            label=label,
            type=entity.type,
            description=entity.description,
            same_as=list(entity.same_as),
            folded=folded(label),
        )


def _by_highest_office(entity: Entity, register: Register) -> Entity:
    """Describes a politician by their highest office, since a link's description holds only for its own day."""
    record = register.record(*entity.uris)
    return replace(entity, description=record.at_highest().description) if record and not record.is_party else entity


def _name_key(text: str, is_party: bool) -> tuple[str, bool]:
    return text.casefold() if is_party else text, is_party  # FVD is FvD
