"""Translates a run's identifiers into the gold's kind, and finds links that cannot be judged for want of that."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple, Protocol

from benchmark.identity_questions import BARE, OTHER, kind_of, may_be_same, namespace_of
from benchmark.overlaps import overlap_finder
from benchmark.scoring.counts import TOLERANCE
from linkers.debate import STAND_IN
from linkers.identity import Identity, spelling_key, spelling_keys, wikipedia_page, wikipedia_uri
from linkers.links import Entity, Link, LinkedSpeech

_LOCAL_ID = re.compile(r"[^\s_(]*\d[^\s_]*|[a-z/].*")  # "m1", "E0042", "/m/0k3p". A title starts with a capital.


class Translator(Protocol):
    """A knowledge base, which gives the other identifiers of an entity."""

    language: str

    def entity(self, uri: str) -> Entity | None: ...


class Doubt(NamedTuple):
    """A warning that some links may be right under another kind of identifier."""

    cause: str
    is_decisive: bool  # the score would mean nothing
    places: set[tuple[str, int, int]]  # of those links: the speech, the start and the end


class _Names:
    """The identifiers of a run or a gold, each with what else it can be called."""

    def __init__(self, own: Collection[str], others: Collection[str], translators: Sequence[Translator]) -> None:
        self.keys = set(map(spelling_key, own))
        self.kinds = set(map(kind_of, own))
        language = _language_of_titles(own, others, translators) if BARE in self.kinds else ""
        self._translations: dict[str, list[str]] = {}
        for uri in own if language or translators else ():
            pages = [wikipedia_uri(language, uri)] if language and kind_of(uri) == BARE else []
            found = (translator.entity(name) for name in (uri, *pages) for translator in translators)
            self._translations[uri] = pages + [name for entity in found if entity for name in entity.uris]
        self.translates = any(self._translations.values())

    def of(self, uris: Sequence[str]) -> list[str]:
        return [*uris, *(name for uri in uris for name in self._translations.get(uri, ()))]


class Translation:
    """One run in one gold's identifiers. The gold never changes, so no run can change another's score."""

    def __init__(
        self, run: Mapping[str, LinkedSpeech], gold: Mapping[str, LinkedSpeech], translators: Sequence[Translator]
    ) -> None:
        self._run, self._gold = run, gold
        entities = _once_each(link.entity for speech in run.values() for link in speech.links if link.entity)
        linked = {uri for entity in entities for uri in entity.uris}
        self._valid = {uri for entity in gold_entities(gold.values()) for uri in entity.uris}
        self._linked = linked
        self._ours, self._golds = _Names(linked, self._valid, translators), _Names(self._valid, linked, translators)

    def speeches(self) -> dict[str, LinkedSpeech]:
        if not (self._ours.translates or self._golds.translates):
            return dict(self._run)
        return {id: self._translated(speech, self._gold[id]) for id, speech in self._run.items()}

    def doubt(self) -> Doubt | None:
        is_apart = _in_other_namespaces(self._linked, self._valid)
        if len(self._ours.kinds | self._golds.kinds) < 2 and not is_apart:
            return None
        all_uris = cache(lambda uri: self._identity.complete(Entity(uri)).uris)
        contested = decisive = 0
        doubtful: list[tuple[str, str]] = []
        places = set()
        for id, link, entity, phrases in self._contested():
            contested += 1
            if entity.uri.startswith(STAND_IN) or not self._golds.keys.isdisjoint(map(spelling_key, entity.uris)):
                continue
            valid = [uri for each in _entities(phrases) for uri in all_uris(each.uri)]
            ours, theirs = set(map(kind_of, self._ours.of(entity.uris))), set(map(kind_of, self._golds.of(valid)))
            is_foreign = self._golds.kinds.isdisjoint(map(kind_of, entity.uris))
            # Where a gold has both, someone chose the register's person over the page: that is a judgement.
            is_wikimedias = ours - {BARE, OTHER} and theirs - {BARE, OTHER}
            if is_apart or (ours.isdisjoint(theirs) and (is_foreign or is_wikimedias)):
                doubtful.append((entity.uri, valid[0]))
                places.add((id, link.start, link.end))
                decisive += is_foreign and any((link.start, link.end) == (each.start, each.end) for each in phrases)
        if not doubtful:
            return None
        linked = sum(bool(phrase.entity) for speech in self._gold.values() for phrase in speech.links)
        is_decisive = decisive > TOLERANCE * linked or 2 * len(doubtful) > contested
        return Doubt(_cause(*doubtful[0], len(doubtful), contested), is_decisive, places)

    @cached_property
    def gold_asks(self) -> bool:
        """Whether the gold is a project's, whose team answers questions of identity."""
        return any(phrase.different_from is not None for speech in self._gold.values() for phrase in speech.links)

    def marked(self, speeches: Mapping[str, LinkedSpeech], doubt: Doubt | None) -> dict[str, LinkedSpeech]:
        """The translated speeches, with `may_be` on each link that is right if a question of identity gets a yes."""
        whole = cache(self._identity.complete)

        def may_be(entity: Entity, phrases: list[Link], is_doubted: bool) -> Entity | None:
            if not self._identity.keys(_entities(phrases)).isdisjoint(map(self._identity.key, entity.uris)):
                return None
            for phrase in phrases:
                ruled_out = phrase.different_from
                if is_doubted if ruled_out is None else spelling_keys(entity).isdisjoint(map(spelling_key, ruled_out)):
                    for valid in phrase.entities:
                        if may_be_same(whole(valid), whole(entity)):
                            return valid
            return None

        def mark(id: str, speech: LinkedSpeech) -> LinkedSpeech:
            under, links = _phrases_under(self._gold[id]), []
            for link in speech.links:
                is_doubted = doubt is not None and (id, link.start, link.end) in doubt.places
                found = link.entity and may_be(link.entity, under(link), is_doubted)
                links.append(link if found is link.may_be else replace(link, may_be=found))
            return replace(speech, links=tuple(links))

        return {id: mark(id, speech) for id, speech in speeches.items()}

    def _contested(self) -> Iterator[tuple[str, Link, Entity, list[Link]]]:
        """Links on linked phrases. Any other link is wrong whatever it names."""
        for id, speech in self._run.items():
            under = _phrases_under(self._gold[id])
            for link in speech.links:
                if link.entity and (phrases := under(link)):
                    yield id, link, link.entity, phrases

    @cached_property
    def _identity(self) -> Identity:
        return Identity(gold_entities(self._gold.values()))

    @cached_property
    def _gold_uris(self) -> dict[str, list[str]]:
        """The gold's URIs, by the spelling key of each of their translations."""
        found: dict[str, list[str]] = {}
        for uri in sorted(self._valid):
            for name in self._golds.of([uri]):
                found.setdefault(spelling_key(name), []).append(uri)
        return found

    def _translated(self, speech: LinkedSpeech, gold: LinkedSpeech) -> LinkedSpeech:
        under = _phrases_under(gold)
        links = (replace(link, entity=link.entity and self._entity(link.entity, under(link))) for link in speech.links)
        return replace(speech, links=tuple(links))

    def _entity(self, entity: Entity, phrases: list[Link]) -> Entity:
        """The translation names one gold entity at most: naming both a page and its redirect would make it wrong."""
        names = self._ours.of(entity.uris)
        here = self._identity.keys(_entities(phrases))
        meant = [uri for name in names for uri in self._gold_uris.get(spelling_key(name), ())]
        fitting = [uri for uri in meant if self._identity.key(uri) in here]
        known = [uri for uri in entity.uris if self._identity.knows(uri)]
        if known and (not fitting or len(set(map(self._identity.key, known))) > 1 or known[0] in fitting):
            return entity
        unknown = [name for name in names if not self._identity.knows(name)]
        uri, *same_as = dict.fromkeys(unknown + (fitting or meant)[:1])
        return replace(entity, uri=uri, same_as=tuple(same_as))


