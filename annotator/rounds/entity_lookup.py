"""The entities that a project knows of: from its register, its knowledge base, Wikimedia and its systems."""

import datetime
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import cached_property, lru_cache

from annotator.corpus import models as corpus
from annotator.corpus.kb_files import for_language, locate
from annotator.corpus.registers import open_register, part_of
from annotator.corpus.resources import home_profiles
from annotator.rounds.conversions import Json
from annotator.rounds.models import Project, Refresh
from annotator.rounds.stored_corrections import corrections_by_project
from benchmark.annotation.candidate_order import DebateSpeaker, NameMatch, name_match, order_candidates
from benchmark.annotation.corrections import CorrectedIdentity, CorrectionKind, Corrections
from linkers.debate import Debate
from linkers.generalist.kb.store import KnowledgeBase
from linkers.identity import WIKIDATA, Identity, canonical, wikipedia_page, wikipedia_uri
from linkers.links import Entity
from linkers.register.names import words
from linkers.specialist.known_names import KnownNames
from linkers.specialist.profiles.loading import Profiles
from linkers.systems import SYSTEMS

LONGEST_URI = 2_000
SEARCH_RESULTS = 9
MOST_RESULTS = 2 * SEARCH_RESULTS
INCOMPLETE = "? "  # before the key of a look-up to which Wikidata gave no answer
_URI = re.compile(r"(https?://[^\s/]+\.[^\s/]+(/\S*)?|urn:\S+:\S+)", re.IGNORECASE)
_TITLE = re.compile(r"[^\W_][^#<>\[\]|{}]{1,200}")


