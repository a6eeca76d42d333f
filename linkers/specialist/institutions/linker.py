"""Links ministries, houses, cabinets, agencies, countries and laws: from lists, and from what the debate spells out."""

from collections.abc import Iterator
from functools import lru_cache

from linkers.debate import Debate
from linkers.identity import wikipedia_uri
from linkers.links import Entity, EntityType, Link
from linkers.register.names import words
from linkers.specialist.institutions.acronyms import definitions
from linkers.specialist.institutions.laws import law_names
from linkers.specialist.institutions.names import InstitutionNames, InstitutionSense, Use
from linkers.specialist.institutions.surroundings import NameSurroundings
from linkers.specialist.name_search import Dictionary, NameEntry, NameHit
from linkers.specialist.profiles.loading import Profiles
from linkers.specialist.profiles.profile import Profile
from linkers.systems import Resources

SYSTEM = "institutions"
LISTED_SCORE = 0.95
SPELLED_OUT_SCORE = 0.8  # the name is sure, but nobody has seen its page

_names_for = lru_cache(maxsize=64)(InstitutionNames)


class InstitutionLinker:
    def __init__(self, resources: Resources) -> None:
        self._profiles = Profiles(resources.profiles)

    def link(self, debate: Debate) -> list[list[Link]]:
        return link_institutions(debate, self._profiles.choose(debate.parliament, debate.language))


def link_institutions(debate: Debate, profile: Profile) -> list[list[Link]]:
    language = debate.language.lower() or profile.language
    parliament = debate.parliament.upper() or (profile.parliament if profile.has_parties_of(debate) else "")
    names = _names_for(profile, parliament, language)
    texts = [speech.text for speech in debate.speeches]
    spelled_out = Dictionary(_spelled_out(debate, profile, names))
    both = zip(names.dictionary.find_in_each(texts), names.references.find_in_each(texts), strict=True)
    hits = [referred + named for named, referred in both]
    in_full = {each.known for found in hits for hit in found for each in hit[2] if each.use is Use.NAME}
    links = []
    for text, listed, own in zip(texts, hits, spelled_out.find_in_each(texts), strict=True):
        found = [_spelled_out_link(*hit) for hit in own]
        for start, end, meanings in listed:
            shortened = [each for each in meanings if each.use is Use.SHORT and each.known in in_full]
            possible = shortened or [each for each in meanings if each.use is not Use.SHORT]
            if possible and (link := _listed_link((start, end, possible), text, names, debate)):
                found.append(link)
        links.append(_longest(found))
    return links


def _listed_link(hit: NameHit[InstitutionSense], text: str, names: InstitutionNames, debate: Debate) -> Link | None:
    start, end, meanings = hit
    use, meant = meanings[0].use, names.meant(meanings, debate)
    if not meant or not NameSurroundings(text, start, end, names).allow(use, meant[0]):
        return None
    if use in (Use.HOUSE, Use.CABINET):
        start = max(start, text.rfind(" ", start, end) + 1)  # without "the"
    if len(meant) > 1:
        return Link(start, end, None, SYSTEM, None, "several go by this name", tuple(each.entity for each in meant))
    return Link(start, end, meant[0].entity, SYSTEM, LISTED_SCORE, use.value)


def _spelled_out(debate: Debate, profile: Profile, names: InstitutionNames) -> Iterator[NameEntry[Entity]]:
    """The laws and acronyms that the debate itself names in full."""

    def entity_for(name: str, title: str, type: EntityType) -> Entity | None:
        for start, end, meanings in names.dictionary.find(name):
            if end - start == len(name):
                meant = names.meant(meanings, debate)
                return meant[0].entity if len(meant) == 1 else None
        return Entity(wikipedia_uri(names.language, title), title, type)

    texts = [speech.text for speech in debate.speeches]
    laws = law_names(texts, names.words)
    for name, title in laws.items():
        if (entity := entity_for(name, title, EntityType.OTHER)) and not entity.description:
            yield NameEntry(name, entity, exact=" " not in name)
    parties = {*profile.party_names, *(words(speaker.party) for speaker in debate.speakers)}
    for name, acronym in dict.fromkeys(each for text in texts for each in definitions(text, names.words)):
        type = EntityType.OTHER if name in laws else EntityType.UNKNOWN
        # "Sara Post (SP)" is a member with her party.
        if words(acronym) not in parties and (entity := entity_for(name, name, type)):
            yield from (NameEntry(each, entity, exact=True) for each in (name, acronym))


def _spelled_out_link(start: int, end: int, entities: list[Entity]) -> Link:
    if len({entity.uri for entity in entities}) > 1:
        return Link(start, end, None, SYSTEM, None, "the debate spells it out in several ways", tuple(entities))
    score = LISTED_SCORE if entities[0].description else SPELLED_OUT_SCORE
    return Link(start, end, entities[0], SYSTEM, score, "the debate gives its whole name")


def _longest(links: list[Link]) -> list[Link]:
    """Of links that overlap, the longest stays, and of equals the first."""
    kept, taken = [], set[int]()
    for link in sorted(links, key=lambda link: link.start - link.end):
        if taken.isdisjoint(span := range(link.start, link.end)):
            taken.update(span)
            kept.append(link)
    return sorted(kept, key=lambda link: link.start)
