"""Orders a phrase's candidates. It ignores systems' names and scores, so as not to bias the gold towards one."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from linkers.identity import Identity
from linkers.links import Entity, EntityType
from linkers.register.names import LONGEST_PARTICLE, WORD, may_abbreviate, words

LISTED = 9  # one for each digit key; a phrase lists more only if the systems pooled more


class NameMatch(IntEnum):
    NONE = 0
    OFFICE = 1  # the phrase has the word with which the person's office starts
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
    offices = {*words(entity.description)[:1], *words(titles)[:1]} if entity.type == EntityType.PERSON else set()
    return (
        NameMatch.OFFICE
        if any(len(word) > LONGEST_PARTICLE and word in offices for word in mention)
        else NameMatch.NONE
    )


def order_candidates(
    phrase: str, pooled: Sequence[Entity], looked_up: Sequence[Entity], present: Sequence[DebateSpeaker]
) -> list[Entity]:
    """Every pooled entity and the best of the others, best first. `looked_up` must have the commonest first."""
    speakers = [speaker.entity for speaker in present if name_match(phrase, speaker.entity, speaker.titles)]
    named = [entity for entity in looked_up if entity.type != EntityType.PERSON or name_match(phrase, entity)]
    identity = Identity([*speakers, *looked_up, *pooled])
    speaker_of = {identity.key(speaker.entity.uri): speaker for speaker in present}
    commonness = {identity.key(entity.uri): rank for rank, entity in enumerate(identity.distinct(looked_up))}
    content_words = {word for word in words(phrase) if len(word) > LONGEST_PARTICLE}
    people = (entity for entity in [*speakers, *named] if entity.type == EntityType.PERSON)
    # If the phrase matches a name, an office is not enough: "Minister Pike" means Pike, not another minister present.
    required_match = (
        NameMatch.PART if any(name_match(phrase, person) >= NameMatch.PART for person in people) else NameMatch.OFFICE
    )

    parties = {speaker.party for speaker in present if speaker.party}

    def is_party_here(entity: Entity) -> bool:
        is_named = entity.type == EntityType.ORGANISATION and name_match(phrase, entity) >= NameMatch.PART
        return is_named and any(may_abbreviate(party, entity.label) for party in parties)

    def rank(entity: Entity) -> tuple[bool, bool, int, int, bool, int, str, str]:
        key = identity.key(entity.uri)
        speaker = speaker_of.get(key)
        titles = speaker.titles if speaker else ""
        match = name_match(phrase, entity, titles)
        shared_words = len(content_words & set(words(f"{entity.label} {entity.description} {titles}")))
        return (
            not ((speaker and match >= required_match) or is_party_here(entity)),
            not (entity.description or entity.same_as or key in commonness),  # a page that may not exist
            -match,
            -shared_words if entity.type == EntityType.PERSON else 0,
            not (speaker and speaker.is_in_scene),
            commonness.get(key, len(commonness)),
            entity.label,
            entity.uri,
        )

    kept = identity.keys(pooled)
    ranked = sorted(identity.distinct([*speakers, *named, *pooled]), key=rank)
    extra = [entity for entity in ranked if identity.key(entity.uri) not in kept][: max(0, LISTED - len(kept))]
    return [entity for entity in ranked if entity in extra or identity.key(entity.uri) in kept]
