"""Says when two entities may be one though no identifier shows it. Only a person can settle that."""

import re
from functools import lru_cache

from benchmark.annotation.candidate_order import NameMatch, name_match
from linkers.debate import STAND_IN
from linkers.identity import WIKIDATA, canonical, spelling_key, wikipedia_page
from linkers.links import Entity, EntityType
from linkers.register.names import LONGEST_PARTICLE, words

ITEMS, BARE, OTHER = "Wikidata ids", "bare titles or ids", "other URIs"
_PAGES = "addresses of the {!r} Wikipedia"
_URI = re.compile(r"(?i:https?://|urn:)|[a-z][a-z\d+.-]*:[^\s_]")
_NAMESPACE = re.compile(r"//[^/]+|urn:[^:]+(?=:)")
_NUMBERED = re.compile(r"\S*\d{2}\S*|Q\d")


@lru_cache(maxsize=1 << 16)
def kind_of(uri: str) -> str:
    """An identifier's kind, as messages call it. Two identifiers of one kind that differ name two entities."""
    if (uri := canonical(uri)).startswith(WIKIDATA):
        return ITEMS
    if page := wikipedia_page(uri):
        return _PAGES.format(page[0])
    return OTHER if _URI.match(uri) else BARE


def namespace_of(uri: str) -> str:
    return found[0] if (found := _NAMESPACE.match(spelling_key(uri))) else ""


def public_ids(entity: Entity) -> list[str]:
    """Its Wikidata ids and Wikipedia pages: those that a system made elsewhere can know."""
    return [uri for uri in entity.uris if kind_of(uri) not in (BARE, OTHER)]


def are_comparable(one: Entity, other: Entity) -> bool:
    """Whether one authority has given both an identifier, so that their identifiers tell whether they are the same."""
    return not _authorities(one).isdisjoint(_authorities(other))


@lru_cache(maxsize=1 << 14)
def may_be_same(gold: Entity, linked: Entity) -> bool:
    """Whether a link on a phrase of `gold` could be right, though the two share no identifier.

    A person keeps their name everywhere. Anything else can have quite another one, in another language for instance.
    """
    if are_comparable(gold, linked):
        return False
    return names_may_match(gold, linked) or EntityType.PERSON not in (gold.type, linked.type)


def names_may_match(one: Entity, other: Entity) -> bool:
    """Whether the names share a word or end alike, or one abbreviates the other, or one is unknown."""
    first, second = name_of(one), name_of(other)
    ours, theirs = words(first), words(second)
    if not ours or not theirs or ours[-1] == theirs[-1]:
        return True
    if any(len(word) > LONGEST_PARTICLE for word in set(ours) & set(theirs)):
        return True
    return max(name_match(first, Entity("", second)), name_match(second, Entity("", first))) >= NameMatch.PART


def name_of(entity: Entity) -> str:
    """Its label or else the title of its page, without a qualifier. Empty if it has nothing but identifiers."""
    titles = (page[1] for page in map(wikipedia_page, entity.uris) if page)
    is_name = entity.label and entity.label not in entity.uris and not _NUMBERED.fullmatch(entity.label)
    return (entity.label if is_name else next(titles, "")).partition(" (")[0]


def _authorities(entity: Entity) -> set[str]:
    known = (uri for uri in entity.uris if not uri.startswith(STAND_IN))
    return {namespace_of(uri) if kind_of(uri) == OTHER else kind_of(uri) for uri in known}