class EntityLookup:
    """Finds entities by URI or by name. It holds no answers, so it cannot leak one annotator's choice to another."""

    def __init__(
        self, project: Project, corrections: Corrections | None = None, refresh: Refresh | None = None
    ) -> None:
        """With `refresh`, it has the registers and knowledge bases that the project would get."""
        resources = refresh or project
        self.corrections = corrections or corrections_by_project([project.pk])[project.pk]
        self.register = open_register(resources.register_files.values_list("pk", flat=True))
        self._settings = sorted(set(project.scenes.values_list("scene__debate__parliament", "scene__debate__language")))
        parliaments = {parliament for parliament, _ in self._settings}
        if len(parliaments) == 1:
            self.register = part_of(self.register, *parliaments)
        # Annotating goes on if a knowledge base is lost: answers and candidates hold their own entities.
        self._kbs = {row: KnowledgeBase(path) for row in resources.knowledge_bases.all() if (path := locate(row))}
        self._project = project
        self._known_as = lru_cache(maxsize=4096)(lambda *asked: (self.look_up(*asked), self.called(*asked)))
        lookups = project.lookups.order_by("pk").values_list("query", "entities")
        self._lookups = {
            query.removeprefix(INCOMPLETE): list(map(Entity.from_record, entities)) for query, entities in lookups
        }
        self._fetched = Identity(entity for entities in self._lookups.values() for entity in entities)

    def has_replaced_files(self) -> bool:
        """Whether a knowledge base was replaced on disk. A new look-up finds the version that the project keeps."""
        return any(kb.is_replaced() for kb in self._kbs.values())

    def find(self, uri: str, day: datetime.date | None = None) -> Entity | None:
        """The known entity with this URI, with all the URIs that the register, knowledge base and Wikimedia give it."""
        found = [self._fetched.first(uri)]
        found.insert(0, _first(kb.entity(known) for kb in self._kbs.values() for known in _uris(uri, found)))
        found.insert(0, _first(self.register.entity(known, day) for known in _uris(uri, found)))
        stated = self.corrections.stated
        entities = [stated.separated(each) for each in found if each and not stated.are_apart(uri, each.uri)]
        if not entities:
            return None
        bridge = Entity(canonical(uri), same_as=tuple(entity.uri for entity in entities))
        return Identity([*entities, bridge]).complete(entities[0])

    def complete(self, entity: Entity, day: datetime.date | None = None) -> Entity:
        """A known entity gets our URI and label, since a system's own wording would show who proposed it."""
        entity = self.corrections.stated.separated(entity)
        found = _first(self.find(uri, day) for uri in entity.uris)
        return Identity([found, entity]).complete(found) if found else entity

    def resolve(self, uri: str, day: datetime.date | None) -> Entity:
        """The entity that a URI stands for. An unknown URI gives an entity with just that URI."""
        uri = canonical(uri)
        if found := self.find(uri, day):
            return found
        page = wikipedia_page(uri)
        known = self.corrections.stated.separated(self._linked.complete(Entity(uri)))
        if not known.description and (listed := self._listed.first(uri)):
            known = self.corrections.stated.separated(listed)
        return known if known.label or not page else Entity(uri, label=page[1])

    def identity_of(self, entities: Iterable[Entity]) -> CorrectedIdentity:
        """The same-as classes of these entities, from their `same_as`, the project's sources and its corrections."""
        merged = (side for said in self.corrections.of_kind(CorrectionKind.SAME) for side in (said.entity, said.other))
        return self.corrections.identity(self.with_sources([*entities, *(Entity(side.uri) for side in merged)]))

    def with_sources(self, entities: Iterable[Entity]) -> list[Entity]:
        """The entities, after what the project's sources have under any of their URIs."""
        entities = list(dict.fromkeys(entities))
        uris = dict.fromkeys(uri for entity in entities for uri in entity.uris)
        return [*filter(None, map(self.find, uris)), *entities]

    def look_up(self, text: str, day: datetime.date | None, language: str) -> list[Entity]:
        """The entities known under a name, the commonest first."""
        row = for_language(list(self._kbs), language)
        pages = self._kbs[row].search(text, SEARCH_RESULTS) if row else []
        found = [
            *self.register.search(text, day, SEARCH_RESULTS),
            *pages,
            *self._lookups.get(lookup_key(text, language), ()),
        ]
        return [self.resolve(entity.uri, day) for entity in found]

    def candidates(
        self, text: str, pooled: Sequence[Entity], present: Sequence[DebateSpeaker], debate: Debate
    ) -> list[Entity]:
        """A phrase's pooled entities and the best of all others that go by its words, best first."""
        looked_up, called = self._known_as(text, debate.date, debate.language)
        everyone = [*pooled, *looked_up, *(speaker.entity for speaker in present)]
        unlikely = [e for names in self._names_in(debate.language) for e in names.of_other_gender(text, everyone)]
        return order_candidates(text, pooled, looked_up, present, called, unlikely)

    def called(self, text: str, day: datetime.date | None, language: str) -> list[Entity]:
        """What the profiles and lists know by exactly these words: parties, institutions and holders of an office."""
        found = (entity for names in self._names_in(language) for entity in names.called(text, day))
        return [self.resolve(entity.uri, day) for entity in found]

    def search(
        self, text: str, day: datetime.date | None, language: str, offered: Sequence[tuple[str, Entity]] = ()
    ) -> list[Entity]:
        """The results for the search field, which takes a name or a URI.

        `offered` has the candidates of the scene, each with the words of its phrase.
        """
        if is_uri(text):
            [page, *_] = self._lookups.get(lookup_key(text, language)) or [Entity(text)]
            return [self.resolve(page.uri, day)]
        typed, called = words(text), self.called(text, day, language)
        in_scene = [entity for phrase, entity in offered if words(phrase) == typed or _has_words(entity.label, typed)]
        listed = [entity for names in self._names_in(language) for entity in names.containing(text, day)]
        linked = [
            entity
            for entity in self._linked_entities
            if _has_words(entity.label, typed) or (entity.description and name_match(text, entity))
        ]
        linked.sort(key=lambda entity: (len(entity.label), entity.uri))  # not by run, which would favour a system
        others = (entity for each in (listed, linked) for entity in each[:MOST_RESULTS])
        found = [*called, *self.look_up(text, day, language), *in_scene, *(self.resolve(e.uri, day) for e in others)]
        identity = Identity(found)
        exact, near = identity.keys(called), identity.keys(in_scene)
        with_all_words = identity.keys([*listed, *(entity for entity in found if _has_words(entity.label, typed))])

        def rank(entity: Entity) -> tuple[bool, bool, int, bool, bool]:
            key, is_unseen = identity.key(entity.uri), not self._is_verified(entity)
            match = max(name_match(text, entity), NameMatch.OFFICE)
            return is_unseen, key not in exact, -match, key not in with_all_words, key not in near

        return sorted(identity.distinct(found), key=rank)[:MOST_RESULTS]

    def page_titled(self, text: str, language: str) -> Entity | None:
        """The Wikipedia page that would have this title, where no knowledge base can say whether it exists."""
        if not language or is_uri(text) or not _TITLE.fullmatch(text) or for_language(list(self._kbs), language):
            return None
        return self.resolve(wikipedia_uri(language, text), None)

    def describe(self, entity: Entity) -> Json:
        """A candidate as the workbench shows it. `source` says where it is listed, never who proposed it."""
        if self.register.entity(entity.uri):
            source = "Register"
        elif wikipedia_page(entity.uri):
            source = "Wikipedia"
        else:
            source = "Wikidata" if entity.uri.startswith(WIKIDATA) else "Other source"
        return {**asdict(entity), "source": source, "verified": self._is_verified(entity)}

    def _is_verified(self, entity: Entity) -> bool:
        return bool(entity.description or entity.same_as or self.find(entity.uri))

    def _names_in(self, language: str) -> list[KnownNames]:
        return [names for (_, own), names in zip(self._settings, self._names, strict=True) if own == language]

    @cached_property
    def _names(self) -> list[KnownNames]:
        profiles = Profiles(home_profiles())
        return [KnownNames(self.register, profiles.choose(*setting), *setting) for setting in self._settings]

    @cached_property
    def _listed(self) -> Identity:
        return Identity(entity for names in self._names for entity in names.entities)

    @cached_property
    def _linked_entities(self) -> list[Entity]:
        rows = corpus.Entity.objects.filter(run__projects=self._project).order_by("pk")
        return [
            Entity.from_record(row if row["run__system"] in SYSTEMS else {**row, "same_as": ()})  # see `pools`
            for row in rows.values("uri", "label", "type", "same_as", "description", "run__system")
        ]

    @cached_property
    def _linked(self) -> Identity:
        return Identity(self._linked_entities)


