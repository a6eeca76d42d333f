"""Orders a phrase's candidates. It ignores systems' names and scores, so as not to bias the gold towards one."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from linkers.debate import GOVERNMENT_ROLES, Role
from linkers.identity import Identity, wikipedia_page
from linkers.links import Entity, EntityType
from linkers.register.names import LONGEST_PARTICLE, WORD, may_abbreviate, words

LISTED = 9  # one for each digit key; a phrase lists more only if the systems pooled more


class NameMatch(IntEnum):
    NONE = 0
    OFFICE = 1  # the phrase has the person's office
    PART = 2
    WHOLE = 3


@dataclass(frozen=True)
class DebateSpeaker:
    """Someone who speaks in the debate."""

    entity: Entity
    titles: str  # their office and form of address, as the proceedings print them
    is_in_scene: bool
    party: str = ""


def name_match(phrase: str, entity: Entity, titles: str = "") -> NameMatch:
    mention, name = words(phrase), words(entity.label.partition(" (")[0])
    if not mention:
        return NameMatch.NONE
    if mention == name or (entity.type == EntityType.PERSON and len(name) > 1 and mention[-len(name) :] == name):
        return NameMatch.WHOLE
    capitalised = [word for word in WORD.findall(phrase) if not word.islower()] or [phrase]
    if set(words(capitalised[-1])) <= set(name) and (entity.type == EntityType.PERSON or set(mention) <= set(name)):
        return NameMatch.PART
    capitals, initials = "".join(filter(str.isupper, capitalised[0])), "".join(word[0] for word in name)
    if entity.type != EntityType.PERSON and 1 < len(capitals) <= len(initials) and may_abbreviate(capitals, initials):
        return NameMatch.PART
    offices = map(_office, (entity.description, titles)) if entity.type == EntityType.PERSON else ()
    return NameMatch.OFFICE if any(office and office <= set(mention) for office in offices) else NameMatch.NONE


def _office(text: str) -> set[str]:
    """The office with which a text starts. A role counts whole, or "Raad van State" would name a state secretary."""
    role = next((role for role in GOVERNMENT_ROLES if text.lower().startswith(role)), None)
    return {word for word in (words(role) if role else words(text)[:1]) if len(word) > LONGEST_PARTICLE}


def _is_plausible(phrase: str, entity: Entity) -> bool:
    """Whether a search result may be what the phrase names. A search also completes words: "OM" finds "Omtzigt"."""
    if name_match(phrase, entity):
        return True
    is_completion = phrase.isupper() and any(word.startswith(phrase.lower()) for word in words(entity.label))
    return entity.type != EntityType.PERSON and not (is_completion and entity.type == EntityType.ORGANISATION)


def _is_loose_match(phrase: str, entity: Entity) -> bool:
    """A register's search needs only one word: "European Union" finds every party that is called a union."""
    if entity.type == EntityType.PERSON:
        capitalised = {part for word in WORD.findall(phrase) if not word.islower() for part in words(word)}
        return len(capitalised - set(words(f"{entity.label} {entity.description}"))) > 1  # one may be a title
    return _is_party(entity) and name_match(phrase, entity) < NameMatch.WHOLE


def _is_party(entity: Entity) -> bool:
    return entity.description.partition(" · ")[0] in (Role.PARTY, "political party")  # a register's, or a profile's


def _is_short_for(party: str, name: str) -> bool:
    """It starts the name, or has all its initials. The letters of "SP" are in "Slachtofferhulp Nederland" too."""
    initials = {word[0].lower() for word in name.partition(" (")[0].split() if word[0].isupper()}
    return may_abbreviate(party, name) and (name.lower().startswith(party.lower()) or initials <= set(party.lower()))