def _language_of_titles(own: Iterable[str], others: Collection[str], translators: Sequence[Translator]) -> str:
    """The Wikipedia in which to read the bare identifiers. Empty if they are no titles, or if nothing says which."""
    bare = [uri for uri in own if kind_of(uri) == BARE]
    keys = set(map(spelling_key, others))
    used = Counter(page[0] for page in map(wikipedia_page, others) if page)
    known = {
        language: {title for title in bare if spelling_key(wikipedia_uri(language, title)) in keys}
        for language in sorted(used) or [translator.language for translator in translators]
    }
    language = max(known, key=lambda language: (len(known[language]), used[language]), default="")
    titles = sum(not _LOCAL_ID.fullmatch(uri) or uri in known.get(language, ()) for uri in bare)
    return language if 2 * titles >= len(bare) else ""


def _in_other_namespaces(linked: Collection[str], valid: Collection[str]) -> bool:
    """Whether the two share no host or URN namespace, like the ids of two registers of one parliament."""
    if not linked or any(kind_of(uri) != OTHER for uri in linked):
        return False
    ours, theirs = ({namespace_of(uri) for uri in uris if kind_of(uri) == OTHER} for uris in (linked, valid))
    return bool(theirs) and "" not in ours | theirs and ours.isdisjoint(theirs)


def gold_entities(gold: Iterable[LinkedSpeech]) -> list[Entity]:
    """The entities that are valid for some phrase or nested label."""
    return _once_each(_entities(chain.from_iterable(speech.links for speech in gold)))


def _once_each(entities: Iterable[Entity]) -> list[Entity]:
    """The readers give equal entities one object, whose `id` is far quicker to compare than its fields."""
    return list({id(entity): entity for entity in entities}.values())


def _entities(phrases: Iterable[Link]) -> Iterator[Entity]:
    for phrase in phrases:
        if phrase.entity:
            yield phrase.entity
            yield from phrase.alternatives
        if phrase.parts:
            yield from _entities(phrase.parts)


def _phrases_under(gold: LinkedSpeech) -> Callable[[Link], list[Link]]:
    phrases = sorted((phrase for phrase in gold.links if phrase.entity), key=lambda phrase: phrase.start)
    overlapped = overlap_finder(phrases)
    return lambda link: [phrases[index] for index in overlapped(link)]


def _cause(linked: str, valid: str, count: int, contested: int) -> str:
    ours, theirs = kind_of(linked), kind_of(valid)
    needed = "Give the run or the gold the other's identifiers in same_as"
    if OTHER not in (ours, theirs):
        needed += ", or give a knowledge base that has both (--kb, in `tellers score` and `tellers import`)"
    return (
        f"{count:,} of its {contested:,} links on the gold's phrases cannot be judged: it has {ours}, such as "
        f"{linked[:80]!r}, where the gold has {theirs}, such as {valid[:80]!r}. {needed}"
    )