def open_entity_lookup(project: Project) -> EntityLookup:
    counts = project.lookups.count(), project.identity_corrections.count()
    version = project.created, project.revision, *counts
    if _cached_lookup(project, *version).has_replaced_files():
        _cached_lookup.cache_clear()
    return _cached_lookup(project, *version)


@lru_cache(maxsize=8)
def _cached_lookup(project: Project, *version: object) -> EntityLookup:
    return EntityLookup(project)


def is_uri(text: str) -> bool:
    """A web address, a URN or a Wikidata id, however a browser or a person spells it."""
    return len(text) <= LONGEST_URI and text.isprintable() and bool(_URI.fullmatch(canonical(text)))


def lookup_key(text: str, language: str) -> str:
    return f"{language} {' '.join(text.split())[:500]}"


def _has_words(label: str, typed: Sequence[str]) -> bool:
    """Whether a label has all these words, of which the last may be unfinished."""
    name = words(label)
    return bool(typed) and all(word in name for word in typed[:-1]) and any(w.startswith(typed[-1]) for w in name)


def _uris(uri: str, entities: Iterable[Entity | None]) -> list[str]:
    return [uri, *(known for entity in entities if entity for known in entity.uris)]


def _first(entities: Iterable[Entity | None]) -> Entity | None:
    return next(filter(None, entities), None)