def order_candidates(
    phrase: str,
    pooled: Sequence[Entity],
    looked_up: Sequence[Entity],
    present: Sequence[DebateSpeaker],
    called: Sequence[Entity] = (),
    unlikely: Sequence[Entity] = (),
) -> list[Entity]:
    """Every pooled entity and the best of the others, best first. `looked_up` must have the commonest first.

    `called` is what the profiles and lists know by these very words. It serves where the rest has nothing known.
    The `unlikely` come last, such as a woman for "de heer Bos".
    """
    speakers = [speaker.entity for speaker in present if name_match(phrase, speaker.entity, speaker.titles)]
    named = [entity for entity in looked_up if _is_plausible(phrase, entity)]
    identity = Identity([*speakers, *looked_up, *pooled, *called])
    speaker_of = {identity.key(speaker.entity.uri): speaker for speaker in present}
    commonness = {identity.key(entity.uri): rank for rank, entity in enumerate(identity.distinct(looked_up))}
    content_words = {word for word in words(phrase) if len(word) > LONGEST_PARTICLE}
    people = [entity for entity in [*speakers, *named] if entity.type == EntityType.PERSON]
    # If the phrase matches a name, an office is not enough: "Minister Pike" means Pike, not another minister present.
    required_match = (
        NameMatch.PART if any(name_match(phrase, person) >= NameMatch.PART for person in people) else NameMatch.OFFICE
    )
    # Nor is a surname, if it has a listed person's full name: "Councillor Ann Lee" is not David Lee, who is present.
    listed = (person for person in people if " " in person.label and not wikipedia_page(person.uri))
    if any(name_match(phrase, person) == NameMatch.WHOLE for person in listed):
        required_match = NameMatch.WHOLE

    parties = {speaker.party for speaker in present if speaker.party}

    has_bearer = any(name_match(phrase, entity) == NameMatch.WHOLE for entity in [*named, *pooled])
    names_something_else = has_bearer and words(phrase) not in map(words, parties)
    called_keys = identity.keys(called)

    def is_named_after_it(entity: Entity) -> bool:
        """Its name has the phrase, which is all of another's name: "Canarias" is the islands, not Nueva Canarias."""
        has_phrase = set(words(phrase)) < set(words(entity.label.partition(" (")[0]))
        return names_something_else and has_phrase and identity.key(entity.uri) not in called_keys

    def is_party_here(entity: Entity) -> bool:
        is_named = entity.type == EntityType.ORGANISATION and name_match(phrase, entity) >= NameMatch.PART
        is_here = is_named and any(_is_short_for(party, entity.label) for party in parties)
        return is_here and not is_named_after_it(entity)

    only_listed = called_keys - identity.keys([*speakers, *named, *pooled])

    holders = identity.keys(entity for entity in called if entity.type == EntityType.PERSON)
    last = identity.keys(unlikely)
    only_searched = identity.keys(named) - identity.keys([*speakers, *pooled, *called])

    def rank(entity: Entity) -> tuple[bool, bool, bool, bool, int, int, bool, int, str, str]:
        key = identity.key(entity.uri)
        speaker = speaker_of.get(key)
        titles = speaker.titles if speaker else ""
        match = name_match(phrase, entity, titles)
        shared_words = len(content_words & set(words(f"{entity.label} {entity.description} {titles}")))
        is_page = wikipedia_page(entity.uri) is not None
        # A premier who is present is a minister too, but not "the Minister of Finance" if another is that.
        lacks_portfolio = match == NameMatch.OFFICE and len(content_words) > max(1, shared_words)
        has_other_post = lacks_portfolio and holders and key not in holders
        is_speaker_meant = speaker and match >= required_match and not has_other_post
        is_unseen = is_page and not (speaker or entity.description or entity.same_as or key in commonness)
        is_loose = key in only_searched and _is_loose_match(phrase, entity)
        return (
            key in last,
            is_unseen or is_loose or (_is_party(entity) and is_named_after_it(entity)),
            key in only_listed,
            not (is_speaker_meant or is_party_here(entity)),
            -match,
            -shared_words if entity.type == EntityType.PERSON else 0,
            not (speaker and speaker.is_in_scene),
            commonness.get(key, len(commonness)),
            entity.label,
            entity.uri,
        )

    kept = identity.keys(pooled)
    ranked = sorted(identity.distinct([*speakers, *named, *pooled, *called]), key=rank)
    extra = [entity for entity in ranked if identity.key(entity.uri) not in kept][: max(0, LISTED - len(kept))]
    return [entity for entity in ranked if entity in extra or identity.key(entity.uri) in kept]
